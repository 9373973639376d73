"""A region's id: its image's id times 1,000, plus its number there, from 1."""

from typing import Any, TypeVar

import numpy as np

Ids = TypeVar("Ids", int, np.ndarray[Any, Any])

_REGIONS_PER_IMAGE = 1000

SQL_MACROS = f"""
CREATE MACRO internal.region_id(image_id, region) AS
    image_id::BIGINT * {_REGIONS_PER_IMAGE} + region;
CREATE MACRO internal.image_of(region_id) AS region_id // {_REGIONS_PER_IMAGE};
CREATE MACRO internal.region_number(region_id) AS region_id % {_REGIONS_PER_IMAGE}
"""


def region_id(image_id: Ids, number: Ids) -> Ids:
    combined: Ids = image_id * _REGIONS_PER_IMAGE + number
    return combined


def image_of(region_id: int) -> int:
    return region_id // _REGIONS_PER_IMAGE


def region_number(region_id: int) -> int:
    return region_id % _REGIONS_PER_IMAGE

"""What a worker does with a file, on this machine or another. Nothing here touches the index."""

import io
from functools import cache
from typing import NamedTuple

from PIL import Image

from searchengine.progress import Progress
from searchengine.vision.analyser import Analyser, prepare
from searchengine.vision.analysis import Analysis
from searchengine.vision.checkpoints import device
from searchengine.vision.settings import EncoderConfig

_MAX_THUMBNAIL = (1000, 400)
"""Longer and shorter side."""


class EncodedImage(NamedTuple):
    analysis: Analysis
    thumbnail: bytes
    device: str


def analyse_pictures(config: EncoderConfig, images: list[Image.Image]) -> list[EncodedImage]:
    analyses = _analyser(config, config.vision.precision).analyse_all(images)
    used = device() if config.vision.encoder else "CPU"
    return [
        EncodedImage(a, thumbnail_of(image), used)
        for a, image in zip(analyses, images, strict=True)
    ]


@cache
def _analyser(config: EncoderConfig, _precision: str | None) -> Analyser:
    """Equal settings may differ in precision, and a cluster's worker outlives a run."""
    # A worker on another machine has a cache of its own to fill.
    prepare(*config, Progress())
    return Analyser(*config)


def thumbnail_of(image: Image.Image) -> bytes:
    longer, shorter = _MAX_THUMBNAIL
    image.thumbnail((longer, shorter) if image.width >= image.height else (shorter, longer))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=80)
    return encoded.getvalue()

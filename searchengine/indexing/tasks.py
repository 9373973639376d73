"""What a worker does with a file, on this machine or another. Nothing here touches the index."""

import io
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from threadpoolctl import threadpool_limits

from searchengine.collection.decoding import decode
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.vision.analyser import Analyser, prepare
from searchengine.vision.analysis import Analysis
from searchengine.vision.checkpoints import device
from searchengine.vision.settings import VisionSettings

# A JPEG decodes at 1/2, 1/4 or 1/8 of its size, so asking for 200 pixels gives 200 to 400,
# and the decoded picture is its own thumbnail with no resizing.
_LEAST_SIDE = 200
_LARGEST_THUMBNAIL = (1000, 400)
"""Longer and shorter side."""


class Looking(NamedTuple):
    """How pictures are to be analysed."""

    vision: VisionSettings
    model_folder: Path | None

    @classmethod
    def of(cls, settings: Settings) -> "Looking":
        return cls(settings.vision, Path(settings.model_folder) if settings.model_folder else None)


class Seen(NamedTuple):
    analysis: Analysis
    thumbnail: bytes
    device: str


def analyse_pictures(looking: Looking, images: list[Image.Image]) -> list[Seen]:
    analyses = _analyser(looking).analyse_all(images)
    used = device() if looking.vision.encoder else "CPU"
    return [Seen(a, _thumbnail(image), used) for a, image in zip(analyses, images, strict=True)]


def decode_for(
    vision: VisionSettings, source: bytes | io.BytesIO, orientation: int | None
) -> Image.Image:
    """The pixels that are analysed, whichever way a photo arrives."""
    return decode(source, max(vision.decode_side, _LEAST_SIDE), orientation)


@cache
def _analyser(looking: Looking) -> Analyser:
    # A worker on another machine has a cache of its own to fill.
    prepare(*looking, Progress())
    analyser = Analyser(*looking)
    threadpool_limits(1)
    return analyser


def _thumbnail(image: Image.Image) -> bytes:
    longer, shorter = _LARGEST_THUMBNAIL
    image.thumbnail((longer, shorter) if image.width >= image.height else (shorter, longer))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=80)
    return encoded.getvalue()

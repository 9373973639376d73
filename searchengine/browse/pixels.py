"""The pixels of a photo or region, found by id. All but the original are JPEG with no metadata."""

import io
import os
import threading
from contextlib import suppress

from PIL import Image, ImageEnhance, ImageFilter

from searchengine.browse.lookup import NotFoundError, image_row
from searchengine.browse.photos import region_row
from searchengine.errors import UnreadablePhotoError
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row

_LARGE_SIDE = 1200
_LARGEST = (2800, 2000)
_CROP_SIDE = 200
_LEAST_CROP = 0.4
"""Share of the shorter side, so that a small region is seen in its surroundings."""

# A large original takes hundreds of megabytes to decode.
_decoders = threading.Semaphore(2)


def thumbnail(searcher: Searcher, image_id: int) -> bytes:
    return _thumbnail(searcher, image_row(searcher, image_id))


def large(searcher: Searcher, image_id: int) -> bytes:
    """Fit for a screen. The thumbnail stands in for an original on an unplugged drive."""
    from searchengine.collection.decoding import decode

    image = image_row(searcher, image_id)
    if image["location"]:
        with _decoders, suppress(UnreadablePhotoError, OSError):
            pixels = decode(image["location"], _LARGE_SIDE, image["orientation"])
            pixels.thumbnail(_LARGEST)
            return as_jpeg(pixels, quality=90)
    return _thumbnail(searcher, image)


def original(searcher: Searcher, image_id: int) -> str:
    """The file's path, provided that what lies there now is still the photo that was indexed."""
    from searchengine.collection.photos import inspect_file

    image = image_row(searcher, image_id)
    with suppress(UnreadablePhotoError, OSError):
        if (
            image["location"]
            and inspect_file(image["location"]).picture_key == image["picture_key"]
        ):
            return os.fsdecode(image["location"])
    raise NotFoundError(f"{image['path']} has been moved or changed, or its drive is unplugged.")


def region_crop(searcher: Searcher, region_id: int) -> bytes:
    """A square around the region, with all else dimmed."""
    from searchengine.vision.outlines import outline_mask

    region = region_row(searcher, region_id)
    photo = Image.open(io.BytesIO(_thumbnail(searcher, region)))
    inside = Image.fromarray(outline_mask(region["outline"] or "", photo.size)).convert("L")
    dimmed = ImageEnhance.Brightness(ImageEnhance.Color(photo).enhance(0.3)).enhance(0.35)
    lit = Image.composite(photo, dimmed, inside.filter(ImageFilter.GaussianBlur(1.5)))
    square = _square_around(region, *photo.size)
    return as_jpeg(lit.resize((_CROP_SIDE, _CROP_SIDE), Image.Resampling.BICUBIC, square))


def as_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def _square_around(region: Row, width: int, height: int) -> tuple[float, float, float, float]:
    left, right = region["box_left"] * width, region["box_right"] * width
    top, bottom = region["box_top"] * height, region["box_bottom"] * height
    shorter = min(width, height)
    side = min(int(max(right - left, bottom - top, _LEAST_CROP * shorter, 1)), shorter)
    x = int(min(max((left + right - side) / 2, 0), width - side))
    y = int(min(max((top + bottom - side) / 2, 0), height - side))
    return x, y, x + side, y + side


def _thumbnail(searcher: Searcher, image: Row) -> bytes:
    path = searcher.generation.folder.thumbnail(image["picture_key"], image["orientation"])
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise NotFoundError(f"The index has no pixels of photo {image['image_id']}.") from None

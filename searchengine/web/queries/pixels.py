"""The pixels of a photo or region, found by id. Only the original has metadata."""

import io
import math
import os
import threading
from contextlib import suppress

from PIL import Image

from searchengine import ids
from searchengine.collection.images.decoding import decode
from searchengine.collection.photos import inspect_file
from searchengine.collection.stamps import file_stamp
from searchengine.errors import UnreadablePhotoError
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.vision.shapes import Shape, masks_of
from searchengine.web.queries.lookup import NotFoundError, image_row
from searchengine.web.queries.photos import place_of

_LARGE_SIDE = 1200
_LARGEST = (2800, 2000)
_SURROUNDINGS_OPACITY = 0.25
_MIN_CROP = 0.5
"""Share of the shorter side, so that a small region is seen in its surroundings."""

# A large original takes hundreds of megabytes to decode.
_decoders = threading.Semaphore(2)


def thumbnail(searcher: Searcher, image_id: int) -> bytes:
    return _thumbnail(searcher, image_row(searcher, image_id))


def large(searcher: Searcher, image_id: int) -> bytes:
    """Fit for a screen. The thumbnail stands in for an original that is away or has changed."""
    image = image_row(searcher, image_id)
    with _decoders, suppress(UnreadablePhotoError, OSError):
        if stamp := _stamp_if_unchanged(image):
            pixels = decode(image["location"], _LARGE_SIDE, image["orientation"])
            pixels.thumbnail(_LARGEST)
            if file_stamp(image["location"]) == stamp:
                return as_jpeg(pixels, quality=90)
    return _thumbnail(searcher, image)


def original(searcher: Searcher, image_id: int) -> str:
    """The file's path, provided that what lies there now is still the photo that was indexed."""
    image = image_row(searcher, image_id)
    if _stamp_if_unchanged(image):
        return os.fsdecode(image["location"])
    raise NotFoundError(f"{image['path']} has been moved or changed, or its drive is unplugged.")


def _stamp_if_unchanged(image: Row) -> str | None:
    """The file's stamp, if it still holds the picture that was indexed."""
    with suppress(UnreadablePhotoError, OSError):
        stamp = file_stamp(image["location"]) if image["location"] else None
        if stamp and inspect_file(image["location"]).picture_key == image["picture_key"]:
            return stamp
    return None


def region_crop(searcher: Searcher, region_id: int) -> bytes:
    """WebP: a square about the region's middle, in which all else fades into the page."""
    image = image_row(searcher, ids.image_of(region_id))
    query = "SELECT area, outline FROM internal.regions WHERE picture_id = ? ORDER BY region"
    regions = searcher.snapshot.rows(query, [image["picture_id"]])
    own = place_of(region_id, regions)
    shape = Shape([own], masks_of([region["outline"] for region in regions]))
    photo = Image.open(io.BytesIO(_thumbnail(searcher, image)))
    photo.putalpha(shape.opacity(photo.size, _SURROUNDINGS_OPACITY))
    square = _square_about(shape.middle(), regions[own]["area"], *photo.size)
    encoded = io.BytesIO()
    photo.crop(square).save(encoded, "WEBP", quality=85, method=0)
    return encoded.getvalue()


def as_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def _square_about(
    middle: tuple[float, float], area: float, width: int, height: int
) -> tuple[int, int, int, int]:
    side = math.ceil(min(width, height) * min(max(1.8 * math.sqrt(area), _MIN_CROP), 1))
    x = round(min(max(middle[0] * width - side / 2, 0), width - side))
    y = round(min(max(middle[1] * height - side / 2, 0), height - side))
    return x, y, x + side, y + side


def _thumbnail(searcher: Searcher, image: Row) -> bytes:
    path = searcher.snapshot.folder.thumbnail(image["picture_key"], image["orientation"])
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise NotFoundError(f"The index has no pixels of photo {image['image_id']}.") from None

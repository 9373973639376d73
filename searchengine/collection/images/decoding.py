"""Decodes a photo upright and in sRGB, at the least cost that gives the size asked for."""

import io
import math
from contextlib import suppress
from typing import BinaryIO

from PIL import Image
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from searchengine.collection.images import jpeg, jpeg_xl
from searchengine.collection.images.colour import to_eight_bits, to_srgb
from searchengine.collection.images.opening import (
    MAX_WHOLE_MEGAPIXELS,
    OpenPhoto,
    can_stream,
    open_photo,
)
from searchengine.collection.images.tiff import AnyTiff, decode_unusual
from searchengine.errors import UnreadablePhotoError

MAX_DECODED_PIXELS = 64_000_000
# Pillow holds a PNG or TIFF whole, at four bytes a pixel. Larger ones stream through libvips.
STREAM_ABOVE_PIXELS = 40_000_000

_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_INVERSES = {6: 8, 8: 6}  # every other orientation undoes itself


def decode(
    source: bytes | BinaryIO, short_side: int, orientation: int | None = None
) -> Image.Image:
    """An RGB image whose shorter side is from `short_side` to twice that, if the photo allows.

    `source` is a path or an open file. `orientation`, from `inspect`, overrides the file's own.
    """
    with open_photo(source) as photo:
        wanted = orientation or photo.orientation
        if photo.image.format == "JXL" and (original := jpeg_xl.original_jpeg(photo.data)):
            return decode(io.BytesIO(original), short_side, wanted)
        profile = photo.image.info.get("icc_profile")
        pixels = math.prod(photo.stored_size)
        is_unusual = isinstance(photo.image, AnyTiff) and photo.image.is_unusual
        if is_unusual and pixels <= MAX_WHOLE_MEGAPIXELS * 1e6:
            image = decode_unusual(photo.data, _shrink_factor(photo.stored_size, short_side))
            applied = 1
        elif pixels > STREAM_ABOVE_PIXELS and can_stream(photo.image):
            image, applied = _streamed(source, photo, short_side), 1
        else:
            image, applied = _loaded(photo, short_side), photo.applied
        image = to_eight_bits(image)
        factor = _shrink_factor(image.size, short_side)
        image = to_srgb(image.reduce(factor) if factor > 1 else image.copy(), profile)
    if wanted != applied:
        for step in (_INVERSES.get(applied, applied), wanted):
            image = image.transpose(_TRANSPOSES[step]) if step > 1 else image
    # Or saving a thumbnail would write the old orientation, profile and GPS position into it.
    image.info = {}
    return image


def _shrink_factor(size: tuple[int, int], short_side: int) -> int:
    within_bound = math.ceil(math.sqrt(math.prod(size) / MAX_DECODED_PIXELS))
    return max(min(size) // short_side, within_bound, 1)


def _loaded(photo: OpenPhoto, short_side: int) -> Image.Image:
    image = photo.image
    if image.format == "JPEG2000":
        return _jpeg2000(photo, short_side)
    if image.format == "JXL":
        return jpeg_xl.decode_upright(photo.data, _shrink_factor(image.size, short_side))
    is_skimmed = image.info.get("progressive") and _shrink_factor(image.size, short_side) >= 8
    if is_skimmed and (coarse := jpeg.coarse_scans(photo.data, len(image.getbands()))):
        image = Image.open(io.BytesIO(coarse))
    try:
        return _load(image, short_side)
    except OSError:
        if image.format not in ("JPEG", "MPO") or photo.data[-2:] == jpeg.END_MARKER:
            raise
    image = _load(Image.open(io.BytesIO(photo.data[:] + jpeg.END_MARKER)), short_side)
    # libjpeg paints mid-grey the blocks that the file never reached.
    corner = image.getpixel((image.width - 1, image.height - 1))
    if set(corner if isinstance(corner, tuple) else [corner]) <= {127, 128}:
        raise UnreadablePhotoError("It is cut short: part of the picture is missing.")
    return image


def _jpeg2000(photo: OpenPhoto, short_side: int) -> Image.Image:
    """At the coarsest of the file's resolutions that is large enough. It may hold only a few."""
    for halvings in range(_shrink_factor(photo.image.size, short_side).bit_length() - 1, 0, -1):
        with suppress(OSError):
            image = Jpeg2KImageFile(io.BytesIO(photo.data))
            image.reduce = halvings
            return image.copy()
    return photo.image.copy()


def _load(image: Image.Image, short_side: int) -> Image.Image:
    factor = _shrink_factor(image.size, short_side)
    if factor > 1:  # JPEG then decodes at up to 1/8 scale, and HEIC takes a thumbnail that fits
        image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    image.load()
    return image


def _streamed(source: bytes | BinaryIO, photo: OpenPhoto, short_side: int) -> Image.Image:
    import pyvips

    pyvips.cache_set_max(0)
    options = {"access": "sequential", "fail_on": "truncated"}
    with io.FileIO(source) if isinstance(source, bytes) else io.BytesIO() as file:
        if isinstance(source, bytes):  # by descriptor, since libvips reads options from a name
            stream = pyvips.Source.new_from_descriptor(file.fileno())
        else:
            stream = pyvips.Source.new_from_memory(photo.data)
        image = pyvips.Image.new_from_source(stream, "", **options)
        if image.hasalpha():
            image = image.flatten(background=65535 if image.format == "ushort" else 255)
        factor = min(_shrink_factor(photo.stored_size, short_side), *photo.stored_size)
        image = image.shrink(factor, factor)
        if image.bands > 1:
            image = image.colourspace("cmyk" if image.interpretation == "cmyk" else "srgb")
            image = image.cast("uchar", shift=True)
        mode = {1: "F", 3: "RGB", 4: "CMYK"}[image.bands]
        if mode == "F":
            mode, image = ("L", image) if image.format == "uchar" else ("F", image.cast("float"))
        return Image.frombytes(mode, (image.width, image.height), image.write_to_memory())

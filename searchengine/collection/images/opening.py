"""Opens a photo of any format as far as its header, and turns every failure into a reason."""

import io
import mmap
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from PIL import ExifTags, Image, PngImagePlugin, TiffImagePlugin, UnidentifiedImageError

from searchengine.collection import formats
from searchengine.collection.images import jpeg_xl
from searchengine.collection.images.boxes import Data, boxed_metadata
from searchengine.collection.images.fingerprints import png_chunks
from searchengine.collection.images.tiff import AnyTiff
from searchengine.errors import UnreadablePhotoError

if TYPE_CHECKING:
    import rawpy

# JPEG, PNG and TIFF are shrunk as they are read. The other formats are held whole, at four bytes
# a pixel, and their limit is set just above the 200 megapixels of the largest phone cameras.
MAX_MEGAPIXELS = 1000
MAX_WHOLE_MEGAPIXELS = 250
# Progressive JPEG and interlaced PNG can be shrunk only after the last pass over every pixel.
MAX_MULTIPASS_MEGAPIXELS = 520
Image.MAX_IMAGE_PIXELS = None  # the limits above take its place

MIN_PREVIEW_SIDE = 320
"""A RAW file with a smaller preview, such as a 160 by 120 thumbnail, is developed."""

_MAP_ABOVE_BYTES = 32 << 20
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_PNG_METADATA = (b"eXIf", b"iTXt", b"tEXt", b"zTXt")
_GIF_XMP = re.compile(rb"\x21\xff\x0bXMP DataXMP")
_LIBRAW_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}


@dataclass
class OpenPhoto:
    image: Image.Image  # not yet decoded; for a RAW file, its preview
    data: Data  # the bytes that `image` comes from
    exif: Image.Exif
    orientation: int  # what the file says, as EXIF numbers it
    applied: int  # the orientation that the decoder applies by itself
    stored_size: tuple[int, int]  # before any orientation


@contextmanager
def open_photo(source: bytes | BinaryIO) -> Iterator[OpenPhoto]:
    """Whatever goes wrong, in the body too, comes out as an `UnreadablePhotoError`."""
    try:
        with ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            yield _open(source, stack)
    except UnreadablePhotoError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError("It is damaged, or not a photo in a known format.") from error
    except MemoryError as error:
        raise UnreadablePhotoError("There is not enough free memory to read it.") from error
    except Exception as error:  # decoders raise almost any type on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePhotoError(f"It cannot be opened: {error.strerror}.") from error
        detail = str(error).strip().partition("\n")[0].rstrip(".")
        raise UnreadablePhotoError(f"It is damaged: {detail}.") from error


def valid_orientation(value: object) -> int | None:
    return int(str(value)) if str(value) in tuple("12345678") else None


def can_stream(image: Image.Image) -> bool:
    return image.format in ("PNG", "TIFF") and image.mode != "LAB"  # libvips fails on 8-bit Lab


def turned(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if orientation >= 5 else size


def tiff_tags(file: BinaryIO) -> Image.Exif | None:
    """The first directory of a RAW file. Most makers build theirs on TIFF; None for the others."""
    file.seek(0)
    if file.read(4) not in TiffImagePlugin.PREFIXES:
        return None
    file.seek(0)
    exif = Image.Exif()
    exif.load_from_fp(file)
    return exif


def _open(source: bytes | BinaryIO, stack: ExitStack) -> OpenPhoto:
    data: Data
    file: BinaryIO
    if isinstance(source, bytes):
        file = stack.enter_context(open(source, "rb"))  # noqa: SIM115
        if os.fstat(file.fileno()).st_size > _MAP_ABOVE_BYTES:
            data = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        else:
            data = file.read()
            file.seek(0)
    else:
        data = source.read()
        file = io.BytesIO(data)
    if not data:
        raise UnreadablePhotoError("The file is empty.")
    if isinstance(source, bytes) and formats.extension(source) in formats.RAW:
        return _open_raw(file)
    image = _identify(file, data)
    _check_size(image)
    if image.format == "PNG":
        _read_late_png_metadata(image, file, data)
    elif image.format == "GIF" and (packet := _GIF_XMP.search(data)):  # Pillow skips it
        image.info["xmp"] = data[packet.end() : data.find(b"\x01\xff\xfe\xfd", packet.end())]
    elif image.format in ("JPEG2000", "JXL"):
        image.info.update(boxed_metadata(data).items())
    return _described(image, data, _exif(image))


def _identify(file: BinaryIO, data: Data) -> Image.Image:
    if data[:4] in TiffImagePlugin.PREFIXES:
        return AnyTiff(file)
    if data[:8].startswith(jpeg_xl.SIGNATURES):
        return jpeg_xl.JpegXlHeader(data)
    if data[4:8] == b"ftyp" and data[8:12] in _HEIF_BRANDS and b"avif" not in data[8:40]:
        _require("heic")
        _register_heif()
        return Image.open(file, formats=["HEIF"])
    return Image.open(file, formats=_FORMATS)


def _require(extra: str) -> None:
    if not formats.is_installed(extra):
        raise UnreadablePhotoError(
            f"{extra.upper()} files need an extra: pip install 'searchengine[{extra}]'."
        )


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(decode_threads=1, depth_images=False, aux_images=False)


def _check_size(image: Image.Image) -> None:
    limit, kind = MAX_MEGAPIXELS, image.format
    if image.format not in ("JPEG", "MPO") and not can_stream(image):
        limit, kind = MAX_WHOLE_MEGAPIXELS, f"{image.mode} {kind}"
    elif image.info.get("progressive") or image.info.get("interlace"):
        limit, kind = MAX_MULTIPASS_MEGAPIXELS, f"progressive or interlaced {kind}"
    megapixels = image.width * image.height / 1e6
    if megapixels > limit:
        raise UnreadablePhotoError(
            f"It has {megapixels:,.0f} megapixels and the limit for {kind} is {limit:,}: "
            "index a smaller copy."
        )


def _read_late_png_metadata(image: Image.Image, file: BinaryIO, data: Data) -> None:
    """Pillow reaches the chunks that follow the pixels only by decoding them all."""
    stream = PngImagePlugin.PngStream(file)
    for name, (start, end) in png_chunks(data):
        if name in _PNG_METADATA and end <= len(data):
            file.seek(start)
            stream.call(name, start, end - start)
    image.info.update(stream.im_info)


def _exif(image: Image.Image) -> Image.Exif:
    try:
        exif = Image.Image.getexif(image)  # PNG's own method decodes the picture first
        exif.get(ExifTags.Base.Orientation)
    except Exception:  # damaged EXIF is no reason to lose the picture
        return Image.Exif()
    return exif


def _described(image: Image.Image, data: Data, exif: Image.Exif) -> OpenPhoto:
    orientation = valid_orientation(exif.get(ExifTags.Base.Orientation)) or 1
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        size = image.tag_v2[TiffImagePlugin.IMAGEWIDTH], image.tag_v2[TiffImagePlugin.IMAGELENGTH]
        return OpenPhoto(image, data, exif, orientation, orientation, size)
    if image.format in ("HEIF", "JXL"):  # their own header comes before EXIF
        applied = valid_orientation(image.info.get("original_orientation")) or 1
        return OpenPhoto(image, data, exif, applied, applied, turned(image.size, applied))
    return OpenPhoto(image, data, exif, orientation, 1, image.size)


def _open_raw(file: BinaryIO) -> OpenPhoto:
    _require("raw")
    import rawpy

    try:
        with rawpy.imread(file) as raw:
            orientation = _LIBRAW_ORIENTATIONS.get(raw.sizes.flip, 1)
            preview, data = _raw_preview(raw)
            exif = tiff_tags(file) or (_exif(preview) if preview else Image.Exif())
            # The preview goes on naming the picture, as corrections hang on its key.
            image = preview if preview and _is_fit_to_show(preview, data) else _developed(raw)
    except rawpy.LibRawError as error:
        raise UnreadablePhotoError("It is damaged, or from a camera too new for rawpy.") from error
    if image is not preview and preview:
        image.format, image.info = preview.format, preview.info
    return OpenPhoto(image, data or image.tobytes(), exif, orientation, 1, image.size)


def _raw_preview(raw: "rawpy.RawPy") -> tuple[Image.Image | None, bytes]:
    import rawpy

    try:
        preview = raw.extract_thumb().data
        if isinstance(preview, bytes):
            return Image.open(io.BytesIO(preview), formats=["JPEG"]), preview
    except (rawpy.LibRawError, OSError):
        return None, b""
    return Image.fromarray(preview), preview.tobytes()


def _is_fit_to_show(preview: Image.Image, data: bytes) -> bool:
    if min(preview.size) < MIN_PREVIEW_SIDE:
        return False
    if preview.format:
        try:
            with Image.open(io.BytesIO(data)) as trial:
                trial.draft("L", (1, 1))
                trial.load()
        except OSError:
            return False
    return True


def _developed(raw: "rawpy.RawPy") -> Image.Image:
    return Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0))

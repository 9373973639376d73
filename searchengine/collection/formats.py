"""Which files are photos, going by their names, and the extras that some of them need."""

from functools import cache
from importlib.util import find_spec

JPEG = frozenset(b"jpg jpeg jpe jfif".split())
HEIC = frozenset(b"heic heif hif".split())
RAW = frozenset(
    b"3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf "
    b"srw x3f".split()
)
PHOTOS = (
    JPEG | HEIC | RAW | frozenset(b"png tif tiff webp avif gif bmp jp2 j2k jpf jpx jxl".split())
)
UNSUPPORTED = frozenset(
    b"psd psb xcf eps exr hdr jxr wdp pcd pct pict pcx tga ppm pgm sid djvu".split()
)
"""Pictures that cannot be read. A run lists them, so that nobody takes them for indexed."""

_EXTRA_MODULES = {"heic": "pillow_heif", "raw": "rawpy"}


def extension(path: bytes) -> bytes:
    """In lower case, without the dot."""
    return path.rpartition(b".")[2].lower() if b"." in path else b""


@cache
def is_installed(extra: str) -> bool:
    return find_spec(_EXTRA_MODULES[extra]) is not None


def missing_extra(suffix: bytes) -> str | None:
    """The extra to install before a file with this extension can be read."""
    extra = "heic" if suffix in HEIC else "raw" if suffix in RAW else None
    return extra if extra and not is_installed(extra) else None

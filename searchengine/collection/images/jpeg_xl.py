"""JPEG XL, whose library decodes a whole picture but tells nothing of its header or profile."""

from contextlib import suppress
from itertools import islice

from PIL import Image

from searchengine.collection.images.boxes import CODESTREAM_BOXES, Data, top_boxes
from searchengine.collection.images.colour import from_samples

SIGNATURES = (b"\xff\x0a", b"\0\0\0\x0cJXL ")

_HEADER_BYTES = 12
_RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}


class JpegXlHeader(Image.Image):
    """The upright size and the orientation (ISO 18181-1, `SizeHeader` and `ImageMetadata`)."""

    format = "JXL"

    def __init__(self, data: Data) -> None:
        super().__init__()
        header = _codestream_start(data)
        bits = iter(f"{int.from_bytes(header[2:], 'little'):0{8 * _HEADER_BYTES}b}"[::-1])

        def take(count: int) -> int:
            return sum(int(bit) << n for n, bit in enumerate(islice(bits, count)))

        def side() -> int:
            return 8 * (take(5) + 1) if is_small else take((9, 13, 18, 30)[take(2)]) + 1

        is_small = take(1)
        height, ratio = side(), _RATIOS.get(take(3))
        width = height * ratio[0] // ratio[1] if ratio else side()
        has_orientation = not take(1) and take(1)
        self.info["original_orientation"] = orientation = take(3) + 1 if has_orientation else 1
        self._mode, self._size = "RGB", (height, width) if orientation >= 5 else (width, height)


def original_jpeg(data: Data) -> bytes | None:
    """The JPEG that the file was packed from, if it can be rebuilt. It has the ICC profile."""
    from imagecodecs import JpegxlError, jpegxl_decode_jpeg

    if any(name == b"jbrd" for name, _ in top_boxes(data)):
        with suppress(JpegxlError):  # as when its tags have been edited since
            return bytes(jpegxl_decode_jpeg(data[:], numthreads=1))
    return None


def decode_upright(data: Data, factor: int) -> Image.Image:
    """The first frame, shrunk by `factor`."""
    from imagecodecs import jpegxl_decode

    samples = jpegxl_decode(data[:], index=0, numthreads=1)
    is_grey = samples.ndim == 2 or samples.shape[2] < 3
    return from_samples(samples, "L" if is_grey else "RGB", factor)


def _codestream_start(data: Data) -> bytes:
    # Each part of a divided codestream starts with its number.
    parts = (
        data[start + 4 * (name == b"jxlp") : min(end, start + 4 + _HEADER_BYTES)]
        for name, (start, end) in top_boxes(data)
        if name in CODESTREAM_BOXES
    )
    header = (b"".join(parts) or data)[:_HEADER_BYTES]
    if not header.startswith(SIGNATURES[0]):
        raise EOFError("the file is truncated")
    return header

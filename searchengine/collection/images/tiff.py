"""Opens every kind of TIFF. Pillow refuses some valid layouts of samples, and misreads others."""

import io

from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from searchengine.collection.images.boxes import Data
from searchengine.collection.images.colour import from_samples

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _CMYK = 0, 1, 2, 3, 5
_MODES = {_WHITE_IS_ZERO: "L", _BLACK_IS_ZERO: "L", _RGB: "RGB", _PALETTE: "RGB", _CMYK: "CMYK"}


class AnyTiff(TiffImagePlugin.TiffImageFile):
    is_unusual = False
    """Pillow has read its tags, and `decode_unusual` must read its samples."""

    def _setup(self) -> None:
        tags = self.tag_v2
        mode = _MODES.get(tags.get(Tag.PhotometricInterpretation, _WHITE_IS_ZERO))
        try:
            super()._setup()
        except SyntaxError:
            if mode is None:
                raise
            self._mode, self.is_unusual = mode, True
            self.info["icc_profile"] = tags.get(Tag.InterColorProfile)
        else:
            is_planar = tags.get(Tag.PlanarConfiguration) == 2 and len(self.getbands()) > 1
            self.is_unusual = bool(mode) and (is_planar or self.mode.startswith(("I", "F")))


def decode_unusual(data: Data, factor: int) -> Image.Image:
    """The first page as it is stored, shrunk by `factor`."""
    import numpy as np
    from tifffile import EXTRASAMPLE, TiffFile

    with TiffFile(io.BytesIO(data)) as file:
        page = file.pages.first
        samples = page.asarray(maxworkers=1)
        if page.photometric == _PALETTE and page.colormap is not None:
            indices = samples.take(0, page.axes.index("S")) if "S" in page.axes else samples
            return from_samples(page.colormap.T[indices], "RGB", factor)
    if "S" in page.axes:
        samples = np.moveaxis(samples, page.axes.index("S"), -1)
    mode, extra = _MODES[page.photometric], page.extrasamples[:1]
    has_alpha = extra in [(EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,)]
    return from_samples(
        np.atleast_3d(samples)[..., : len(mode) + has_alpha],
        mode,
        factor,
        bits=page.bitspersample,
        inverted=page.photometric == _WHITE_IS_ZERO,
        premultiplied=extra == (EXTRASAMPLE.ASSOCALPHA,),
    )

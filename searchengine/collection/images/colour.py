"""Brings any decoded picture to 8-bit sRGB on a white ground."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

from PIL import Image, ImageCms

if TYPE_CHECKING:
    from searchengine.arrays import Array

# Scanners and instruments keep 10- and 12-bit samples in 16-bit files, which would look black.
_SAMPLE_RANGES = (255, 1023, 4095, 65535)


def to_eight_bits(image: Image.Image) -> Image.Image:
    """The picture in a mode that can be averaged: L, RGB or CMYK, or L or RGB with alpha."""
    if image.mode.startswith("I") or image.mode == "F":
        import numpy as np

        return from_samples(np.asarray(image), "L")
    grey = image.mode in ("1", "L", "LA", "La")
    if image.has_transparency_data:
        mode = "LA" if grey else "RGBA"
    else:
        mode = "L" if grey else "CMYK" if image.mode == "CMYK" else "RGB"
    return image if image.mode == mode else image.convert(mode)


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Takes what `to_eight_bits` gives, best after shrinking it."""
    if image.mode in ("LA", "RGBA"):
        ground = Image.new(image.mode[:-1], image.size, "white")
        ground.paste(image, mask=image)
        image = ground
    if profile and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def from_samples(
    samples: "Array",
    mode: str,
    factor: int = 1,
    bits: int | None = None,
    inverted: bool = False,
    premultiplied: bool = False,
) -> Image.Image:
    """L, RGB or CMYK on a white ground, from samples of any type, shrunk by `factor`.

    `samples` is (height, width, bands), with any alpha last. `inverted` grey has white at 0.
    """
    import numpy as np

    samples, kind = np.atleast_3d(samples), samples.dtype.kind
    bits = bits or 8 * samples.itemsize
    full: float = 1 if kind in "fb" else 2 ** (bits - (kind == "i")) - 1
    factor = min(factor, *samples.shape[:2])
    rows, columns = (side // factor for side in samples.shape[:2])
    blocks = samples[: rows * factor, : columns * factor].reshape(rows, factor, columns, factor, -1)
    bands = np.nan_to_num(blocks.mean(axis=(1, 3), dtype=np.float32), posinf=0, neginf=0)
    colour, alpha = bands[..., : len(mode)], bands[..., len(mode) :] / full
    if inverted:
        colour = full - colour
    elif mode == "L" and bits > 8:
        peak = float(colour.max())
        full = min((top for top in (full, *_SAMPLE_RANGES) if peak <= top), default=peak)
    tones = colour / full
    if alpha.size:
        tones = tones * (1 if premultiplied else alpha) + (1 - alpha) * (mode != "CMYK")
    eight_bits = (255 * tones.clip(0, 1)).round().astype(np.uint8)
    return Image.frombytes(mode, (columns, rows), eight_bits.tobytes())


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile changes nothing, is damaged, or is for another colour model."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        name = (source.profile.profile_description or "").lower()
        if name.startswith("srgb") and "linear" not in name and "g10" not in name:
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, TypeError, ValueError, ImageCms.PyCMSError):
        return None

"""Brings any decoded picture to 8-bit sRGB on a white ground."""

import io
from functools import lru_cache

from PIL import Image, ImageCms

# Scanners and instruments keep 10- and 12-bit samples in 16-bit files, which would look black.
_SAMPLE_RANGES = (255, 1023, 4095, 65535)


def to_eight_bits(image: Image.Image) -> Image.Image:
    """The picture in a mode that can be averaged: L, RGB or CMYK, or L or RGB with alpha."""
    if image.mode.startswith("I") or image.mode == "F":
        return _deep_grey(image)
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


def _deep_grey(image: Image.Image) -> Image.Image:
    import numpy as np

    samples = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
    peak = float(samples.max())
    ranges = (1, *_SAMPLE_RANGES) if image.mode == "F" else _SAMPLE_RANGES
    samples *= 255 / next((top for top in ranges if peak <= top), peak)
    return Image.fromarray(samples.clip(0, 255, out=samples).round().astype(np.uint8))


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

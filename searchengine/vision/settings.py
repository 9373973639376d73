"""How pictures are turned into regions and vectors."""

import hashlib
from dataclasses import dataclass, field
from math import isqrt
from pathlib import Path
from typing import Literal, NamedTuple

PATCH_SIDE = 14
REVISION = 1
"""Raise it when the same settings would give other graphs, regions or vectors."""

Precision = Literal["int8", "float32"]


@dataclass(frozen=True)
class VisionSettings:
    """Stored settings that lack a field get its default, so a default never changes."""

    encoder: Literal["dinov2-small", "dinov2-base"] | None = "dinov2-small"
    """None is the papers' way: normalized cuts and the thesis's 30 features."""
    patches: int = 176
    """About how many patches the encoder sees: 11 by 16 of a 3:2 photo."""
    regions: int = 8
    """The most that a photo keeps, largest first."""
    smallest_area: float = 0.003
    """Regions under this share of the photo are dropped."""
    siglip: bool = False
    """Marks the first release's `accurate` analyses, which this release cannot add to."""
    precision: Precision | None = field(default=None, repr=False, compare=False)
    """None is the best for this machine."""

    @property
    def version(self) -> str:
        """Analyses are stored under this name, and reused only under the same one."""
        digest = hashlib.sha256(f"{REVISION} {self!r}".encode()).hexdigest()
        return f"{self.encoder or 'cuts'}-{digest[:8]}"

    @property
    def decode_side(self) -> int:
        """The shorter side, in pixels, beyond which a decoded picture adds nothing."""
        return PATCH_SIDE * (isqrt(self.patches) + 1) if self.encoder else 128


DEFAULT = VisionSettings(regions=16)
ACCURATE = VisionSettings(encoder="dinov2-base", patches=260, regions=20)
THESIS = VisionSettings(encoder=None, regions=8, smallest_area=0.0)
ECCV2002 = VisionSettings(encoder=None, regions=10, smallest_area=0.02)


class EncoderConfig(NamedTuple):
    """How pictures are to be analysed."""

    vision: VisionSettings
    model_folder: Path | None

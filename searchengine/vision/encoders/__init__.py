"""The neural networks that turn pixels into vectors, behind one protocol."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from PIL import Image

from searchengine.arrays import Array


class Tokens(NamedTuple):
    photo: Array
    """(width,): for the picture as a whole."""
    patches: Array
    """(rows, columns, width)"""


class Encoder(Protocol):
    """Uses one core. A picture's result never depends on the others in its batch."""

    def encode(self, images: Sequence[Image.Image]) -> list[Tokens]:
        """Takes upright RGB pictures."""

    def pool(self, tokens: Tokens, weights: Array) -> Array:
        """(regions, width) unit vectors, from each region's (regions, patches) weights."""

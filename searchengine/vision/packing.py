"""The compact forms in which text-aligned vectors are stored. Only their direction is kept.

The encoder spreads a vector evenly over its dimensions, so one fixed step suits them all, and a
product with a stored vector needs no scale of its own.
"""

import numpy as np

from searchengine import threads
from searchengine.arrays import Array, unit

WIDTH = 768
PHOTO_STEP = 1 / 640
"""A byte a dimension reaches 5.5 standard deviations."""
REGION_STEP = 0.335 / WIDTH**0.5
"""The best even step for 16 levels of a normal distribution. On COCO's training photos, four bits
cost 0.003 of mAP; a byte for each of 256 principal components cost 0.012."""
_MIDDLE = 7.5
_BLOCK = 512


def pack_photos(vectors: Array) -> Array:
    """(photos, WIDTH) int8"""
    packed: Array = np.round(unit(vectors) / PHOTO_STEP).clip(-127, 127).astype(np.int8)
    return packed


def pack_regions(vectors: Array) -> Array:
    """(regions, WIDTH / 2) uint8: the first half of the dimensions in the low four bits."""
    levels = np.round(unit(vectors) / REGION_STEP + _MIDDLE).clip(0, 15).astype(np.uint8)
    low, high = np.split(levels, 2, axis=-1)
    return np.asarray(low | high << 4)


def unpack_regions(packed: Array) -> Array:
    """(regions, WIDTH) float32, of about the length 1."""
    vectors = np.concatenate([packed & 15, packed >> 4], axis=-1, dtype=np.float32)
    vectors -= _MIDDLE
    vectors *= REGION_STEP
    return vectors


def region_products(packed: Array, rows: Array, direction: Array) -> Array:
    """`unpack_regions(packed[rows]) @ direction`, in half the time and little memory."""
    low, high = np.split(direction.astype(np.float32) * np.float32(REGION_STEP), 2)

    def of_block(some: Array) -> Array:
        # A byte is its low half plus 16 times its high half.
        block = packed[some]
        whole = np.vecdot(block.astype(np.float32), low)
        return np.asarray(whole + np.vecdot((block >> 4).astype(np.float32), high - 16 * low))

    products = np.concatenate(
        threads.spread(of_block, np.array_split(rows, len(rows) // _BLOCK + 1))
    )
    return np.asarray(products - _MIDDLE * (low.sum() + high.sum()))

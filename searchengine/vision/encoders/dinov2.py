"""Runs DINOv2, which gives a vector for each patch of a picture and one for the whole."""

import io
from collections.abc import Sequence
from functools import lru_cache
from math import isqrt, sqrt
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array, unit
from searchengine.progress import Progress
from searchengine.vision.checkpoints import Checkpoint, build_once, open_session
from searchengine.vision.encoders import Tokens
from searchengine.vision.encoders.precision import best_precision
from searchengine.vision.settings import PATCH_SIDE, VisionSettings

CHECKPOINTS = {
    "dinov2-small": Checkpoint(
        "facebook/dinov2-small",
        revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
        megabytes=88,
        sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
    "dinov2-base": Checkpoint(
        "facebook/dinov2-base",
        revision="f9e44c814b77203eaa57a6bdbbd535f21ede1415",
        megabytes=346,
        sha256="d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
    ),
}
MIN_ROWS = 4
"""A panorama is squeezed rather than seen as a strip thinner than this."""


def prepare(
    settings: VisionSettings, model_folder: Path | None, progress: Progress
) -> tuple[Path, Path]:
    """The cached graph and position table, built first if they are missing."""
    checkpoint = CHECKPOINTS[str(settings.encoder)]
    precision = settings.precision or best_precision()
    graph = checkpoint.cached(f"tokens-{precision}.onnx")
    positions = checkpoint.cached("positions.npy")
    if not (graph.exists() and positions.exists()):
        from searchengine.vision.encoders.dinov2_graph import build_graph

        weights = checkpoint.weights(model_folder, progress)
        table = io.BytesIO()
        np.save(table, weights["embeddings.position_embeddings"][0, 1:])
        build_once(positions, table.getvalue)
        build_once(graph, lambda: build_graph(weights, precision == "int8"))
    return graph, positions


class Dinov2:
    """An `Encoder` that sees each picture in its own shape, as about `settings.patches` patches."""

    def __init__(self, settings: VisionSettings, model_folder: Path | None = None) -> None:
        graph, positions = prepare(settings, model_folder, Progress())
        self._patches = settings.patches
        self._session = open_session(graph)
        self._table = np.load(positions)
        self._positions = lru_cache(maxsize=16)(self._stretched_positions)
        # int8 shares one scale across a batch, and a result must not depend on its neighbours.
        self._batched = (settings.precision or best_precision()) == "float32"

    def encode(self, images: Sequence[Image.Image]) -> list[Tokens]:
        batches: dict[tuple[int, int, int], list[int]] = {}
        for n, image in enumerate(images):
            key = (*patch_grid(image.size, self._patches), 0 if self._batched else n)
            batches.setdefault(key, []).append(n)
        encoded = {}
        for (rows, columns, _), members in batches.items():
            pixels = np.stack([_cut(images[n], rows, columns) for n in members])
            inputs = {"pixels": pixels, "positions": self._positions(rows, columns)}
            for n, tokens in zip(members, self._session.run(None, inputs)[0], strict=True):
                encoded[n] = Tokens(tokens[0], tokens[1:].reshape(rows, columns, -1))
        return [encoded[n] for n in range(len(images))]

    def pool(self, tokens: Tokens, weights: Array) -> Array:
        return unit(weights @ unit(tokens.patches).reshape(weights.shape[1], -1))

    def _stretched_positions(self, rows: int, columns: int) -> Array:
        side = isqrt(len(self._table))
        # Not by BLAS, whose last bit depends on its threads: int8 grows that into other regions.
        by_row = np.einsum("ri,ijw->rjw", _bicubic(rows, side), self._table.reshape(side, side, -1))
        stretched: Array = np.einsum("cj,rjw->rcw", _bicubic(columns, side), by_row)
        return stretched.reshape(1, rows * columns, -1)


def patch_grid(size: tuple[int, int], patches: int) -> tuple[int, int]:
    """Rows and columns that keep a photo's shape with about this many patches."""
    short = max(MIN_ROWS, round(sqrt(patches * min(size) / max(size))))
    long = max(short, round(patches / short))
    return (short, long) if size[0] >= size[1] else (long, short)


def _cut(image: Image.Image, rows: int, columns: int) -> Array:
    """(rows * columns, 588): each patch's pixels."""
    resized = image.resize((columns * PATCH_SIDE, rows * PATCH_SIDE), Image.Resampling.BICUBIC)
    pixels = np.asarray(resized).reshape(rows, PATCH_SIDE, columns, PATCH_SIDE * 3)
    return pixels.swapaxes(1, 2).reshape(rows * columns, -1).astype(np.float32)


def _bicubic(outputs: int, inputs: int) -> Array:
    """(outputs, inputs): resampling by the kernel that the model was trained with (a = -0.75)."""
    centres = (np.arange(outputs)[:, None] + 0.5) * inputs / outputs - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-1, 3)
    d = np.abs(centres - taps)
    kernel = np.where(d <= 1, (1.25 * d - 2.25) * d * d + 1, -0.75 * (((d - 5) * d + 8) * d - 4))
    matrix = np.zeros((outputs, inputs), np.float32)
    np.add.at(matrix, (np.arange(outputs)[:, None], taps.clip(0, inputs - 1)), kernel)
    return matrix

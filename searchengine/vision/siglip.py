"""Runs SigLIP, which puts pictures and text in one space: the closer, the better they fit."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from searchengine.arrays import Array
from searchengine.progress import Progress
from searchengine.vision.checkpoints import CPU, Checkpoint, best_provider, build_once, open_session

if TYPE_CHECKING:
    from PIL import Image

CHECKPOINT = Checkpoint(
    "google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    megabytes=813,
    sha256="2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
)
SIDE = 224
WIDTH = 768
TOKENS = 64
_PATCH_SIDE = 16
_END = 1
"""The token that ends a text and pads it."""


def built(name: str) -> Path:
    """Where a file is cached; `{}` in its name stands for the precision that the device runs."""
    return CHECKPOINT.cached(name.format("int8" if best_provider() == CPU else "float32"))


_PICTURES, _TEXT = "pictures-{}.onnx", "text-{}.onnx"
_EMBEDDINGS, _TOKENIZER = "embeddings.npy", "tokenizer.json"


def is_prepared() -> bool:
    return all(built(name).exists() for name in (_PICTURES, _TEXT, _EMBEDDINGS, _TOKENIZER))


def prepare_siglip(model_folder: Path | None, progress: Progress) -> None:
    """Downloads and builds what the encoders need, if that has not been done."""
    if is_prepared():
        return
    from searchengine.vision.siglip_graph import build_picture_graph, build_text_graph

    weights, quantized = CHECKPOINT.weights(model_folder, progress), best_provider() == CPU
    table = io.BytesIO()
    np.save(table, weights["text_model.embeddings.token_embedding.weight"].astype(np.float16))
    build_once(built(_TOKENIZER), CHECKPOINT.fetch(_TOKENIZER, model_folder, progress).read_bytes)
    build_once(built(_EMBEDDINGS), table.getvalue)
    build_once(built(_TEXT), lambda: build_text_graph(weights, quantized))
    build_once(built(_PICTURES), lambda: build_picture_graph(weights, quantized))


class PictureEncoder:
    def __init__(self, model_folder: Path | None = None) -> None:
        prepare_siglip(model_folder, Progress())
        self._session = open_session(built(_PICTURES))

    def encode(self, image: "Image.Image") -> Array:
        """A unit vector for an upright RGB picture, which is squeezed square as in training."""
        from PIL.Image import Resampling

        across = SIDE // _PATCH_SIDE
        pixels = np.asarray(image.resize((SIDE, SIDE), Resampling.BICUBIC), np.float32)
        patches = pixels.reshape(across, _PATCH_SIDE, across, -1).swapaxes(1, 2)
        return _unit(self._session.run(None, {"pixels": patches.reshape(1, across**2, -1)}))


class TextEncoder:
    """Safe to share between threads."""

    def __init__(self, model_folder: Path | None = None) -> None:
        from tokenizers import Tokenizer

        prepare_siglip(model_folder, Progress())
        self._session = open_session(built(_TEXT))
        self._embeddings = np.load(built(_EMBEDDINGS), mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(built(_TOKENIZER))).compile()

    def tokens(self, text: str) -> list[int]:
        # The tokenizer drops hyphens, which would make one word of "snow-covered".
        spaced = text.replace("-", " ")
        encoded = self._tokenizer.encode(
            spaced, add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoded.ids)

    def encode(self, text: str) -> Array:
        """A unit vector for the text's first 63 tokens."""
        ids = (self.tokens(text)[: TOKENS - 1] + [_END] * TOKENS)[:TOKENS]
        embeddings = self._embeddings[ids][None].astype(np.float32)
        return _unit(self._session.run(None, {"embeddings": embeddings}))


def _unit(outputs: list[Array]) -> Array:
    vector: Array = outputs[0].ravel() / np.linalg.norm(outputs[0])
    return vector

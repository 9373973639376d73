"""Runs SigLIP 2, which puts pictures and text in one space: the closer, the better they fit."""

import io
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array, unit
from searchengine.progress import Progress
from searchengine.vision.checkpoints import Checkpoint, build_once, open_session
from searchengine.vision.encoders import Tokens
from searchengine.vision.encoders.precision import best_precision

CHECKPOINT = Checkpoint(
    "google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    megabytes=1535,
    sha256="612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)
NAME = "siglip2-base"
"""Stored vectors are filed under it. Change it when the same picture would give other vectors."""
SIDE = 224
GRID = 14
"""Patches along a side. 12 would save 28% of the time, as would merging them to 110 in the fifth
layer, and either costs 2 points of Flickr's training captions that find their photo first."""
TOKENS = 64
_END, _PADDING = 1, 0

_PICTURES, _HEAD, _TEXT = "patches-{}.onnx", "head.onnx", "text-{}.onnx"
_EMBEDDINGS, _TOKENIZER = "embeddings.npy", "tokenizer.json"


def built(name: str) -> Path:
    """Where a file is cached; `{}` in its name stands for the precision that the device runs."""
    return CHECKPOINT.cached(name.format(best_precision()))


def is_prepared() -> bool:
    return all(built(name).exists() for name in (_PICTURES, _HEAD, _TEXT, _EMBEDDINGS, _TOKENIZER))


def prepare(model_folder: Path | None, progress: Progress) -> None:
    """Downloads and builds what the encoders need, if that has not been done."""
    if is_prepared():
        return
    from searchengine.vision.encoders import siglip_graph

    weights, quantized = CHECKPOINT.weights(model_folder, progress), best_precision() == "int8"
    table = io.BytesIO()
    np.save(table, weights.pop("text_model.embeddings.token_embedding.weight").astype(np.float16))
    build_once(built(_TOKENIZER), CHECKPOINT.fetch(_TOKENIZER, model_folder, progress).read_bytes)
    build_once(built(_EMBEDDINGS), table.getvalue)
    build_once(built(_TEXT), lambda: siglip_graph.build_text_graph(weights, quantized))
    build_once(built(_HEAD), lambda: siglip_graph.build_head_graph(weights))
    build_once(built(_PICTURES), lambda: siglip_graph.build_picture_graph(weights, quantized))


class Siglip:
    """An `Encoder` whose vectors lie in the space of `TextEncoder`'s."""

    def __init__(self, model_folder: Path | None = None) -> None:
        prepare(model_folder, Progress())
        self._tower, self._head = open_session(built(_PICTURES)), open_session(built(_HEAD))

    def encode(self, images: Sequence[Image.Image]) -> list[Tokens]:
        return [self._encode(image) for image in images]

    def pool(self, tokens: Tokens, weights: Array) -> Array:
        """The pooling head runs on a mean of its values, in place of what its query attends to.

        After TextRegion (Xiao et al., 2025).
        """
        values = tokens.patches.reshape(GRID**2, -1)
        # The model keeps its notes on the whole picture in a few patches, whose values are short.
        weights = weights * np.linalg.norm(values, axis=1) ** 4
        return self._through_head(weights / weights.sum(axis=1, keepdims=True) @ values)

    def _encode(self, image: Image.Image) -> Tokens:
        """The picture is squeezed square, as in the model's training."""
        pixels = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC), np.float32)
        patches = pixels.reshape(GRID, SIDE // GRID, GRID, -1).swapaxes(1, 2)
        attended, values = self._tower.run(None, {"pixels": patches.reshape(1, GRID**2, -1)})
        return Tokens(self._through_head(attended[0])[0], values.reshape(GRID, GRID, -1))

    def _through_head(self, pooled: Array) -> Array:
        return unit(self._head.run(None, {"pooled": pooled[None].astype(np.float32)})[0][0])


class TextEncoder:
    """Safe to share between threads."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        prepare(None, Progress())
        self._session = cache(partial(open_session, built(_TEXT)))
        self._embeddings = np.load(built(_EMBEDDINGS), mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(built(_TOKENIZER))).compile()

    def tokens(self, text: str) -> list[int]:
        """The model was trained on lower case."""
        encoded = self._tokenizer.encode(
            text.lower(), add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoded.ids)

    def encode(self, text: str, threads: int = 1) -> Array:
        """A unit vector for the text's first 63 tokens."""
        ids = [*self.tokens(text)[: TOKENS - 1], _END, *[_PADDING] * TOKENS][:TOKENS]
        embeddings = self._embeddings[ids][None].astype(np.float32)
        return unit(self._session(threads).run(None, {"embeddings": embeddings})[0].ravel())

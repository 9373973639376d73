"""Vectors in the text model's space: for photos and regions, and for words and descriptions."""

import hashlib
import re
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from searchengine.arrays import Array, unit
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.threads import for_a_request
from searchengine.vision.encoders import Encoder, siglip
from searchengine.vision.outlines import outline_mask
from searchengine.vision.packing import WIDTH, pack_photos, pack_regions

_CELLS_A_PATCH = 4
"""Along its side, when an outline is drawn to see how much of each patch it covers."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_MAX_PROMPTED_WORDS = 4
_WORDS_A_PIECE = 40
"""About the 64 tokens that the model reads."""


class TextVectors(NamedTuple):
    """Of one picture, in the forms of `packing`."""

    photo: Array
    regions: Array


def encode_picture(
    image: Image.Image, outlines: Sequence[str], model_folder: Path | None
) -> TextVectors:
    """Takes an upright RGB picture of `siglip.SIDE` pixels or more, and its regions' outlines."""
    encoder = _image_encoder(model_folder)
    (tokens,) = encoder.encode([image])
    rows, columns, _ = tokens.patches.shape
    size = columns * _CELLS_A_PATCH, rows * _CELLS_A_PATCH
    masks = np.stack([outline_mask(outline, size) for outline in outlines])
    coverage = masks.reshape(-1, rows, _CELLS_A_PATCH, columns, _CELLS_A_PATCH).mean(axis=(2, 4))
    # Squared, so that a patch which mostly shows a neighbour counts for little.
    regions = encoder.pool(tokens, coverage.reshape(len(outlines), -1) ** 2 + 1e-12)
    return TextVectors(pack_photos(tokens.photo), pack_regions(regions))


def prompts(text: str, *, english: bool = False) -> list[str]:
    """The forms whose vectors are averaged.

    Alone, "daisy" and "honey" are read as names, and find dogs. But inside an English sentence,
    a Spanish word loses a third of its mAP.
    """
    bare = text.lower().rstrip(". ")
    if len(bare.split()) > _MAX_PROMPTED_WORDS:
        return [bare]
    return [f"this is a photo of {bare}.", *([] if english else [bare])]


def word_vectors(
    words: Sequence[str],
    model_folder: Path | None,
    threads: int,
    progress: Progress,
    *,
    english: bool = False,
) -> Array:
    """(words, dimensions). A prompt takes 60 ms, so they are kept beside the model, by digest."""
    siglip.prepare(model_folder, progress)
    forms = [prompts(word, english=english) for word in words]
    texts = [text for each in forms for text in each]
    digests = {text: hashlib.sha256(text.encode()).digest() for text in texts}
    with closing(sqlite3.connect(siglip.built("words-{}.sqlite"), timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
        query = "SELECT digest, vector FROM vectors WHERE digest = ?"
        vectors = dict(row for each in digests.values() for row in kept.execute(query, [each]))
        if new := [text for text, digest in digests.items() if digest not in vectors]:
            progress.start("Reading words", len(new))
            pool = ThreadPoolExecutor(threads)
            try:
                for text, vector in zip(new, pool.map(_text_encoder().encode, new), strict=True):
                    vectors[digests[text]] = vector.tobytes()
                    progress.advance()
            finally:
                pool.shutdown(cancel_futures=True)
            with kept:
                rows = ((digests[text], vectors[digests[text]]) for text in new)
                kept.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    sums = [sum(np.frombuffer(vectors[digests[t]], np.float32) for t in each) for each in forms]
    return unit(np.array(sums).reshape(len(words), WIDTH))


@lru_cache(256)
def description_vector(text: str) -> Array:
    """Text that is too long to read at once is read in pieces, and they are averaged."""
    if not siglip.is_prepared():
        raise SearchEngineError(
            "The text model is not on this computer; `searchengine index` fetches it again."
        )
    pieces: list[list[str]] = [[]]
    for sentence in map(str.split, _SENTENCE_END.split(text)):
        for start in range(0, len(sentence), _WORDS_A_PIECE):
            words = sentence[start : start + _WORDS_A_PIECE]
            if len(pieces[-1]) + len(words) > _WORDS_A_PIECE:
                pieces.append([])
            pieces[-1] += words
    forms = [form for piece in pieces for form in prompts(" ".join(piece))]
    return unit(np.sum([_text_encoder().encode(form, for_a_request()) for form in forms], axis=0))


@cache
def _image_encoder(model_folder: Path | None) -> Encoder:
    return siglip.Siglip(model_folder)


@cache
def _text_encoder() -> siglip.TextEncoder:
    return siglip.TextEncoder()

"""Vectors for words and descriptions."""

import hashlib
import re
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from pathlib import Path

import numpy as np

from searchengine.arrays import Array, unit
from searchengine.collection.tables.word_lists import everyday_words
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.vision import siglip

_WITHOUT_ARTICLE = re.compile(
    r"(an?|the|some|my|one|two|three|four|five|\d+) .*|(\S+ ){3,}.*|.*([^isu]s|\w{3}ing)", re.I
)
_USUAL_WORDS = 60
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORDS_A_PIECE = 40
"""About the 64 tokens that the model reads."""


def prompt(text: str) -> str:
    """As a caption would say it: Corel-5k's mAP is 0.50 so, and 0.48 from the bare word.

    Without an article, "daisy" and "honey" are read as names, and find dogs.
    """
    article = "" if _WITHOUT_ARTICLE.fullmatch(text) else "an " if text[:1] in "aeiou" else "a "
    return f"a photo of {article}{text}"


def word_vectors(
    words: Sequence[str], model_folder: Path | None, threads: int, progress: Progress
) -> Array:
    """(words, dimensions). Each takes 30 ms, so they are kept beside the model, by digest."""
    siglip.prepare_siglip(model_folder, progress)
    texts = [prompt(word) for word in words]
    digests = {text: hashlib.sha256(text.encode()).digest() for text in texts}
    with closing(sqlite3.connect(siglip.built("words-{}.sqlite"), timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
        vectors = dict(kept.execute("SELECT digest, vector FROM vectors"))
        if new := [text for text, digest in digests.items() if digest not in vectors]:
            progress.start("Reading words", len(new))
            pool = ThreadPoolExecutor(threads)
            try:
                for text, vector in zip(new, pool.map(_encoder().encode, new), strict=True):
                    vectors[digests[text]] = vector.tobytes()
                    progress.advance()
            finally:
                pool.shutdown(cancel_futures=True)
            with kept:
                rows = ((digests[text], vectors[digests[text]]) for text in new)
                kept.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    joined = b"".join(vectors[digests[text]] for text in texts)
    return np.frombuffer(joined, np.float32).reshape(len(texts), siglip.WIDTH)


def usual_vector(model_folder: Path | None, threads: int, progress: Progress) -> Array:
    """The mean of assorted words. Some photos are close to all text; this tells how close."""
    words = everyday_words()
    assorted = words[:: len(words) // _USUAL_WORDS]
    return np.asarray(word_vectors(assorted, model_folder, threads, progress).mean(axis=0))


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
    return unit(np.sum([_encoder().encode(prompt(" ".join(p))) for p in pieces], axis=0))


@lru_cache(1)
def _encoder() -> siglip.TextEncoder:
    return siglip.TextEncoder()

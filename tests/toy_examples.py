"""Collections of made-up vectors, in which each region is a noisy copy of one word's vector."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import unit
from searchengine.lexicon.examples import Examples, Pictures

REGIONS, WIDTH = 3, 64


def as_bytes(vectors):
    return np.round(127 * unit(vectors)).astype(np.int8)


def toy_examples(photos, words, keyworded=None, noise=1.0, seed=0):
    """The examples, and (photos, regions): the word that each region truly shows."""
    random = np.random.default_rng(seed)
    shown = random.integers(words, size=(photos, REGIONS))
    regions = random.normal(size=(words, WIDTH))[shown]
    regions += noise * random.normal(size=regions.shape)
    told = np.arange(photos) < (photos if keyworded is None else keyworded)
    examples = Examples(
        photos=Pictures(
            picture_ids=np.arange(photos),
            photo_vectors=as_bytes(regions.sum(axis=1)),
            region_starts=np.arange(photos + 1) * REGIONS,
            region_areas=np.full(photos * REGIONS, 1 / REGIONS, np.float32),
            region_vectors=as_bytes(regions.reshape(-1, WIDTH)),
        ),
        present=np.ones(photos, bool),
        word_ids=np.arange(words) + 100,
        keywords=csr_array(truth_of(shown, words) & told[:, None]),
        keyworded=told,
        rejections=csr_array((photos, words), dtype=bool),
        named_regions=np.empty((0, 2), int),
        shoots=np.ones(photos, int),
    )
    return examples, shown


def truth_of(shown, words):
    return (shown[..., None] == np.arange(words)).any(axis=1)


def repeated(examples, times):
    """Each photo several times in a row, as the frames of a burst."""
    rows = np.arange(len(examples.photos)).repeat(times)
    by_photo = ("present", "keywords", "keyworded", "rejections", "shoots")
    photos = replace(examples.photos.take(rows), picture_ids=np.arange(len(rows)))
    return replace(examples, photos=photos, **{n: getattr(examples, n)[rows] for n in by_photo})


def with_answers(examples, rows, word, answers):
    """Somebody has confirmed or rejected one word for these photos."""
    keywords, rejections = examples.keywords.toarray(), examples.rejections.toarray()
    keywords[rows, word], rejections[rows, word] = answers, np.logical_not(answers)
    return replace(examples, keywords=csr_array(keywords), rejections=csr_array(rejections))

"""Collections of made-up vectors, in which each region is a noisy copy of one thing's vector."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import unit
from searchengine.lexicon.examples import Pictures, TrainingSet
from searchengine.vision import packing

REGIONS, WIDTH = 3, 64


def as_bytes(vectors):
    return np.round(127 * unit(vectors)).astype(np.int8)


def toy_examples(photos, words, keyworded=None, noise=1.0, seed=0, clutter=0):
    """The training set, and (photos, regions): the thing that each region truly shows.

    The things numbered from `words` on are `clutter`, which nobody has a word for.
    """
    random = np.random.default_rng(seed)
    shown = random.integers(words + clutter, size=(photos, REGIONS))
    regions = random.normal(size=(words + clutter, WIDTH))[shown]
    regions += noise * random.normal(size=regions.shape)
    told = np.arange(photos) < (photos if keyworded is None else keyworded)
    data = TrainingSet(
        pictures=Pictures(
            picture_ids=np.arange(photos),
            photo_vectors=as_bytes(regions.sum(axis=1)),
            region_starts=np.arange(photos + 1) * REGIONS,
            region_areas=np.full(photos * REGIONS, 1 / REGIONS, np.float32),
            region_vectors=as_bytes(regions.reshape(-1, WIDTH)),
        ),
        present=np.ones(photos, bool),
        word_ids=np.arange(words) + 100,
        keywords=csr_array(truth_of(shown, words) & told[:, None]),
        rejections=csr_array((photos, words), dtype=bool),
        keyworded=told,
        done=np.zeros(photos, bool),
        filed=np.zeros(photos, bool),
        named_regions=np.empty((0, 2), int),
        shoots=np.ones(photos, int),
    )
    return data, shown


def with_text(data, shown, meanings=None):
    """Adds a text model that knows every thing, with fits about as large as SigLIP's.

    `meanings` is the thing that it takes each word to mean; -1 is something that no photo shows.
    """
    random, words = np.random.default_rng(1), len(data.word_ids)
    things = unit(random.normal(size=(shown.max() + 40, packing.WIDTH)))
    regions = 0.27 * things[shown] + unit(random.normal(size=(*shown.shape, packing.WIDTH)))
    pictures = replace(
        data.pictures,
        text_vectors=packing.pack_photos(regions.sum(axis=1)),
        region_text_vectors=packing.pack_regions(regions.reshape(-1, packing.WIDTH)),
    )
    meanings = np.arange(words) if meanings is None else np.asarray(meanings)
    background = np.delete(things[:-1], meanings[meanings >= 0], axis=0)
    vectors = {"word_vectors": 0.4 * things[meanings], "background_vectors": 0.4 * background}
    return replace(data, pictures=pictures, **vectors)


def truth_of(shown, words):
    return (shown[..., None] == np.arange(words)).any(axis=1)


def with_keywords(data, keywords):
    shape = keywords.shape
    changed = {"keywords": csr_array(keywords), "rejections": csr_array(shape, dtype=bool)}
    return replace(data, word_ids=np.arange(shape[1]) + 100, **changed)


def repeated(data, times):
    """Each photo several times in a row, as the frames of a burst."""
    rows = np.arange(len(data.pictures)).repeat(times)
    by_photo = ("present", "keywords", "keyworded", "done", "filed", "rejections", "shoots")
    pictures = replace(data.pictures.take(rows), picture_ids=np.arange(len(rows)))
    return replace(data, pictures=pictures, **{n: getattr(data, n)[rows] for n in by_photo})


def with_answers(data, rows, word, answers):
    """Somebody has confirmed or rejected one word for these photos."""
    keywords, rejections = data.keywords.toarray(), data.rejections.toarray()
    keywords[rows, word], rejections[rows, word] = answers, np.logical_not(answers)
    return replace(data, keywords=csr_array(keywords), rejections=csr_array(rejections))

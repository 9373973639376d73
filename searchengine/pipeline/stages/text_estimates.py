"""Text vectors for pictures that the text model has not read, from their first-pass vectors.

The text model takes several times as long as all else in a run. So the later frames of a burst
take the first one's vectors for good, and any other picture has an estimate until its turn comes.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array, Columns, unit
from searchengine.store.text_vectors import ESTIMATED, TextVectorFiles
from searchengine.vision.packing import pack_photos, pack_regions, unpack_regions

MIN_PHOTO_SIMILARITY = 0.94
MIN_REGION_SIMILARITY = 0.65
"""A frame that shows something new has a region unlike any of the first frame's. In 30 cluttered
photos, the least alike region had a median of 0.73 after a shift of 1%, and at most 0.65 after a
small object was added."""

_MAX_EXAMPLES = 5000
_RIDGE = 0.3
_BLOCK = 2000


class Frame(NamedTuple):
    picture: int
    regions: Array
    """For each of its regions, the most similar one of the burst's first frame, from 0."""


def find_bursts(
    first_pass: Columns, region_starts: Array, pictures: Array
) -> dict[int, list[Frame]]:
    """The later frames of each burst, by its first. `pictures` rise, as files were scanned."""

    def regions(picture: int) -> Array:
        return unit(first_pass["region_vectors"][slice(*region_starts[picture : picture + 2])])

    bursts: dict[int, list[Frame]] = defaultdict(list)
    first, first_vector = -1, None
    for picture in pictures.tolist():
        vector = unit(first_pass["photo_vectors"][picture])
        if first_vector is not None and vector @ first_vector >= MIN_PHOTO_SIMILARITY:
            similarity = regions(picture) @ regions(first).T
            if min(similarity.max(axis).min() for axis in (0, 1)) >= MIN_REGION_SIMILARITY:
                bursts[first].append(Frame(picture, similarity.argmax(axis=1)))
                continue
        first, first_vector = picture, vector
    return dict(bursts)


def write_estimates(
    first_pass: Columns, files: TextVectorFiles, read: Array, unread: Array
) -> None:
    if not len(unread):
        return
    photos, regions = first_pass["photo_vectors"], first_pass["region_vectors"]
    examples = read[:: len(read) // _MAX_EXAMPLES + 1]
    parts = files.regions_of(examples)
    estimate_photos = _ridge_regression(photos[examples], unit(files.photos[examples]))
    estimate_regions = _ridge_regression(regions[parts], unpack_regions(files.regions[parts]))
    for some in np.array_split(unread, len(unread) // _BLOCK + 1):
        photo_vectors = pack_photos(estimate_photos(photos[some]))
        region_vectors = pack_regions(estimate_regions(regions[files.regions_of(some)]))
        files.write(some, photo_vectors, region_vectors, ESTIMATED)


def _ridge_regression(inputs: Array, targets: Array) -> Callable[[Array], Array]:
    from sklearn.linear_model import Ridge

    fitted = Ridge(_RIDGE).fit(unit(inputs), targets)
    return lambda vectors: np.asarray(fitted.predict(unit(vectors)), np.float32)

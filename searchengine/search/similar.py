"""Finds photos like a photo, and photos with a region like a region.

In a large collection only a shortlist is compared with the example: of photos, those with the
nearest sign codes; of regions, those that share most blobs with it.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from searchengine import ids
from searchengine.arrays import Array, places_in_groups, unit
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.found import Found
from searchengine.search.results import Match, Result, Results
from searchengine.search.searcher import Searcher
from searchengine.search.sign_codes import SignCodes
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot
from searchengine.store.vectors import prefetch

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Pictures

MAX_SIMILAR = 200
COMPARED = 2000
"""Photos compared with the example."""
_SHARING_BLOBS = 20_000
_REGIONS_SCANNED = 100_000
"""Up to this many, all are compared."""

BURST_SIMILARITY = 0.97
_MIN_SHARE_OF_BEST = 0.5
"""Results end at half the similarity of the best one."""
_MIN_PHOTO_COSINE, _MIN_REGION_COSINE = 0.35, 0.45
"""Among MSRC's training photos, under a quarter of the pairs just below 0.35 share a subject. No
photo there reached it for seven pictures of other things, nor more than a few regions 0.45."""
_BLOCK = 1000


def like_image(searcher: Searcher, image_id: int, limit: int, offset: int = 0) -> Results:
    picture, example = _stored(searcher, image_id)
    return like_photo(searcher, example, limit, offset, picture)


def like_photo(
    searcher: Searcher, example: "Pictures", limit: int, offset: int = 0, apart_from: int = -1
) -> Results:
    """A result's `probability` is its similarity, from 0 to 1."""
    snapshot, photos = searcher.snapshot, searcher.snapshot.pictures
    if not _has_encoder(snapshot):
        found = _sharing_blobs(snapshot, example, slice(None), "picture_id")
        return _results(searcher, found["picture_id"], found["shared"], apart_from, limit, offset)
    pictures = searcher.postings.shown_pictures
    if len(pictures) > COMPARED:
        codes = SignCodes.of(photos.photo_vectors)
        pictures = codes.nearest(example.photo_vectors, pictures, COMPARED)
    similarity = _cosines(photos.photo_vectors, pictures, example.photo_vectors)
    alike = similarity >= _MIN_PHOTO_COSINE
    return _results(searcher, pictures[alike], similarity[alike], apart_from, limit, offset)


def like_region(searcher: Searcher, region_id: int, limit: int, offset: int = 0) -> Results:
    """Each result has one match, for its most similar region."""
    image_id, number = ids.image_of(region_id), ids.region_number(region_id)
    picture, example = _stored(searcher, image_id)
    snapshot, photos = searcher.snapshot, searcher.snapshot.pictures
    if not 1 <= number <= len(example.region_areas) or snapshot.model is None:
        raise SearchEngineError(f"The index has no region {region_id}.")
    own = slice(number - 1, number)
    if _has_encoder(snapshot) and len(photos.region_areas) <= _REGIONS_SCANNED:
        owners = photos.region_photos
        found = {"picture_id": owners, "region": places_in_groups(owners) + 1}
    else:
        found = _sharing_blobs(snapshot, example, own, "picture_id, region")
    if _has_encoder(snapshot):
        rows = photos.region_starts[found["picture_id"]] + found["region"] - 1
        similarity = _cosines(photos.region_vectors, rows, example.region_vectors[own])
    else:
        similarity = found["shared"]
    order = np.argsort(-similarity, kind="stable")
    if _has_encoder(snapshot):
        order = order[similarity[order] >= _MIN_REGION_COSINE]
    pictures, first = np.unique(found["picture_id"][order], return_index=True)
    best = order[first]
    results = _results(searcher, pictures, similarity[best], picture, limit, offset)
    numbers = found["region"][best][np.searchsorted(pictures, _pictures(searcher, results.results))]
    with_regions = [
        replace(
            r, matches=[Match("", r.probability, "similarity", ids.region_id(r.image_id, int(n)))]
        )
        for r, n in zip(results.results, numbers, strict=True)
    ]
    return replace(results, results=with_regions)


def stacks(searcher: Searcher, results: list[Result]) -> list[list[Result]]:
    """The results in order, with copies and the frames of a burst behind the first of them."""
    pictures = _pictures(searcher, results)
    alike = (pictures[:, None] == pictures) & (pictures >= 0)
    if results and _has_encoder(searcher.snapshot) and pictures.min() >= 0:
        vectors = unit(searcher.snapshot.vectors["photo_vectors"][pictures])
        alike |= vectors @ vectors.T >= BURST_SIMILARITY
    grouped: dict[int, list[Result]] = {}
    for n, result in enumerate(results):
        top = next((int(m) for m in np.flatnonzero(alike[n, :n]) if m in grouped), n)
        grouped.setdefault(top, []).append(result)
    return list(grouped.values())


def _pictures(searcher: Searcher, results: list[Result]) -> Array:
    image_ids = np.array([result.image_id for result in results], np.int64)
    return np.asarray(searcher.postings.pictures[searcher.postings.rows_of(image_ids)])


def _has_encoder(snapshot: Snapshot) -> bool:
    """The papers' features and ready-made blobs have no useful angle: only blobs compare them."""
    settings = snapshot.manifest.settings
    return not settings.tokens and settings.vision.encoder is not None


def _stored(searcher: Searcher, image_id: int) -> tuple[int, "Pictures"]:
    snapshot = searcher.snapshot
    picture = snapshot.value("SELECT picture_id FROM images WHERE image_id = ?", [image_id])
    if picture is None:
        raise SearchEngineError(f"The index has no analysed photo {image_id}.")
    return picture, snapshot.pictures.take(np.array([picture]))


def _sharing_blobs(
    snapshot: Snapshot, example: "Pictures", regions: slice, keys: str
) -> dict[str, Array]:
    if snapshot.model is None:
        raise SearchEngineError("Similar photos come with the first training, which is not done.")
    blobs, weights = snapshot.model.codebook.assign(example.region_vectors)
    blobs = blobs[regions].ravel()
    weights = (weights * example.region_areas[:, None])[regions].ravel()
    query = sql("search/sharing_blobs").format(keys=keys, blobs=listed(blobs))
    parameters = {"blobs": blobs.tolist(), "weights": weights.tolist(), "count": _SHARING_BLOBS}
    found = snapshot.columns(query, parameters)
    return found | {"shared": found["shared"] / found["shared"].max(initial=1e-9)}


def _cosines(stored: Array, rows: Array, example: Array) -> Array:
    prefetch(stored, rows, rows + 1)
    direction = unit(example)[0]
    blocks = np.array_split(rows, len(rows) // _BLOCK + 1)
    return np.concatenate([unit(stored[block]) @ direction for block in blocks])


def _results(
    searcher: Searcher, pictures: Array, similarity: Array, apart_from: int, limit: int, offset: int
) -> Results:
    rows, at = searcher.postings.rows_showing(pictures)
    found = Found(rows, similarity[at].clip(0, 1).astype(np.float32), np.zeros(len(at), np.float32))
    found = found.take(pictures[at] != apart_from).best(MAX_SIMILAR)
    # Not the very best, which may be a near copy.
    best = found.probability[:5].min(initial=1)
    rows, closeness, _ = found.take(found.probability >= _MIN_SHARE_OF_BEST * best)
    page = slice(offset, offset + limit)
    return Results(
        len(rows), searcher.describe(rows[page], closeness[page], [[] for _ in rows[page]])
    )

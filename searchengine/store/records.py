"""Stores what a photo's tags say of it, apart from its keywords."""

from collections.abc import Mapping

from searchengine.collection.photos import PhotoFacts
from searchengine.store.work import Work


def add_embedded_records(work: Work, photos: Mapping[int, PhotoFacts]) -> None:
    """`photos` is by image id."""
    captions = ((n, None, facts.caption, None) for n, facts in photos.items() if facts.caption)
    work.append("notes", captions)

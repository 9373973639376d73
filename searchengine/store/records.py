"""Stores what a photo's tags and the tables say of it, apart from its keywords."""

from collections.abc import Iterable, Mapping

from searchengine.collection.photos import PhotoFacts
from searchengine.collection.tables.reading import Row
from searchengine.store.work import Work


def add_embedded_records(work: Work, photos: Mapping[int, PhotoFacts]) -> None:
    """`photos` is by image id."""
    # The day on which a camera took a photo is in `files` already.
    noted = (
        (image_id, facts)
        for image_id, facts in photos.items()
        if facts.caption or facts.fields or (facts.date and not facts.taken_at)
    )
    add_records(work, noted)


def add_records(
    work: Work, records: Iterable[tuple[int, PhotoFacts | Row]], table_id: int | None = None
) -> None:
    work.append("notes", ((n, table_id, *_note(record), None) for n, record in records))


def _note(record: PhotoFacts | Row) -> tuple[object, ...]:
    date = record.date
    if isinstance(record, PhotoFacts) and record.taken_at:
        date = None
    dated = (date.taken_at, date.text, *date.bounds) if date else (None,) * 4
    return record.caption, *dated, [field._asdict() for field in record.fields] or None

"""Stores what a photo's tags and the tables say of it, and which photo each row is bound to."""

from collections.abc import Mapping, Sequence

from searchengine.collection.photos import PhotoFacts
from searchengine.collection.tables.bindings import Binding
from searchengine.collection.tables.reading import Row
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Work
from searchengine.text.dates import DateSpan


def add_embedded_records(work: Work, photos: Mapping[int, PhotoFacts]) -> None:
    """`photos` are those that are new, changed or moved, by image id."""
    notes = (
        # The day on which a camera took a photo is in `files` already.
        (image_id, None, *_note(facts, None if facts.taken_at else facts.date), None)
        for image_id, facts in photos.items()
        if facts.caption or facts.fields or (facts.date and not facts.taken_at)
    )
    work.append("notes", notes)
    work.append("arrivals", ((image_id,) for image_id in photos))


def read_bindings(work: Work, table_id: int) -> dict[str, Binding]:
    columns = ", ".join(Binding._fields)
    listed = work.execute(
        f"SELECT name_key, {columns} FROM table_bindings WHERE table_id = ?", [table_id]
    )
    return {name: Binding(*rest) for name, *rest in listed.fetchall()}


def write_bindings(
    work: Work, table_id: int, earlier: Mapping[str, Binding], bindings: Mapping[str, Binding]
) -> None:
    outdated = [name for name, binding in earlier.items() if bindings.get(name) != binding]
    work.execute(
        "DELETE FROM table_bindings WHERE table_id = ? AND name_key IN (SELECT unnest(?))",
        [table_id, outdated],
    )
    new = ((table_id, name, *each) for name, each in bindings.items() if earlier.get(name) != each)
    work.append("table_bindings", new)


def outdated_images(work: Work, table_id: int, keys: Mapping[int, int]) -> list[int]:
    """The images whose rows from this table are not those that `keys` stands for."""
    listed = work.execute(
        "SELECT DISTINCT image_id, rows_key FROM notes WHERE table_id = ?", [table_id]
    )
    stored = dict(listed.fetchall())
    return [n for n in stored.keys() | keys.keys() if stored.get(n, -1) != keys.get(n, -1)]


def replace_rows(
    work: Work, table_id: int, rows: Mapping[int, Sequence[Row]], keys: Mapping[int, int]
) -> None:
    """Gives each image of `rows` those rows, in place of all that the table gave it before."""
    for table in ("statements", "notes"):
        work.execute(
            f"DELETE FROM {table} WHERE table_id = ? AND image_id IN (SELECT unnest(?))",
            [table_id, list(rows)],
        )
    placed = [(image_id, row) for image_id, own in rows.items() for row in own]
    add_statements(work, "table", ((n, row.keywords) for n, row in placed), table_id)
    work.append("notes", ((n, table_id, *_note(row, row.date), keys[n]) for n, row in placed))


def _note(record: PhotoFacts | Row, date: DateSpan | None) -> tuple[object, ...]:
    dated = (date.taken_at, date.text, *date.bounds) if date else (None,) * 4
    return record.caption, *dated, [field._asdict() for field in record.fields] or None

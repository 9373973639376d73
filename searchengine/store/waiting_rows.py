"""The rows of a table that have never had a photo, kept so that one may arrive at little cost."""

from collections.abc import Collection, Container, Iterable

import msgspec

from searchengine.collection.tables.bindings import bare_key, name_key
from searchengine.collection.tables.reading import Row
from searchengine.resources import sql
from searchengine.store.work import Work

_DECODER = msgspec.msgpack.Decoder(Row)


def replace(
    work: Work, table_id: int, rows: Iterable[Row], unmatched: Container[str], with_content: bool
) -> None:
    work.execute("DELETE FROM waiting_rows WHERE table_id = ?", [table_id])
    work.append(
        "waiting_rows",
        (
            (table_id, name_key(row.file), bare_key(row.file), row.line, row.file in unmatched,
             msgspec.msgpack.encode(row) if with_content else None)
            for row in rows
        ),
    )  # fmt: skip


def remove(work: Work, table_id: int, name_keys: list[str]) -> None:
    work.execute(
        "DELETE FROM waiting_rows WHERE table_id = ? AND name_key IN (SELECT unnest(?))",
        [table_id, name_keys],
    )


def with_names(work: Work, table_id: int, bare_keys: Collection[int]) -> list[Row] | None:
    """None if a row with such a name, or with an arrival's picture, is only in the table."""
    parameters = {"table": table_id, "names": list(bare_keys)}
    if work.value(sql("store/awaited_again"), parameters):
        return None
    listed = work.execute(
        "SELECT content FROM waiting_rows WHERE table_id = $table "
        "AND bare_key IN (SELECT unnest($names::UBIGINT[])) ORDER BY line",
        parameters,
    ).fetchall()
    return None if (None,) in listed else [_DECODER.decode(content) for (content,) in listed]


def unmatched(work: Work, table_id: int, limit: int) -> tuple[int, list[Row]]:
    """How many rows match no photo, and the first few: unnamed, if their content is not kept."""
    among = "FROM waiting_rows WHERE table_id = ? AND is_unmatched"
    first = work.execute(f"SELECT line, content {among} ORDER BY line LIMIT ?", [table_id, limit])
    rows = [_DECODER.decode(row) if row else Row(line, "") for line, row in first.fetchall()]
    return work.value(f"SELECT count(*) {among}", [table_id]), rows


def arrivals_without_rows(work: Work, table_id: int) -> dict[tuple[bytes, bytes], tuple[int, str]]:
    """The id and the picture's hash of each, by its folder and its path from there."""
    listed = work.execute(
        "SELECT folders.path, relative, image_id, md5(picture_key) "
        "FROM files JOIN folders USING (folder_id) SEMI JOIN arrivals USING (image_id) "
        "ANTI JOIN (FROM notes WHERE table_id = ?) USING (image_id)",
        [table_id],
    )
    return {(root, relative): (n, picture) for root, relative, n, picture in listed.fetchall()}

"""A snapshot whose tables hold only some photos, and only what the public may know of them.

Each table gets a namesake view in a database of its own, in which every query then runs. So
nothing that reads a snapshot has to remember to filter, and a table that this module does not
understand is empty.
"""

import re
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb

from searchengine import ids
from searchengine.arrays import Array, Columns
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import Connection, Row, identifier
from searchengine.store.snapshot import Snapshot

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Pictures
    from searchengine.lexicon.model import Model

_OF_PHOTOS = {
    "image_id": "image_id IN (SELECT image_id FROM visible.images)",
    "picture_id": "picture_id IN (SELECT picture_id FROM visible.images)",
}
_FURTHER = {
    "word_id": "word_id IN (SELECT word_id FROM visible.words)",
    "narrower_id": "narrower_id IN (SELECT word_id FROM visible.words)",
    "private": "NOT private",
}
# DuckDB refuses a schema that is named like an attached database.
_ATTACHED = re.compile(r"\b(catalog|lexicon)\.")


class RestrictedSnapshot(Snapshot):
    """It has no `connection`, which would lead to the whole."""

    def __init__(self, whole: Snapshot, image_ids: Array, guesses: bool) -> None:
        """Without `guesses`, the model has predicted nothing."""
        self.folder, self.manifest = whole.folder, whole.manifest
        self._whole = whole
        self._name = f"restricted_{uuid.uuid4().hex}"
        with whole.connection.cursor() as cursor:
            cursor.execute(f"ATTACH ':memory:' AS {self._name}")
        weakref.finalize(self, _detach, whole.connection, self._name)
        with self._cursor() as cursor:
            cursor.execute(sql("search/restricted/tables") + ids.SQL_MACROS)
            cursor.execute("INSERT INTO visible.settings VALUES (?)", [guesses])
            database.create_from_columns(cursor, "visible.chosen", {"image_id": image_ids})
            cursor.execute(sql("search/restricted/images"))
            relations = database.as_rows(cursor.execute(sql("search/restricted/relations")))
            cursor.execute("".join(_namesake(**each) for each in relations))
            cursor.execute(sql("search/restricted/exceptions"))
        self.corrections_version = -1

    def rows(self, query: str, parameters: object = None) -> list[Row]:
        with self._cursor() as cursor:
            return database.as_rows(cursor.execute(_redirected(query), parameters))

    def columns(self, query: str, parameters: object = None) -> Columns:
        with self._cursor() as cursor:
            return dict(cursor.execute(_redirected(query), parameters).fetchnumpy())

    def value(self, query: str, parameters: object = None) -> Any:
        with self._cursor() as cursor:
            return database.value(cursor, _redirected(query), parameters)

    def count_words(self, corrections_version: int) -> None:
        """Say which words are visible. The views follow the whole's corrections by themselves."""
        with self._cursor() as cursor, database.transaction(cursor):
            cursor.execute(sql("search/restricted/words"))
        self.corrections_version = corrections_version

    @cached_property
    def vectors(self) -> dict[str, Array]:
        return self._whole.vectors

    @cached_property
    def pictures(self) -> "Pictures":
        return self._whole.pictures

    @property
    def text_read(self) -> Array:
        return self._whole.text_read

    @cached_property
    def model(self) -> "Model | None":
        return self._whole.model

    @contextmanager
    def _cursor(self) -> Iterator[Connection]:
        with self._whole.connection.cursor() as cursor:
            cursor.execute(f"USE {self._name}")
            yield cursor


def _redirected(query: str) -> str:
    return _ATTACHED.sub(r"\1_views.", query)


def _namesake(source: str, target: str, name: str, columns: list[str]) -> str:
    """The view of a table's rows on visible photos. A table that is not about photos is empty."""
    conditions = [_OF_PHOTOS[column] for column in _OF_PHOTOS if column in columns][:1] or ["false"]
    conditions += [_FURTHER[column] for column in _FURTHER if column in columns]
    if "probability" in columns:
        by_people = "source <> 'model'" if "source" in columns else "false"
        conditions.append(f"({by_people} OR (SELECT guesses FROM visible.settings))")
    has_path = "path" in columns and "image_id" in columns
    selected = "* REPLACE (parse_filename(path) AS path)" if has_path else "*"
    return (
        f"CREATE VIEW {target}.{identifier(name)} AS SELECT {selected} "
        f"FROM {source}.{identifier(name)} WHERE {' AND '.join(conditions)};"
    )


def _detach(connection: Connection, name: str) -> None:
    with suppress(duckdb.ConnectionException), connection.cursor() as cursor:
        cursor.execute(f"DETACH {name}")

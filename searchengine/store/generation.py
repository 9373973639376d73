"""Reads one published generation, with people's corrections laid over it."""

import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.collection.words import word_key
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Connection, Row, identifier, literal
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import Manifest, read_manifest, require_manifest
from searchengine.store.named_regions import Outlines, place_names
from searchengine.store.vectors import Shape, map_vectors

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Photos
    from searchengine.lexicon.model import Model

TABLES_FILE = "tables.duckdb"
_SEGMENT_TABLES = ("predictions", "regions", "region_blobs")
_PRIVATE_TABLES = {"model_words", "lessons", "runs", "proposed_words"}
_WORD_SCORES = "word_id, support, precision, recall, average_precision"


def open_published(folder: IndexFolder) -> "Generation":
    while True:
        manifest = require_manifest(folder)
        try:
            return Generation(folder, manifest)
        except duckdb.IOException as error:
            # The indexer may have published meanwhile, and cleared these files away.
            if read_manifest(folder) == manifest:
                raise SearchEngineError(
                    f"The index in {folder.path} is damaged: {error}"
                ) from error


class Generation:
    """Safe to share between threads. Queries see the views of sql/store/public.sql."""

    def __init__(
        self, folder: IndexFolder, manifest: Manifest, outlines: Outlines | None = None
    ) -> None:
        """`outlines` finds the regions of pictures that no segment holds yet."""
        self.folder = folder
        self.manifest = manifest
        self.corrections_version = -1
        self._log = CorrectionLog(folder)
        self._outlines = outlines or self._published_outlines
        self._lock = threading.Lock()
        # Connecting to a path would return a cached database even after the file was replaced.
        self.connection = database.connect(temp_directory="")
        self._attach()
        self.refresh_corrections()
        self.connection.execute(sql("store/public") + sql("store/matches"))
        if manifest.settings["training"].get("merge_regions"):
            self.connection.execute(sql("store/merged_regions"))

    def rows(self, query: str, parameters: object = None) -> list[Row]:
        with self.connection.cursor() as cursor:
            return database.as_rows(cursor.execute(query, parameters))

    def columns(self, query: str, parameters: object = None) -> Columns:
        with self.connection.cursor() as cursor:
            return dict(cursor.execute(query, parameters).fetchnumpy())

    def value(self, query: str, parameters: object = None) -> Any:
        with self.connection.cursor() as cursor:
            return database.value(cursor, query, parameters)

    def close(self) -> None:
        self.connection.close()

    def part(self, name: str) -> Path:
        return self.folder.published / name

    @cached_property
    def vectors(self) -> dict[str, Array]:
        return map_vectors(self.folder.vectors(self.manifest.analysis), Shape(self.manifest.shape))

    @cached_property
    def photos(self) -> "Photos":
        """Every analysed picture, memory-mapped; its row is its `picture_id`."""
        from searchengine.lexicon.examples import Photos

        counts = self.vectors["region_counts"]
        return Photos(
            picture_ids=np.arange(len(counts)),
            photo_vectors=self.vectors["photo_vectors"],
            region_starts=np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]),
            region_areas=self.vectors["region_areas"],
            region_vectors=self.vectors["region_vectors"],
        )

    @cached_property
    def model(self) -> "Model | None":
        from searchengine.lexicon.model import Model

        model = Model.load(self.part(self.manifest.lexicon)) if self.manifest.run_id else None
        if model and self.manifest.text_model:
            from searchengine.open_vocabulary.joined import with_text_model

            return with_text_model(model, self)
        return model

    @cached_property
    def result_tables(self) -> dict[str, str]:
        """Tables of training and evaluation that are public as they are: name -> where it lies."""
        with self.connection.cursor() as cursor:
            trained = set(database.table_names(cursor, "lexicon")) - _PRIVATE_TABLES
            evaluated = database.table_names(cursor, "catalog", "results")
        return {name: f"lexicon.main.{identifier(name)}" for name in sorted(trained)} | {
            name: f"catalog.results.{identifier(name)}" for name in evaluated
        }

    def describe(self) -> None:
        """Add the comments that people see in a schema; searching does without them."""
        script = sql("store/comments") + sql("evaluation/comments")
        with self._lock, self.connection.cursor() as cursor:
            for statement in cursor.extract_statements(script):
                try:
                    cursor.execute(statement.query.replace("COMMENT ON TABLE", "COMMENT ON VIEW"))
                except duckdb.CatalogException:
                    continue  # A result table exists only once it has been computed.

    def refresh_corrections(self) -> None:
        """Lay the corrections over again if there are new ones. Cheap if there are none."""
        version = self._log.version()
        with self._lock:
            if version <= self.corrections_version:
                return
            with self.connection.cursor() as cursor, database.transaction(cursor):
                self._load_corrections(cursor)
                cursor.execute(sql("store/overlay"))
            self.corrections_version = version

    def _load_corrections(self, cursor: Connection) -> None:
        corrections = self._log.in_force()
        cursor.execute(sql("store/overlay_tables"))
        keys = {word: word_key(word) for word in {each.word or "" for each in corrections}}
        kinds = self._kinds_of_new_words(keys)
        database.append(
            cursor,
            "internal.corrections",
            (
                (number, c.action, keys[c.word or ""], c.word, kinds.get(c.word or ""),
                 None if c.action == "region" else c.value, c.picture_key, c.path, c.batch,
                 c.made_at)
                for number, c in enumerate(corrections, 1)
            ),
        )  # fmt: skip
        placed = place_names(corrections, self._outlines)
        database.append(
            cursor,
            "internal.named_regions",
            ((*region, keys[word]) for region, word in placed.items()),
        )

    def _kinds_of_new_words(self, keys: dict[str, str]) -> dict[str, str]:
        """`keys` maps each corrected word to its key."""
        known = set(self.columns("SELECT key FROM catalog.vocabulary")["key"]) if keys else set()
        if not (new := [word for word, key in keys.items() if key not in known]):
            return {}
        from searchengine.collection.kinds import WordUse, decide_kinds

        uses = [WordUse(word, 1, {}) for word in new]
        return dict(zip(new, decide_kinds(uses, self.manifest.settings["language"]), strict=True))

    def _published_outlines(self, picture_keys: list[str]) -> list[Row]:
        return self.rows(
            "SELECT DISTINCT picture_key, orientation, picture_id, region, outline "
            "FROM catalog.images JOIN internal.regions USING (picture_id) "
            "WHERE picture_key IN (SELECT unnest(?))",
            [picture_keys],
        )

    def _attach(self) -> None:
        segments = {f"segment_{n}": each.name for n, each in enumerate(self.manifest.segments)}
        parts = {"catalog": self.manifest.catalog, "lexicon": self.manifest.lexicon} | segments
        script = [
            f"ATTACH {literal(self.part(name) / TABLES_FILE)} AS {alias} (READ_ONLY)"
            for alias, name in parts.items()
        ]
        script.append("CREATE SCHEMA internal")
        for table in _SEGMENT_TABLES:
            union = " UNION ALL ".join(f"FROM {alias}.{table}" for alias in segments)
            script.append(f"CREATE VIEW internal.{table} AS {union}")
        self.connection.execute(";".join(script))

        script = [
            f"CREATE VIEW {identifier(name)} AS FROM {source}"
            for name, source in self.result_tables.items()
        ]
        scores = (
            f"SELECT {_WORD_SCORES} FROM lexicon.word_scores"
            if "word_scores" in self.result_tables
            else f"FROM (VALUES (0, 0, 0e0, 0e0, 0e0)) AS none ({_WORD_SCORES}) LIMIT 0"
        )
        script.append(f"CREATE VIEW internal.word_scores AS {scores}")
        proposed = (
            "FROM lexicon.proposed_words"
            if self.manifest.text_model
            and "proposed_words" in database.table_names(self.connection, "lexicon")
            else "FROM (VALUES (0, 0, false)) AS none (word_id, proposals, taken_over) LIMIT 0"
        )
        script.append(f"CREATE VIEW internal.proposed_words AS {proposed}")
        self.connection.execute(";".join(script))

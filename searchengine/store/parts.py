"""Writes the immutable parts of a snapshot: its catalog, lexicon and segments."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from searchengine.arrays import Columns
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import identifier
from searchengine.store.manifest import TABLES_FILE, Segment
from searchengine.store.thesaurus import store_thesaurus
from searchengine.store.vocabulary import rules_in_force
from searchengine.store.work import Work
from searchengine.store.work_backup import save_work

# Small blocks keep a small index small. Small row groups let a lookup skip most of a large one.
_OPTIONS = "BLOCK_SIZE 65536, ROW_GROUP_SIZE 32768, STORAGE_VERSION 'v2.0.0'"


@contextmanager
def _new_part(work: Work, kind: str) -> Iterator[Path]:
    folder = work.folder.published / f"{kind}-{uuid.uuid4().hex[:12]}"
    folder.mkdir()
    with database.attached(work.connection, folder / TABLES_FILE, kind, _OPTIONS):
        yield folder


def write_catalog(work: Work, analysis: str) -> str:
    with _new_part(work, "catalog") as folder:
        work.execute("SET VARIABLE analysis = ?", [analysis])
        work.execute(sql("store/catalog") + "CREATE SCHEMA catalog.results")
        save_work(work)
        store_thesaurus(work.connection, rules_in_force(work))
        for name in map(identifier, database.table_names(work.connection, "work", "results")):
            work.execute(f"CREATE TABLE catalog.results.{name} AS FROM work.results.{name}")
    return folder.name


def write_lexicon(work: Work, tables: dict[str, Columns]) -> Path:
    """Returns the part's folder, where the model's arrays go too."""
    with _new_part(work, "lexicon") as folder:
        work.execute(sql("store/lexicon") + "CREATE TABLE lexicon.runs AS FROM runs")
        declared = database.table_names(work.connection, "lexicon")
        for name, columns in tables.items():
            write = database.insert_columns if name in declared else database.create_from_columns
            write(work.connection, f"lexicon.{identifier(name)}", columns)
    return folder


def write_segment(
    work: Work, analysis: str, pictures: range, batches: Iterable[dict[str, Columns]]
) -> Segment:
    """Each batch holds rows for the tables of sql/store/staging.sql."""
    work.execute(sql("store/staging"))
    for batch in batches:
        for table, columns in batch.items():
            database.insert_columns(work.connection, table, columns)
    with _new_part(work, "segment") as folder:
        work.execute("SET VARIABLE analysis = ?", [analysis])
        work.execute(sql("store/segment"))
    return Segment(folder.name, pictures.start, pictures.stop)

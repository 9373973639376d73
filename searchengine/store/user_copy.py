"""index.duckdb: the public tables in a file of the user's own, which nothing else depends on.

It is refilled on the side and swapped in, with whatever the user has added. It is never swapped
under a client that may write, whose log would then be replayed into the wrong file.
"""

import shutil
from contextlib import closing
from pathlib import Path

import duckdb

from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import Connection, identifier, literal, wal_of
from searchengine.store.layout import FORMAT, write_json
from searchengine.store.manifest import CopyState, read_copy_state
from searchengine.store.snapshot import Snapshot
from searchengine.store.work import MEMORY_LIMIT

_OLDEST_CLIENT = "STORAGE_VERSION 'v1.2.0'"

_LARGE_TABLES = {
    "regions": "image_id",
    "annotations": "image_id",
    "region_blobs": "memory.internal.image_of(region_id)",
}
"""With each row's image. They take a minute at a million photos, so are patched if possible."""


class _ChangedMeanwhileError(Exception):
    pass


def refresh(snapshot: Snapshot, erasures: int = 0) -> None:
    """Once `erasures` has risen, no block of the old file is kept."""
    folder = snapshot.folder
    draft, last = folder.path / ".index.new", read_copy_state(folder)
    try:
        _clear(draft)
        before, predictions = _settle(folder.user_copy), _predictions_name(snapshot)
        if before:
            shutil.copyfile(folder.user_copy, draft)
        if before and erasures != last.erasures:
            _keep_only_theirs(draft)
        can_patch = (last.stamp, last.predictions, last.erasures) == (before, predictions, erasures)
        _fill(snapshot, draft, patched=set(_LARGE_TABLES if can_patch else ()))
        state = CopyState(snapshot.manifest.number, _stamp(draft), predictions, erasures)
        if _settle(folder.user_copy) != before:
            raise _ChangedMeanwhileError
        if not before:
            wal_of(folder.user_copy).unlink(missing_ok=True)
        draft.replace(folder.user_copy)
    except (duckdb.Error, OSError, _ChangedMeanwhileError) as error:
        state = CopyState(erasures=last.erasures, problem=_explain(error))
    finally:
        _clear(draft)
    write_json(folder.user_copy_state, state)


def _explain(error: Exception) -> str:
    if isinstance(error, _ChangedMeanwhileError) or database.is_open_elsewhere(error):
        return "a client has it open for writing, so close that and run `searchengine index`"
    return f"it could not be written ({error}); if it is damaged, `searchengine check` will say so"


def _keep_only_theirs(draft: Path) -> None:
    """Copy what the user has added to a new file. DuckDB leaves dropped rows in the old blocks."""
    clean = draft.with_name(".index.clean")
    try:
        _clear(clean)
        with (
            closing(database.connect()) as connection,
            database.attached(connection, draft, "user_copy", _OLDEST_CLIENT),
        ):
            _drop_ours(connection, set())
            with database.attached(connection, clean, "clean", _OLDEST_CLIENT):
                connection.execute("COPY FROM DATABASE user_copy TO clean")
        clean.replace(draft)
    finally:
        _clear(clean)


def _clear(draft: Path) -> None:
    draft.unlink(missing_ok=True)
    wal_of(draft).unlink(missing_ok=True)


def _predictions_name(snapshot: Snapshot) -> str:
    """While this stays the same, so do the regions and annotations of any one picture."""
    shown = (
        "SELECT bit_xor(hash(word_id, spelling_id)) FROM internal.trained_spellings WHERE predicted"
    )
    manifest = snapshot.manifest
    return f"{FORMAT} {manifest.lexicon} {manifest.text_model} {snapshot.value(shown)}"


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_size}"


def _settle(path: Path) -> str | None:
    """Check that no writer has the file, and that it holds all its commits; return its stamp."""
    if not path.exists():
        return None
    # Unlike ATTACH, connect also notices a writer in this very process.
    duckdb.connect(path, read_only=True).close()
    if wal_of(path).exists():
        with closing(duckdb.connect(path)) as connection:
            connection.execute("CHECKPOINT")
    return _stamp(path)


def _fill(snapshot: Snapshot, draft: Path, patched: set[str]) -> None:
    snapshot.describe()
    with snapshot.connection.cursor() as cursor:
        cursor.execute(f"SET memory_limit = '{MEMORY_LIMIT}'")
        cursor.execute(f"SET temp_directory = {literal(snapshot.folder.path / '.spill')}")
        with database.attached(cursor, draft, "user_copy", _OLDEST_CLIENT):
            if patched:
                _patch(cursor)
            _drop_ours(cursor, patched)
            theirs = set(database.table_names(cursor, "user_copy")) - patched
            views = cursor.execute(
                "SELECT view_name FROM duckdb_views() WHERE NOT internal "
                "AND database_name = 'memory' AND schema_name = 'main' AND view_name <> 'matches'"
            ).fetchall()
            names = [name for (name,) in views if name not in theirs]
            cursor.execute("USE user_copy")
            with database.transaction(cursor):
                for name in map(identifier, sorted(set(names) - patched)):
                    cursor.execute(f"CREATE TABLE {name} AS FROM memory.main.{name}")
                cursor.execute(sql("store/matches"))
                _copy_comments(cursor, {*names, "matches"})
                cursor.execute(
                    "CREATE OR REPLACE TABLE searchengine AS "
                    "SELECT ? AS format, ? AS generation, ?::VARCHAR[] AS published_tables",
                    [FORMAT, snapshot.manifest.number, names],
                )
            cursor.execute("USE memory")


def _patch(cursor: Connection) -> None:
    cursor.execute(sql("store/changed_images"))
    if database.value(cursor, "SELECT count(*) FROM changed_images"):
        for name, image_id in _LARGE_TABLES.items():
            changed = f"WHERE {image_id} IN (FROM changed_images)"
            cursor.execute(f"DELETE FROM user_copy.{name} {changed}")
            cursor.execute(f"INSERT INTO user_copy.{name} FROM memory.main.{name} {changed}")


def _drop_ours(cursor: Connection, kept: set[str]) -> None:
    if "searchengine" in database.table_names(cursor, "user_copy"):
        ours = database.value(cursor, "SELECT published_tables FROM user_copy.searchengine")
        for name in set(ours) - kept:
            cursor.execute(f"DROP TABLE IF EXISTS user_copy.{identifier(name)}")
        # Frees their blocks for the new tables.
        cursor.execute("CHECKPOINT user_copy")


def _copy_comments(cursor: Connection, names: set[str]) -> None:
    public = "database_name = 'memory' AND schema_name = 'main' AND comment IS NOT NULL"
    comments = cursor.execute(
        f"SELECT view_name, NULL, comment FROM duckdb_views() WHERE {public} UNION ALL "
        f"SELECT table_name, column_name, comment FROM duckdb_columns() WHERE {public}"
    ).fetchall()
    for name, column, comment in comments:
        if name not in names:
            continue
        if column:
            target = f"COLUMN {identifier(name)}.{identifier(column)}"
        else:
            target = f"{'VIEW' if name == 'matches' else 'TABLE'} {identifier(name)}"
        cursor.execute(f"COMMENT ON {target} IS {literal(comment)}")

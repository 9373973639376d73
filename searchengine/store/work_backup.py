"""Every catalog holds a copy of work.duckdb's tables, from which a lost one is made again.

The photos would not do: ids, a table's options and the photos that its rows first matched are
recorded nowhere else. The regions, by far the largest table, are in the segments already.
"""

from searchengine.store import database
from searchengine.store.database import identifier, literal
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import TABLES_FILE, Manifest
from searchengine.store.work import Work, creating_work

_REGION_COLUMNS = "picture_id, region, area, box_left, box_top, box_right, box_bottom, outline"


def save_work(work: Work) -> None:
    """Into the attached database `catalog`."""
    work.execute("CREATE SCHEMA catalog.saved")
    for name in set(database.table_names(work.connection, "work")) - {"picture_regions"}:
        work.execute(f"CREATE TABLE catalog.saved.{name} AS FROM work.main.{name}")
    # Only its definition shows where a sequence stands, whether or not this run has used it.
    work.execute(
        "CREATE TABLE catalog.saved.sequences AS SELECT sequence_name AS name, "
        r"regexp_extract(sql, 'START (\d+)', 1)::BIGINT AS next "
        "FROM duckdb_sequences() WHERE database_name = 'work'"
    )


def restore_work(folder: IndexFolder, manifest: Manifest, whole_parts: set[str]) -> None:
    """As it was at the last publish. The catalog must be among the `whole_parts`."""
    with creating_work(folder) as work:
        for name in whole_parts:
            path = literal(folder.published / name / TABLES_FILE)
            work.execute(f"ATTACH {path} AS {identifier(name)} (READ_ONLY)")
        _restore_tables(work, manifest.catalog)
        if manifest.lexicon in whole_parts:
            # The catalog is written before the training.
            work.execute(
                f"DELETE FROM runs; INSERT INTO runs FROM {identifier(manifest.lexicon)}.runs"
            )
        for name in (each.name for each in manifest.segments if each.name in whole_parts):
            work.execute(
                f"INSERT INTO picture_regions SELECT ?, {_REGION_COLUMNS} "
                f"FROM {identifier(name)}.regions",
                [manifest.analysis],
            )
        if work.value("DELETE FROM pictures WHERE (analysis, picture_id) NOT IN "
                      "(SELECT analysis, picture_id FROM picture_regions)"):  # fmt: skip
            work.owe_erasure(at_once=True)
        for analysis in set(work.analyses()) - {manifest.analysis}:
            work.unset(f"shape {analysis}")
        work.set("generation", manifest.number)


def _restore_tables(work: Work, catalog: str) -> None:
    saved, results = (f"{identifier(catalog)}.{schema}" for schema in ("saved", "results"))
    for name in set(database.table_names(work.connection, catalog, "saved")) - {"sequences"}:
        work.execute(f"DELETE FROM {name}; INSERT INTO {name} FROM {saved}.{name}")
    for name in map(identifier, database.table_names(work.connection, catalog, "results")):
        work.execute(f"CREATE TABLE results.{name} AS FROM {results}.{name}")
    for name, upcoming in work.execute(f"FROM {saved}.sequences").fetchall():
        work.value(f"SELECT max(nextval({literal(name)})) FROM range(?)", [upcoming - 1])

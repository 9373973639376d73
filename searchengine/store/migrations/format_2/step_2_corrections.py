"""The corrections log gains authors, and its backup is named after the index's id."""

import sqlite3
from contextlib import closing
from datetime import datetime

from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.backup import first_format_backup, read_backup
from searchengine.store.correcting import note_learned
from searchengine.store.entries import is_outline, timestamp
from searchengine.store.layout import IndexFolder
from searchengine.store.log_file import LogFile
from searchengine.store.manifest import TABLES_FILE, read_manifest
from searchengine.store.work import Work

_TRAINING_BEGAN = "SELECT max(trained_at - to_seconds(seconds)) FROM lexicon.runs"


def upgrade(work: Work) -> None:
    folder = work.folder
    if not folder.corrections.exists():
        return
    file, old_backup = LogFile(folder), first_format_backup(folder)
    if file.is_damaged() or not folder.corrections.stat().st_size:
        file.backup.rewrite(read_backup(old_backup))
        file.restore()
    _alter_table(folder)
    with file.reading() as log:
        entries = log.entries("ORDER BY rowid")
    file.backup.rewrite(entries)
    # It stays if it also holds the corrections of an earlier index in this folder.
    if {each.identity for each in read_backup(old_backup)} <= {each.identity for each in entries}:
        old_backup.unlink(missing_ok=True)
    _note_what_was_learned(folder, file)


def _alter_table(folder: IndexFolder) -> None:
    with closing(sqlite3.connect(folder.corrections)) as connection:
        connection.executescript(sql("store/corrections"))
        columns = connection.execute("SELECT name FROM pragma_table_info('corrections')").fetchall()
        if ("author",) not in columns:
            connection.execute("ALTER TABLE corrections ADD COLUMN author TEXT")
        connection.create_function("is_outline", 1, is_outline)
        # Format 1 imported these unchecked.
        with connection:
            connection.execute(
                "UPDATE corrections SET action = 'confirm', value = NULL "
                "WHERE action = 'region' AND NOT is_outline(value)"
            )
            connection.execute(
                "UPDATE corrections SET orientation = NULL WHERE orientation NOT BETWEEN 1 AND 8"
            )
            # Each is given the date of the entry before it, which is about when it arrived.
            connection.execute(
                "UPDATE corrections SET made_at = coalesce((SELECT max(made_at) FROM corrections "
                "AS other WHERE other.made_at <= ?1 AND +other.rowid < corrections.rowid), "
                "(SELECT min(made_at) FROM corrections WHERE made_at <= ?1), ?1) "
                "WHERE made_at > ?1",
                [timestamp()],
            )


def _note_what_was_learned(folder: IndexFolder, file: LogFile) -> None:
    """Format 1 kept only the time of training."""
    manifest = read_manifest(folder)
    if not manifest or not manifest.run_id:
        return
    lexicon = folder.published / manifest.lexicon
    with (
        closing(database.connect()) as connection,
        database.attached(connection, lexicon / TABLES_FILE, "lexicon", "READ_ONLY"),
    ):
        began: datetime = database.value(connection, _TRAINING_BEGAN)
    with file.reading() as log:
        first_later = "SELECT min(rowid) - 1 FROM corrections WHERE made_at > ?"
        query = f"SELECT coalesce(({first_later}), max(rowid), 0) FROM corrections"
        note_learned(lexicon, log.value(query, timestamp(began)))

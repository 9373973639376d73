"""A small collection and its index, as the first release (format 1) left them.

store/format_1.tar.xz holds 24 composed photos with a table for the first 20, their index with a
table of the user's own in index.duckdb, a corrections export, exported sidecars, and answers.json:
what that release answered to a few queries.
"""

import os
import tarfile
from pathlib import Path

import duckdb

MADE_IN = "/tmp/format-1"


def unpack(folder):
    """Unpacks it all into `folder`, as if it had been made there, and returns the index's path."""
    with tarfile.open(Path(__file__).parent / "store" / "format_1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    places = [MADE_IN, os.fspath(folder)]
    with duckdb.connect(folder / "index" / "work.duckdb") as work:
        work.execute("UPDATE files SET path = replace(path, ?, ?)", places)
        for table, column in (
            ("files", "location"),
            ("folders", "path"),
            ("keyword_tables", "path"),
        ):
            moved = f"encode(replace(decode({column}), ?, ?))"
            work.execute(f"UPDATE {table} SET {column} = {moved}", places)
    return folder / "index"

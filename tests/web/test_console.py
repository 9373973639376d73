import csv
import io
import sys
from contextlib import closing

import duckdb
import pytest

from searchengine import SearchEngineError
from searchengine.store.snapshot import open_published
from searchengine.web.queries import sandbox
from searchengine.web.queries.console import ON_A_PAGE, Limits, examples, run


@pytest.fixture
def locked(index):
    """The connection that the console's process has, here without the process."""
    with closing(open_published(index.folder)) as snapshot:
        sandbox.lock_down(snapshot.connection, ON_A_PAGE)
        yield snapshot.connection


def test_every_example_has_an_answer(locked):
    for query in examples().values():
        assert sandbox.answer(locked, query, ON_A_PAGE).rows


def test_any_reading_statement_gives_plain_cells(locked):
    def rows(query, **limits):
        return sandbox.answer(locked, query, Limits(**limits)).rows

    assert rows("SELECT 1 AS a, 1.5 AS a, [1], DATE '2020-01-02', NULL") == [
        [1, 1.5, "[1]", "2020-01-02", None]
    ]
    assert rows("FROM range(9) ORDER BY 1 DESC; -- größte", rows=2) == [[8], [7]]
    assert len(rows("SELECT repeat('a', 99) FROM range(9)", characters=350)) == 3
    for query in (
        "SELECT now()",
        "SHOW TABLES",
        "DESCRIBE words",
        "PIVOT words ON kind",
        "EXPLAIN FROM words",
    ):
        assert rows(query)


def test_no_statement_touches_a_file_or_lifts_a_limit(locked, index, tmp_path):
    private, written = tmp_path / "private.csv", tmp_path / "written"
    private.write_text("a\n1\n")
    attached = index.snapshot.part(index.snapshot.manifest.catalog) / "tables.duckdb"
    before = attached.read_bytes()
    for statement in (
        f"FROM '{private}'",
        f"FROM read_text('{private}')",
        f"FROM read_blob('{attached}')",
        f"FROM glob('{tmp_path}/*')",
        f"COPY words TO '{written}'",
        f"COPY words TO '{attached}' (FORMAT csv, USE_TMP_FILE false)",
        f"COPY words TO '{attached}.wal' (FORMAT csv, USE_TMP_FILE false)",
        f"EXPLAIN ANALYZE COPY words TO '{written}'",
        f"ATTACH '{written}' AS other",
        f"EXPORT DATABASE '{written}'",
        f"CALL enable_logging(storage_path = '{written}'); SELECT 1; FROM duckdb_logs",
        "DELETE FROM catalog.images",
        "SET enable_external_access = true",
        "SET max_execution_time = 0",
        "RESET memory_limit",
    ):
        with pytest.raises(duckdb.Error):
            locked.execute(statement).fetchall()
    assert not written.exists() and attached.read_bytes() == before


@pytest.mark.parametrize(
    ("query", "limits", "cause"),
    [
        ("SELECT sum(hash(range)) FROM range(1e12::BIGINT)", Limits(seconds=0.2), "0.2 seconds"),
        ("SELECT len(repeat('a', 900000000))", Limits(megabytes=300), "300 MB"),
        ("DROP VIEW images", ON_A_PAGE, "only reads"),
        ("-" * 10_001, ON_A_PAGE, "10,000 characters"),
    ],
    ids=["time", "memory", "change", "length"],
)
def test_a_query_past_a_limit_is_stopped(shared_index, query, limits, cause):
    with pytest.raises(SearchEngineError, match=cause):
        run(shared_index.folder, query, limits)


@pytest.mark.skipif(sys.platform == "win32", reason="There, python.exe is such a launcher.")
def test_the_memory_limit_holds_behind_a_launcher(shared_index, tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    with pytest.raises(SearchEngineError, match="20 MB"):
        run(shared_index.folder, "SELECT 1", Limits(megabytes=20))


def test_a_download_has_every_row_and_no_formula(reader):
    reply = reader.get("/sql.csv", query_string={"sql": "SELECT '=1+1' AS \"@x\" FROM range(300)"})
    header, *rows = csv.reader(io.StringIO(reply.data.decode("utf-8-sig")))
    assert header == ["'@x"] and rows == [["'=1+1"]] * 300

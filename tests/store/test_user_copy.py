"""index.duckdb, and the DuckDB clients that people keep open on it."""

import subprocess
import sys
from contextlib import closing, contextmanager

import duckdb
import pytest
from scenes import save_scene

from searchengine.pipeline import erasure

PROMISED = {
    "images": "image_id path width height",
    "regions": "region_id image_id blob_id area outline",
    "region_blobs": "region_id blob_id weight",
    "blobs": "blob_id codebook centre size",
    "words": "word_id word kind cutoff",
    "keywords": "image_id word_id source",
    "cooccurrence": "blob_id word_id count",
    "translation": "blob_id word_id probability",
    "annotations": "image_id word_id probability rank region_id",
    "matches": "path word probability source",
    "runs": "run_id",
}


def ask(index, query):
    with closing(duckdb.connect(index.path / "index.duckdb", read_only=True)) as connection:
        return connection.execute(query).fetchall()


def republish(index):
    index.corrections.confirm(1, "lantern")
    return index.index()


@contextmanager
def client(index, statement="SELECT 1", read_only=False):
    """Another program that holds the file open, and is killed without closing it."""
    script = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=sys.argv[3] == 'True'); "
        "c.execute(sys.argv[2]); print('ready', flush=True); input()"
    )
    command = [sys.executable, "-c", script, index.path / "index.duckdb", statement, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        yield
        process.kill()


@pytest.mark.parametrize("table", PROMISED)
def test_the_promised_tables_are_filled_and_commented(shared_index, table):
    query = f"SELECT column_name, comment FROM duckdb_columns() WHERE table_name = '{table}'"
    comments = dict(ask(shared_index, query))
    assert set(PROMISED[table].split()) <= comments.keys()
    assert all(comments.values())
    count = f"SELECT count(*) FROM {table}"
    assert ask(shared_index, count) == shared_index.sql(count).rows != [(0,)]


def test_old_clients_can_open_it(shared_index):
    (tags,) = ask(shared_index, "SELECT tags FROM duckdb_databases() WHERE path IS NOT NULL")[0]
    assert tags["storage_version"].startswith("v1.2.0")


def test_the_tables_refer_to_each_other(shared_index):
    strays = """
        SELECT (SELECT count(*) FROM annotations ANTI JOIN regions USING (region_id, image_id))
             + (SELECT count(*) FROM regions ANTI JOIN blobs USING (blob_id))
             + (SELECT count(*) FROM region_blobs ANTI JOIN regions USING (region_id))
             + (SELECT count(*) FROM translation ANTI JOIN words USING (word_id))
             + (SELECT count(*) FROM translation ANTI JOIN blobs USING (blob_id))
    """
    assert ask(shared_index, strays) == [(0,)]
    ranks = "SELECT list_sort(list(rank))[:5] FROM annotations GROUP BY image_id"
    assert ask(shared_index, ranks) == [([1, 2, 3, 4, 5],)] * 120


def test_a_writing_client_blocks_nothing_and_keeps_its_tables(index):
    with client(index, "CREATE TABLE mine AS SELECT 42 AS n; CREATE VIEW seen AS FROM images"):
        notes = republish(index).notes
        assert any("index.duckdb is out of date" in note for note in notes)
        assert any("open for writing" in note for note in index.status().notes)
        assert index.search("lantern").total >= 1
    assert index.index().notes == index.status().notes == []
    assert ask(index, "FROM mine") == [(42,)]
    assert ask(index, "SELECT count(*) FROM seen") == [(120,)]
    assert ask(index, "SELECT photos FROM words WHERE word = 'lantern'") == [(1,)]


def test_a_writing_client_in_this_process_is_noticed_too(index):
    with closing(duckdb.connect(index.path / "index.duckdb")) as connection:
        assert any("out of date" in note for note in republish(index).notes)
        connection.execute("CREATE TABLE mine AS SELECT 7")
    index.index()
    assert ask(index, "FROM mine") == [(7,)]


def test_a_reading_client_does_not_hold_it_back(index):
    with client(index, read_only=True):
        assert republish(index).notes == []
    assert ask(index, "SELECT count(*) FROM words WHERE word = 'lantern'") == [(1,)]


def test_the_copy_equals_the_published_tables_as_photos_come_and_go(index, tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "QUICK_TO_ERASE", 0)  # as in a large index, where it is patched

    def is_equal():
        queries = [f"FROM {table} ORDER BY ALL" for table in PROMISED]
        return all(ask(index, query) == index.sql(query).rows for query in queries)

    for seed in (300, 301):
        save_scene(tmp_path / "more" / f"{seed}.jpg", seed)
    assert not index.index(tmp_path / "more").trained and is_equal()
    (tmp_path / "more" / "300.jpg").unlink()
    assert not index.index().trained and is_equal()
    with closing(duckdb.connect(index.path / "index.duckdb")) as connection:
        connection.execute("DELETE FROM regions")
    (tmp_path / "more" / "301.jpg").rename(tmp_path / "more" / "moved.jpg")
    assert not index.index().trained and is_equal()


def test_a_deleted_copy_is_written_again(index):
    (index.path / "index.duckdb").unlink()
    index.index()
    assert ask(index, "SELECT count(*) FROM images") == [(120,)]

"""Ways to look at a small index, and to build one without starting processes."""

from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

import duckdb

from searchengine.pipeline import workers
from searchengine.progress import Progress


class StopAt(Progress):
    def __init__(self, stage, steps=0):
        self.stage, self.steps, self.current = stage, steps, None

    def start(self, stage, total=None):
        self.current = stage
        self.advance(0)

    def advance(self, steps=1):
        if self.current == self.stage:
            self.steps -= steps
            if self.steps <= 0:
                raise KeyboardInterrupt


def ids(index):
    return {Path(hit.path).name: hit.image_id for hit in index.search("", limit=100).results}


def names(index, query):
    return {Path(hit.path).name for hit in index.search(query).results}


def given(index):
    """The words that people gave each photo, by its name."""
    words = {name: set() for name in ids(index)}
    query = (
        "SELECT path, word FROM keywords JOIN images USING (image_id) JOIN words USING (word_id)"
    )
    for path, word in index.sql(query).rows:
        words[Path(path).name].add(word)
    return words


def traces(index, *texts):
    """The files of the index, apart from corrections, whose name, bytes or tables hold any."""
    found = set()
    for path in filter(Path.is_file, index.path.rglob("*")):
        content = path.name.encode() + path.read_bytes()
        if path.suffix == ".duckdb":
            content += _tables_of(path).encode()
        wanted = (text if isinstance(text, bytes) else text.encode() for text in texts)
        if not path.name.startswith("corrections") and any(text in content for text in wanted):
            found.add(str(path.relative_to(index.path)))
    return found


def _tables_of(path):
    """DuckDB compresses text, so its bytes alone would not show it all."""
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{path}' AS part (READ_ONLY)")
        tables = connection.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        queries = (f'SELECT string_agg(t::VARCHAR) FROM part.{s}."{name}" t' for s, name in tables)
        return str([connection.sql(query).fetchall() for query in queries])


def work_in_this_process(monkeypatch):
    """Starting a worker takes longer than reading these few photos."""

    def submit(function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future

    @contextmanager
    def local(count):
        yield workers.Workers(submit, 1, ChildProcessError)

    monkeypatch.setattr(workers, "_local", local)

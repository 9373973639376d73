"""Times a catalogue's way into the working database, and what a new photo costs afterwards.

The files exist only as rows of that database, so no photo is read.

    python benchmarks/tables.py [--rows 1000000]
"""

import argparse
import csv
import os
import tempfile
import time
from pathlib import Path

import psutil

from searchengine.pipeline.stages.tables import add_table, refresh_tables
from searchengine.store.layout import IndexFolder
from searchengine.store.work import Work, open_work

HEADER = "File,Identifier,Title,Subject,Date,Creator,Rights,Collection,Format,Shelf".split(",")
FILES = """
    INSERT INTO files (image_id, folder_id, relative, stamp, mounted, path, picture_key,
        orientation)
    SELECT n + 1, 1, encode(name), '', false, '/photos/' || name, md5(name), 1
    FROM (SELECT n, printf('%d/IMG_%04d.jpg', n // 1000, n % 1000) AS name FROM range(?, ?) r(n))
"""


def write_table(path: Path, count: int) -> None:
    """From another computer, and with a thousand file names among all the rows."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for n in range(count):
            writer.writerow(
                [
                    f"D:\\Scans\\{n // 1000}\\IMG_{n % 1000:04}.jpg",
                    f"RPA_{n:07}",
                    f"View {n} of the valley",
                    f"word{n % 2000}; word{n % 77}; word{n % 13}",
                    f"c. {1850 + n % 150}",
                    *(f"{name} {n % 200}" for name in HEADER[5:]),
                ]
            )


def add_files(work: Work, start: int, stop: int) -> None:
    work.execute(FILES, [start, stop])
    work.execute("INSERT INTO arrivals SELECT range + 1 FROM range(?, ?)", [start, stop])


def timed(label: str, work: Work) -> None:
    started = time.perf_counter()
    refresh_tables(work, [])
    print(f"{label}: {time.perf_counter() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch, open_work(IndexFolder(f"{scratch}/ix")) as work:
        write_table(table := Path(scratch, "catalogue.csv"), count)
        work.execute("INSERT INTO folders (path, holds_tokens) VALUES ('/photos', false)")
        add_files(work, 0, count - 1)
        add_table(work, os.fsencode(table), None)
        timed(f"First reading of {count:,} rows of {len(HEADER)} columns", work)
        print(f"Memory after it: {psutil.Process().memory_info().rss / 2**20:,.0f} MB")
        add_files(work, count, count + 1)
        timed("A new photo that no row is for", work)
        add_files(work, count - 1, count)
        timed("A new photo that a row was waiting for", work)
        assert work.value("SELECT count(*) FROM notes") == count


if __name__ == "__main__":
    main()

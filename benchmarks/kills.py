"""Kills commands at random moments while a server searches and corrections arrive.

    python benchmarks/kills.py WORK_FOLDER [--kills 100]

The kills are shared among index, train, forget, export and the upgrade of a format-1 index. It
fails unless every search was answered, every accepted correction is in force, no photo that was
to stay has gone or changed its id, every sidecar is whole, and `check` finds no damage.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import duckdb
from common import COMMAND, Served, report, run, serving

from searchengine import Index
from searchengine.demo import compose_scene
from searchengine.store.lock import IndexBusyError

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from first_release import unpack

FIRST_PHOTOS, PHOTOS_A_ROUND = 60, 5
KEYWORDS = "SELECT image_id, path, word_id FROM keywords JOIN images USING (image_id) "
FIRST_KEYWORDS = KEYWORDS + f"WHERE image_id <= {FIRST_PHOTOS} AND source = 'table' ORDER BY ALL"


def add_photos(folder: Path, count: int) -> None:
    first = len(list(folder.glob("*.jpg")))
    with (folder / "keywords.csv").open("a") as table:
        table.write("" if first else "file,keywords\n")
        for number in range(first, first + count):
            scene, words = compose_scene(number)
            scene.save(folder / f"{number}.jpg")
            table.write(f"{number}.jpg,{';'.join(words)}\n")


def search_and_correct(server: Served, stop: threading.Event) -> tuple[int, set[str]]:
    """Counts the searches, and gives the batches of the corrections that were accepted."""
    chance, searches, batches, photos = random.Random(1), 0, set(), 0
    while not stop.wait(0.05):
        total = json.loads(server.request("/api/search?q=is:tagged+-folder:passing"))["total"]
        assert total >= photos, "searchable photos have gone"
        assert json.loads(server.request("/api/search?q=cat"))["results"]
        photos, searches = total, searches + 2
        if chance.random() < 0.2:
            image_ids = [chance.randint(1, FIRST_PHOTOS)]
            body = {"action": "confirm", "word": "mark", "image_ids": image_ids}
            reply = server.request("/api/corrections", json.dumps(body).encode())
            batches.add(json.loads(reply)["batch"])
    return searches, batches


class Killer:
    def __init__(self, kills: int) -> None:
        self.kills, self.chance = kills, random.Random(0)

    def kill(
        self,
        index: Index,
        arguments: list[object],
        prepare: Callable[[], object] = lambda: None,
        verify: Callable[[], object] = lambda: None,
    ) -> None:
        """Times a whole run, and then kills runs at moments spread over that time."""
        command = [*COMMAND, *map(str, [*arguments, "--index", index.path])]
        seconds, stages = None, Counter[str]()
        while stages.total() < self.kills:
            prepare()
            index.folder.progress.unlink(missing_ok=True)
            started, quiet = time.perf_counter(), subprocess.DEVNULL
            with subprocess.Popen(command, stdout=quiet, stderr=subprocess.PIPE) as process:
                if seconds:
                    time.sleep(self.chance.uniform(0.15, 1) * seconds)
                    process.kill()
                said = process.stderr.read().decode()
            # The server trains by itself as corrections arrive, and may be in the way.
            assert process.returncode <= 0 or "Another indexer" in said, said
            if process.returncode < 0:
                # A kill before the command has touched the index does not count.
                stages.update(filter(None, [stage_reached(index, arguments[0])]))
            elif not process.returncode:
                seconds = time.perf_counter() - started if seconds is None else seconds
            verify()
        where = ", ".join(f"{stage} {count}" for stage, count in sorted(stages.items()))
        report(f"kills of {arguments[0]}", where)


def stage_reached(index: Index, command: object) -> str | None:
    if command == "export":
        return "Exporting"  # It only reads the index, and so records no stage.
    if "upgrading_from" in index.folder.stamp.read_text():
        return "Upgrading"
    progress = index.folder.progress
    return json.loads(progress.read_text())["stage"] if progress.exists() else None


def kill_beside_a_server(work: Path, killer: Killer) -> None:
    (folder := work / "photos").mkdir(parents=True)
    add_photos(folder, FIRST_PHOTOS)
    (passing := work / "passing").mkdir()
    for number in range(PHOTOS_A_ROUND):
        compose_scene(-1 - number)[0].save(passing / f"embargoed{number}.jpg")
    index, stop = Index(work / "index"), threading.Event()
    here = ["--index", index.path]
    run("index", folder, "--keywords", folder / "keywords.csv", "--no-open-vocabulary", *here)
    keywords, sidecars = index.sql(FIRST_KEYWORDS).rows, work / "sidecars"

    def verify() -> None:
        assert index.sql(FIRST_KEYWORDS).rows == keywords, "an id or a keyword has changed"
        for sidecar in sidecars.rglob("*.xmp"):
            ElementTree.parse(sidecar)

    with serving(index.path) as server, ThreadPoolExecutor(1) as pool:
        client = pool.submit(search_and_correct, server, stop)
        try:
            killer.kill(index, ["index"], lambda: add_photos(folder, PHOTOS_A_ROUND), verify)
            killer.kill(index, ["train"], verify=verify)
            killer.kill(index, ["forget", passing], lambda: when_free(index.index, passing), verify)
            killer.kill(
                index,
                ["export", "--sidecars-in", sidecars],
                lambda: index.corrections.confirm(range(1, FIRST_PHOTOS + 1), f"n{time.time_ns()}"),
                verify,
            )
        finally:
            stop.set()
        searches, batches = client.result()
    index.index(passing)
    index.forget(passing)
    in_force = {row["batch"] for row in index.corrections.in_force() if row["word"] == "mark"}
    assert batches == in_force
    assert index.search("is:tagged").total == len(list(folder.glob("*.jpg")))
    assert len(list(index.folder.thumbnails.glob("*/*"))) == index.status().photos
    assert not (index.status().notes or index.status().problems or index.check().damaged)
    report("none failed or lost", f"{searches:,} searches, {len(batches):,} corrections")


def when_free(call: Callable[[Path], object], folder: Path) -> None:
    while True:
        with suppress(IndexBusyError):
            call(folder)
            return


def kill_upgrades(work: Path, killer: Killer) -> None:
    def prepare() -> None:
        shutil.rmtree(work, ignore_errors=True)
        unpack(work)

    def verify() -> None:
        index = Index(work / "index")
        for query, rows in json.loads((work / "answers.json").read_text()).items():
            assert [list(row) for row in index.sql(query).rows] == rows, query
        assert index.search("lantern").total == 2 and not index.check().damaged
        with duckdb.connect(index.folder.user_copy, read_only=True) as copy:
            assert copy.sql("FROM loans").fetchall() == [(2, "museum")]

    killer.kill(Index(work / "index"), ["status"], prepare, verify)


def main(work: Path, kills: int) -> None:
    shutil.rmtree(work := work / "kills", ignore_errors=True)
    killer = Killer(kills // 5)
    kill_upgrades(work / "format-1", killer)
    kill_beside_a_server(work, killer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=100)
    main(**vars(parser.parse_args()))

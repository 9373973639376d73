"""Kills the indexer at random moments while a server searches and corrections arrive.

    python benchmarks/kills.py WORK_FOLDER [--kills 30]

It fails unless every search was answered, every accepted correction is in force, no photo that was
searchable has gone, and a last run ends with every photo.
"""

import argparse
import json
import random
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import COMMAND, Served, report, run, serving

from searchengine import Index
from searchengine.demo import compose_scene

FIRST_PHOTOS, PHOTOS_A_ROUND = 60, 5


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
        total = json.loads(server.request("/api/search?q=is:tagged"))["total"]
        assert total >= photos, "searchable photos have gone"
        assert json.loads(server.request("/api/search?q=cat"))["results"]
        photos, searches = total, searches + 2
        if chance.random() < 0.2:
            body = {"action": "confirm", "word": "mark", "image_ids": [chance.randint(1, 60)]}
            reply = server.request("/api/corrections", json.dumps(body).encode())
            batches.add(json.loads(reply)["batch"])
    return searches, batches


def main(work: Path, kills: int) -> None:
    shutil.rmtree(work := work / "kills", ignore_errors=True)
    (folder := work / "photos").mkdir(parents=True)
    add_photos(folder, FIRST_PHOTOS)
    index, chance, stop = Index(work / "index"), random.Random(0), threading.Event()
    indexing = ["index", folder, "--keywords", folder / "keywords.csv", "--index", index.path]
    whole_run = run(*indexing, "--no-open-vocabulary").seconds
    stages = []
    with serving(index.path) as server, ThreadPoolExecutor(1) as pool:
        client = pool.submit(search_and_correct, server, stop)
        try:
            while len(stages) < kills and not client.done():
                add_photos(folder, PHOTOS_A_ROUND)
                with subprocess.Popen([*COMMAND, *indexing], stdout=subprocess.DEVNULL) as indexer:
                    time.sleep(chance.uniform(0.3, 1.2 * whole_run))
                    stage = (index.status().activity or {}).get("stage", "Starting")
                    indexer.kill()
                assert indexer.returncode <= 0, "a run failed after a kill"
                stages += [stage] * bool(indexer.returncode)
            run(*indexing)
        finally:
            stop.set()
        searches, batches = client.result()
    assert batches == {row["batch"] for row in index.corrections.in_force()}
    assert index.search("is:tagged").total == len(list(folder.glob("*.jpg")))
    assert not index.status().notes
    report("kills", ", ".join(f"{stage} {stages.count(stage)}" for stage in sorted(set(stages))))
    report("none failed or lost", f"{searches:,} searches, {len(batches):,} corrections")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=30)
    main(**vars(parser.parse_args()))

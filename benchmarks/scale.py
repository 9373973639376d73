"""Every command and page on a synthetic collection; synthetic.py says how it is made.

    python benchmarks/scale.py COREL_INDEX WORK_FOLDER PHOTOS [PART...]

COREL_INDEX is a default index of Corel-5k. The parts are train, pages, recall and commands.
Each query is new to the server, and the figures are 95th percentiles through HTTP.
"""

import argparse
import json
import random
import shutil
from pathlib import Path

import numpy as np
from common import median_seconds, megabytes, report, run, serving, slow_milliseconds
from synthetic import make_collection

from searchengine import Index
from searchengine.arrays import unit

QUERIES, EXAMPLES, NEAREST = 60, 20, 20


def train(real: Index, path: Path, count: int) -> None:
    shutil.rmtree(path, ignore_errors=True)
    make_collection(real, path, count)
    cost = run("train", "--index", path)
    size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
    report("train, annotate and publish", f"{cost.seconds:,.0f} s, {cost.megabytes:,.0f} MB")
    report("index a photo", f"{size / count / 1000:.1f} KB")


def pages(index: Index, count: int) -> None:
    chance, words = random.Random(0), index.searcher.vocabulary.words

    def word() -> str:
        # People search for common words more often, and those have the longest lists.
        return chance.choices(words, [each.photos**0.5 for each in words])[0].word

    def photo() -> int:
        return chance.randint(1, count)

    paths = {
        "keyword search": lambda: f"/api/search?q={word()}",
        "boolean search": lambda: f"/api/search?q=({word()}+OR+{word()})+-{word()}+is:untagged",
        "search by place": lambda: f"/api/search?q={word()}:top",
        "search by date": lambda: f"/api/search?q={word()}+after:{chance.randint(1985, 2015)}",
        "search by folder": lambda: f"/api/search?q={word()}+folder:{photo() // 100:04}",
        "completion": lambda: f"/api/completions?q={word()[:2]}",
        "results page": lambda: f"/search?q={word()}",
        "similar photos": lambda: f"/api/search?like={photo()}",
        "similar regions": lambda: f"/api/search?like_region={photo()}001",
        "home page": lambda: "/",
        "photo page": lambda: f"/photos/{photo()}",
        "word page": lambda: f"/word?word={word()}",
        "blob page": lambda: f"/blobs/{chance.randrange(100)}",
        "review queue": lambda: f"/review?word={word()}",
        "words page": lambda: "/words",
        "dashboard": lambda: "/dashboard",
        "status page": lambda: "/status",
    }
    with serving(index.path) as server:
        for name, path in paths.items():
            server.request(path())
            slow = slow_milliseconds(server.request, [path() for _ in range(QUERIES)])
            report(name, f"{slow:,.0f} ms")

        def correct_and_search(asked: str) -> None:
            body = {"action": "confirm", "image_ids": [photo()], "word": asked}
            server.request("/api/corrections", json.dumps(body).encode())
            server.request(f"/api/search?q={asked}")

        slow = slow_milliseconds(correct_and_search, [word() for _ in range(EXAMPLES)])
        report("a correction and the next search", f"{slow:,.0f} ms")
        report("server", f"{megabytes(server.pid):,.0f} MB")


def exact_nearest(stored: np.ndarray, rows: np.ndarray, per_photo: np.ndarray) -> list[set[int]]:
    """For each of the rows, the ids of the photos with the most similar vectors."""
    examples = unit(stored[rows]).T
    blocks = range(0, len(stored), 20_000)
    similarity = np.concatenate([unit(stored[n : n + 20_000]) @ examples for n in blocks])
    best = np.maximum.reduceat(similarity, per_photo)
    return [set((np.argsort(-column)[1 : NEAREST + 1] + 1).tolist()) for column in best.T]


def recall(index: Index, count: int) -> None:
    photos = index.snapshot.pictures
    rows = np.random.default_rng(0).choice(count, EXAMPLES, replace=False)
    starts = photos.region_starts[:-1]
    cases = {
        "photos": (index.similar, rows + 1, photos.photo_vectors, np.arange(count)),
        "regions": (index.similar_regions, (rows + 1) * 1000 + 1, photos.region_vectors, starts),
    }
    for name, (search, ids, vectors, per_photo) in cases.items():
        exact = exact_nearest(vectors, per_photo[rows], per_photo)
        found = [{hit.image_id for hit in search(n, NEAREST).results} for n in ids.tolist()]
        shared = sum(len(a & b) for a, b in zip(exact, found, strict=True))
        report(f"recall of the {NEAREST} most similar {name}", f"{shared / NEAREST / EXAMPLES:.3f}")


def commands(index: Index, count: int) -> None:
    common = index.searcher.vocabulary.words[0].word
    for arguments in (
        ["search", common],
        ["status"],
        ["sql", f"SELECT count(*) FROM matches WHERE word = '{common}'"],
        ["evaluate"],
        ["export", index.path.parent / "export.parquet", "--overwrite"],
    ):
        seconds = median_seconds(*arguments, "--index", index.path, repeats=1 + 2 * (count < 1e6))
        report(f"`{arguments[0]}`, cold", f"{seconds:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Index)
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=int)
    parser.add_argument("parts", nargs="*", default=["train", "recall", "commands", "pages"])
    given = parser.parse_args()
    folder = given.work / f"synthetic-{given.photos}"
    for part in given.parts:
        if part == "train":
            train(given.real, folder, given.photos)
        else:
            measure = {"pages": pages, "recall": recall, "commands": commands}[part]
            measure(Index(folder), given.photos)

"""A correction and the next search, with a long log; and the audit and the exports.

    python benchmarks/corrections.py INDEX [--entries 50000]

INDEX is a trained index, such as one of scale.py's. It is left as it is: the benchmark works on
hard links to its files, beside it. The figures are 95th percentiles through HTTP.
"""

import argparse
import json
import os
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from common import median_seconds, report, serving, slow_milliseconds

from searchengine import Index
from searchengine.store.lock import indexer_lock

SAMPLES, PHOTOS_A_BATCH = 40, 25


def linked_copy(original: Path, path: Path) -> Index:
    """Without the files that are ever changed in place, so it cannot be trained."""
    unwanted = shutil.ignore_patterns(
        "*.sqlite*", "*.backup", "*.lock", "work.*", "index.*", "thumb*"
    )
    return Index(shutil.copytree(original, path, ignore=unwanted, copy_function=os.link))


def fill_log(index: Index, count: int, photos: list[int], word: Callable[[], str]) -> None:
    """As cataloguers would: two words confirmed and one rejected, and the photo marked done."""
    chance = random.Random(0)
    for _ in range(count // (4 * PHOTOS_A_BATCH)):
        words = {word() for _ in range(3)}
        index.corrections.save(
            chance.sample(photos, PHOTOS_A_BATCH), rejected=words.pop(), confirmed=words
        )


def time_corrections(index: Index, photos: list[int], word: Callable[[], str]) -> None:
    chance, batches = random.Random(1), []
    # The lock keeps the server from starting to learn the corrections.
    with indexer_lock(index.folder), serving(index.path) as server:

        def send(**body: object) -> None:
            reply = server.request("/api/corrections", json.dumps(body).encode())
            batches.append(json.loads(reply)["batch"])

        def one() -> list[int]:
            return [chance.choice(photos)]

        cases: dict[str, Callable[[str], object]] = {
            "a confirmation": lambda w: send(action="confirm", image_ids=one(), word=w),
            "a save": lambda w: send(action="save", image_ids=one(), confirmed=[w], done=True),
            "a region's name": lambda w: send(
                action="region", region_id=one()[0] * 1000 + 1, word=w
            ),
            "an undo": lambda _: index.corrections.undo(batches.pop()),
            "a new word": lambda w: send(
                action="confirm", image_ids=one(), word=f"{w} {len(batches)}"
            ),
        }
        server.request(f"/api/search?{urlencode({'q': word()})}")
        for name, correct in cases.items():

            def correct_and_search(asked: str, correct: Callable[[str], object] = correct) -> None:
                correct(asked)
                server.request(f"/api/search?{urlencode({'q': asked})}")

            slow = slow_milliseconds(correct_and_search, [word() for _ in range(SAMPLES)])
            report(f"{name} and the next search", f"{slow:,.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("--entries", type=int, default=50_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.index.resolve().parent) as scratch:
        os.environ["SEARCHENGINE_DATA"] = scratch
        index = linked_copy(given.index, Path(scratch, "index"))
        photos = index.snapshot.columns("SELECT image_id FROM images")["image_id"].tolist()
        words = index.snapshot.columns("SELECT word, photos FROM words WHERE photos > 0")
        chance = random.Random(2)

        def word() -> str:
            return str(chance.choices(words["word"], words["photos"] ** 0.5)[0])

        fill_log(index, given.entries, photos, word)
        report(
            "photos; entries in the log", f"{len(photos):,}; {index.snapshot.corrections_version:,}"
        )
        time_corrections(index, photos, word)
        for name, arguments in {
            "search": ["search", word()],
            "audit": ["audit"],
            "export --by-photo": ["export", Path(scratch, "photos.csv"), "--by-photo"],
            "export --by-photo --changed": [
                "export",
                Path(scratch, "new.csv"),
                "--by-photo",
                "--changed",
            ],
        }.items():
            seconds = median_seconds(*arguments, "--index", index.path, repeats=1)
            report(f"`{name}`, cold", f"{seconds:.2f} s")


if __name__ == "__main__":
    main()

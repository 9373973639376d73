"""A team and the public on one server while the indexer publishes, and a large ZIP.

    python benchmarks/team.py [--photos 400] [--seconds 60] [--gigabytes 2]

It composes its own photos. It fails if a request fails, or a correction is lost or misattributed.
"""

import argparse
import base64
import http.client
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import threading
import time
import uuid
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from common import Served, megabytes, report, run, serving

from searchengine import Index
from searchengine.demo import compose_scene
from searchengine.store.accounts import Accounts
from searchengine.store.lock import IndexBusyError

CATALOGUERS = [f"cataloguer{n}" for n in range(1, 6)]
VISITORS = 20
PASSWORD = uuid.uuid4().hex
ZIPPED_PHOTOS = 40


@contextmanager
def asking(
    server: Served, path: str, name: str | None = None, body: object = None
) -> Iterator[http.client.HTTPResponse]:
    headers = {"Content-Type": "application/json"}
    if name:
        headers["Authorization"] = (
            "Basic " + base64.b64encode(f"{name}:{PASSWORD}".encode()).decode()
        )
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        reply = connection.getresponse()
        if reply.status >= 300:
            raise RuntimeError(f"{path} answered {reply.status}: {reply.read(300)!r}")
        yield reply


def ask(server: Served, path: str, name: str | None = None, body: object = None) -> bytes:
    with asking(server, path, name, body) as reply:
        return reply.read()


def compose(folder: Path, seeds: range) -> list[list[str]]:
    folder.mkdir(exist_ok=True)
    words = []
    for seed in seeds:
        scene, shown = compose_scene(seed)
        scene.save(folder / f"{seed}.jpg")
        words.append(shown)
    return words


def build(scratch: Path, photos: int) -> Index:
    """Every other photo is public, and every third has no keywords."""
    rows = [
        f"{n}.jpg,{';'.join(words) if n % 3 else ''},{'cleared' if n % 2 else 'embargoed'}\n"
        for n, words in enumerate(compose(scratch / "photos", range(photos)))
    ]
    (scratch / "table.csv").write_text("file,keywords,rights\n" + "".join(rows))
    index = Index(scratch / "index")
    run("index", scratch / "photos", "--keywords", scratch / "table.csv", "--index", index.path)
    for name in CATALOGUERS:
        Accounts(index.folder).add(name, "cataloguer", PASSWORD)
    return index


def under_load(server: Served, index: Index, scratch: Path, seconds: float) -> bool:
    """Nobody pauses between requests."""
    every = index.searcher.image_ids("")
    public = index.searcher.image_ids("rights:cleared")
    words = [word.word for word in index.searcher.vocabulary.words if word.word.isalpha()]
    made: set[tuple[str, str, int, str]] = set()
    failures: list[str] = []
    finished = threading.Event()

    def catalogue(name: str, chance: random.Random) -> None:
        photo, word = chance.choice(every), chance.choice(words)
        body = {"action": "confirm", "word": word, "image_ids": [photo]}
        made.add(
            (json.loads(ask(server, "/api/corrections", name, body))["batch"], name, photo, word)
        )
        ask(server, f"/photos/{photo}", name)

    def visit(_: str, chance: random.Random) -> None:
        photo, word = chance.choice(public), chance.choice(words)
        pages = ("/", f"/search?q={word}", f"/photos/{photo}", f"/api/completions?q={word[:2]}")
        pictures = (f"/photos/{photo}/thumbnail.jpg", f"/photos/{photo}/large.jpg")
        ask(server, chance.choice(pages + pictures))
        found = json.loads(ask(server, f"/api/search?q={word}"))["results"]
        if leaked := {hit["image_id"] for hit in found} - set(public):
            raise RuntimeError(f"A visitor was shown {leaked}.")

    def repeat(step: Callable[[str, random.Random], None], name: str) -> list[float]:
        chance, times = random.Random(name), []
        while not finished.is_set():
            started = time.perf_counter()
            try:
                step(name, chance)
            except (RuntimeError, OSError, http.client.HTTPException) as error:
                failures.append(str(error))
            times.append(time.perf_counter() - started)
        return times

    started, first = time.monotonic(), index.snapshot.manifest.number
    with ThreadPoolExecutor(len(CATALOGUERS) + VISITORS) as pool:
        groups = {
            "cataloguers": [pool.submit(repeat, catalogue, name) for name in CATALOGUERS],
            "visitors": [pool.submit(repeat, visit, f"visitor{n}") for n in range(VISITORS)],
        }
        try:
            for seed in itertools.count(len(every), 10):
                compose(scratch / "photos", range(seed, seed + 10))
                index_when_free(index)
                if time.monotonic() - started >= seconds:
                    break
        finally:
            finished.set()
    for group, futures in groups.items():
        times = [each for future in futures for each in future.result()]
        slow = statistics.quantiles(times, n=20)[-1]
        report(group, f"{2 * len(times):,} requests; a pair takes {slow:.2f} s, 95th percentile")
    kept = {
        (c["batch"], c["author"], c["image_id"], c["word"]) for c in index.corrections.in_force()
    }
    publications = index.snapshot.manifest.number - first
    report(
        f"{time.monotonic() - started:.0f} s, {publications} publications",
        f"{len(failures)} failed requests; {len(made ^ kept)} of {len(made):,} corrections lost or "
        "misattributed",
    )
    print(*failures[:5], sep="\n", end="")
    return not failures and made == kept


def index_when_free(index: Index, *folders: Path) -> None:
    """The server trains by itself, and holds the indexer's lock meanwhile."""
    while True:
        try:
            index.index(folders, workers=1)
            return
        except IndexBusyError:
            time.sleep(0.5)


def large_zip(server: Served, index: Index, scratch: Path, gigabytes: float) -> bool:
    """Bytes after a JPEG's end make it as large as a scan, and leave its picture as it was."""
    compose(scratch / "scans", range(10**6, 10**6 + ZIPPED_PHOTOS))
    for path in (scratch / "scans").iterdir():
        with path.open("ab") as file:
            file.truncate(round(gigabytes * 1e9 / ZIPPED_PHOTOS))
    index_when_free(index, scratch / "scans")
    new = {"name": "Scans", "image_ids": index.searcher.image_ids("folder:scans")}
    chosen = json.loads(ask(server, "/api/selections", CATALOGUERS[0], new))["id"]

    before = peak = megabytes(server.pid)
    started, saved = time.perf_counter(), scratch / "scans.zip"
    address = f"/selections/{chosen}/originals.zip"
    with asking(server, address, CATALOGUERS[0]) as reply, saved.open("wb") as file:
        while chunk := reply.read(20_000_000):
            file.write(chunk)
            peak = max(peak, megabytes(server.pid))
    report(
        f"a ZIP of {saved.stat().st_size / 1e9:.2f} GB",
        f"{time.perf_counter() - started:.0f} s; the server goes from {before:.0f} MB to at most "
        f"{peak:.0f} MB",
    )
    with zipfile.ZipFile(saved) as zipped:
        return zipped.testzip() is None and len(zipped.namelist()) == ZIPPED_PHOTOS + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=60, help="under load; 0 leaves that out")
    parser.add_argument("--gigabytes", type=float, default=2, help="of the ZIP; 0 leaves that out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ |= {
            "SEARCHENGINE_DATA": str(scratch / "data"),
            "SEARCHENGINE_OPEN_VOCABULARY": "0",
        }
        index = build(scratch, options.photos)
        with serving(index.path, "--public", "rights:cleared") as server:
            # The ZIP comes first: corrections start a training, whose memory is not the ZIP's.
            checks = [
                not options.gigabytes or large_zip(server, index, scratch, options.gigabytes),
                not options.seconds or under_load(server, index, scratch, options.seconds),
            ]
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()

"""How fast the server answers, and whether it keeps answering during an index run.

    python benchmarks/web.py DATA/corel5k [--index DIR] [--seconds 60] [--public QUERY]

The folder holds `images/` and `train.csv`. An index of it that is named is copied, not changed.
"""

import argparse
import itertools
import json
import random
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from common import Served, report, run, serving, slow_milliseconds
from PIL import Image, ImageOps

CLIENTS = 8
PAGES = (
    "/", "/words", "/dashboard", "/corrections", "/sql", "/status", "/progress", "/audit",
    "/vocabulary", "/export", "/selections",
)  # fmt: skip


def fetch(server: Served, path: str) -> bytes:
    """Follows redirects, as a browser would."""
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{server.port}{path}") as reply:
        return reply.read()


def time_each(server: Served, kinds: dict[str, list[str]]) -> None:
    for name, paths in kinds.items():
        slow = slow_milliseconds(partial(fetch, server), paths)
        report(f"{name}, 95th percentile", f"{slow:.1f} ms")


def addresses(server: Served, count: int) -> dict[str, list[str]]:
    """For each kind of request, `count` addresses about words and photos drawn at random."""
    chance = random.Random(0)

    def ask(path: str) -> dict:
        return json.loads(server.request(path))

    known = [word["word"] for word in ask("/api/words?limit=1000")["words"] if word["predicted"]]
    words = [quote(word) for word in chance.choices(known, k=count)]
    forms = itertools.cycle(('"{}"', '"{}" "{}"', '"{}" OR "{}"', '"{}" -"{}"', '"{}":top'))
    queries = [quote(next(forms).format(*chance.sample(known, 2))) for _ in range(count)]
    total = ask("/api/search?limit=0")["total"]
    offsets = [chance.randrange(total) for _ in range(count)]
    photos = [ask(f"/api/search?limit=1&offset={n}")["results"][0]["image_id"] for n in offsets]
    blobs = [ask(f"/api/photos/{photo}")["regions"][0]["blob_id"] for photo in photos]
    return {
        "/api/search": [f"/api/search?q={query}" for query in queries],
        "search page": [f"/search?q={query}" for query in reversed(queries)],
        "all photos": [f"/photos?offset={offset}" for offset in offsets],
        "photo page": [f"/photos/{p}?q={w}&n=3" for p, w in zip(photos, words, strict=True)],
        "thumbnail": [f"/photos/{photo}/thumbnail.jpg" for photo in photos],
        "similar photos": [f"/search?like={photo}" for photo in photos],
        "similar regions": [f"/search?like_region={photo}001" for photo in photos],
        "word page": [f"/word?word={word}" for word in words],
        "review queue": [f"/review?word={word}" for word in words],
        "spot-check": [f"/spot-check?word={word}&seed=1" for word in words],
        "blob page": [f"/blobs/{blob}" for blob in blobs],
        "facets": [f"/api/facets?q={query}" for query in queries],
        "cataloguing screen": [f"/catalogue?q={word}" for word in words],
        "a word's suggestions": [f"/suggestions?word={word}" for word in words],
        **{path: [path] * count for path in PAGES},
    }


def under_load(server: Served, paths: list[str], seconds: float, index: Path, images: Path) -> None:
    """Clients ask without pause, while one index run after another adds photos."""
    started, finished = time.monotonic(), threading.Event()

    def client(seed: int) -> tuple[int, list[str]]:
        chance, asked, failures = random.Random(seed), 0, []
        while not finished.is_set():
            asked += 1
            try:
                fetch(server, path := chance.choice(paths))
            except (OSError, HTTPException) as error:
                failures.append(f"{path}: {error}")
        return asked, failures

    def snapshot() -> int:
        return json.loads(server.request("/api/status"))["generation"]

    first = snapshot()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(client, range(CLIENTS))
        try:
            for batch in itertools.count():
                added = new_photos(images, index.with_name(f"added-{batch}"), batch)
                run("index", added, "--index", index)
                if time.monotonic() - started >= seconds:
                    break
        finally:
            finished.set()
        asked, failures = zip(*clients, strict=True)
    failed = [failure for each in failures for failure in each]
    report(
        f"{CLIENTS} clients for {time.monotonic() - started:.0f} s while indexing",
        f"{len(failed)} of {sum(asked):,} requests failed; {snapshot() - first} publications",
    )
    for failure in failed[:5]:
        print(failure)


def new_photos(images: Path, folder: Path, seed: int) -> Path:
    """Mirror images, which the index has not seen and must analyse."""

    folder.mkdir()
    for path in random.Random(seed).sample(sorted(images.iterdir()), 100):
        with Image.open(path) as image:
            ImageOps.mirror(image).save(folder / path.name)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", type=Path)
    parser.add_argument("--requests", type=int, default=100, help="of each kind")
    parser.add_argument(
        "--seconds", type=float, default=60, help="under load, at least; 0 leaves that out"
    )
    parser.add_argument("--public", metavar="QUERY", help="also time searches by a visitor")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        index, images = Path(scratch, "index"), options.data / "images"
        if options.index:
            shutil.copytree(options.index, index)
        else:
            run("index", images, "--keywords", options.data / "train.csv", "--index", index)
        with serving(index) as server:
            kinds = addresses(server, options.requests)
            time_each(server, kinds)
            if options.seconds:
                # A training numbers its blobs anew, so their addresses rightly stop working.
                del kinds["blob page"]
                under_load(
                    server, [*itertools.chain(*kinds.values())], options.seconds, index, images
                )
        if options.public:
            with serving(index, "--public", options.public) as server:
                open_to_all = ("/api/search", "search page", "/")
                time_each(server, {f"a visitor's {name}": kinds[name] for name in open_to_all})


if __name__ == "__main__":
    main()

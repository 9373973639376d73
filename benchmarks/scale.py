"""Every command and page on a synthetic collection; synthetic.py says how it is made.

    python benchmarks/scale.py REAL_INDEX WORK_FOLDER PHOTOS [PART...]

REAL_INDEX is a trained default index with keywords. Descriptions are timed if it has the text
model. PHOTOS is 3,000 or more. The parts run in the order given, by default build and searches.

    build        the collection, in WORK_FOLDER, which later runs reuse
    searches     each kind of search
    pages        the other pages
    corrections  a correction and the next search, before and after 50,000 more
    recall       of similar photos and regions and of descriptions, against a full scan
    commands     from a cold start
    train        really train and annotate another like it, without the thesaurus

Each query is drawn afresh, and the figures are 95th percentiles through HTTP.
"""

import argparse
import json
import random
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import numpy as np
import synthetic
from common import Served, median_seconds, megabytes, report, run, serving, slow_milliseconds

from searchengine import Index
from searchengine.arrays import unit
from searchengine.search.descriptions import Describer

QUERIES, EXAMPLES, NEAREST, IN_THE_LOG = 40, 20, 20, 50_000
_SUBJECTS = "dog horse bicycle boat child tree bus bird chair flower".split()
_SETTINGS = ["in the snow", "on a road", "by the water", "in a field", "at night", "indoors"]

Request = str | tuple[str, bytes]
"""A path, or a path and the JSON to post there."""


class Draws:
    """Things to ask for."""

    def __init__(self, index: Index, count: int) -> None:
        self.chance, self._count = random.Random(0), count
        self._words = [word for word in index.searcher.vocabulary.words if word.predicted]

    def word(self) -> str:
        # People search for common words more often, and those have the longest lists.
        weights = [(1 + max(each.photos, each.proposals)) ** 0.5 for each in self._words]
        return self.chance.choices(self._words, weights)[0].word

    def photo(self) -> int:
        return self.chance.randint(1, self._count)

    def title_word(self) -> str:
        """By Zipf's law, as the titles have them, of those common enough to be in some title."""
        known = min(synthetic.TITLE_WORDS, self._count // 100 + 1)
        return synthetic.title_word(int(known ** self.chance.random()) - 1)

    def field_filter(self) -> str:
        creator = synthetic.title_word(self.chance.randrange(synthetic.CREATORS))
        rights = self.chance.choice(synthetic.RIGHTS)
        return self.chance.choice([f"creator:{creator}", f'rights:"{rights}"'])

    def description(self) -> str:
        colour = self.chance.choice(["red", "white", "black", "small", "old"])
        return f"a {colour} {self.chance.choice(_SUBJECTS)} {self.chance.choice(_SETTINGS)}"


def build(real: Index, path: Path, count: int) -> None:
    shutil.rmtree(path, ignore_errors=True)
    started = time.perf_counter()
    synthetic.make_collection(real, path, count)
    report("make the collection", f"{time.perf_counter() - started:,.0f} s")


def train(real: Index, path: Path, count: int) -> None:
    """The time grows with the words too, and the thesaurus would make them 10,000."""
    shutil.rmtree(path, ignore_errors=True)
    synthetic.make_collection(real, path, count, thesaurus=False)
    synthetic.prepare_for_training(path)
    cost = run("train", "--index", path)
    size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
    report("train, annotate and publish", f"{cost.seconds:,.0f} s, {cost.megabytes:,.0f} MB")
    report("index a photo", f"{size / count / 1000:.1f} KB")


def search_paths(index: Index, count: int) -> dict[str, Callable[[], str]]:
    draw = Draws(index, count)
    word, chance = draw.word, draw.chance

    def search(query: str) -> str:
        return f"/api/search?q={quote(query)}"

    def sort() -> str:
        return f"&sort={chance.choice(['date', 'newest', 'name'])}"

    paths = {
        "keyword": lambda: search(word()),
        "broad word": lambda: search(synthetic.term(chance.randrange(synthetic.BRANCHES))),
        "identifier": lambda: search(synthetic.identifier(draw.photo())),
        "part of a file name": lambda: search(f"file:DSC{draw.photo() // 100:05}"),
        "field filter": lambda: search(draw.field_filter()),
        "word of a title": lambda: search(draw.title_word()),
        "sorted page of a keyword": lambda: search(word()) + sort(),
        "sorted page of all photos": lambda: f"/api/search?offset={chance.randrange(2000)}{sort()}",
        "boolean search": lambda: search(f"({word()} OR {word()}) -{word()} is:untagged"),
        "by place": lambda: search(f"{word()}:top"),
        "by date": lambda: search(f"{word()} after:{chance.randint(1920, 2000)}"),
        "by folder": lambda: search(f"{word()} folder:{draw.photo() // 100:04}"),
        "completion": lambda: f"/api/completions?counts=0&q={quote(word()[:2])}",
        "completion with its counts": lambda: f"/api/completions?q={quote(word()[:2])}",
        "similar photos": lambda: f"/api/search?like={draw.photo()}",
        "similar regions": lambda: f"/api/search?like_region={draw.photo()}001",
        "results page": lambda: f"/search?q={quote(word())}",
    }
    if index.searcher.has_text_model:
        paths["description"] = lambda: search(draw.description())
    return paths


def searches(index: Index, count: int) -> None:
    _time(index, search_paths(index, count), QUERIES)


def pages(index: Index, count: int) -> None:
    draw = Draws(index, count)
    paths = {
        "facets": lambda: f"/api/facets?q={quote(draw.word())}",
        "related words": lambda: f"/api/related?q={quote(draw.word())}",
        "home page": lambda: "/",
        "photo page": lambda: f"/photos/{draw.photo()}",
        "word page": lambda: f"/word?word={quote(draw.word())}",
        "blob page": lambda: f"/blobs/{draw.chance.randrange(100)}",
        "review queue": lambda: f"/api/review?word={quote(draw.word())}",
        "a word's suggestions": lambda: f"/suggestions?word={quote(draw.word())}",
        "progress page": lambda: "/progress",
        "cataloguing screen": lambda: f"/catalogue?q={quote(draw.word())}",
        "its next photos": lambda: (f"/api/catalogue/queue?q={quote(draw.word())}", b"{}"),
        "its typed words": lambda: f"/api/catalogue/readings?text={quote(draw.word()[:3])}",
        "audit page": lambda: "/audit",
        "vocabulary page": lambda: "/vocabulary",
        "results as CSV": lambda: f"/search.csv?q={quote(draw.word())}",
        "corrections page": lambda: "/corrections",
        "words page": lambda: "/words",
        "dashboard": lambda: "/dashboard",
        "status page": lambda: "/status",
    }
    _time(index, paths, EXAMPLES // 2)


def corrections(index: Index, count: int) -> None:
    """They stay in the collection, where a later server starts to learn them: time this last."""
    draw = Draws(index, count)

    def correct_and_search(server: Served, name: str) -> None:
        def once(word: str) -> None:
            body = {"action": "confirm", "image_ids": [draw.photo()], "word": word}
            server.request("/api/corrections", json.dumps(body).encode())
            server.request(f"/api/search?q={quote(word)}")

        once(draw.word())
        slow = slow_milliseconds(once, [draw.word() for _ in range(EXAMPLES)])
        report(name, f"{slow:,.0f} ms")

    with serving(index.path) as server:
        correct_and_search(server, "a correction and the next search")
        for _ in range(10):
            index.corrections.confirm({draw.photo() for _ in range(IN_THE_LOG // 10)}, draw.word())
        correct_and_search(server, f"the same after {IN_THE_LOG:,} more")


def _time(index: Index, paths: dict[str, Callable[[], Request]], times: int) -> None:
    with serving(index.path) as server:

        def ask(request: Request) -> None:
            server.request(*([request] if isinstance(request, str) else request))

        for name, path in paths.items():
            started = time.perf_counter()
            ask(path())
            first = 1000 * (time.perf_counter() - started)
            slow = slow_milliseconds(ask, [path() for _ in range(times)])
            report(name, f"{slow:,.0f} ms (the first, {first:,.0f} ms)")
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
    if index.searcher.has_text_model:
        report(
            f"recall of a description's best {NEAREST}", f"{description_recall(index, count):.3f}"
        )


def description_recall(index: Index, count: int) -> float:
    """Against the same score with every photo's regions read, which takes seconds a query."""
    draw, present = Draws(index, count), np.arange(count)
    texts = [draw.description() for _ in range(EXAMPLES)]
    usual = Describer(index.snapshot, present)
    whole = Describer(index.snapshot, present, by_regions=count)
    shares = []
    for text in texts:
        best, exact = np.argsort(-usual.probabilities(text))[:NEAREST], whole.probabilities(text)
        # Copies of a photo tie, but for rounding.
        shares.append(np.mean(exact[best] >= np.sort(exact)[-NEAREST] - 1e-6))
    return float(np.mean(shares))


def commands(index: Index, count: int) -> None:
    common = Draws(index, count).word()
    for arguments in (
        ["search", common],
        ["status"],
        ["sql", f"SELECT count(*) FROM matches WHERE word = '{common}'"],
        ["audit"],
        ["words", "duplicates"],
        ["evaluate"],
        ["export", index.path.parent / "export.parquet", "--overwrite"],
        ["export", "--by-photo", index.path.parent / "by-photo.csv", "--overwrite"],
    ):
        seconds = median_seconds(*arguments, "--index", index.path, repeats=1 + 2 * (count < 1e6))
        report(
            f"`{' '.join(w for w in map(str, arguments) if re.fullmatch('[a-z-]+', w))}`, cold",
            f"{seconds:.2f} s",
        )


if __name__ == "__main__":
    measures = {each.__name__: each for each in (searches, pages, corrections, recall, commands)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("real", type=Index)
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=int)
    parser.add_argument("parts", nargs="*", default=["build", "searches"])
    given = parser.parse_args()
    folder = given.work / f"synthetic-{given.photos}"
    for part in given.parts:
        if part == "build":
            build(given.real, folder, given.photos)
        elif part == "train":
            train(given.real, given.work / f"trained-{given.photos}", given.photos)
        else:
            measures[part](Index(folder), given.photos)

"""Captions, free text, and a collection with no keywords, measured through the search API.

    python benchmarks/open_vocabulary.py DATA WORK [PART...]

Indexes are built in WORK and reused. `live` builds the one of Corel-5k afresh.
"""

import argparse
import csv
import os
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from urllib.parse import quote

import numpy as np
from accuracy import Bench
from accuracy_measures import Collection, precision_recall_f1
from common import COMMAND, megabytes, report, run, serving, slow_milliseconds
from huggingface_hub.constants import HF_HOME

from searchengine import Index
from searchengine.errors import SearchEngineError
from searchengine.text.captions import caption_keywords

NOUNS, TIMED_QUERIES = 40, 60
NOT_NOUNS = """black white red blue green brown yellow pink orange grey gray dark young little small
large big long old high wear stand play run sit walk hold jump ride smile dress pose watch carry
grassy climb catch leap outside open look swim""".split()
"""Model-labelled: those of the commonest caption words that are mainly verbs or adjectives."""
ABSENT = """accordion banknote calculator chandelier croissant escalator forklift keyboard laptop
microscope microwave pizza saxophone spaghetti stapler sushi syringe toothbrush typewriter xylophone
""".split()
"""Things that Corel-5k's keywords do not suggest."""


@cache
def captions(name: str) -> dict[str, list[str]]:
    by_file = defaultdict(list)
    with (OPTIONS.data / "flickr" / name).open(newline="") as file:
        for row in csv.DictReader(file):
            by_file[row["file"]].append(row["caption"])
    return by_file


class Captioned(Collection):
    """A test photo has a noun if any of its five captions does."""

    def _read(self, name: str) -> dict[str, list[str]]:
        counts = Counter(word for words in _lemmas("train.csv").values() for word in words)
        nouns = [word for word, _ in counts.most_common() if word not in NOT_NOUNS][:NOUNS]
        return {file: [w for w in words if w in nouns] for file, words in _lemmas(name).items()}


def _lemmas(name: str) -> dict[str, list[str]]:
    found = caption_keywords([" ".join(texts) for texts in captions(name).values()])
    return {
        file: [w.text for w in words] for file, words in zip(captions(name), found, strict=True)
    }


@cache
def flickr(*, with_text_model: bool) -> Bench:
    folder = OPTIONS.data / "flickr"
    path = OPTIONS.work / ("flickr-open" if with_text_model else "flickr")
    flags = ["--open-vocabulary" if with_text_model else "--no-open-vocabulary"]
    run("index", folder / "images", "--keywords", folder / "train.csv", *flags, "--index", path)
    return Bench(Captioned(folder), path)


@cache
def bare_corel() -> Bench:
    folder, path = OPTIONS.data / "corel5k", OPTIONS.work / "corel5k-bare"
    run("index", folder / "images", "--open-vocabulary", "--index", path)
    return Bench(Collection(folder), path)


def nouns() -> None:
    plain, with_text = flickr(with_text_model=False), flickr(with_text_model=True)
    print(" ".join(plain.collection.words))
    report("Flickr nouns, from captions", f"mAP {plain.mean_average_precision():.3f}")
    report(
        "Flickr nouns, from captions and SigLIP", f"mAP {with_text.mean_average_precision():.3f}"
    )
    counts = plain.index.sql("SELECT count(*), count(*) FILTER (predicted) FROM words").rows[0]
    report("Flickr caption words", "{:,}, of which {} are predicted".format(*counts))


def retrieval() -> None:
    index, right = flickr(with_text_model=True).index, []
    for name, texts in captions("test.csv").items():
        try:
            found = index.search(f"{texts[0]} is:untagged", limit=1).results
        except SearchEngineError:
            found = []
        right.append([Path(result.path).name for result in found] == [name])
    report("Flickr test photos found first by their first caption", f"{np.mean(right):.1%}")


def bare() -> None:
    bench = bare_corel()
    report("Corel-5k with no keywords", f"mAP {bench.mean_average_precision():.3f}")
    found, truth = np.isfinite(bench.search()[0]), bench.collection.truth
    figures = "P {:.2f}, R {:.2f}, F1 {:.2f}".format(*precision_recall_f1(found, truth))
    report("the same, where results end by themselves", figures)
    report("words proposed", f"{bench.index.status().predicted_words}")
    words = bench.collection.words
    answered = sum(bench.index.search(f'"{word}"', 0).total > 0 for word in words)
    report("Corel-5k keywords that find photos", f"{answered} of {len(words)}")
    written = " ".join(map(str, [*captions("train.csv").values(), *captions("test.csv").values()]))
    for name, index, absent in (
        ("Corel-5k", bench.index, ABSENT),
        ("Flickr", flickr(with_text_model=True).index, [w for w in ABSENT if w not in written]),
    ):
        empty = sum(not index.search(word, 0).total for word in absent)
        report(f"absent things that find nothing in {name}", f"{empty} of {len(absent)}")


def free_text(index: Index) -> None:
    queries = [texts[0].replace('"', "") for texts in captions("test.csv").values()]
    with serving(index.path) as server:

        def search(query: str) -> None:
            server.request(f"/api/search?q={quote(query)}")

        search(queries[0])
        slow = slow_milliseconds(search, queries[1 : TIMED_QUERIES + 1])
        report(f"a new description, {index.status().photos:,} photos", f"{slow:,.0f} ms")
        report("server", f"{megabytes(server.pid):,.0f} MB")


def latency() -> None:
    free_text(bare_corel().index)


def live() -> None:
    """How soon `serve FOLDER` has photos, proposed words, and all that SigLIP has to say."""
    path = OPTIONS.work / "corel5k-bare"
    shutil.rmtree(path, ignore_errors=True)
    folder, started = OPTIONS.data / "corel5k" / "images", time.perf_counter()
    index, photos = Index(path), len(list(folder.iterdir()))
    command = [*COMMAND, "serve", folder, "--port", "0", "--index", path]
    stages = {
        "first photos": lambda: index.search("", 1).total,
        "first word searches": lambda: index.status().predicted_words and index.search("sky").total,
        "all photos": lambda: index.search("", 0).total == photos,
        "all read by SigLIP": lambda: index.snapshot.manifest.text_model.read == photos,
    }
    # The weights are downloaded, but no graph is built yet and no word has its vector.
    shutil.rmtree(cache_folder := OPTIONS.work.resolve() / "cache", ignore_errors=True)
    cold = os.environ | {"HF_HOME": HF_HOME, "XDG_CACHE_HOME": str(cache_folder)}
    with subprocess.Popen(command, env=cold) as server:
        try:
            for name, has_come in stages.items():
                while not (index.folder.pointer.exists() and has_come()):
                    if server.poll() is not None:
                        raise SystemExit("serve ended early.")
                    time.sleep(1)
                report(f"Corel-5k under `serve`, {name}", f"{time.perf_counter() - started:.0f} s")
            while index.status().activity:
                time.sleep(1)
        finally:
            server.terminate()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (nouns, retrieval, bare, latency, live)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    OPTIONS = parser.parse_args()
    for chosen in OPTIONS.parts or ["live", "bare", "latency", "nouns", "retrieval"]:
        parts[chosen]()

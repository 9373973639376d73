"""How accurate a recipe is on Corel-5k and MSRC, measured as a user would meet it.

    python benchmarks/accuracy.py DATA WORK [--recipe accurate] [--only PART...]

Indexes are built in WORK and reused. They are taught `train.csv` and hold the test photos untagged.
"""

import argparse
import csv
import json
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from accuracy_measures import (
    Collection,
    mean_average_precision,
    mean_iou,
    precision_recall_f1,
    tenths,
)
from common import COMMAND, report, run

from searchengine import Index
from searchengine.arrays import Array
from searchengine.web import create_app

PAGE = 1000
QUESTIONS, QUESTIONS_BETWEEN_TRAININGS = 500, 250
REVIEW_STARTS = 5
"""On 499 test photos, one start's gain is hardly larger than its noise."""


class Bench:
    """One collection's index."""

    def __init__(self, collection: Collection, path: Path) -> None:
        self.collection, self.index = collection, Index(path)
        self.client = create_app(self.index).test_client()

    def copy(self, suffix: str) -> "Bench":
        target = self.index.path.with_name(f"{self.index.path.name}-{suffix}")
        shutil.rmtree(target, ignore_errors=True)
        return Bench(self.collection, shutil.copytree(self.index.path, target))

    def command(self, *arguments: object) -> None:
        run(*arguments, "--index", self.index.path)

    def search(self, **options: float) -> tuple[Array, Array]:
        """Each test photo's rank among the test photos, and its probability, for each word."""
        rows = {name: row for row, name in enumerate(self.collection.test)}
        ranks = np.full(self.collection.truth.shape, np.inf)
        probabilities = np.zeros_like(ranks)
        for column, word in enumerate(self.collection.words):
            query = {"q": f'"{word}" is:untagged', "limit": PAGE, **options}
            results, total = [], 1
            missing = {name for name, words in self.collection.test.items() if word in words}
            # Pages after the last right photo change no measure.
            while missing and len(results) < total:
                page = self.client.get("/api/search", query_string=query | {"offset": len(results)})
                reply = page.json
                results, total = results + reply["results"], reply["total"]
                missing -= {Path(each["path"]).name for each in reply["results"]}
            found = [(rows.get(Path(each["path"]).name), each["probability"]) for each in results]
            for rank, (row, probability) in enumerate((f for f in found if f[0] is not None), 1):
                ranks[row, column], probabilities[row, column] = rank, probability
        return ranks, probabilities

    def mean_average_precision(self) -> float:
        return mean_average_precision(self.search(min_probability=0)[0], self.collection.truth)

    def best_five(self) -> Array:
        query = (
            "SELECT parse_filename(path), word FROM annotations JOIN images USING (image_id) "
            "JOIN words USING (word_id) WHERE rank <= 5"
        )
        given, collection = set(self.index.sql(query).rows), self.collection
        return np.array(
            [[(name, w) in given for w in collection.words] for name in collection.test]
        )


@cache
def indexed(name: str) -> Bench:
    collection, path = Collection(OPTIONS.data / name), OPTIONS.work / f"{name}-{OPTIONS.recipe}"
    bench, table = Bench(collection, path), collection.folder / "train.csv"
    if path.exists():
        bench.command("train")
    else:
        photos = collection.folder / "images"
        bench.command("index", photos, "--keywords", table, "--recipe", OPTIONS.recipe)
    return bench


def report_words(name: str, bench: Bench) -> None:
    truth = bench.collection.truth
    ranks, probabilities = bench.search(min_probability=0)
    passed = np.isfinite(bench.search()[0])
    rare = truth.sum(axis=0) <= np.median(truth.sum(axis=0))
    report(f"{name} mAP", f"{mean_average_precision(ranks, truth):.3f}")
    for label, given in (("five words a photo", bench.best_five()), ("at the cut-off", passed)):
        figures = "P {:.3f}, R {:.3f}, F1 {:.3f}".format(*precision_recall_f1(given, truth))
        report(f"{name}, {label}", figures)
    report(f"{name}, words over the cut-off that are right", f"{truth[passed].mean():.1%}")
    report(f"{name}, the same in the rarer half of words", f"{truth[passed & rare].mean():.1%}")
    for tenth, count, stated, right, allowed in tenths(probabilities, truth):
        verdict = "within" if abs(stated - right) <= allowed else "OUTSIDE"
        figures = f"{count} words, stated {stated:.2f}, right {right:.2f}, {verdict} {allowed:.2f}"
        report(f"{name}, probability {tenth / 10} to {(tenth + 1) / 10}", figures)


def corel() -> None:
    report_words("Corel-5k", indexed("corel5k"))


@cache
def masks_and_names() -> tuple[Path, dict[str, list[str | None]]]:
    bench, masks = indexed("msrc"), OPTIONS.work / f"masks-{OPTIONS.recipe}"
    photos = [bench.collection.folder / "images" / name for name in bench.collection.test]
    arguments = ["annotate", *photos, "--json", "--masks", masks, "--index", bench.index.path]
    lines = map(json.loads, subprocess.check_output([*COMMAND, *arguments]).splitlines())
    return masks, {Path(line["path"]).name: [r["word"] for r in line["regions"]] for line in lines}


def msrc() -> None:
    report_words("MSRC", bench := indexed("msrc"))
    report("MSRC mIoU", f"{mean_iou(bench.collection, *masks_and_names()):.3f}")


@cache
def from_every_tenth_row(first: int) -> tuple[Bench, float]:
    bench, table = indexed("corel5k").copy(f"tenth-{first}"), OPTIONS.work / f"{first}.csv"
    rows = [(name, ";".join(words)) for name, words in bench.collection.train.items()]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("file", "keywords"), *rows[first::10]])
    bench.command("forget", bench.collection.folder / "train.csv")
    bench.command("index", "--keywords", table)
    return bench, bench.mean_average_precision()


def tenth() -> None:
    report("Corel-5k mAP from every tenth row", f"{from_every_tenth_row(0)[1]:.3f}")


def review() -> None:
    starts = [review_gains(first) for first in range(REVIEW_STARTS)]
    for label in starts[0]:
        gains = [each[label] for each in starts]
        listed = ", ".join(f"{gain:+.3f}" for gain in gains)
        report(
            f"Gain in mAP from {QUESTIONS} {label} questions", f"{np.mean(gains):+.4f}: {listed}"
        )


def review_gains(first: int) -> dict[str, float]:
    """A person goes through the words in turn, one question each, and answers from train.csv."""
    start, before = from_every_tenth_row(first)
    known = start.collection.train
    words = sorted({word for name in list(known)[first::10] for word in known[name]})
    ids = dict(start.index.sql("SELECT parse_filename(path), image_id FROM images").rows)
    untagged = [name for n, name in enumerate(known) if n % 10 != first]
    random, gains = np.random.default_rng(first), {}

    def from_the_queue(bench: Bench, word: str) -> str | None:
        queue = bench.client.get("/api/review", query_string={"word": word}).json["results"]
        return next((name for each in queue if (name := Path(each["path"]).name) in known), None)

    for label, ask in (("queue", from_the_queue), ("random", lambda *_: random.choice(untagged))):
        bench, asked, turns = start.copy(label), 0, cycle(words)
        while asked < QUESTIONS:
            if name := ask(bench, word := next(turns)):
                action = "confirm" if word in known[name] else "reject"
                answer = {"action": action, "image_ids": [ids[name]], "word": word}
                assert bench.client.post("/api/corrections", json=answer).status_code == 201
                asked += 1
                if asked % QUESTIONS_BETWEEN_TRAININGS == 0:
                    bench.command("train")
        gains[label] = bench.mean_average_precision() - before
    return gains


def ablation() -> None:
    """Takes the published model apart. Five words are ranked alike in every row."""

    def annotations(bench: Bench, without: tuple[int, ...]):
        snapshot, names = bench.index.snapshot, list(bench.collection.test)
        pictures = snapshot.rows("SELECT parse_filename(path) AS name, picture_id FROM images")
        rows = {row["name"]: row["picture_id"] for row in pictures}
        model = snapshot.model
        weights = model.weights * ~np.isin(range(3), without)
        wholes = model.wholes if weights[1] else None
        model = replace(model, weights=weights / weights.sum(), wholes=wholes)
        spelled = dict(bench.index.sql("SELECT word_id, word FROM words").rows)
        photos = snapshot.pictures.take(np.array([rows[name] for name in names]))
        return model, [spelled[each] for each in model.word_ids], photos, model.annotate(photos)

    def figures(corel: Bench, msrc: Bench, without: tuple[int, ...]) -> str:
        model, words, _, said = annotations(corel, without)
        columns, truth = [words.index(w) for w in corel.collection.words], corel.collection.truth
        scores = said.scores[:, columns]
        favoured = scores / np.sqrt(model.examples[columns])
        f1 = precision_recall_f1(favoured >= np.sort(favoured)[:, [-5]], truth)[2]
        average = mean_average_precision((-scores).argsort(axis=0).argsort(axis=0) + 1.0, truth)
        _, words, photos, said = annotations(msrc, without)
        named = np.split(np.array([*words, None])[said.region_names], photos.region_starts[1:-1])
        names = dict(zip(msrc.collection.test, named, strict=True))
        overlap = f"{mean_iou(msrc.collection, masks_and_names()[0], names):.3f}"
        return f"{f1:.3f} | {average:.3f} | {'no names' if 0 in without else overlap}"

    benches = indexed("corel5k"), indexed("msrc")
    report("Ablation", "Corel-5k F1 | Corel-5k mAP | MSRC mIoU")
    parts = {"everything": (), "no neighbours": (2,), "no table": (0,), "the table alone": (1, 2)}
    for label, without in parts.items():
        report(label, figures(*benches, without))
    counted = [bench.copy("counts") for bench in benches]
    for bench in counted:
        bench.command("train", "--iterations", 0)
    report("everything, with co-occurrence for EM", figures(*counted, ()))
    report("co-occurrence alone", figures(*counted, (1, 2)))


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (corel, msrc, tenth, review, ablation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    OPTIONS = parser.parse_args()
    for chosen in OPTIONS.only:
        PARTS[chosen]()

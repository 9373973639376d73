"""How accurate a recipe is on COCO, Corel-5k and MSRC, measured as a user would meet it.

    python benchmarks/accuracy.py DATA WORK [--recipe NAME] [--no-open-vocabulary] [--only PART...]

Indexes are built in WORK and reused. They are taught `train.csv` and hold the test photos untagged.
"""

import argparse
import csv
import json
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import chain, cycle
from pathlib import Path

import numpy as np
from accuracy_measures import (
    Collection,
    mean_average_precision,
    overlaps,
    pixel_confusion,
    precision_recall_f1,
    tenths,
)
from common import COMMAND, report, run

from searchengine import Index
from searchengine.arrays import Array
from searchengine.lexicon.settings import DEFAULT
from searchengine.lexicon.text_model import LOGIT_SCALE
from searchengine.lexicon.training import train
from searchengine.pipeline.stages.training_set import StatedLabels
from searchengine.progress import Progress
from searchengine.vision.packing import pack_regions
from searchengine.web import create_app

PAGE = 1000
QUESTIONS, QUESTIONS_BETWEEN_TRAININGS = 500, 250
REVIEW_STARTS = 5
"""On 499 test photos, one start's gain is hardly larger than its noise."""

TRANSLATIONS = {
    "English": "person,bowl,bottle,cup,chair,car,dog,book,spoon,umbrella",
    "German": "Person,Schüssel,Flasche,Tasse,Stuhl,Auto,Hund,Buch,Löffel,Regenschirm",
    "French": "personne,bol,bouteille,tasse,chaise,voiture,chien,livre,cuillère,parapluie",
    "Spanish": "persona,cuenco,botella,taza,silla,coche,perro,libro,cuchara,paraguas",
    "Japanese": "人,ボウル,瓶,カップ,椅子,車,犬,本,スプーン,傘",
}
"""Model-labelled."""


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

    def search(self, words: list[str] | None = None, **options: float) -> tuple[Array, Array]:
        """Each test photo's rank among the test photos, and its probability, for each word.

        `words` are typed in place of the collection's.
        """
        rows = {name: row for row, name in enumerate(self.collection.test)}
        ranks = np.full(self.collection.truth.shape, np.inf)
        probabilities = np.zeros_like(ranks)
        typed = zip(self.collection.words, words or self.collection.words, strict=True)
        for column, (word, text) in enumerate(typed):
            query = {"q": f'"{text}" is:untagged', "limit": PAGE, **options}
            results, total = [], 1
            missing = {name for name, given in self.collection.test.items() if word in given}
            # Pages after the last right photo change no ranking measure.
            while (missing or not options) and len(results) < total:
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
def indexed(name: str, table: str | None = "train.csv") -> Bench:
    collection = Collection(OPTIONS.data / name, least=3 if name == "coco" else 0)
    model = "--open-vocabulary" if OPTIONS.open_vocabulary else "--no-open-vocabulary"
    path = OPTIONS.work / f"{name}-{Path(table or 'bare').stem}-{OPTIONS.recipe}{model[1:]}"
    bench = Bench(collection, path)
    if path.exists():
        bench.command("train")
    else:
        keywords = ["--keywords", collection.folder / table] if table else []
        photos = collection.folder / "images"
        bench.command("index", photos, *keywords, "--recipe", OPTIONS.recipe, model)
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


def named_pixels(bench: Bench) -> tuple[list[str], Array]:
    masks = bench.index.path.with_name(f"{bench.index.path.name}-masks")
    photos = [bench.collection.folder / "images" / name for name in bench.collection.test]
    arguments = ["annotate", *photos, "--json", "--masks", masks, "--index", bench.index.path]
    lines = map(json.loads, subprocess.check_output([*COMMAND, *arguments]).splitlines())
    names = {Path(line["path"]).name: [r["word"] for r in line["regions"]] for line in lines}
    return pixel_confusion(bench.collection, masks, names)


def msrc() -> None:
    report_words("MSRC", bench := indexed("msrc"))
    report("MSRC mIoU", f"{overlaps(named_pixels(bench)[1], background_scored=False).mean():.3f}")


def report_search(name: str, bench: Bench) -> None:
    """Each word is searched for by its plain name, whatever the keywords are."""
    figures = precision_recall_f1(np.isfinite(bench.search()[0]), bench.collection.truth)
    returned = "P {:.3f}, R {:.3f}, F1 {:.3f}".format(*figures)
    words = len(bench.collection.words)
    report(f"{name}, {words} words", f"{returned}; mAP {bench.mean_average_precision():.3f}")


def coco() -> None:
    report_search("COCO, train.csv", bench := indexed("coco"))
    classes, confusion = named_pixels(bench)
    examples = Counter(chain(*bench.collection.train.values()))
    scored = [examples[word] >= 5 for word in classes] & confusion[1:].any(axis=1)
    overlap = overlaps(confusion, background_scored=True)[scored].mean()
    report(f"COCO mIoU, {scored.sum()} words", f"{overlap:.3f}")
    right = np.diag(confusion)[1:].sum() / confusion[:, 1:].sum()
    report("COCO, named pixels that are right", f"{right:.3f}")


def messy() -> None:
    report_search("COCO, messy.csv", indexed("coco", "messy.csv"))


def bare() -> None:
    report_search("COCO, no keywords", indexed("coco", None))


def languages() -> None:
    bench = indexed("coco")
    collection = replace(bench.collection)
    vars(collection)["words"] = TRANSLATIONS["English"].split(",")
    bench = Bench(collection, bench.index.path)
    figures = {
        language: mean_average_precision(
            bench.search(words.split(","), min_probability=0)[0], collection.truth
        )
        for language, words in TRANSLATIONS.items()
    }
    for language, figure in figures.items():
        report(f"Ten words in {language}", f"mAP {figure:.3f}, {figure / figures['English']:.0%}")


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
    """Trains on COCO again, as it is and with each photo as a single region."""
    bench = indexed("coco")
    snapshot, collection = bench.index.snapshot, bench.collection
    data, text = StatedLabels(snapshot).training_set(), snapshot.model.text_model
    vectors = [each / LOGIT_SCALE + text.centre for each in (text.words, text.background)]
    data = replace(data, word_vectors=vectors[0], background_vectors=vectors[1])
    pictures, count = data.pictures, len(data.pictures)
    whole = replace(
        pictures,
        region_starts=np.arange(count + 1),
        region_areas=np.ones(count, np.float32),
        region_vectors=pictures.photo_vectors,
        region_text_vectors=pack_regions(pictures.text_vectors),
    )
    ids = dict(bench.index.sql("SELECT parse_filename(path), picture_id FROM images").rows)
    word_ids = dict(bench.index.sql("SELECT word, word_id FROM words").rows)
    columns = np.searchsorted(data.word_ids, [word_ids[word] for word in collection.words])
    for label, seen in (("with regions", pictures), ("whole photos alone", whole)):
        model = train(replace(data, pictures=seen), DEFAULT, Progress()).model
        tested = seen.take(np.array([ids[name] for name in collection.test]))
        ranks = (-model.predict(tested).scores[:, columns]).argsort(axis=0).argsort(axis=0) + 1.0
        report(f"COCO mAP, {label}", f"{mean_average_precision(ranks, collection.truth):.3f}")


if __name__ == "__main__":
    parts = (coco, messy, bare, languages, ablation, msrc, corel, tenth, review)
    PARTS = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--open-vocabulary", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    OPTIONS = parser.parse_args()
    for chosen in OPTIONS.only:
        PARTS[chosen]()

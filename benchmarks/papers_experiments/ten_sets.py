"""The thesis's ten sets of tokens: tables 4.7 to 4.22."""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

from searchengine.evaluation.evaluating import Evaluation

from .bench import MEASURES, Bench, beside, by_word, print_table, recall_precision

Figures = dict[tuple[str, str, str], list[float]]
"""By method, measure and photos: a figure for each set."""

SETS = [f"{number:03}" for number in range(1, 11)]
PHOTOS = ("train", "test", "novel")
METHODS = {
    "model": "Tables 4.7 to 4.9: Model 1",
    "frequent_words": "Tables 4.14 to 4.16: frequent words",
    "cooccurrence": "Tables 4.18 to 4.20: co-occurrence",
}
FREQUENT_WORDS = {
    "water": [(1, 0.2167), (1, 0.2253), (1, 0.2419)],
    "sky": [(0.9926, 0.1899), (0.9936, 0.1873), (0.9723, 0.2082)],
    "tree": [(0.8934, 0.2083), (0.8944, 0.2045), (0.7370, 0.2394)],
    "people": [(0.3658, 0.1676), (0.3487, 0.1758), (0.1480, 0.1408)],
}
COMMONEST_BLOBS = [
    (81, "sky 22, water 25, snow 4"),
    (80, "sky 37, water 32, clouds 12"),
    (78, "tree 14, sky 12, water 16"),
]


def ten_sets(bench: Bench) -> None:
    ours: Figures = defaultdict(list)
    first: dict[str, Evaluation] = {}
    for name in SETS:
        trained = bench.tokens(f"corel16k-{name}")
        found = {photos: trained.on(photos) for photos in PHOTOS}
        first = first or found
        for photos, evaluation in found.items():
            methods = {"model": evaluation.scores} | evaluation.scores["baselines"]
            for method, scores in methods.items():
                for measure in MEASURES:
                    ours[method, measure, photos].append(scores[measure])
        steps = trained.iterations()
        for method, step in (("cooccurrence", steps[0]), ("model", steps[-1])):
            for measure in ("log_likelihood", "mutual_information"):
                ours[method, measure, "train"].append(step[measure])

    published = _published()

    def print_sets(title: str, keys: list[tuple[str, str, str]], headings: list[str]) -> None:
        columns = []
        for key in keys:
            places = {"log_likelihood": 0, "kl_divergence": 2, "mutual_information": 2}.get(
                key[1], 4
            )
            pairs = [*zip(ours[key], published[key], strict=True)]
            pairs.append((mean(ours[key]), mean(published[key])))
            columns.append([beside(*pair, places) for pair in pairs])
        print_table(title, ["set", *headings], zip([*SETS, "mean"], *columns, strict=True))

    for method, title in METHODS.items():
        keys = [(method, measure, photos) for measure in MEASURES for photos in PHOTOS]
        print_sets(title, keys, [f"{MEASURES[measure]} {photos}" for _, measure, photos in keys])
    print_sets(
        "Tables 4.10 and 4.22: log-likelihood and mutual information",
        [
            (m, x, "train")
            for m in ("model", "cooccurrence")
            for x in ("log_likelihood", "mutual_information")
        ],
        ["log-likelihood", "bits", "co-occurrence: log-likelihood", "co-occurrence: bits"],
    )
    _frequent_words(first)
    _blobs(first)


def _published() -> Figures:
    with Path(__file__).with_name("published_sets.csv").open(newline="") as file:
        return {
            (row["method"], row["measure"], row["photos"]): [float(row[name]) for name in SETS]
            for row in csv.DictReader(file)
        }


def _frequent_words(found: dict[str, Evaluation]) -> None:
    ours = [by_word(found[p].tables["best_words"], method="frequent_words") for p in PHOTOS]
    rows = [
        [word, *(recall_precision(o[word], p, 4) for o, p in zip(ours, published, strict=True))]
        for word, published in FREQUENT_WORDS.items()
    ]
    print_table("Table 4.13: recall, precision of frequent words, set 001", ["word", *PHOTOS], rows)


def _blobs(found: dict[str, Evaluation]) -> None:
    train, test = (
        {(row["blob_id"], row["rank"]): row for row in found[photos].tables["blob_scores"]}
        for photos in PHOTOS[:2]
    )
    commonest = sorted({blob for blob, _ in test}, key=lambda blob: -test[blob, 1]["regions"])
    rows = []
    for blob, (regions, right) in zip(commonest, COMMONEST_BLOBS, strict=False):
        ours = ", ".join(f"{test[blob, n]['word']} {test[blob, n]['correct']}" for n in (1, 2, 3))
        rates = [f"{table[blob, 1]['prediction_rate']:.2f}" for table in (train, test)]
        rows.append([beside(test[blob, 1]["regions"], regions, 0), f"{ours} ({right})", *rates])
    headings = ["test regions", "right, by the first three words", "rate, train", "rate, test"]
    print_table("Tables 4.11 and 4.12: the three commonest blobs of set 001", headings, rows)

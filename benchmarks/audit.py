"""How many planted mistakes the audit finds.

    python benchmarks/audit.py DATA WORK [--seeds 5] [--no-open-vocabulary]

Each seed adds 25 wrong keywords to MSRC's train.csv and drops 25 right ones, and counts those among
the first 40 of each list. The photos are analysed once, in WORK.
"""

import argparse
import csv
import random
import statistics
from pathlib import Path

from common import report

from searchengine import Index

PLANTED, READ = 25, 40
Pairs = set[tuple[str, str]]


def plant(truth: dict[str, list[str]], seed: int) -> tuple[Pairs, Pairs]:
    """The wrong keywords and the dropped. No photo has two mistakes, or loses its last word."""
    chance = random.Random(seed)
    vocabulary = sorted({word for words in truth.values() for word in words})
    losing = chance.sample([name for name, words in truth.items() if len(words) > 1], PLANTED)
    gaining = chance.sample([name for name in truth if name not in losing], PLANTED)
    wrong = {(n, chance.choice([w for w in vocabulary if w not in truth[n]])) for n in gaining}
    return wrong, {(name, chance.choice(truth[name])) for name in losing}


def write_table(path: Path, pairs: Pairs) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("file", "keywords"), *sorted(pairs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--open-vocabulary", action=argparse.BooleanOptionalAction)
    given = parser.parse_args()

    with (given.data / "msrc/train.csv").open(encoding="utf-8", newline="") as file:
        truth = {row["file"]: row["keywords"].split(";") for row in csv.DictReader(file)}
    right = {(name, word) for name, words in truth.items() for word in words}
    given.work.mkdir(parents=True, exist_ok=True)
    index, table = Index(given.work / "msrc-audit"), given.work / "msrc-planted.csv"
    found: dict[str, list[int]] = {"wrong": [], "dropped": []}
    for seed in range(given.seeds):
        wrong, dropped = plant(truth, seed)
        write_table(table, right - dropped | wrong)
        if not index.index(
            given.data / "msrc/images", table, open_vocabulary=given.open_vocabulary
        ).trained:
            index.train()
        audit = index.audit(READ)
        for kind, listed, planted in (
            ("wrong", audit.wrong, wrong),
            ("dropped", audit.missing, dropped),
        ):
            found[kind].append(len({(Path(f.path).name, f.word) for f in listed} & planted))
    for kind, counts in found.items():
        figure = f"{statistics.mean(counts):.1f} ({', '.join(map(str, counts))})"
        report(f"Of {PLANTED} {kind} keywords, among the audit's first {READ}", figure)


if __name__ == "__main__":
    main()

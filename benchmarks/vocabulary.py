"""Measures the tidying of a vocabulary.

    python benchmarks/vocabulary.py kinds
    python benchmarks/vocabulary.py duplicates DATA/coco WORK ["notebook computer=laptop" ...]
    python benchmarks/vocabulary.py import WORK [TERMS]

`kinds` uses the model-labelled words of word_kinds.txt. `duplicates` needs a folder with images/,
train.csv, test.csv, and a messy.csv that has train.csv's words in variants, with some dropped. What
a variant stands for is inferred from its photos; VARIANT=WORD settles one that they leave open.
"""

import csv
import shutil
import sys
import time
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean

from common import report

from searchengine import Index
from searchengine.collection.thesauri import thesaurus_file
from searchengine.collection.thesauri.entries import Entry
from searchengine.text.kinds import WordUse, classify
from searchengine.text.words import word_key

Table = dict[str, list[str]]
MIN_PHOTOS = 3
"""A word is scored if this many training photos have it, and as many test photos."""


def kinds() -> None:
    lines = Path(__file__).with_name("word_kinds.txt").read_text(encoding="utf-8").splitlines()
    listed = (line.split(": ", 1) for line in lines if line and not line.startswith("#"))
    labels = {word: kind for kind, words in listed for word in words.split("; ")}
    guesses = dict(zip(labels, classify([WordUse(word) for word in labels]), strict=True))
    for kind, plural in (("person", "people"), ("place", "places"), ("thing", "things")):
        outcomes = defaultdict(list)
        for word in (word for word in labels if labels[word] == kind):
            guess = guesses[word]
            settled = "predicted" if guess.kind == "thing" else "withheld without a question"
            outcomes["asked about" if guess.in_doubt else settled].append(word)
        total = sum(map(len, outcomes.values()))
        for outcome, words in sorted(outcomes.items()):
            is_wrong = outcome.startswith("withheld" if kind == "thing" else "predicted")
            figure = f"{len(words)} of {total}, {len(words) / total:.1%}"
            report(f"{plural} {outcome}", figure + (f" ({', '.join(words)})" if is_wrong else ""))


def duplicates(data: str, work: str, *settled: str) -> None:
    folder, scratch = Path(data), Path(work)
    train, messy, test = (_table(folder / f"{name}.csv") for name in ("train", "messy", "test"))
    meanings = _meanings(train, messy) | dict(each.split("=") for each in settled)
    index = Index(scratch / "messy")
    index.index(folder / "images", folder / "messy.csv", open_vocabulary=True)

    ids = {
        word_key(text): n for text, n in index.sql("SELECT spelling, word_id FROM spellings").rows
    }
    meant = {ids[key]: meaning for key, meaning in meanings.items()}
    offered = index.words.duplicates()
    right = [pair for pair in offered if meant[pair.word_id] == meant[pair.into_id]]
    # No pair closes a circle, so each right one leaves one variant fewer.
    left = len(meant) - len(set(meant.values()))
    report(
        "variants left to merge, in the queue", f"{len(right)} of {left}, {len(right) / left:.0%}"
    )
    report(
        "offers that are right", f"{len(right)} of {len(offered)}, {len(right) / len(offered):.0%}"
    )
    report("wrong offers", "; ".join(f"{p.word} / {p.into}" for p in offered if p not in right))

    counts = [
        Counter(word for words in table.values() for word in words) for table in (train, test)
    ]
    scored = [word for word in counts[0] if min(counts[0][word], counts[1][word]) >= MIN_PHOTOS]
    report("F1 as it is", _f1(index, scored, test))
    tidied, clean = (_copy(index, scratch / name) for name in ("tidied", "clean"))
    for pair in right:
        tidied.words.merge(pair.word, into=pair.into)
    tidied.train()
    report("F1 with the right offers accepted", _f1(tidied, scored, test))
    with (scratch / "clean.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [
            (name, ";".join(meanings[word_key(w)] for w in words)) for name, words in messy.items()
        ]
        csv.writer(file).writerows([("file", "keywords"), *rows])
    clean.forget(folder / "messy.csv")
    clean.index(keywords=scratch / "clean.csv")
    report("F1 of train.csv with the same words dropped", _f1(clean, scored, test))


def imports(work: str, terms: str = "50000") -> None:
    """Into copies of the index that `duplicates` made."""
    from synthetic import term

    entries = [
        Entry(term(n), [term(n // 20)] if n >= 20 else [], [f"{term(n)} major"] * (n % 5 == 0))
        for n in range(int(terms))
    ]
    for name in ("terms.txt", "terms.csv", "terms.ttl", "terms.rdf"):
        index, path = _copy(Index(Path(work, "messy")), Path(work, "imported")), Path(work, name)
        path.write_bytes(thesaurus_file(entries, name, "en"))
        started = time.perf_counter()
        index.words.import_file(path)
        imported = time.perf_counter()
        index.search(term(0))
        searched = time.perf_counter()
        index.words.export_file(path, overwrite=True)
        seconds = (imported - started, searched - imported, time.perf_counter() - searched)
        report(f"{name}: import, first search, export", ", ".join(f"{s:.1f} s" for s in seconds))


def _copy(index: Index, path: Path) -> Index:
    shutil.rmtree(path, ignore_errors=True)
    return Index(shutil.copytree(index.path, path))


def _table(path: Path) -> Table:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {row["file"]: [w.strip() for w in row["keywords"].split(";") if w] for row in rows}


def _meanings(train: Table, messy: Table) -> dict[str, str]:
    """What each variant stands for: a word that all its photos have, and that no other variant on
    those photos stands for. Of several, the one that is spelled most like it."""
    candidates: dict[str, set[str]] = {}
    for name, words in messy.items():
        for key in map(word_key, words):
            candidates[key] = candidates.get(key, set(train[name])) & set(train[name])
    meanings: dict[str, str] = {}

    def closeness(key: str) -> tuple[float, str]:
        return max((SequenceMatcher(None, key, word).ratio(), word) for word in candidates[key])

    while candidates:
        key = max(candidates, key=lambda key: (len(candidates[key]) == 1, closeness(key)))
        meanings[key] = closeness(key)[1]
        del candidates[key]
        for words in messy.values():
            keys = set(map(word_key, words))
            for other in keys.intersection(candidates) if key in keys else ():
                candidates[other] = candidates[other] - {meanings[key]} or candidates[other]
    return meanings


def _f1(index: Index, words: list[str], test: Table) -> str:
    """Of mean precision and mean recall, of what a search for each plain name finds."""
    precisions, recalls = [], []
    for word in words:
        results = index.search(f'"{word}"', limit=100_000).results
        found = {Path(result.path).name for result in results}.intersection(test)
        hits = sum(word in test[name] for name in found)
        precisions.append(hits / max(len(found), 1))
        recalls.append(hits / sum(word in truth for truth in test.values()))
    precision, recall = fmean(precisions), fmean(recalls)
    return f"{2 * precision * recall / (precision + recall):.3f} over {len(words)} words"


if __name__ == "__main__":
    measures = {"kinds": kinds, "duplicates": duplicates, "import": imports}
    if len(sys.argv) < 2 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    measures[sys.argv[1]](*sys.argv[2:])

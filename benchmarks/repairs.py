"""Cuts in half, and then deletes, each file of an index in turn, and repairs it.

    python benchmarks/repairs.py WORK_FOLDER [--photos 60] [--open-vocabulary] [--only PATTERN...]

It fails unless every command on the damaged index works or ends in one sentence, `check` finds
the damage or it does no harm, and after `check --repair` the index answers as it did before.
"""

import argparse
import os
import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from click.testing import CliRunner
from common import report

from searchengine import Index
from searchengine.cli import main as searchengine
from searchengine.demo import compose_scene
from searchengine.store.accounts import Accounts

KEPT = (
    "SELECT image_id, path FROM images",
    "FROM keywords",
    "SELECT region_id, outline FROM regions",
    "SELECT image_id, word_id, rank FROM annotations WHERE rank = 1",
)
COMMANDS = (["status"], ["search", "cat"], ["sql", "FROM regions"], ["train"])
HARMS: dict[str, Callable[[Path], None]] = {
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "deleted": lambda path: shutil.rmtree(path) if path.is_dir() else path.unlink(),
}


def build(work: Path, photos: int, open_vocabulary: bool) -> Index:
    (folder := work / "photos").mkdir(parents=True)
    rows = ["file,keywords\n"]
    for number in range(photos):
        scene, words = compose_scene(number)
        scene.save(folder / f"{number}.jpg")
        rows.append(f"{number}.jpg,{';'.join(words)}\n")
    (work / "keywords.csv").write_text("".join(rows[: 3 * photos // 4]))
    index = Index(work / "index")
    index.index(folder, work / "keywords.csv", open_vocabulary=open_vocabulary)
    # Only the index now knows its row. It still sorts first, as a training depends on the order.
    (folder / "0.jpg").rename(folder / "0-renamed.jpg")
    index.corrections.confirm([1, 2, 3], "lantern")
    Accounts(index.folder).add("admin1", "admin", "a long password")
    index.index()
    return index


def contents(path: Path) -> list[object]:
    index = Index(path)
    tables = [index.sql(f"{query} ORDER BY ALL").rows for query in KEPT]
    accounts = Accounts(index.folder).all()
    return [*tables, index.corrections.export(), accounts, index.folder.id]


def exit_status(index: Path, *arguments: str) -> int:
    """An exception that a user would see as a traceback ends the benchmark."""
    arguments += ("--index", str(index))
    return CliRunner().invoke(searchengine, arguments, catch_exceptions=False).exit_code


def main(work: Path, photos: int, open_vocabulary: bool, only: list[str]) -> None:
    shutil.rmtree(work := work.resolve() / "repairs", ignore_errors=True)
    os.environ["SEARCHENGINE_DATA"] = str(work / "data")
    index = build(work, photos, open_vocabulary).path
    whole, expected = shutil.copytree(index, work / "whole"), contents(index)
    thumbnail = next(whole.glob("thumbnails/*/*"))
    paths = [path for path in sorted(whole.rglob("*")) if "thumbnails" not in path.parent.parts]
    outcomes = Counter[str]()
    for name in (p.relative_to(whole) for p in [*paths, thumbnail] if any(map(p.match, only))):
        for harmed, harm in HARMS.items():
            if harmed == "cut" and (whole / name).is_dir():
                continue
            shutil.rmtree(index)
            shutil.copytree(whole, index)
            harm(index / name)
            is_found = exit_status(index, "check") == 1
            refusals = [command[0] for command in COMMANDS if exit_status(index, *command)]
            assert is_found or not refusals, f"{name}: check finds nothing, yet {refusals} fail"
            assert exit_status(index, "check", "--repair") == 0, f"{name} is not repaired"
            assert contents(index) == expected, f"{name}: something is lost"
            outcome = "found and repaired" if is_found else "does no harm"
            outcomes[outcome] += 1
            report(f"{name} {harmed}", outcome + "".join(f"; {each} refuses" for each in refusals))
    report("in all", ", ".join(f"{outcome}: {count}" for outcome, count in outcomes.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--photos", type=int, default=60)
    parser.add_argument("--open-vocabulary", action="store_true")
    parser.add_argument(
        "--only", nargs="+", default=["*"], metavar="PATTERN", help="such as '*.bin'"
    )
    main(**vars(parser.parse_args()))

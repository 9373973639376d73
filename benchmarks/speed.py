"""Indexing beside a CLIP pass on the same photos, and the everyday commands.

    python benchmarks/speed.py COREL_FOLDER WORK_FOLDER [PART...]

COREL_FOLDER holds images/ and train.csv. The parts are 640px, 12mp, corel and unchanged.
"""

import argparse
import csv
import io
import os
import shutil
from pathlib import Path

import numpy as np
from clip_baseline import clip_seconds
from common import median_seconds, report, run
from PIL import Image, ImageChops

from searchengine import Index

SIZES = {"640px": (640, 427), "12mp": (4242, 2828)}
ROUNDS = 3
"""Taken in turns, since a shared machine's speed drifts."""
LARGE_ORIGINALS = 250
"""Encoding 12 megapixels is slow, so each of these is saved with several quantization tables."""


def enlarged(source: Path, size: tuple[int, int], grain: Image.Image) -> bytes:
    """With a sensor's grain, without which a JPEG would be small and quick to decode."""
    with Image.open(source) as photo:
        large = photo.convert("RGB").resize(size, Image.Resampling.BILINEAR)
    encoded = io.BytesIO()
    ImageChops.add(large, grain, offset=-128).save(encoded, "JPEG", quality=90)
    return encoded.getvalue()


def variant(jpeg: bytes, number: int) -> bytes:
    """Another picture at the same cost: one quantization step differs."""
    at = jpeg.index(b"\xff\xdb") + 5 + 63
    return jpeg[:at] + bytes([jpeg[at] + number]) + jpeg[at + 1 :]


def make_photos(corel: Path, folder: Path, size: tuple[int, int], count: int) -> None:
    """Nine in ten are keyworded, as in Corel-5k."""
    if (folder / "keywords.csv").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    with (corel / "train.csv").open() as file:
        rows = list(csv.DictReader(file))[:count]
    variants = max(count // LARGE_ORIGINALS, 1) if size == SIZES["12mp"] else 1
    noise = np.random.default_rng(0).normal(128, 5, size[::-1]).astype(np.uint8)
    grain, table = Image.fromarray(noise).convert("RGB"), []
    for row in rows[: count // variants]:
        jpeg = enlarged(corel / "images" / Path(row["file"]).name, size, grain)
        for number in range(variants):
            table.append((f"{len(table):05}.jpg", row["keywords"]))
            (folder / table[-1][0]).write_bytes(variant(jpeg, number))
    with (folder / "keywords.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "keywords"), *table[: count * 9 // 10]])


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def against_clip(corel: Path, work: Path, name: str, count: int) -> None:
    folder = work / f"{name}-{count}"
    make_photos(corel, folder, SIZES[name], count)
    photos = sorted(folder.glob("*.jpg"))
    size = sum(len(photo.read_bytes()) for photo in photos) / len(photos)
    index = ("index", folder, "--keywords", folder / "keywords.csv", "--index")
    rounds = [(run(*index, fresh(work / "i")).seconds, clip_seconds(photos)) for _ in range(ROUNDS)]
    ours, clip = np.median(rounds, axis=0)
    ratios = sorted(theirs / own for own, theirs in rounds)
    report(
        f"{len(photos):,} photos of {name}, {size / 1000:,.0f} KB each",
        f"{len(photos) / ours:.1f} photos/s, CLIP {len(photos) / clip:.1f}: "
        f"{np.median(ratios):.2f}x, from {ratios[0]:.2f} to {ratios[-1]:.2f}",
    )


def on_corel(corel: Path, work: Path) -> None:
    index = ("--index", fresh(work / "corel"))
    whole = run("index", corel / "images", "--keywords", corel / "train.csv", *index)
    rate = Index(index[1]).status().photos / whole.seconds
    report("`index`", f"{whole.seconds:.0f} s, {rate:.1f} photos/s, {whole.megabytes:,.0f} MB")
    report("`train`", f"{run('train', *index).seconds:.1f} s")
    report("`--help`", f"{median_seconds('--help'):.2f} s")
    report("`search`, cold", f"{median_seconds('search', 'tiger', *index):.2f} s")
    make_photos(corel, work / "hundred", SIZES["640px"], 100)
    report("adding 100 photos", f"{run('index', work / 'hundred', *index).seconds:.1f} s")


def unchanged(corel: Path, work: Path, count: int = 100_000) -> None:
    """Copies of 100 photos, which are analysed once each but are all listed and checked."""
    folder, index = work / "many", ("--index", fresh(work / "i"))
    originals = sorted((corel / "images").iterdir())[:100]
    for number in range(count * (not folder.exists())):
        copy = folder / f"{number // 250:03}" / f"{number:06}.jpg"
        os.makedirs(copy.parent, exist_ok=True)
        shutil.copyfile(originals[number % len(originals)], copy)
    run("index", folder, "--no-open-vocabulary", *index)
    report(f"{count:,} unchanged files", f"{median_seconds('index', *index, repeats=3):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corel", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=[*SIZES, "corel", "unchanged"])
    parser.add_argument("--photos", type=int, default=2000)
    given = parser.parse_args()
    for part in given.parts:
        if part in SIZES:
            against_clip(given.corel, given.work, part, given.photos)
        else:
            {"corel": on_corel, "unchanged": unchanged}[part](given.corel, given.work)

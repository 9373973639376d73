"""Indexing beside the peers' networks on the same photos, and the everyday commands.

    python benchmarks/speed.py COREL_FOLDER WORK_FOLDER [PART...]

COREL_FOLDER holds images/ and train.csv. The parts are 640px, 12mp, default, bursts, corel and
unchanged.
"""

import argparse
import csv
import io
import os
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from common import median_seconds, report, run
from peers import CLIP, SIGLIP, photos_a_second
from PIL import Image, ImageChops

from searchengine import Index

SIZES = {"640px": (640, 427), "12mp": (4242, 2828)}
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


def make_photos(corel: Path, folder: Path, size: tuple[int, int], count: int) -> list[Path]:
    """Nine in ten are keyworded, as in Corel-5k."""
    if (folder / "keywords.csv").exists():
        return sorted(folder.glob("*.jpg"))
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
    return sorted(folder.glob("*.jpg"))


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def indexing(folder: Path, work: Path) -> tuple[object, ...]:
    return "index", folder, "--keywords", folder / "keywords.csv", "--index", fresh(work / "i")


def against_clip(corel: Path, work: Path, name: str, count: int, turns: int) -> None:
    """The two take turns, since a shared machine's speed drifts."""
    folder = work / f"{name}-{count}"
    photos = make_photos(corel, folder, SIZES[name], count)
    size = sum(len(photo.read_bytes()) for photo in photos) / len(photos)
    rounds = [
        (
            len(photos) / run(*indexing(folder, work), "--no-open-vocabulary").seconds,
            photos_a_second(CLIP, photos),
        )
        for _ in range(turns)
    ]
    ours, clip = np.median(rounds, axis=0)
    ratios = sorted(own / theirs for own, theirs in rounds)
    report(
        f"`--no-open-vocabulary`, {len(photos):,} photos of {name}, {size / 1000:,.0f} KB each",
        f"{ours:.1f} photos/s, CLIP {clip:.1f}: "
        f"{np.median(ratios):.2f}x, from {ratios[0]:.2f} to {ratios[-1]:.2f}",
    )


def default_run(corel: Path, work: Path, count: int) -> None:
    """The peers read half of their photos before the run and half after it."""
    folder = work / f"640px-{count}"
    photos = make_photos(corel, folder, SIZES["640px"], count)
    before = [photos_a_second(CLIP, photos[0::2]), photos_a_second(SIGLIP, photos[0::8])]
    started, pointer = time.perf_counter(), work / "i" / "published" / "current.json"
    with ThreadPoolExecutor(1) as pool:
        whole = pool.submit(run, *indexing(folder, work), "--open-vocabulary")
        while not pointer.exists() and not whole.done():
            time.sleep(0.1)
        first_pass = count / (time.perf_counter() - started)
    after = [photos_a_second(CLIP, photos[1::2]), photos_a_second(SIGLIP, photos[4::8])]
    clip, siglip = map(statistics.harmonic_mean, zip(before, after, strict=True))
    rate = count / whole.result().seconds
    report("CLIP; SigLIP", f"{clip:.1f}; {siglip:.2f} photos/s")
    report("until keyword search is published", f"{first_pass:.1f}: {first_pass / clip:.2f}x CLIP")
    report("a whole run", f"{rate:.2f}: {rate / siglip:.2f}x SigLIP, {rate / clip:.2f}x CLIP")
    report("its memory", f"{whole.result().megabytes:,.0f} MB")


def bursts(corel: Path, work: Path, count: int) -> None:
    """A third of the photos are in bursts of five, whose frames shift by half a percent each."""
    seconds = []
    for name in ("single", "bursts"):
        photos = make_photos(corel, fresh(work / name), SIZES["640px"], count)
        for number, path in enumerate(photos[: count // 3] if name == "bursts" else []):
            if not (place := number % 5):
                first = Image.open(path).convert("RGB")
            left = 3 * place
            first.crop((left, 0, first.width - 12 + left, first.height)).save(path, quality=90)
        seconds.append(run(*indexing(work / name, work), "--open-vocabulary").seconds)
    report(f"{count:,} photos, a third in bursts", f"{seconds[1]:.0f} s, against {seconds[0]:.0f}")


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
    parser.add_argument(
        "parts", nargs="*", default=[*SIZES, "default", "bursts", "corel", "unchanged"]
    )
    parser.add_argument("--photos", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    for part in given.parts:
        if part in SIZES:
            against_clip(given.corel, given.work, part, given.photos, given.rounds)
        elif part in ("default", "bursts"):
            {"default": default_run, "bursts": bursts}[part](given.corel, given.work, given.photos)
        else:
            {"corel": on_corel, "unchanged": unchanged}[part](given.corel, given.work)

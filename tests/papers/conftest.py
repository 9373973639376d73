"""Small collections whose right answers are known, for the papers' recipes."""

import random
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image, ImageDraw

from searchengine import Index

BLOBS_OF = {
    "sky": [1, 2],
    "water": [3, 4],
    "grass": [5],
    "snow": [6],
    "polar;bear": [7],
    "sun": [8],
}
"""Polar and bear always come together, from one blob."""


def write_tokens(path, seed, count):
    chance, lines = random.Random(seed), ["image,blobs,keywords"]
    for number in range(count):
        things = chance.sample(list(BLOBS_OF), 2)
        blobs = [chance.choice(BLOBS_OF[thing]) for thing in things]
        # Blob 9 means nothing, and nothing shows Scotland.
        words = things + ["Scotland"] * (number % 10 == 0)
        lines.append(f"{path.stem}-{number},{blobs[0]} {blobs[1]} 9,{';'.join(words)}")
    path.write_text("\n".join(lines))
    return path


class Tokens(NamedTuple):
    index: Index
    train: Path
    test: Path


@pytest.fixture(scope="session")
def _tokens(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokens")
    train, test = (
        write_tokens(folder / "train.csv", 1, 150),
        write_tokens(folder / "test.csv", 2, 60),
    )
    index = Index(folder / "index")
    index.index(tokens=train, recipe="thesis", iterations=10)
    return Tokens(index, train, test)


@pytest.fixture
def tokens(_tokens, tmp_path):
    return _tokens._replace(index=Index(shutil.copytree(_tokens.index.path, tmp_path / "tokens")))


class Meadow(NamedTuple):
    index: Index
    photos: Path
    masks: Path
    test: Path


@pytest.fixture(scope="session")
def _meadow(tmp_path_factory):
    """Every photo is a brown horse on green grass, so keywords cannot say which is which."""
    folder, chance = tmp_path_factory.mktemp("meadow"), random.Random(0)
    photos, masks = folder / "photos", folder / "masks"
    photos.mkdir()
    masks.mkdir()
    (masks / "classes.txt").write_text("grass\nhorses\n")
    rows = []
    for number in range(30):
        left, top, shade = chance.randint(5, 30), chance.randint(5, 20), chance.randint(0, 25)
        photo, mask = Image.new("RGB", (96, 64), (40, 140 + shade, 50)), Image.new("L", (96, 64), 1)
        for image, colour in ((photo, (120 + shade, 70, 30)), (mask, 2)):
            ImageDraw.Draw(image).ellipse((left, top, left + 60, top + 38), colour)
        photo.save(photos / f"{number}.png")
        mask.save(masks / f"{number}.png")
        rows.append(f"{number}.png,horses;grass\n")
    for name, chosen in (("train.csv", rows[:24]), ("test.csv", rows[24:])):
        (folder / name).write_text("file,keywords\n" + "".join(chosen))
    index = Index(folder / "index")
    colours = tuple(range(6, 9))
    index.index(photos, folder / "train.csv", recipe="thesis", blobs=2, features=colours, workers=1)
    return Meadow(index, photos, masks, folder / "test.csv")


@pytest.fixture
def meadow(_meadow, tmp_path):
    return _meadow._replace(
        index=Index(shutil.copytree(_meadow.index.path, tmp_path / "index")),
        masks=shutil.copytree(_meadow.masks, tmp_path / "masks"),
    )

"""A sample collection that needs no download: scenes composed from installed photographs.

The photographs are the samples that come with scikit-image and scikit-learn, which credit them.
"""

import csv
import random
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from searchengine.errors import SearchEngineError
from searchengine.progress import Progress

if TYPE_CHECKING:
    from searchengine.index import Index
    from searchengine.pipeline.request import Summary

NOTICE = (
    "These are not real photos: the demo composes scenes from the sample photographs of "
    "scikit-image and scikit-learn, so its scores are far higher than a real collection's."
)
SCENES = 300
KEYWORDED_SHARE = 0.7
_SIZES = [(540, 360), (540, 360), (480, 360), (600, 338), (360, 450)]


class _Part(NamedTuple):
    file: str
    box: tuple[float, float, float, float] = (0, 0, 1, 1)
    """Left, top, right and bottom, as shares of the photograph."""
    tint: tuple[str, str] | None = None
    """Dark and light colours, for a grey photograph."""
    outline: tuple[float, ...] = ()
    """x and y, in turn, as shares of the photograph. Without one, a subject is an ellipse."""


_BACKDROPS = {
    "sky": _Part("china.jpg", (0.56, 0, 1, 0.3), ("#1f6fc4", "#a9d3f5")),
    "dusk": _Part("rocket.jpg", (0.32, 0, 0.66, 0.3)),
    "stars": _Part("hubble_deep_field.jpg"),
    "bricks": _Part("brick.png", tint=("#7a2c1c", "#ecd2b8")),
}
_GROUNDS = {
    "grass": _Part("grass.png", tint=("#143d0c", "#a8d868")),
    "gravel": _Part("gravel.png", tint=("#2a2724", "#e4dccf")),
    "sand": _Part("moon.png", (0.3, 0.3, 1, 0.75), ("#b98a45", "#f6e2b0")),
}
_SUBJECTS = {
    "cat": _Part("chelsea.png", (0.1, 0, 0.85, 1)),
    "coffee cup": _Part("coffee.png", (0.13, 0.03, 0.8, 0.97)),
    "flower": _Part("flower.jpg", (0.27, 0.2, 0.7, 0.84)),
    "horse": _Part("horse.png", tint=("#5a3318", "#5a3318")),
    "motorcycle": _Part(
        "motorcycle_left.png",
        (0.15, 0.17, 0.93, 0.9),
        outline=(
            .16, .62, .2, .5, .17, .36, .27, .33, .45, .36, .55, .3, .63, .18, .76, .24, .78, .4,
            .86, .52, .92, .72, .88, .88, .78, .89, .68, .72, .5, .77, .36, .74, .28, .81, .19, .76,
        ),
    ),
    "pagoda": _Part(
        "china.jpg",
        (0.09, 0.05, 0.57, 0.81),
        outline=(
            .32, .06, .36, .2, .5, .29, .47, .4, .53, .45, .5, .55, .56, .62, .53, .8, .14, .8,
            .1, .6, .15, .52, .12, .42, .17, .36, .14, .27, .28, .2,
        ),
    ),
}  # fmt: skip


def index_demo(index: "Index") -> "Summary":
    """The scenes lie in the index folder, so that deleting it removes the whole demo."""
    scenes = index.path / "composed"
    if index.folder.work.exists() and not scenes.exists():
        raise SearchEngineError(f"{index.path} holds your own index; give the demo another folder.")
    return index.index(scenes, _compose_collection(scenes, index.progress), open_vocabulary=False)


def _compose_collection(folder: Path, progress: Progress) -> Path:
    """Write the scenes into the folder, unless they are there, and return their keyword table."""
    table = folder / "keywords.csv"
    if table.exists():
        return table
    folder.mkdir(parents=True, exist_ok=True)
    progress.start("Composing scenes", SCENES)
    rows = []
    for number in range(1, SCENES + 1):
        scene, words = compose_scene(number)
        name = f"composed-{number:03}.jpg"
        scene.save(folder / name, quality=88)
        if number <= KEYWORDED_SHARE * SCENES:
            rows.append((name, ";".join(words)))
        progress.advance()
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("file", "keywords"), *rows])
    return table


def compose_scene(seed: int) -> tuple[Image.Image, list[str]]:
    """A backdrop, a ground and one or two subjects, and the words for them."""
    chance = random.Random(seed)
    width, height = chance.choice(_SIZES)
    backdrop, ground = chance.choice(list(_BACKDROPS)), chance.choice(list(_GROUNDS))
    subjects = chance.sample(list(_SUBJECTS), chance.choice([1, 1, 2]) if width > height else 1)

    scene = _texture(_BACKDROPS[backdrop], (width, height), chance)
    land = Image.new("L", scene.size)
    horizon = [(x, height * chance.uniform(0.52, 0.68)) for x in (0, width)]
    ImageDraw.Draw(land).polygon([*horizon, (width, height), (0, height)], fill=255)
    scene.paste(_texture(_GROUNDS[ground], scene.size, chance), mask=land)
    lane = width // len(subjects)
    for place, word in enumerate(subjects):
        room = (int(lane * chance.uniform(0.6, 0.9)), int(height * chance.uniform(0.4, 0.72)))
        subject = ImageOps.contain(_cut_out(_SUBJECTS[word]), room)
        if chance.random() < 0.5:
            subject = ImageOps.mirror(subject)
        left = place * lane + chance.randint(0, lane - subject.width)
        scene.paste(
            subject, (left, int(height * chance.uniform(0.8, 0.95)) - subject.height), subject
        )
    scene = ImageEnhance.Brightness(scene).enhance(chance.uniform(0.85, 1.1))
    return scene, [*subjects, backdrop, ground]


def _texture(part: _Part, size: tuple[int, int], chance: random.Random) -> Image.Image:
    whole = _coloured(part).crop(_pixels(part))
    share = chance.uniform(0.6, 1)
    left, top = (chance.uniform(0, 1 - share) * side for side in whole.size)
    box = (left, top, left + share * whole.width, top + share * whole.height)
    return whole.resize(size, Image.Resampling.BILINEAR, box)


@cache
def _cut_out(part: _Part) -> Image.Image:
    subject = _coloured(part).copy()
    mask = Image.new("L", subject.size)
    if part.outline:
        points = [share * subject.size[n % 2] for n, share in enumerate(part.outline)]
        ImageDraw.Draw(mask).polygon(points, fill=255)
    elif part.tint:
        mask = ImageOps.invert(_photograph(part.file).convert("L"))
    else:
        ImageDraw.Draw(mask).ellipse(_pixels(part), fill=255)
    subject.putalpha(mask.filter(ImageFilter.GaussianBlur(1.5)))
    return subject.crop(_pixels(part))


@cache
def _coloured(part: _Part) -> Image.Image:
    photograph = _photograph(part.file)
    if part.tint is None:
        return photograph
    return ImageOps.colorize(ImageOps.autocontrast(photograph.convert("L"), 1), *part.tint)


def _pixels(part: _Part) -> tuple[float, float, float, float]:
    width, height = _photograph(part.file).size
    left, top, right, bottom = part.box
    return left * width, top * height, right * width, bottom * height


@cache
def _photograph(name: str) -> Image.Image:
    package = "sklearn.datasets.images" if name in ("china.jpg", "flower.jpg") else "skimage.data"
    with files(package).joinpath(name).open("rb") as file:
        return Image.open(file).convert("RGB")

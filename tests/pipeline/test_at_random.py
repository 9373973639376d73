"""A collection changes at random, and each photo's words must be those of a simple model.

In the model, words belong to a photo, and nothing that happens to its file moves them to another.
"""

import random
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PIL import Image, ImageEnhance, ImageOps
from scenes import make_scenes, save_scene
from small_collections import work_in_this_process

from searchengine import Index

SEED, ROUNDS = 0, 8
# Few names, so that they are used again, and in two folders, so that there are namesakes.
PLACES = [f"{folder}{n:03}.jpg" for folder in ("", "trip/") for n in range(1, 8)]
ANCHOR = "008.jpg"
"""Never touched: a collection with no photos at all counts as an unplugged drive."""


@dataclass
class Photo:
    words: set[str]
    image_id: int | None = None
    """None where the rules promise no particular one."""
    indexed_at: str | None = None
    is_retouched: bool = False
    """Since the last run. A file that is both edited and moved between runs is a new photo."""


class Collection:
    def __init__(self, folder, chance):
        self.chance = chance
        scenes = make_scenes(folder, count=8, keyworded=7)
        self.root, self.away = scenes.folder, folder / "away"
        self.photos = {name: Photo(set(words)) for name, words in scenes.words.items()}
        self.photos[ANCHOR].words = set()
        (self.root / "trip").mkdir()
        for name in ("005.jpg", "006.jpg", "007.jpg"):
            self.move(name, f"trip/{name}")
        self.is_hidden = self.is_excluded = False
        self.seeds, self.exported = count(100), 0
        self.index = Index(folder / "index")
        self.index.index(self.root, scenes.table, open_vocabulary=False)
        self.check()

    def pick(self, options):
        return self.chance.choice(sorted(options)) if options else None

    def either(self):
        return self.chance.random() < 0.5

    def places(self):
        return {name for name in PLACES if not (self.is_hidden and name.startswith("trip/"))}

    def movable(self):
        return {n for n in self.places() & self.photos.keys() if not self.photos[n].is_retouched}

    def as_indexed(self):
        return {name for name in self.movable() if self.photos[name].indexed_at == name}

    def read_retouches(self):
        if any(photo.is_retouched for photo in self.photos.values()):
            self.run()

    def move(self, old, new):
        self.photos[new] = self.photos.pop(old)
        for suffix in ("", ".xmp"):
            if (path := self.root / f"{old}{suffix}").exists():
                path.rename(self.root / f"{new}{suffix}")

    def add(self):
        if name := self.pick(self.places() - self.photos.keys()):
            save_scene(self.root / name, next(self.seeds))
            self.photos[name] = Photo(set())

    def delete(self):
        if name := self.pick(self.movable()):
            del self.photos[name]
            for suffix in ("", ".xmp"):
                (self.root / f"{name}{suffix}").unlink(missing_ok=True)
            if self.either():
                save_scene(self.root / name, next(self.seeds))
                self.photos[name] = Photo(set())

    def rename(self):
        old, new = self.pick(self.movable()), self.pick(self.places() - self.photos.keys())
        if old and new:
            self.move(old, new)

    def swap(self):
        first = self.pick(self.movable())
        if second := self.pick(self.movable() - {first}):
            for old, new in ((first, "x"), (second, first), ("x", second)):
                self.move(old, new)

    def retouch(self):
        name = self.pick(self.as_indexed())
        if name and not (self.is_excluded and name.startswith("trip/")):
            photo = ImageEnhance.Contrast(Image.open(self.root / name)).enhance(1.1)
            ImageOps.crop(photo, 8 * self.either()).save(self.root / name, quality=90)
            self.photos[name].is_retouched = True

    def hide_or_bring_back_the_subfolder(self):
        self.read_retouches()
        trip = self.root / "trip"
        if self.is_hidden:
            shutil.rmtree(trip, ignore_errors=True)
            self.away.rename(trip)
        else:
            trip.rename(self.away)
            if self.either():
                trip.mkdir()
        self.is_hidden = not self.is_hidden

    def exclude_or_lift(self):
        self.read_retouches()
        self.is_excluded = not self.is_excluded
        if self.is_excluded:
            self.index.index(exclude="photos/trip")
            self.check()
        else:
            self.index.forget(exclude="photos/trip")

    def correct(self):
        if not (name := self.pick([n for n, photo in self.photos.items() if photo.indexed_at])):
            return
        photo = self.photos[name]
        if self.either() or not photo.words:
            photo.words.add(word := self.pick(["lantern", "harvest", "barn"]))
            self.index.corrections.confirm(photo.image_id, word)
        else:
            photo.words.remove(word := self.pick(photo.words))
            self.index.corrections.reject(photo.image_id, word)

    def run_and_export(self):
        self.run()
        self.exported += len(self.index.export_sidecars(None).changes)

    def run(self):
        self.index.index()
        self.check()

    def check(self):
        found = self.index.sql(
            "SELECT path, image_id, list(word) FILTER (word IS NOT NULL) FROM images "
            "LEFT JOIN keywords USING (image_id) LEFT JOIN words USING (word_id) GROUP BY ALL"
        )
        indexed = {Path(path).relative_to(self.root).as_posix(): row for path, *row in found.rows}
        is_out = self.is_hidden or self.is_excluded
        shown = {n: p for n, p in self.photos.items() if not (is_out and n.startswith("trip/"))}
        assert {name: set(words or ()) for name, (_, words) in indexed.items()} == {
            name: photo.words for name, photo in shown.items()
        }
        for name, photo in self.photos.items():
            if name in shown:
                assert photo.image_id in (None, indexed[name][0]), name
                photo.image_id = indexed[name][0]
            elif self.is_excluded or not (photo.indexed_at or name).startswith("trip/"):
                photo.image_id = None
            photo.indexed_at, photo.is_retouched = name if name in shown else None, False


def test_words_stay_with_their_photos(tmp_path, monkeypatch):
    """Each round is shuffled, not drawn: there is time for too few steps to meet all by chance."""
    work_in_this_process(monkeypatch)
    chance = random.Random(SEED)
    it = Collection(tmp_path, chance)
    for number in range(ROUNDS):
        steps = [it.add, it.delete, it.rename, it.swap, it.retouch, *[it.correct] * 4]
        steps += [it.run_and_export, it.hide_or_bring_back_the_subfolder]
        steps += [it.exclude_or_lift] if number % 4 > 1 else []
        chance.shuffle(steps)
        for step in steps:
            step()
    it.run()
    assert it.exported

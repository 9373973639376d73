"""A collection changes at random, and each photo's words must be those of a simple model.

In the model, words belong to a photo, and nothing that happens to its file moves them to another.
"""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image, ImageEnhance, ImageOps
from scenes import make_scenes, save_scene
from small_collections import work_in_this_process

from searchengine import Index

EXAMPLES, STEPS = 2, 30
# Few names, so that they are used again, and in two folders, so that there are namesakes.
PLACES = [f"{folder}{n:03}.jpg" for folder in ("", "trip/") for n in range(1, 6)]
ANCHOR = "006.jpg"
"""Never touched: a collection with no photos at all counts as an unplugged drive."""

choices = st.integers(0, 59)


@dataclass
class Photo:
    words: set[str]
    image_id: int | None = None
    """None where the rules promise no particular one."""
    indexed_at: str | None = None
    is_retouched: bool = False
    """Since the last run. A file that is both edited and moved between runs is a new photo."""


def pick(options, choice):
    return sorted(options)[choice % len(options)] if options else None


class Collection(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        scenes = make_scenes(folder, count=6, keyworded=5)
        self.root, self.away = scenes.folder, folder / "away"
        self.photos = {name: Photo(set(words)) for name, words in scenes.words.items()}
        self.photos[ANCHOR].words = set()
        (self.root / "trip").mkdir()
        for name in ("004.jpg", "005.jpg"):
            self.move(name, f"trip/{name}")
        self.is_hidden = self.is_excluded = False
        self.seeds = count(100)
        self.index = Index(folder / "index")
        self.index.index(self.root, scenes.table, open_vocabulary=False)
        self.check()

    def places(self):
        return {name for name in PLACES if not (self.is_hidden and name.startswith("trip/"))}

    def movable(self):
        return {n for n in self.places() & self.photos.keys() if not self.photos[n].is_retouched}

    def as_indexed(self):
        return {name for name in self.movable() if self.photos[name].indexed_at == name}

    def nothing_is_retouched(self):
        return not any(photo.is_retouched for photo in self.photos.values())

    def move(self, old, new):
        self.photos[new] = self.photos.pop(old)
        for suffix in ("", ".xmp"):
            if (path := self.root / f"{old}{suffix}").exists():
                path.rename(self.root / f"{new}{suffix}")

    @rule(choice=choices)
    def add(self, choice):
        if name := pick(self.places() - self.photos.keys(), choice):
            save_scene(self.root / name, next(self.seeds))
            self.photos[name] = Photo(set())

    @rule(choice=choices, is_replaced=st.booleans())
    def delete(self, choice, is_replaced):
        if name := pick(self.movable(), choice):
            del self.photos[name]
            for suffix in ("", ".xmp"):
                (self.root / f"{name}{suffix}").unlink(missing_ok=True)
            if is_replaced:
                save_scene(self.root / name, next(self.seeds))
                self.photos[name] = Photo(set())

    @rule(one=choices, other=choices)
    def rename(self, one, other):
        old, new = pick(self.movable(), one), pick(self.places() - self.photos.keys(), other)
        if old and new:
            self.move(old, new)

    @rule(one=choices, other=choices)
    def swap(self, one, other):
        first = pick(self.movable(), one)
        if second := pick(self.movable() - {first}, other):
            for old, new in ((first, "x"), (second, first), ("x", second)):
                self.move(old, new)

    @rule(choice=choices, is_cropped=st.booleans())
    def retouch(self, choice, is_cropped):
        name = pick(self.as_indexed(), choice)
        if name and not (self.is_excluded and name.startswith("trip/")):
            photo = ImageEnhance.Contrast(Image.open(self.root / name)).enhance(1.1)
            ImageOps.crop(photo, 8 * is_cropped).save(self.root / name, quality=90)
            self.photos[name].is_retouched = True

    @precondition(nothing_is_retouched)
    @rule(stands_empty=st.booleans())
    def hide_or_bring_back_the_subfolder(self, stands_empty):
        trip = self.root / "trip"
        if self.is_hidden:
            shutil.rmtree(trip, ignore_errors=True)
            self.away.rename(trip)
        else:
            trip.rename(self.away)
            if stands_empty:
                trip.mkdir()
        self.is_hidden = not self.is_hidden

    @precondition(nothing_is_retouched)
    @rule()
    def exclude_or_lift(self):
        self.is_excluded = not self.is_excluded
        if self.is_excluded:
            self.index.index(exclude="photos/trip")
            self.check()
        else:
            self.index.forget(exclude="photos/trip")

    @rule(choice=choices, which=choices, is_there=st.booleans())
    def correct(self, choice, which, is_there):
        if not (name := pick([n for n, photo in self.photos.items() if photo.indexed_at], choice)):
            return
        photo = self.photos[name]
        if is_there or not photo.words:
            photo.words.add(word := pick(["lantern", "harvest", "barn"], which))
            self.index.corrections.confirm(photo.image_id, word)
        else:
            photo.words.remove(word := pick(photo.words, which))
            self.index.corrections.reject(photo.image_id, word)

    @rule()
    def run_and_export(self):
        self.run()
        self.index.export_sidecars(None)

    @rule()
    def run(self):
        self.index.index()
        self.check()

    def teardown(self):
        self.run()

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


def test_words_stay_with_their_photos(tmp_path_factory, monkeypatch):
    work_in_this_process(monkeypatch)
    run_state_machine_as_test(
        lambda: Collection(tmp_path_factory.mktemp("collection")),
        # Each step may take a second, so shrinking a failure would take hours.
        settings=settings(
            max_examples=EXAMPLES, stateful_step_count=STEPS, phases=[Phase.generate]
        ),
    )

"""An id, and what people said, stay with the picture."""

import shutil

import pytest
from PIL import Image, ImageEnhance, ImageOps
from scenes import save_scene
from small_collections import StopAt, given, ids, names

from searchengine import Index
from searchengine.demo import compose_scene
from searchengine.pipeline import runner
from searchengine.vision.retouching import Edit, find_edit

EDITS = {
    "brighter": (lambda photo: ImageEnhance.Brightness(photo).enhance(1.3), 1),
    "grey and smaller": (lambda photo: photo.reduce(2).convert("L").convert("RGB"), 1),
    "turned": (lambda photo: photo.rotate(-90, expand=True), 6),
    "mirrored": (ImageOps.mirror, 2),
    "cropped": (lambda photo: photo.crop((40, 30, photo.width - 10, photo.height - 30)), None),
    "straightened": (lambda photo: ImageOps.crop(photo.rotate(4, Image.BICUBIC), 20), None),
}


@pytest.mark.parametrize(("edit", "turn"), EDITS.values(), ids=EDITS)
def test_an_edit_is_told_from_another_picture(edit, turn):
    photo, other = (compose_scene(seed)[0].reduce(2) for seed in (1, 2))
    assert find_edit(photo, edit(photo)) == Edit(turn)
    assert find_edit(other, edit(photo)) is None


def test_blank_pictures_go_by_their_colour():
    teal, again, red = (Image.new("RGB", (60, 40), c) for c in ("teal", (1, 127, 128), "red"))
    assert (find_edit(teal, again), find_edit(teal, red)) == (Edit(1), None)


def rename(folder, pairs):
    for old, new in pairs:
        (folder / old).rename(folder / new)


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_swaps_and_chains_of_renames(small, monkeypatch, is_interrupted):
    index, scenes = small
    before, words = ids(index), given(index)
    rename(scenes.folder, [("003.jpg", "009.jpg"), ("002.jpg", "003.jpg"), ("001.jpg", "002.jpg")])
    rename(scenes.folder, [("004.jpg", "x"), ("005.jpg", "004.jpg"), ("x", "005.jpg")])
    monkeypatch.setattr(runner, "BATCH_SIZE", 1)
    if is_interrupted:
        with pytest.raises(KeyboardInterrupt):
            Index(index.path, StopAt("Comparing edits")).index()
    summary = index.index()
    assert (summary.added, summary.removed, summary.analysed) == (0, 0, 0)
    now = {1: 2, 2: 3, 3: 9, 4: 5, 5: 4, 6: 6, 7: 7, 8: 8}
    for old, new in ((f"{old:03}.jpg", f"{new:03}.jpg") for old, new in now.items()):
        assert (ids(index)[new], given(index)[new]) == (before[old], words[old])


def test_a_retouched_photo_keeps_what_was_said_and_another_picture_does_not(small):
    index, scenes = small
    before = ids(index)
    wrong = scenes.words["001.jpg"][0]
    index.corrections.confirm([before[f"00{n}.jpg"] for n in (1, 7, 8)], "lantern")
    index.corrections.reject(before["001.jpg"], wrong)
    words = given(index)
    shutil.copy(scenes.folder / "008.jpg", scenes.folder / "008 original.jpg")
    for name in ("001.jpg", "008.jpg"):
        EDITS["cropped"][0](Image.open(scenes.folder / name)).save(scenes.folder / name)
    save_scene(scenes.folder / "007.jpg", 70)
    summary = index.index()
    assert (summary.changed, summary.moved, summary.added, summary.removed) == (1, 1, 2, 1)
    assert ids(index)["001.jpg"] == before["001.jpg"]
    assert ids(index)["008 original.jpg"] == before["008.jpg"]
    assert ids(index)["007.jpg"] not in before.values()
    assert given(index) == words | {"007.jpg": set(), "008 original.jpg": {"lantern"}}
    assert "001.jpg" not in names(index, wrong)


def test_the_next_frame_of_a_burst_is_another_photo(small):
    index, scenes = small
    for second, quality in ((10, 90), (11, 80)):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2020:05:01 12:00:{second}"
        save_scene(scenes.folder / "burst.jpg", 30, exif=exif, quality=quality)
        assert index.index().added == 1


@pytest.mark.parametrize("stands_empty", [True, False])
def test_a_subfolder_that_is_away_for_one_run(small, tmp_path, stands_empty):
    index, scenes = small
    (trip := scenes.folder / "trip").mkdir()
    rename(scenes.folder, [("001.jpg", "trip/first.jpg"), ("002.jpg", "trip/002.jpg")])
    index.index()
    before, words = ids(index), given(index)
    trip.rename(tmp_path / "away")
    if stands_empty:
        trip.mkdir()
    assert index.index().removed == 2 and "first.jpg" not in ids(index)
    assert any("holds no photos now" in each for each in index.status().problems) == stands_empty
    shutil.copytree(tmp_path / "away", trip, dirs_exist_ok=True)
    assert index.index().analysed == (0 if stands_empty else 2)
    assert (ids(index), given(index), index.status().problems) == (before, words, [])

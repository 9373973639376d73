"""Masks as labels for training, and as the truth about regions."""

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array

from searchengine.errors import SearchEngineError
from searchengine.lexicon.refinements.labelled import choose_photos


def correspondence(meadow):
    return meadow.index.evaluate(masks=meadow.masks).scores["correspondence"]


def test_two_labelled_photos_break_the_symmetry_of_horses_and_grass(meadow, cli):
    table = meadow.index.sql("SELECT probability FROM translation").rows
    assert table == [(pytest.approx(0.5),)] * 4
    before = correspondence(meadow)
    assert (before["photos"], before["trained_on"]) == (6, 0)
    assert before["mean_iou"] < 0.4

    cli("train", "--index", meadow.index.path, "--masks", meadow.masks, "--labelled-photos", 2)
    after = correspondence(meadow)
    assert after["rate_first"] == 1
    assert after["mean_iou"] > 0.85 > 0.4 > after["baselines"]["frequent_words"]["mean_iou"]
    assert meadow.index.sql("SELECT count(DISTINCT picture_id) FROM mask_labels").rows == [(2,)]


@pytest.mark.parametrize(
    ("strategy", "knows"),
    [("k-means", False), ("clusters", False), ("fixed", True), ("nearest", True)],
)
def test_only_strategies_that_tie_words_to_labels_tell_horses_from_grass(meadow, strategy, knows):
    meadow.index.train(masks=meadow.masks, labelled_photos=3, strategy=strategy)
    assert (correspondence(meadow)["rate_first"] == 1) == knows
    blobs = meadow.index.sql("SELECT count(DISTINCT blob_id) FROM regions").rows
    assert blobs == [(3 if strategy == "k-means" else 2,)]


def test_photos_whose_labels_made_the_blobs_are_not_held_out_and_test_masks_teach_nothing(meadow):
    meadow.index.train(masks=meadow.masks, strategy="fixed")
    assert "f1" not in meadow.index.status().scores
    assert meadow.index.sql("SELECT count(DISTINCT picture_id) FROM mask_labels").rows == [(24,)]


def test_the_default_recipe_takes_labelled_blobs(index, scenes, tmp_path):
    (tmp_path / "classes.txt").write_text("sky\ngrass\n")
    meadows = [name for name, words in scenes.words.items() if words[-2:] == ["sky", "grass"]]
    for name in meadows:
        mask = np.zeros(Image.open(scenes.folder / name).size[::-1], np.uint8)
        mask[: len(mask) // 2], mask[len(mask) * 2 // 3 :] = 1, 2
        Image.fromarray(mask).save(tmp_path / name.replace(".jpg", ".png"))
    index.train(masks=tmp_path, strategy="nearest")
    names = index.sql("SELECT DISTINCT word_id FROM regions WHERE word_id IS NOT NULL").rows
    assert len(names) == 2
    assert index.evaluate(masks=tmp_path).scores["correspondence"]["rate_first"] > 0.6


def test_few_photos_are_chosen_to_cover_the_most_words():
    keywords = csr_array(np.array([[1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 0], [0, 0, 0, 1]], bool))
    assert choose_photos(keywords, 2).tolist() == [1, 3]
    assert choose_photos(keywords, 9).tolist() == [0, 1, 2, 3]


def test_masks_as_editors_save_them_give_the_same_scores(meadow):
    plain = correspondence(meadow)
    (meadow.masks / "classes.txt").write_text("Grass \r\nHORSES\r\n\r\n", encoding="utf-16")
    for number, mode in zip(range(24, 29), ("RGB", "RGBA", "P", "LA", "I;16"), strict=True):
        path = meadow.masks / f"{number}.png"
        Image.open(path).convert(mode).save(path)
    (meadow.masks / "29.png").rename(meadow.masks / "29.PNG")
    assert correspondence(meadow) == plain


def test_a_class_may_have_any_spelling_of_its_word(meadow):
    plain = correspondence(meadow)
    meadow.index.words.merge(["horses"], into="ponies")
    assert correspondence(meadow) == plain


def _save(mode, size, value):
    return lambda masks: Image.new(mode, size, value).save(masks / "29.png")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda masks: (masks / "classes.txt").unlink(), "needs that file"),
        (lambda masks: (masks / "classes.txt").write_text("cow\nsheep"), "spell the classes"),
        (lambda masks: (masks / "29.png").write_text("?"), "Cannot read the mask"),
        (lambda masks: [path.unlink() for path in masks.glob("*.png")], "NAME.png"),
        (_save("RGB", (96, 64), (0, 128, 0)), "is in colour"),
        (_save("L", (96, 64), 3), "has the value 3"),
        (_save("L", (64, 96), 1), "the photo's shape"),
    ],
)
def test_bad_masks_name_the_cause(meadow, spoil, cause):
    spoil(meadow.masks)
    with pytest.raises(SearchEngineError, match=cause):
        correspondence(meadow)


def test_ready_made_blobs_have_no_pixels_to_mask(tokens, meadow):
    with pytest.raises(SearchEngineError, match="no pixels"):
        tokens.index.train(masks=meadow.masks)

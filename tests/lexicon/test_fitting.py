"""What a fit learns, and whether its held-out figures can be believed."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score, roc_auc_score
from toy_examples import repeated, toy_examples, truth_of, with_answers

from searchengine.lexicon import global_model as wholes
from searchengine.lexicon import splits, translating
from searchengine.lexicon.fitting import fit
from searchengine.lexicon.model import Model
from searchengine.lexicon.settings import DEFAULT, THESIS
from searchengine.lexicon.splits import split_photos
from searchengine.progress import Progress


def fitted(examples, recipe=DEFAULT, **changes):
    return fit(examples, replace(recipe, **changes), Progress())


@pytest.fixture(scope="module")
def lesson():
    examples, shown = toy_examples(2000, words=20, keyworded=400, noise=2)
    return examples, shown, fitted(examples)


def test_regions_are_named_from_keywords_alone():
    examples, shown = toy_examples(400, words=12, keyworded=200)
    said = fitted(examples).model.annotate(examples.photos.take(np.arange(200, 400)))
    assert (said.region_names == shown[200:].ravel()).mean() > 0.95


def test_probabilities_mean_what_they_say_on_new_photos(lesson):
    examples, shown, result = lesson
    stated = result.model.annotate(examples.photos).probabilities[400:]
    truth = truth_of(shown, 20)[400:]
    for fifth in range(5):
        inside = (stated * 5).astype(int).clip(0, 4) == fifth
        assert truth[inside].mean() == pytest.approx(stated[inside].mean(), abs=0.1)
    assert truth[stated >= result.model.cutoffs].mean() > 0.55


def test_probability_never_falls_as_the_score_rises(lesson):
    scores = np.linspace(-1, 2, 500, dtype=np.float32)[:, None].repeat(20, axis=1)
    assert (np.diff(lesson[2].model.probabilities(scores), axis=0) >= 0).all()


def test_the_table_takes_part_and_its_rows_sum_to_one(lesson):
    examples, _, result = lesson
    model, some = result.model, examples.photos.take(np.arange(500, 520))
    sums = model.translation.sum(axis=1)
    assert sums[sums > 0] == pytest.approx(1)
    without = replace(model, translation=model.translation * 0).annotate(some)
    assert (model.annotate(some).scores - without.scores).sum(axis=1).min() > 0.05
    assert (without.region_names == -1).all()


def test_a_saved_model_says_the_same_and_a_batch_changes_nothing(lesson, tmp_path):
    examples, _, result = lesson
    result.model.save(tmp_path)
    loaded = Model.load(tmp_path)
    together = result.model.annotate(examples.photos.take(np.array([3, 900, 1500])))
    alone = loaded.annotate(examples.photos.take(np.array([900])))
    assert alone.probabilities[0] == pytest.approx(together.probabilities[1], abs=1e-4)
    assert alone.region_names.tolist() == together.region_names[3:6].tolist()
    assert loaded.chosen == result.model.chosen


def test_a_forgotten_keyword_is_suggested():
    examples, shown = toy_examples(200, words=10)
    forgotten = np.flatnonzero(shown[:, 0] != shown[:, 1])[:8]
    keywords = examples.keywords.toarray()
    keywords[forgotten, shown[forgotten, 0]] = False
    model = fitted(replace(examples, keywords=csr_array(keywords))).model
    said = model.annotate(examples.photos).probabilities[forgotten, shown[forgotten, 0]]
    assert np.median(said) > 0.7


@pytest.mark.parametrize("recipe", [DEFAULT, replace(THESIS, iterations=3)])
def test_bursts_do_not_make_meaningless_keywords_look_learned(recipe):
    examples = repeated(toy_examples(60, words=6, noise=1000)[0], 4)
    held_out = fitted(examples, recipe).held_out
    truth = examples.keywords[held_out.rows].toarray()
    assert roc_auc_score(truth, held_out.annotations.scores) < 0.65


def test_whole_shoots_are_held_out_and_a_copy_joins_two_of_them():
    examples = repeated(toy_examples(100, words=30, noise=3)[0], 2)
    shoots = np.arange(200) // 10
    shoots[1] = 19
    split = split_photos(replace(examples, shoots=shoots), DEFAULT)
    assert "whole shoots" in split.method
    assert sorted(np.concatenate([fold.tested for fold in split.folds])) == list(range(200))
    for fold in split.folds:
        inside = set(shoots[fold.withheld])
        assert not inside & set(np.delete(shoots, fold.withheld))
        assert (0 in inside) == (19 in inside)


def test_a_folder_for_each_subject_is_still_learned_with_confidence():
    examples, shown = toy_examples(600, words=12, keyworded=400)
    subjects = shown[:, 0]
    photos = replace(examples.photos, photo_vectors=examples.photos.region_vectors[::3])
    keywords = csr_array(truth_of(shown[:, :1], 12) & examples.keyworded[:, None])
    result = fitted(replace(examples, photos=photos, keywords=keywords, shoots=subjects))
    assert "bursts" in result.held_out.method
    assert result.model.annotate(photos).probabilities[np.arange(600), subjects][400:].mean() > 0.8


def test_a_bounded_sample_is_tested_but_its_twins_are_all_withheld(monkeypatch):
    monkeypatch.setattr(splits, "MAX_HELD_OUT", 50)
    (fold,) = split_photos(repeated(toy_examples(100, 30, noise=3)[0], 4), DEFAULT).folds
    assert 20 <= len(fold.tested) <= 50
    assert set(fold.withheld) == {row // 4 * 4 + n for row in fold.tested for n in range(4)}


@pytest.mark.parametrize(("photos", "frames"), [(19, 1), (4, 30)])
def test_too_few_photos_that_differ_give_a_model_but_no_figures(photos, frames):
    result = fitted(repeated(toy_examples(photos, words=5, noise=2)[0], frames))
    assert result.held_out is None
    assert not result.model.calibrated


def test_a_large_collection_is_learned_almost_as_well_within_the_bounds(lesson, monkeypatch):
    examples, shown, result = lesson
    monkeypatch.setattr(wholes, "MAX_LANDMARKS", 150)
    monkeypatch.setattr(translating, "MAX_LINKS", 10_000)
    bounded = fitted(examples).model
    assert len(bounded.wholes.landmarks) == 150
    exact, rough = (
        average_precision_score(truth_of(shown, 20)[400:], m.annotate(examples.photos).scores[400:])
        for m in (result.model, bounded)
    )
    assert rough > exact - 0.04


def test_a_word_can_be_taught_by_answers_alone():
    examples, shown = toy_examples(400, words=8, keyworded=60)
    keywords, truth = examples.keywords.toarray(), truth_of(shown, 8)[:, 0]
    keywords[:, 0] = False
    untaught = replace(examples, keywords=csr_array(keywords), keyworded=keywords.any(axis=1))
    asked = np.arange(60, 100)
    model = fitted(with_answers(untaught, asked, 0, truth[asked])).model
    assert roc_auc_score(truth[100:], model.annotate(examples.photos).scores[100:, 0]) > 0.9


@settings(max_examples=15)
@given(
    photos=strategies.integers(1, 30),
    words=strategies.integers(1, 40),
    keyworded=strategies.integers(0, 30),
    frames=strategies.integers(1, 2),
)
def test_any_small_collection_gives_proper_probabilities(photos, words, keyworded, frames):
    examples = repeated(toy_examples(photos, words, keyworded)[0], frames)
    said = fitted(examples).model.annotate(examples.photos)
    assert ((said.probabilities >= 0) & (said.probabilities <= 1)).all()
    assert ((said.region_name_probabilities >= 0) & (said.region_name_probabilities <= 1)).all()
    assert np.isfinite(said.priorities).all()
    assert said.blob_weights.sum(axis=1) == pytest.approx(1)

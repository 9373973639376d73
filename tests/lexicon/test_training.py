"""What a fit learns, and whether its held-out figures can be believed."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score, roc_auc_score
from toy_examples import repeated, toy_examples, truth_of, with_answers

from searchengine.lexicon import alignment, global_model, splits
from searchengine.lexicon.model import Model
from searchengine.lexicon.settings import DEFAULT, THESIS
from searchengine.lexicon.splits import split_photos
from searchengine.lexicon.training import train
from searchengine.progress import Progress


def fitted(data, recipe=DEFAULT, **changes):
    return train(data, replace(recipe, **changes), Progress())


@pytest.fixture(scope="module")
def trained():
    data, shown = toy_examples(2000, words=20, keyworded=400, noise=2)
    return data, shown, fitted(data)


def test_regions_are_named_from_keywords_alone():
    data, shown = toy_examples(400, words=12, keyworded=200)
    found = fitted(data).model.predict(data.pictures.take(np.arange(200, 400)))
    assert (found.region_names == shown[200:].ravel()).mean() > 0.95


def test_probabilities_mean_what_they_say_on_new_photos(trained):
    data, shown, result = trained
    stated = result.model.predict(data.pictures).probabilities[400:]
    truth = truth_of(shown, 20)[400:]
    for fifth in range(5):
        inside = (stated * 5).astype(int).clip(0, 4) == fifth
        assert truth[inside].mean() == pytest.approx(stated[inside].mean(), abs=0.1)
    assert truth[stated >= result.model.cutoffs].mean() > 0.55


def test_probability_never_falls_as_the_score_rises(trained):
    found = trained[2].model.predict(trained[0].pictures)
    ranked = np.take_along_axis(found.probabilities, found.scores.argsort(axis=0), axis=0)
    assert (np.diff(ranked, axis=0) >= 0).all()


def test_the_table_takes_part_and_its_rows_sum_to_one_at_most(trained):
    data, _, result = trained
    model, some = result.model, data.pictures.take(np.arange(500, 520))
    assert 0.5 < np.median(sums := model.translation.sum(axis=1)) <= sums.max() <= 1 + 1e-9
    without = replace(model, translation=model.translation * 0).predict(some)
    assert (model.predict(some).scores - without.scores).sum(axis=1).min() > 0.05
    assert (without.region_names == -1).all()


def test_a_saved_model_says_the_same_and_a_batch_changes_nothing(trained, tmp_path):
    data, _, result = trained
    result.model.save(tmp_path)
    loaded = Model.load(tmp_path)
    together = result.model.predict(data.pictures.take(np.array([3, 900, 1500])))
    alone = loaded.predict(data.pictures.take(np.array([900])))
    assert alone.probabilities[0] == pytest.approx(together.probabilities[1], abs=1e-4)
    assert alone.region_names.tolist() == together.region_names[3:6].tolist()
    assert loaded.calibrated and loaded.rare_word_margin == result.model.rare_word_margin


def test_a_forgotten_keyword_is_suggested():
    data, shown = toy_examples(200, words=10)
    forgotten = np.flatnonzero(shown[:, 0] != shown[:, 1])[:8]
    keywords = data.keywords.toarray()
    keywords[forgotten, shown[forgotten, 0]] = False
    model = fitted(replace(data, keywords=csr_array(keywords))).model
    found = model.predict(data.pictures).probabilities[forgotten, shown[forgotten, 0]]
    assert np.median(found) > 0.7


@pytest.mark.parametrize("recipe", [DEFAULT, replace(THESIS, iterations=3)])
def test_bursts_do_not_make_meaningless_keywords_look_learned(recipe):
    data = repeated(toy_examples(60, words=6, noise=1000)[0], 4)
    held_out = fitted(data, recipe).held_out
    truth = data.keywords[held_out.rows].toarray()
    assert roc_auc_score(truth, held_out.annotations.scores) < 0.65


def test_whole_shoots_are_held_out_and_a_copy_joins_two_of_them():
    data = repeated(toy_examples(100, words=30, noise=3)[0], 2)
    shoots = np.arange(200) // 10
    shoots[1] = 19
    split = split_photos(replace(data, shoots=shoots), data.labelled, DEFAULT)
    assert "whole shoots" in split.method
    assert sorted(np.concatenate([fold.tested for fold in split.folds])) == list(range(200))
    for fold in split.folds:
        inside = set(shoots[fold.withheld])
        assert not inside & set(np.delete(shoots, fold.withheld))
        assert (0 in inside) == (19 in inside)


def test_a_folder_for_each_subject_is_still_learned_with_confidence():
    data, shown = toy_examples(600, words=12, keyworded=400)
    subjects = shown[:, 0]
    photos = replace(data.pictures, photo_vectors=data.pictures.region_vectors[::3])
    keywords = csr_array(truth_of(shown[:, :1], 12) & data.keyworded[:, None])
    result = fitted(replace(data, pictures=photos, keywords=keywords, shoots=subjects))
    assert "bursts" in result.held_out.method
    assert result.model.predict(photos).probabilities[np.arange(600), subjects][400:].mean() > 0.8


def test_a_bounded_sample_is_tested_but_its_near_duplicates_are_all_withheld(monkeypatch):
    monkeypatch.setattr(splits, "MAX_HELD_OUT", 50)
    (fold,) = split_photos(
        repeated(toy_examples(100, 30, noise=3)[0], 4), np.arange(400), DEFAULT
    ).folds
    assert 20 <= len(fold.tested) <= 50
    assert set(fold.withheld) == {row // 4 * 4 + n for row in fold.tested for n in range(4)}


@pytest.mark.parametrize(("photos", "frames"), [(19, 1), (4, 30)])
def test_too_few_photos_that_differ_give_a_model_but_no_figures(photos, frames):
    result = fitted(repeated(toy_examples(photos, words=5, noise=2)[0], frames))
    assert result.held_out is None
    assert not result.model.calibrated


def test_a_large_collection_is_learned_almost_as_well_within_the_bounds(trained, monkeypatch):
    data, shown, result = trained
    monkeypatch.setattr(global_model, "MAX_LANDMARKS", 150)
    monkeypatch.setattr(alignment, "MAX_LINKS", 10_000)
    bounded = fitted(data).model
    assert len(bounded.global_model.landmarks) == 150
    exact, rough = (
        average_precision_score(truth_of(shown, 20)[400:], m.predict(data.pictures).scores[400:])
        for m in (result.model, bounded)
    )
    assert rough > exact - 0.04


def test_a_word_can_be_taught_by_answers_alone():
    data, shown = toy_examples(400, words=8, keyworded=60)
    keywords, truth = data.keywords.toarray(), truth_of(shown, 8)[:, 0]
    keywords[:, 0] = False
    untaught = replace(data, keywords=csr_array(keywords), keyworded=keywords.any(axis=1))
    asked = np.arange(60, 100)
    model = fitted(with_answers(untaught, asked, 0, truth[asked])).model
    assert roc_auc_score(truth[100:], model.predict(data.pictures).scores[100:, 0]) > 0.9


@settings(max_examples=15)
@given(
    photos=strategies.integers(1, 30),
    words=strategies.integers(1, 40),
    keyworded=strategies.integers(0, 30),
    frames=strategies.integers(1, 2),
)
def test_any_small_collection_gives_proper_probabilities(photos, words, keyworded, frames):
    data = repeated(toy_examples(photos, words, keyworded)[0], frames)
    found = fitted(data).model.predict(data.pictures)
    assert ((found.probabilities >= 0) & (found.probabilities <= 1)).all()
    assert ((found.region_name_probabilities >= 0) & (found.region_name_probabilities <= 1)).all()
    assert np.isfinite(found.priorities).all()
    assert found.blob_weights.sum(axis=1) == pytest.approx(1)

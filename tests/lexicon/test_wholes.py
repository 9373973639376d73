"""The whole-photo model's closed forms, against fitting again."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from toy_examples import toy_examples, with_answers

from searchengine.arrays import unit
from searchengine.lexicon import global_model as wholes
from searchengine.lexicon.global_model import KERNEL_SHARPNESS, RIDGE, fit_wholes

EXAMPLES, _ = toy_examples(80, words=6, keyworded=50)
TARGETS = EXAMPLES.keywords.toarray().astype(float)


def reference(model, rows, targets):
    points = unit(unit(EXAMPLES.photos.photo_vectors) - model.mean)
    ridge = KernelRidge(alpha=RIDGE, kernel="rbf", gamma=KERNEL_SHARPNESS / 2)
    return ridge.fit(points[rows], targets[rows]).predict(points)


def test_a_taught_photo_is_scored_as_if_it_had_been_left_out():
    model = fit_wholes(EXAMPLES, EXAMPLES.known, 0, final=True)
    regression, _, _ = model.weigh(EXAMPLES.photos)
    everything = reference(model, np.arange(50), TARGETS)
    assert regression[50:] == pytest.approx(everything[50:], abs=1e-3)
    without = reference(model, np.delete(np.arange(50), 7), TARGETS)
    assert regression[7] == pytest.approx(without[7], abs=1e-3)


def test_landmarks_that_are_nearly_all_the_photos_give_nearly_the_exact_form(monkeypatch):
    monkeypatch.setattr(wholes, "MAX_LANDMARKS", 49)
    model = fit_wholes(EXAMPLES, EXAMPLES.known, 0, final=True)
    regression, _, _ = model.weigh(EXAMPLES.photos)
    assert regression[50:] == pytest.approx(reference(model, np.arange(50), TARGETS)[50:], abs=0.06)
    left_out = [reference(model, np.delete(np.arange(50), n), TARGETS)[n] for n in range(10)]
    assert np.median(np.abs(regression[:10] - left_out)) < 0.02


def test_an_answer_is_an_example_of_its_word_and_of_no_other():
    answered = with_answers(EXAMPLES, [60, 61, 62], 2, [True, False, True])
    model = fit_wholes(answered, answered.known, 0, final=True)
    regression = model.weigh(EXAMPLES.photos)[0][50:]
    taught = reference(model, np.r_[:50, 60:63], answered.keywords.toarray().astype(float))[50:]
    untaught = reference(model, np.arange(50), TARGETS)[50:]
    assert regression[:, 2] == pytest.approx(taught[:, 2], abs=1e-3)
    assert np.delete(regression, 2, 1) == pytest.approx(np.delete(untaught, 2, 1), abs=1e-3)


def test_a_photo_that_is_gone_is_no_landmark():
    examples = replace(EXAMPLES, present=np.arange(80) % 2 == 0)
    model = fit_wholes(examples, examples.known, 0, final=True)
    assert sorted(model.landmark_ids) == list(range(0, 80, 2))

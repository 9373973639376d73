"""The global model's closed forms, against fitting again."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from toy_examples import toy_examples, with_answers

from searchengine.arrays import unit
from searchengine.lexicon import global_model
from searchengine.lexicon.global_model import KERNEL_SHARPNESS, RIDGE, fit_global_model
from searchengine.lexicon.labels import Labels

DATA, _ = toy_examples(80, words=6, keyworded=50)
TARGETS = DATA.keywords.toarray().astype(float)


def fitted(data):
    return fit_global_model(data, Labels.of(data, None, 0), data.labelled, 0, final=True)


def reference(model, rows, targets):
    points = unit(unit(DATA.pictures.photo_vectors) - model.mean)
    kernel = np.expm1(KERNEL_SHARPNESS * points @ points[rows].T) / np.expm1(KERNEL_SHARPNESS)
    return KernelRidge(RIDGE, kernel="precomputed").fit(kernel[rows], targets[rows]).predict(kernel)


def test_a_keyworded_photo_is_scored_as_if_it_had_been_left_out():
    regression = (model := fitted(DATA)).predict(DATA.pictures)
    everything = reference(model, np.arange(50), TARGETS)
    assert regression[50:] == pytest.approx(everything[50:], abs=1e-3)
    without = reference(model, np.delete(np.arange(50), 7), TARGETS)
    assert regression[7] == pytest.approx(without[7], abs=1e-3)


def test_landmarks_that_are_nearly_all_the_photos_give_nearly_the_exact_form(monkeypatch):
    monkeypatch.setattr(global_model, "MAX_LANDMARKS", 49)
    regression = (model := fitted(DATA)).predict(DATA.pictures)
    exact = reference(model, np.arange(50), TARGETS)
    assert np.abs(regression[50:] - exact[50:]).mean() < 0.02
    left_out = [reference(model, np.delete(np.arange(50), n), TARGETS)[n] for n in range(10)]
    assert np.median(np.abs(regression[:10] - left_out)) < 0.03


def test_an_answer_is_an_example_of_its_word_and_of_no_other():
    answered = with_answers(DATA, [60, 61, 62], 2, [True, False, True])
    regression = (model := fitted(answered)).predict(DATA.pictures)[50:]
    taught = reference(model, np.r_[:50, 60:63], answered.keywords.toarray().astype(float))[50:]
    untaught = reference(model, np.arange(50), TARGETS)[50:]
    assert regression[:, 2] == pytest.approx(taught[:, 2], abs=1e-3)
    assert np.delete(regression, 2, 1) == pytest.approx(np.delete(untaught, 2, 1), abs=1e-3)


def test_a_folders_photos_count_against_other_folders_words_alone():
    rows, answers = np.arange(50, 70), np.arange(20) < 10
    data = with_answers(with_answers(DATA, rows[answers], 0, True), rows[~answers], 1, True)
    data = replace(data, filed=np.isin(np.arange(80), rows))
    regression = (model := fitted(data)).predict(DATA.pictures)[70:]
    filed = reference(model, np.arange(70), data.keywords.toarray().astype(float))[70:]
    assert regression[:, :2] == pytest.approx(filed[:, :2], abs=1e-3)
    keyworded = reference(model, np.arange(50), TARGETS)[70:]
    assert regression[:, 2:] == pytest.approx(keyworded[:, 2:], abs=1e-3)


def test_a_photo_that_is_gone_is_no_landmark():
    model = fitted(replace(DATA, present=np.arange(80) % 2 == 0))
    assert np.array_equal(model.landmarks, DATA.pictures.photo_vectors[:50:2])

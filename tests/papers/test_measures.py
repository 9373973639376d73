"""Each measure against a case worked by hand, or against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from searchengine.evaluation.correspondence import Correspondence
from searchengine.evaluation.counts import Counts
from searchengine.evaluation.masks import Overlaps
from searchengine.evaluation.photo_measures import photo_measures
from searchengine.evaluation.trial import Guess, Trial, Vocabulary
from searchengine.evaluation.word_measures import average_precisions
from searchengine.lexicon.annotations import UNNAMED
from searchengine.metrics import best_words

truths = arrays(bool, (6, 4))
tied_scores = arrays(np.float32, (6, 4), elements=st.integers(0, 3))


def test_the_thesis_measures_of_one_photo():
    densities, truth = np.array([[0.5, 0.3, 0.2, 0, 0]]), np.array([[1, 0, 0, 1, 0]], bool)
    found = photo_measures(densities, truth, word_counts=np.array([4, 2, 2, 1, 1]))
    assert found["prediction_rate"] == 1 / 2
    assert found["normalized_score"] == pytest.approx(1 / 2 - 1 / 3)
    # Each word is raised by the rarest one's 0.1, which makes the two keywords 0.4 and 1/15.
    assert found["kl_divergence"] == pytest.approx((np.log2(0.5 / 0.4) + np.log2(0.5 * 15)) / 2)


@given(tied_scores, st.integers(0, 6))
def test_best_words_are_the_first_of_a_stable_sort(scores, count):
    expected = np.argsort(-scores, kind="stable").argsort() < count
    assert (best_words(scores, count) == expected).all()


@given(truths, truths)
def test_precision_and_recall_are_scikit_learns(given_words, truth):
    precision, recall, *_ = precision_recall_fscore_support(truth, given_words, zero_division=0)
    counts = Counts.of(given_words, truth)
    assert counts.precision == pytest.approx(precision)
    assert counts.recall == pytest.approx(recall)


@given(tied_scores, truths)
def test_average_precision_is_scikit_learns_with_ties_too(scores, truth):
    words = np.arange(4)
    vocabulary = Vocabulary(words, words, words, words, words, words, calibrated=False)
    trial = Trial(vocabulary, csr_array(truth), None, None, None)
    expected = [
        average_precision_score(has, score) if has.any() else 0
        for has, score in zip(truth.T, scores.T, strict=True)
    ]
    assert average_precisions(trial, Guess(scores, scores, scores)) == pytest.approx(expected)


# Pixels that are unlabelled, grass and horse: all grass; a horse with some grass; no clear label.
REGIONS = Overlaps(np.array([[0, 10, 0], [0, 3, 7], [6, 2, 2]]), outside=np.array([0, 5, 0]))


def test_correspondence_by_first_label_and_by_any():
    judge = Correspondence(
        REGIONS, class_columns=np.array([0, 1]), column_word_ids=np.array([7, 8])
    )
    all_grass = np.array([0, 0, UNNAMED])
    assert judge.summary(all_grass) == {
        "labelled_regions": 2,
        "correct_first": 1,
        "correct_any": 2,
        "rate_first": 0.5,
        "rate_any": 1,
        "pixel_accuracy": pytest.approx(13 / 29),
        "mean_iou": pytest.approx((13 / 27 + 0) / 2),
    }
    table = {name: values.tolist() for name, values in judge.table({"model": all_grass}).items()}
    assert table["word_id"] == [7, 8]
    assert (table["predicted"], table["any_label"]) == ([2, 0], [2, 1])
    assert (table["precision_first"], table["recall_first"]) == ([0.5, 0], [1, 0])


def test_a_cluster_is_right_for_any_of_its_words_and_a_dropped_word_never_is():
    names = np.array([0, 0, 0])
    assert (
        Correspondence(REGIONS, np.array([0, 0]), np.array([7])).summary(names)["rate_first"] == 1
    )
    dropped = Correspondence(REGIONS, np.array([-1, -1]), np.array([7]))
    assert dropped.summary(np.full(3, UNNAMED))["correct_any"] == 0

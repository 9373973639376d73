import doctest
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate import AlignedSent, IBMModel1

from searchengine.lexicon import em
from searchengine.lexicon.em import Bitext, fit_table

BROWN, GREEN, HORSE, GRASS = 0, 1, 0, 1
HORSE_AND_MEADOW = Bitext.from_lists([[BROWN, GREEN], [GREEN]], [[HORSE, GRASS], [GRASS]])

photos = st.lists(
    st.tuples(
        st.lists(st.integers(0, 5), min_size=1, max_size=4),
        st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True),
    ),
    min_size=1,
    max_size=8,
)


def bitext_of(pairs):
    return Bitext.from_lists(*zip(*pairs, strict=True))


def textbook_em(pairs, iterations, model):
    """Brown et al.'s Models 1 and 2 in plain loops, from co-occurrence counts."""

    def normalized(counts):
        totals = defaultdict(float)
        for (given_, _), count in counts.items():
            totals[given_] += count
        return {key: count / totals[key[0]] for key, count in counts.items()}

    counts = defaultdict(float)
    for blobs, words in pairs:
        for blob in blobs:
            for word in words:
                counts[blob, word] += 1
    table, alignment = normalized(counts), {}
    for _ in range(iterations):
        counts, placed = defaultdict(float), defaultdict(float)
        for blobs, words in pairs:
            for j, word in enumerate(words):
                place = (j, len(blobs), len(words))
                shares = [
                    alignment.get((place, i), 1) * table[b, word] for i, b in enumerate(blobs)
                ]
                for i, blob in enumerate(blobs):
                    counts[blob, word] += shares[i] / sum(shares)
                    placed[place, i] += shares[i] / sum(shares)
        table = normalized(counts)
        alignment = normalized(placed) if model == 2 else {}
    return table


def test_the_example_in_the_docstring_holds():
    assert doctest.testmod(em) == (0, 3)


def test_one_iteration_as_worked_out_on_paper():
    # Start: brown is (1/2, 1/2) and green (1/3, 2/3). In the first photo brown takes 3/5 of horse
    # and 3/7 of grass; green takes the rest, and all of the second photo's grass.
    table = fit_table(HORSE_AND_MEADOW, iterations=1)
    assert table.cooccurrence.toarray().tolist() == [[1, 1], [1, 2]]
    assert table.counts.toarray() == pytest.approx(np.array([[3 / 5, 3 / 7], [2 / 5, 11 / 7]]))
    assert table.translation.toarray() == pytest.approx(
        np.array([[7 / 12, 5 / 12], [14 / 69, 55 / 69]])
    )
    assert table.log_likelihoods[0] == pytest.approx(np.log(5 / 12 * 7 / 12 * 2 / 3))


@settings(max_examples=15)
@given(photos, st.sampled_from([1, 2]))
def test_agrees_with_the_textbook_loops(pairs, model):
    learned = fit_table(bitext_of(pairs), 3, model).translation.toarray()
    expected = np.zeros_like(learned)
    for pair, probability in textbook_em(pairs, 3, model).items():
        expected[pair] = probability
    assert learned == pytest.approx(expected)


def test_a_null_blob_and_a_uniform_start_give_nltks_model_1():
    random = np.random.default_rng(0)
    blobs = [random.choice(8, 3).tolist() for _ in range(30)]
    words = [random.choice(6, 2, replace=False).tolist() for _ in range(30)]
    theirs = IBMModel1([AlignedSent(w, b) for w, b in zip(words, blobs, strict=True)], 5)
    with_null = Bitext.from_lists([[8, *row] for row in blobs], words)
    ours = fit_table(with_null, 5, start="uniform").translation.todok()
    assert len(ours) > 40
    for (blob, word), probability in ours.items():
        assert probability == pytest.approx(
            theirs.translation_table[word][blob if blob < 8 else None]
        )


@settings(max_examples=15)
@given(photos, st.sampled_from([1, 2]), st.sampled_from(["cooccurrence", "uniform", "random"]))
def test_rows_sum_to_one_and_the_likelihood_never_falls(pairs, model, start):
    table = fit_table(bitext_of(pairs), 5, model, start)
    seen = sorted({blob for blobs, _ in pairs for blob in blobs})
    assert table.translation.sum(axis=1)[seen] == pytest.approx(1)
    assert np.diff(table.log_likelihoods).min() > -1e-9


@settings(max_examples=10)
@given(photos, st.sampled_from([0, 1, 3]))
def test_mutual_information_is_that_of_the_counts(pairs, iterations):
    table = fit_table(bitext_of(pairs), iterations)
    joint = table.counts.toarray() / table.counts.sum()
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    seen = joint > 0
    expected = (joint[seen] * np.log2(joint[seen] / apart[seen])).sum()
    assert table.mutual_informations[-1] == pytest.approx(expected, abs=1e-9)


def test_a_random_start_follows_its_seed():
    first, again, other = (
        fit_table(HORSE_AND_MEADOW, 0, start="random", seed=seed).translation.toarray()
        for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_weights_are_the_prior():
    bitext = replace(Bitext.from_lists([[0, 1]], [[0]]), blob_weights=np.array([3.0, 1.0]))
    assert fit_table(bitext, 1).counts.toarray().tolist() == [[0.75], [0.25]]


@pytest.mark.parametrize("model", [1, 2])
def test_one_fixed_alignment_breaks_the_symmetry_of_horses_and_grass(model):
    always_together = Bitext.from_lists(
        [[BROWN, GREEN], [GREEN, BROWN]] * 10, [[HORSE, GRASS]] * 20
    )
    assert fit_table(always_together, 50, model).translation.toarray() == pytest.approx(0.5)
    labelled = replace(always_together, fixed=np.array([[0, 0, HORSE]]))
    table = fit_table(labelled, 50, model).translation
    assert table[BROWN, HORSE] > 0.8
    assert table[GREEN, GRASS] > 0.8


def test_a_fixed_word_need_not_be_a_keyword():
    bitext = replace(Bitext.from_lists([[0, 1]], [[]]), shape=(2, 1), fixed=np.array([[0, 1, 0]]))
    assert fit_table(bitext, 2).translation.toarray().tolist() == [[0], [1]]


def test_model_2_learns_that_the_word_comes_from_the_largest_region():
    pairs = [([word, (word + other) % 4], [word]) for word in range(4) for other in (1, 2, 3)]
    alignments = fit_table(bitext_of(pairs), 10, model=2).alignments
    assert alignments["position"].tolist() == [0, 1]
    assert alignments["probability"][0] > 0.99


@pytest.mark.parametrize("model", [1, 2])
def test_photos_without_blobs_or_words_teach_nothing(model):
    table = fit_table(Bitext.from_lists([[0], []], [[], [0]]), 2, model)
    assert table.translation.nnz == 0
    assert table.log_likelihoods.tolist() == [0, 0, 0]

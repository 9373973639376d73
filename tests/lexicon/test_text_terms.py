"""One model for words with no examples, one or many, and for a catalogue as people keep one."""

from dataclasses import replace

import numpy as np
import pytest
from toy_examples import toy_examples, truth_of, with_answers, with_keywords, with_text

from searchengine.lexicon.annotations import UNNAMED
from searchengine.lexicon.settings import CUTOFF, DEFAULT
from searchengine.lexicon.text_model import presence_shifts
from searchengine.lexicon.training import train
from searchengine.metrics import word_f1
from searchengine.progress import Progress

WORDS, KEYWORDED = 10, 200
DATA, SHOWN = toy_examples(400, WORDS, KEYWORDED, noise=1.5, clutter=14)
TRUTH, NEW = truth_of(SHOWN, WORDS), slice(KEYWORDED, None)


def predicted(data, meanings=None):
    data = with_text(data, SHOWN, meanings)
    return train(data, DEFAULT, Progress()).model.predict(data.pictures)


def f1(annotations, word, thing=None):
    found = annotations.probabilities[NEW, [word]] >= CUTOFF
    return word_f1(found, TRUTH[NEW, [word if thing is None else thing]])


def keeping(count, word=0):
    """Keyworders gave the word to only this many of its photos."""
    keywords = DATA.keywords.toarray()
    keywords[np.flatnonzero(keywords[:, word])[count:], word] = False
    return with_keywords(DATA, keywords)


@pytest.mark.parametrize("text", [True, False])
def test_clutter_is_left_unnamed_and_each_word_has_its_region(text):
    found = (
        predicted(DATA) if text else train(DATA, DEFAULT, Progress()).model.predict(DATA.pictures)
    )
    names, shown = found.region_names.reshape(SHOWN.shape)[NEW], SHOWN[NEW]
    assert (names[shown >= WORDS] == UNNAMED).mean() > 0.9
    assert (names == shown)[shown < WORDS].mean() > 0.8
    photos, words = TRUTH[NEW].nonzero()
    assert (shown[photos, found.best_regions[NEW][photos, words] - 1] == words).mean() > 0.95


def test_a_word_needs_no_example_and_its_first_takes_nothing_away():
    none, one = (predicted(keeping(count)) for count in (0, 1))
    assert f1(none, 0) > 0.7
    assert f1(one, 0) >= f1(none, 0) - 0.03
    assert f1(predicted(DATA), 0) >= f1(none, 0)


def test_a_word_of_the_collections_own_is_learned_whatever_the_text_model_makes_of_it():
    found = predicted(DATA, meanings=[-1, *range(1, WORDS)])
    assert f1(found, 0) > 0.75
    assert (found.region_names.reshape(SHOWN.shape)[NEW][SHOWN[NEW] == 0] == 0).mean() > 0.6


def test_spellings_share_their_examples():
    keywords = np.column_stack([DATA.keywords.toarray(), np.zeros(len(TRUTH), bool)])
    respelled = np.flatnonzero(keywords[:, 0])[::3]
    keywords[respelled, 0], keywords[respelled, WORDS] = False, True
    found = predicted(with_keywords(DATA, keywords), meanings=[*range(WORDS), 0])
    assert min(f1(found, 0), f1(found, WORDS, thing=0)) > 0.85


def test_words_that_read_alike_stay_apart_where_their_photos_differ():
    found = predicted(DATA, meanings=[0, 0, *range(2, WORDS)])
    assert min(f1(found, 0), f1(found, 1)) > 0.7


def test_probabilities_allow_for_forgotten_words():
    remembered = np.random.default_rng(0).random(TRUTH.shape) > 0.3
    data = with_text(with_keywords(DATA, DATA.keywords.toarray() & remembered), SHOWN)
    model = train(data, DEFAULT, Progress()).model
    assert model.fusion.label_rate < 0.9
    # Only 70% of these have the keyword.
    assert np.median(model.predict(data.pictures).probabilities[NEW][TRUTH[NEW]]) > 0.8


def test_rejections_alone_move_a_word():
    bare = replace(with_keywords(DATA, TRUTH & False), keyworded=DATA.keyworded & False)
    rejected = with_answers(bare, np.flatnonzero(TRUTH[:KEYWORDED, 0]), 0, False)
    before, after = (
        predicted(data).probabilities[NEW][TRUTH[NEW, 0], 0] for data in (bare, rejected)
    )
    assert before.mean() > CUTOFF > after.mean()


def test_a_word_that_no_photo_shows_loses_more_the_more_photos_there_are():
    chance = np.random.default_rng(0).normal(-7, 1.5, (20_000, 1)).astype(np.float32)
    assert presence_shifts(chance) < presence_shifts(chance[:200]) < 0
    chance[::20] = 3
    assert presence_shifts(chance) == 0

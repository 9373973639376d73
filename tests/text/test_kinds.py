import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.text.kinds import WordUse, decide_kinds
from searchengine.text.words import word_key

VOCABULARY = {
    "thing": "Polar Bear; Sunset; Golden Retriever; Canada Goose; Rose; Rose Garden; Lily; SUV; "
    "Joshua Tree; King Penguin; Ursus maritimus; Black and White; Gray Wolf; Turkey; Sheep; "
    "Dall Sheep; City Street; Anna's Hummingbird; F-16; march; china; Labrador; Summer Day",
    "person": "Marie Curie; marie curie; MARIE CURIE; Curie, Marie; M. Curie; Emma; emma; Max; "
    "Churchill; Grace Hopper; Mark Twain; Rosa Parks; Mahatma Gandhi; Ludwig van Beethoven; "
    "Queen Elizabeth II; Darwin, Charles (1809-1882); Лев Толстой; Aunt Mary; Grandma; "
    "Akela the wolf; Martin Luther King Jr.; Zénobe Gramme",
    "place": "Budapest; USA; New York; Paris, France; Lake Tahoe; Arches NP",
    "date": "2006; July; 1980s; 12 March 2019; 2019-07-04; c. 1900; Summer 2019; 19th century",
    "workflow": "to print; 5 stars; Favourites; geo:lat=1; _import; 50mm; 4711; Places",
}


def test_kinds_from_the_look_of_a_vocabulary():
    expected = {word: kind for kind, words in VOCABULARY.items() for word in words.split("; ")}
    kinds = decide_kinds([WordUse(word) for word in expected])
    assert dict(zip(expected, kinds, strict=True)) == expected


@pytest.mark.parametrize("language", ["en", "de"])
def test_german_nouns_are_not_names(language):
    words = ["Hund", "Wiese", "Sonnenuntergang", "Brücke", "Strand", "Emma", "Clara Schumann"]
    assert decide_kinds(list(map(WordUse, words)), language) == ["thing"] * 5 + ["person"] * 2


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (WordUse("Rose", 10, {"person": 8}), "person"),
        (WordUse("Rose", 200, {"person": 3}), "thing"),
        (WordUse("akela", 200, {"person": 1}), "person"),
        (WordUse("Bath", 10, {"place": 10}), "place"),
        (WordUse("Children", 10, {"person": 10}), "thing"),
        (WordUse("Beach", 10, {"place": 10}), "thing"),
    ],
)
def test_what_the_source_says(word, expected):
    assert decide_kinds([word]) == [expected]


@given(st.text(min_size=1))
def test_any_text_has_a_kind(text):
    assert decide_kinds([WordUse(text)])[0] in VOCABULARY


@given(st.text("aAéÉßøΣσςЖж富Ａ "))
def test_case_and_unicode_form_make_one_word(text):
    forms = [text.upper(), text.lower(), unicodedata.normalize("NFD", text), word_key(text)]
    assert set(map(word_key, forms)) == {word_key(text)}


def test_accents_make_another_word():
    assert word_key("pâte") != word_key("pâté")

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.text.kinds import WordUse, classify, decide, gather_evidence
from searchengine.text.words import word_key

SURE = {
    "thing": "Polar Bear; Sunset; Golden Retriever; Canada Goose; Rose; Rose Garden; Lily; SUV; "
    "Joshua Tree; King Penguin; Ursus maritimus; Black and White; Gray Wolf; Turkey; Sheep; "
    "Dall Sheep; City Street; F-16; march; Labrador; Plot 7; Corvidae; Girafe; Hund; Katze; "
    "Pferd; Baum; Kirche; Fahrrad; Sonnenuntergang; 犬; 天空; Horses.",
    "person": "Marie Curie; marie curie; MARIE CURIE; Curie, Marie; Emma; emma; Max; Grace Hopper; "
    "Mark Twain; Rosa Parks; Ludwig van Beethoven; Queen Elizabeth II; Aunt Mary; Grandma; "
    "Darwin, Charles (1809-1882); Martin Luther King Jr.; Clara Schumann; 田中太郎",
    "place": "Budapest; USA; New York; Paris, France; Lake Tahoe; Arches NP; Zermatt; nairobi; "
    "Ohio; Deutschland; 東京; 北京",
    "date": "2006; July; 1980s; 12 March 2019; 2019-07-04; c. 1900; Summer 2019; 19th century",
    "workflow": "to print; 5 stars; Favourites; geo:lat=1; _import; 50mm; 4711; Places",
}
NAMES = (
    "Tiger Woods; tiger woods; M. Curie; Churchill; Mahatma Gandhi; Лев Толстой; Akela the wolf; "
    "Zénobe Gramme; 王小明; oluwaseun; Usain Bolt; Frida kahlo"
).split("; ")
EITHER = ["china", "bill", "Anna's Hummingbird", "Dgos"]


@pytest.fixture(scope="module")
def guesses():
    words = [word for listed in SURE.values() for word in listed.split("; ")] + NAMES + EITHER
    return dict(zip(words, classify([WordUse(word) for word in words]), strict=True))


def test_kinds_from_the_look_of_a_vocabulary(guesses):
    expected = {word: (kind, False) for kind, words in SURE.items() for word in words.split("; ")}
    assert {word: guesses[word] for word in expected} == expected


def test_an_unlisted_name_is_never_surely_a_thing(guesses):
    assert [name for name in NAMES if guesses[name] == ("thing", False)] == []


def test_a_word_that_could_be_either_is_in_doubt(guesses):
    assert [word for word in EITHER if not guesses[word].in_doubt] == []


def test_german_nouns_are_not_names():
    words = ["Hund", "Wiese", "Sonnenuntergang", "Brücke", "Strand", "Emma", "Clara Schumann"]
    expected = [("thing", False)] * 5 + [("person", False)] * 2
    assert classify(list(map(WordUse, words)), "de") == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (WordUse("Rose", 10, {"person": 8}), "person"),
        (WordUse("Rose", 200, {"person": 3}), "thing"),
        (WordUse("okonkwo", 200, {"person": 1}), "person"),
        (WordUse("Bath", 10, {"place": 10}), "place"),
        (WordUse("Children", 10, {"person": 10}), "thing"),
        (WordUse("Beach", 10, {"place": 10}), "thing"),
        (WordUse("Biscuit", 10, {"person": 10}), "person"),
        (WordUse("Rose", branches={"person": 1}), "person"),
        (WordUse("Firefighter", branches={"person": 1}), "thing"),
        (WordUse("Nice", branches={"place": 1}), "place"),
        (WordUse("Lighthouse", branches={"place": 1}), "thing"),
        (WordUse("Autumn", branches={"date": 1}), "thing"),
        (WordUse("Sold", branches={"workflow": 1}), "workflow"),
    ],
)
def test_what_the_source_says(word, expected):
    assert classify([word], quick=True) == [(expected, False)]


def test_a_capital_counts_where_no_other_word_has_one():
    things = "dog cat sky tree grass car boat house road horse cow sheep".split()
    assert classify(list(map(WordUse, [*things, "Daisy"])))[-1] == ("person", True)
    assert classify([WordUse(word.title()) for word in [*things, "Daisy"]])[-1] == ("thing", False)


def test_an_unknown_word_with_a_plural_is_a_thing():
    assert classify([WordUse("zorblet")], quick=True) == [("thing", True)]
    assert classify([WordUse("zorblet"), WordUse("zorblets")], quick=True) == [("thing", False)] * 2


def test_the_papers_recipes_keep_every_word_of_their_vocabularies():
    evidence = gather_evidence(list(map(WordUse, ["hawaii", "kauai", "marine", "emma"])))
    kinds = decide(evidence, "en", trusting=True)
    assert kinds == [("thing", False)] * 3 + [("person", False)]


@given(st.text(min_size=1))
def test_any_text_has_a_kind(text):
    assert classify([WordUse(text)], quick=True)[0].kind in SURE


@given(st.text("aAéÉßøΣσςЖж富Ａ "))
def test_case_and_unicode_form_make_one_word(text):
    forms = [text.upper(), text.lower(), unicodedata.normalize("NFD", text), word_key(text)]
    assert set(map(word_key, forms)) == {word_key(text)}


def test_accents_make_another_word():
    assert word_key("pâte") != word_key("pâté")

import pytest

from searchengine.errors import SearchEngineError
from searchengine.text.captions import caption_keywords, caption_terms
from searchengine.text.words import Keyword


def words(*captions, language="en"):
    return [[word.text for word in found] for found in caption_keywords(captions, language)]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Two men are playing with their dogs in the leaves .", ["man", "play", "dog", "leaf"]),
        ("TWO DOGS IN THE SNOW", ["dog", "snow"]),
        ("Snow Covered Trees", ["snow", "cover", "tree"]),
        ("An old woman's fire doesn't burn", ["old", "woman", "fire", "burn"]),
        ("OLYMPUS DIGITAL CAMERA", []),
        ("IMG_0042", []),
        ("FILE - In this file photo, horses graze.", ["horse", "graze"]),
        ("Horses graze. (AP Photo/Ansel Adams)", ["horse", "graze"]),
        ("Horses graze. REUTERS/Ansel Adams", ["horse", "graze"]),
        ("Horses graze. Ansel Adams/Getty Images", ["horse", "graze"]),
        ("Horses. Photo by A. Adams. Dogs run.", ["horse", "dog", "run"]),
        ("Horses © 1942 Ansel Adams, all rights reserved", ["horse"]),
        ("<p>Horses&nbsp;</p> https://example.org/field", ["horse"]),
        ("Horses graze. Gift of the family. Negative slightly scratched.", ["horse", "graze"]),
        ("A gift on a torn rug. Title from the sleeve.", ["gift", "tear", "rug"]),
        ("Green fields. Sandy beaches.", ["green", "field", "sandy", "beach"]),
        ("A child poses for a photo by the lake", ["child", "pose", "lake"]),
    ],
)
def test_content_words(caption, expected):
    assert words(caption) == [expected]


def test_names_are_kept_whole_and_marked():
    first, second = caption_keywords(["Adam Smith reads in Glasgow in July", "Smith walks"])
    assert [(word.text, word.kind) for word in first] == [
        ("Adam Smith", "person"),
        ("read", None),
        ("Glasgow", "place"),
        ("July", "date"),
    ]
    assert (second[0].text, second[0].kind) == ("Smith", "person")


def test_only_frequent_pairs_are_compounds():
    captions = [f"{count} brown dogs in swimming pools" for count in range(5)]
    found = words(*captions, "a tennis ball")
    assert found[0] == ["brown", "dog", "swim", "pool", "swimming pool"]
    assert found[-1] == ["tennis", "ball"]


def test_a_later_caption_has_the_compounds_and_names_of_earlier_ones():
    known = [Keyword("swimming pool"), Keyword("Adam Smith", "person")]
    (found,) = caption_keywords(["Smith in two swimming pools"], known=known)
    assert {Keyword("Smith", "person"), Keyword("swimming pool")} <= set(found)


@pytest.mark.parametrize(
    ("language", "caption", "expected"),
    [
        (
            "de-AT",
            "Die Hunde laufen über eine Wiese. Foto: August Sander",
            ["Hund", "laufen", "Wiese"],
        ),
        ("French", "Les chevaux d'un fermier et l'église", ["cheval", "fermier", "église"]),
    ],
)
def test_other_languages(language, caption, expected):
    assert words(caption, language=language) == [expected]


def test_an_unknown_language_lists_the_known():
    with pytest.raises(SearchEngineError, match=r"language xx: .* de, el, en"):
        words("a dog", language="xx")


def test_a_caption_is_found_by_any_of_its_words():
    terms = caption_terms("The well-fed Dogs of 1962, by Reuters. 富士山")
    assert {"the", "well-fed", "fed", "dogs", "dog", "1962", "reuters", "富士", "山"} <= set(terms)

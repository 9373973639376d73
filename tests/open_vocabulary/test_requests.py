"""What goes to the text model, and what comes back from it."""

from pathlib import Path

import pytest


def found(index, query):
    return set(index.searcher.image_ids(query))


def test_any_description_has_a_region_a_place_and_a_size(bare):
    results = bare.search("red motorbike").results
    assert results and all(r.matches[0].region_id // 1000 == r.image_id for r in results)
    sides = [found(bare, f"red motorbike:{place}") for place in ("left", "right", "centre")]
    assert set.union(*sides) <= found(bare, "red motorbike") and any(sides)
    assert not sides[0] & sides[1]
    assert len(found(bare, "lawn:bottom")) > len(found(bare, "lawn:top"))


@pytest.mark.parametrize("query", ["Katze", "chat noir", "猫"])
def test_other_languages_find_the_same(bare, showing, query):
    best = bare.search(query, 3, min_probability=0).results
    assert [Path(result.path).name in showing("cat") for result in best] == [True] * 3


@pytest.mark.parametrize(
    "query", ["RPA_1962_0003", "4711", "IMG_7.jpg", "John Smith", "-", '"x 12"']
)
def test_codes_and_names_are_never_guessed_at(bare, query):
    assert bare.searcher.has_text_model
    results = bare.search(query, min_probability=0)
    assert (results.total, {each.read_as for each in results.reading}) == (0, {"unknown"})


def test_a_file_name_is_no_description(bare):
    (result,) = bare.search("007").results
    assert result.path.endswith("007.jpg") and result.matches[0].field == "file"


def test_a_long_list_of_alternatives_is_no_sentence(bare):
    words = ["cat", "horse", "coffee", "flower", "motorcycle", "pagoda", "rocket"]
    assert found(bare, " or ".join(words)) == found(bare, " OR ".join(words)) != set()

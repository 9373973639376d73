"""Searching the whole record, as people type."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchengine.search import fulltext, hints
from searchengine.search.facets import facets
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import QueryError

KENDAL = "DSC01273 IMG_10 IMG_9 n8"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("DSC01273", "DSC01273"),
        ("dsc01273.JPG", "DSC01273"),
        ("file:DSC012", "DSC01273"),
        ("file:img_*.jpg", "IMG_10 IMG_9"),
        ("file:vault/n7", "n7"),
        ("RPA_1962_0003", "IMG_10"),
        ("rpa-1962-0003", "IMG_10"),
        ("RPA 1962 0003", "IMG_10"),
        ("RPA_1962_0009", ""),
        ("identifier:RPA_1962_0003", "IMG_10"),
        ("1962.3", "n5"),
        ("ark:21", "n6"),
        ("Windermere", "DSC01273"),
        ("geese", "IMG_9"),
        ("cloud", "n4"),
        ("bear", "IMG_10 n4 n5"),
        ('"bear"', "IMG_10 n4"),
        ("word:bears", "IMG_10 n4"),
        ("ladybirds nettle", "n5"),
        ('"nettle ladybird"', ""),
        ('"market brown"', ""),
        ("富士", "n6"),
        ("山富", ""),
        ("muller", "IMG_10 n4 n6"),
        ("run", "n6"),
        ("caption:children", "n6"),
        ("Horses--Ohio--1920-1930.", "n6"),
        ("Horses -- Ohio -- 1920-1930", "n6"),
        ("Trick or treat", "n4"),
        ("credit_line:hill", "DSC01273 n5"),
        ("Credit_Line: hill", "DSC01273 n5"),
        ('title:"kendal castle"', "IMG_9"),
        ("title:kendal", KENDAL),
        ("rights:cleared", "DSC01273 IMG_10 n4 n5 n6"),
        ('rights:"cleared"', "DSC01273 IMG_10 n5 n6"),
        ('rights: "not cleared"', "IMG_9"),
        ("rating:>=4", "DSC01273 IMG_9"),
        ("rating:..4", "IMG_10 IMG_9"),
        ("is:portrait", "IMG_9"),
        ("orientation:square", "n4"),
        ("is:panorama", "n5"),
        ("width:>1000", "n5"),
        ("megapixels:1..", "n5"),
        ("date:1934", "IMG_9"),
        ("date:1960s", "DSC01273 IMG_10 n5 n7 n8"),
        ("date:1995–1996", "n6"),
        ("before:1940", "IMG_9"),
        ("after:1962", "IMG_10 n6"),
        ("Kendal 1962", "DSC01273 n8"),
        ("Kendal in the 1960s", "DSC01273 IMG_10 n8"),
        ("Kendal July 1965", "IMG_10"),
        ("Kendal before 1950", "IMG_9"),
        ("Kendal 1934 or 1965", "IMG_10 IMG_9"),
    ],
)
def test_what_a_query_finds(archive, stems, query, expected):
    assert sorted(stems(archive.searcher, query)) == expected.split()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bear not snow", "bear -snow"),
        ("bear without snow", "bear -snow"),
        ("bears but not in the snow", "bear -snow"),
        ("bear with no snow", "bear -snow"),
        ("bear –snow", "bear -snow"),
        ("bear —snow", "bear -snow"),
        ("bear – snow", "bear snow"),
        ("without snow", "-snow"),
        ("horse or bear", "horse OR bear"),
        ("Kendal horse or bear", "Kendal (horse OR bear)"),
        ("Kendal without horse or bear", "Kendal -horse -bear"),
        ("snow or lake horse", "(snow OR lake) horse"),
        ("snow or brown horse", "snow OR (brown horse)"),
        ("horse or teddy bear", "horse OR bear"),
        ("teddy bear or horse", "horse OR bear"),
        ("Kendal without small bears", "Kendal -bear"),
        ("brown or running horse", "(brown OR running) horse"),
        ("bear,snow", "bear snow"),
        ("bear; snow", "bear snow"),
        ("2 bears", "bear"),
        ("photos of bears", "bear"),
    ],
)
def test_a_request_is_read_as_meant(archive, stems, typed, meant):
    assert sorted(stems(archive.searcher, typed)) == sorted(stems(archive.searcher, meant)) != []


@pytest.mark.parametrize("listed", [0, 1, 200])
def test_a_phrase_is_found_however_its_candidates_are_narrowed(archive, stems, monkeypatch, listed):
    """With 1 listed, the photos that share a text are too many and its one position is not."""
    monkeypatch.setattr(fulltext, "_CANDIDATES_LISTED", listed)
    searcher = Searcher(archive.snapshot)
    assert sorted(stems(searcher, "date:1962 RPA_1962")) == ["DSC01273", "n8"]
    assert stems(searcher, 'rights:"to be cleared"') == ["n4"]
    assert sorted(stems(searcher, 'credit_line:"gift of hill"')) == ["DSC01273", "n5"]


def test_a_match_names_its_field_and_keywords_come_first(archive):
    (found,) = archive.search("RPA_1962_0003").results
    assert (found.identifier, found.matches[0].field) == ("RPA_1962_0003", "identifier")
    bears = archive.search("bear", min_probability=1).results
    assert [result.matches[0].word for result in bears] == ["bear", "bear", "polar bear"]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("name", "DSC01273 IMG_9 IMG_10 n4 n5 n6 n7 n8"),
        ("date", "IMG_9 n7 DSC01273 n8 n5 IMG_10 n6 n4"),
        ("newest", "n6 IMG_10 n5 DSC01273 n8 n7 IMG_9 n4"),
    ],
)
def test_results_can_be_sorted(archive, stems, sort, expected):
    assert stems(archive.searcher, "", sort=sort) == expected.split()
    kendal = [name for name in expected.split() if name in KENDAL.split()]
    assert stems(archive.searcher, "kendal", sort=sort) == kendal
    pages = [archive.searcher.search("", 3, n, sort=sort).results for n in (0, 3, 6)]
    assert [r.image_id for page in pages for r in page] == archive.searcher.image_ids(
        "", None, sort
    )


def test_a_part_of_a_number_gets_the_filter_that_finds_it(archive):
    found = archive.search("DSC012")
    assert (found.total, found.suggestions) == (0, ["file:DSC012"])


def test_a_rejected_keyword_is_not_found_through_its_cell(own_archive, stems):
    (photo,) = own_archive.searcher.image_ids("goose", 1)
    own_archive.corrections.reject(photo, "Canada Goose")
    assert stems(own_archive.searcher, "goose") == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("shelf:3", "no filter shelf:.*credit_line"),
        ("width:wide", "needs a number"),
        ("is:round", "not known"),
        ("date:soon", "not a date"),
    ],
)
def test_a_bad_filter_names_its_cause(archive, query, cause):
    with pytest.raises(QueryError, match=cause):
        archive.search(query)


@pytest.mark.parametrize("query", ["", "kendal", "bear OR horse"])
def test_a_facets_count_is_that_of_the_search_it_opens(archive, query):
    found = {facet.name: facet.values for facet in facets(archive.searcher, query)}
    assert {"rights", "creator"} <= found.keys() and not {"title", "donor"} & found.keys()
    for value in (value for values in found.values() for value in values):
        assert value.photos == archive.search(value.query).total < archive.search(query).total
    assert found["rights"][0].value.lower() == "cleared"


def test_the_command_sorts_and_lists_facets(archive, cli):
    arguments = ["search", "kendal", "-horse", "--index", archive.path]
    lines = cli(*arguments, "--min-probability", 1, "--sort", "date").stdout.splitlines()
    assert "IMG_9.jpg  kendal (title)" in lines[0]
    assert "IMG_9.jpg" in cli(*arguments, "rights:not cleared").stdout
    assert '4  rights:"cleared"' in cli("search", "", "--facets", "--index", archive.path).stdout


PIECES = """bear kendal 1962 1960s 2 or not no without and the OR NOT ( ) " - – , : .. * [ % ' \\ /
top title: rights: rating: >= date: file: folder: word: is: is:suggested width: cleared 富 ß ́"""


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES.split(), *" " * 20, "\x00", "\udc80"]), max_size=9))
def test_any_request_gets_results_or_a_reason(archive, pieces):
    query = "".join(pieces)
    hints.complete(archive.searcher, query)
    try:
        found = archive.search(query)
    except QueryError as error:
        assert str(error).endswith(".")
    else:
        assert found.total == len(found.results) == archive.searcher.total(query)
        assert all(archive.search(other).total for other in found.suggestions)


@given(st.text(st.characters(codec="ascii", min_codepoint=1), max_size=12))
def test_a_query_is_split_into_terms_as_the_records_are(archive, text):
    statement = "SELECT catalog.terms_of(catalog.folded(?))"
    assert archive.searcher.postings.text._terms(text) == archive.snapshot.value(statement, [text])

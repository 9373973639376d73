"""Free text, on a collection that has no keywords."""

from pathlib import Path

import numpy as np
import pytest

from searchengine.search import hints, products
from searchengine.web import create_app

MOTORBIKE = "a red motorbike parked outside"
PARAGRAPH = (
    "Sales rose again last quarter, the makers say. Riders are buying more motorcycles than at any "
    "time in a decade, and workshops (most of them small) cannot keep up with repairs to engines. "
    '"Everybody wants a motorbike," one dealer said. Prices are expected to rise in the spring, '
    "when the new touring bikes and scooters arrive in the showrooms."
)


def names(index, query, **options):
    return [Path(result.path).name for result in index.search(query, 100, **options).results]


def test_a_description_finds_its_photos_and_ends(bare, showing):
    found = bare.search(MOTORBIKE, 100)
    assert [(each.text, each.read_as) for each in found.reading] == [(MOTORBIKE, "description")]
    assert {(m.source, m.calibrated) for r in found.results for m in r.matches} == {
        ("text model", False)
    }
    assert set(names(bare, MOTORBIKE)) <= showing("motorcycle")
    assert found.total >= len(showing("motorcycle")) / 2


@pytest.mark.parametrize("absent", ["stapler", "a plate of spaghetti", "xqzzjk"])
def test_something_absent_finds_nothing_and_says_so(bare, album, absent):
    found = bare.search(absent)
    assert (found.total, found.notes) == (0, [f"No photo seems to show “{absent}”."])
    assert bare.search(absent, min_probability=0).total == len(album.words)


def test_descriptions_combine_exactly(bare, album):
    bikes, cats = set(names(bare, MOTORBIKE)), set(names(bare, "cat"))
    assert bikes and cats
    assert set(names(bare, f'"{MOTORBIKE}" OR cat')) == bikes | cats
    assert set(names(bare, f"{MOTORBIKE} AND cat")) == bikes & cats
    assert set(names(bare, f"{MOTORBIKE} -cat is:untagged")) == bikes - cats
    assert set(names(bare, f'-"{MOTORBIKE}"')) == set(album.words) - bikes
    assert names(bare, f"{MOTORBIKE} folder:elsewhere") == []


@pytest.mark.parametrize(
    ("query", "reading"),
    [
        ("cat stapler", [("cat", "keyword"), ("stapler", "description")]),
        ("the cat", [("cat", "keyword")]),
        ('"cat" and "horse"', [("cat", "keyword"), ("horse", "keyword")]),
        ("red motorcycle", [("red motorcycle", "description")]),
        ("sleeping cat", [("sleeping cat", "description")]),
        ("cat on a motorcycle", [("cat on a motorcycle", "description")]),
        ("office stapler", [("office stapler", "description")]),
        ("xylophone AND stapler", [("xylophone", "description"), ("stapler", "description")]),
    ],
)
def test_how_a_query_is_read(bare, query, reading):
    assert [(each.text, each.read_as) for each in bare.search(query).reading] == reading


def test_a_paragraph_is_illustrated(bare, showing):
    found = names(bare, PARAGRAPH)
    assert found and set(found[:3]) <= showing("motorcycle")


def test_no_percentage_is_shown_for_the_text_models_guesses(bare, cli):
    client = create_app(bare).test_client()
    for query in (MOTORBIKE, "cat"):
        grid = client.get("/search", query_string={"q": query}).text.partition('id="grid"')[2]
        assert "match" in grid and "%</b>" not in grid
        lines = cli("search", query, "--index", bare.path).stdout.splitlines()
        assert {line.split()[0] for line in lines} == {"-"}


def test_a_description_has_a_region_and_a_place(bare, showing):
    found = bare.search("motorbike", 100).results
    assert found and all(match.region_id for result in found for match in result.matches)
    sides = [set(names(bare, f"motorbike:{side}")) for side in ("left", "right")]
    assert all(sides) and sides[0] != sides[1]


@pytest.mark.parametrize("word", ["Motorrad", "motocicleta", "オートバイ"])
def test_other_languages_find_the_same_photos(bare, showing, word):
    assert set(names(bare, word, min_probability=0)[:3]) <= showing("motorcycle")


@pytest.mark.parametrize("rows", [1, 3001])
def test_a_scan_in_whole_numbers_is_close_to_the_exact_products(monkeypatch, rows):
    random = np.random.default_rng(0)
    stored = random.integers(-127, 128, (3001, 768), np.int8)
    direction = random.normal(size=768).astype("f")
    monkeypatch.setattr(products, "_ROWS_A_TASK", 1000)
    exact = stored @ direction
    scanned = products.approximate_products(stored[:rows], direction)
    assert scanned == pytest.approx(exact[:rows], abs=0.04 * float(exact.std()))


def test_a_completion_is_counted_unless_that_needs_the_text_model(bare):
    alone, described = (hints.complete(bare.searcher, q)[0] for q in ("motorc", "a red motorc"))
    assert alone.photos == bare.search(alone.query).total > 0
    assert (described.query, described.photos) == ("a red motorcycle", None)

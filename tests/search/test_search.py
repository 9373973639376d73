import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import data

from searchengine.search import hints, postings, searcher, similar
from searchengine.search.syntax import QueryError, quote

WORDS = ["cat", "horse", "coffee cup", "sky", "grass", "stars"]


def names(index, query, **options):
    return [Path(hit.path).name for hit in index.search(query, limit=1000, **options).results]


@pytest.mark.parametrize("word", WORDS)
def test_untagged_photos_are_found_by_what_they_show(shared_index, scenes, word):
    found = set(names(shared_index, f"{word} is:untagged"))
    right = {name for name in scenes.untagged if word in scenes.words[name]}
    assert len(found & right) >= 0.8 * max(len(found), len(right)) > 0


def test_keywords_come_first_and_every_match_has_its_region(shared_index, scenes):
    hits = shared_index.search("horse", limit=1000).results
    keyworded = [
        n for n, words in scenes.words.items() if "horse" in words and n not in scenes.untagged
    ]
    assert {Path(hit.path).name for hit in hits[: len(keyworded)]} == set(keyworded)
    assert [hit.matches[0].source for hit in hits[len(keyworded) - 1 :][:2]] == ["table", "model"]
    assert all(hit.matches[0].region_id // 1000 == hit.image_id for hit in hits)


def queries():
    """A query, and how to work out its probabilities from those of its words."""
    words = st.sampled_from(WORDS).map(lambda word: (quote(word), lambda known: known[word]))

    def both(a, b):
        return f"({a[0]} {b[0]})", lambda k: {
            i: p * b[1](k)[i] for i, p in a[1](k).items() if i in b[1](k)
        }

    def either(a, b):
        def evaluate(known):
            first, second = a[1](known), b[1](known)
            return {i: max(first.get(i, 0), second.get(i, 0)) for i in first | second}

        return f"({a[0]} OR {b[0]})", evaluate

    def without(a):
        return f"(-{a[0]})", lambda known: {i: 1.0 for i in range(1, 121) if i not in a[1](known)}

    return st.recursive(
        words,
        lambda q: st.builds(both, q, q) | st.builds(either, q, q) | st.builds(without, q),
        max_leaves=5,
    )


@pytest.fixture(scope="module")
def matches(shared_index):
    rows = shared_index.sql("SELECT word, image_id, probability FROM matches").rows
    return {word: {i: p for w, i, p in rows if w == word} for word in WORDS}


@given(queries())
def test_boolean_queries_are_exact_over_the_matches_view(shared_index, matches, query):
    text, evaluate = query
    found = shared_index.search(text, limit=1000)
    probabilities = [hit.probability for hit in found.results]
    assert {hit.image_id: hit.probability for hit in found.results} == pytest.approx(
        evaluate(matches)
    )
    assert probabilities == sorted(probabilities, reverse=True)
    assert found.total == len(probabilities)


@given(st.sampled_from(["", "sky", "cat OR grass", "-horse"]), st.integers(1, 40))
def test_pages_join_up(shared_index, query, size):
    whole = shared_index.search(query, limit=3 * size).results
    pages = [shared_index.search(query, size, n * size).results for n in range(3)]
    assert [hit for page in pages for hit in page] == whole


@given(st.text(alphabet="catskyOR -()\":*%\\'é\x00\udc80.1", max_size=20))
def test_any_typing_gets_results_or_a_reason(shared_index, query):
    try:
        found = shared_index.search(query)
    except QueryError as error:
        assert str(error).endswith(".")
    else:
        assert len(found.results) == min(found.total, 50)


@pytest.mark.parametrize("typed", ["HORSE", "hörse", "horses", '"Horse"', "horse,", "the horse"])
def test_case_accents_and_number_do_not_matter(shared_index, typed):
    assert names(shared_index, typed) == names(shared_index, "horse")


def test_a_keyword_of_several_words_needs_no_quotes(shared_index):
    assert names(shared_index, "coffee cups sky") == names(shared_index, '"coffee cup" sky') != []
    assert names(shared_index, "sky -coffee cup") == names(shared_index, 'sky -"coffee cup"')


def test_a_quoted_term_is_not_inflected_or_split(shared_index):
    assert names(shared_index, '"horses"') == names(shared_index, '"horse sky"') == []


def test_an_unknown_word_finds_nothing_and_offers_a_way_on(shared_index):
    found = shared_index.search("hrose")
    assert (found.total, found.suggestions) == (0, ["horse"])
    assert "hrose" in found.notes[0]
    assert shared_index.search("qqqq").suggestions == []
    for query in ("cat OR qqqq", "qqqq OR cat", "cat NOT qqqq", '"qqqq" AND cat'):
        assert shared_index.search(query).suggestions == ["cat"]


def test_an_unknown_word_in_a_longer_request_is_left_out(shared_index):
    found = shared_index.search("hrose sky")
    assert (found.total, found.suggestions[0]) == (shared_index.search("sky").total, "horse sky")
    assert found.notes == ["“hrose” is not a word of this collection, so it was left out."]
    for query in ('"hrose" sky', "hrose is:untagged", "sky X_4711"):
        assert shared_index.search(query).total == 0


def test_zero_ranks_every_photo_with_the_scores_that_are_stored(shared_index, matches):
    everything = shared_index.search("cat", limit=1000, min_probability=0)
    assert everything.total == 120
    probabilities = {hit.image_id: hit.probability for hit in everything.results}
    assert {i: probabilities[i] for i in matches["cat"]} == pytest.approx(matches["cat"], abs=1e-4)
    assert all(hit.matches[0].region_id for hit in everything.results)


@given(st.floats(0, 1))
def test_min_probability_replaces_the_cutoff(shared_index, least):
    everything = shared_index.search("sand", limit=1000, min_probability=0).results
    found = shared_index.search("sand", limit=1000, min_probability=least).results
    assert {h.image_id for h in found} == {h.image_id for h in everything if h.probability >= least}


@given(queries(), st.floats(0, 1), st.floats(0, 1))
def test_a_higher_confidence_never_lets_more_in(shared_index, query, one, other):
    low, high = (set(shared_index.searcher.image_ids(query[0], p)) for p in sorted((one, other)))
    assert high <= low


def test_the_closest_photos_are_those_that_do_not_match(shared_index):
    for query in ("cat -sky", "cat horse stars"):
        matching = shared_index.searcher.image_ids(query)
        ranked = shared_index.search(query, 1000, min_probability=0).results
        expected = [r.image_id for r in ranked if r.image_id not in matching and r.probability]
        closest = shared_index.searcher.closest(query, 1000).results
        assert [result.image_id for result in closest] == expected != []
        assert not any(result.matches for result in closest)


def test_a_large_collection_has_closest_photos_too(shared_index, scenes, monkeypatch):
    monkeypatch.setattr(searcher, "_SCORED_AT_ONCE", 0)
    closest = shared_index.searcher.closest("cat horse stars sky", 5).results
    shown = [scenes.words[Path(result.path).name] for result in closest]
    assert [len({"cat", "horse", "stars", "sky"} & set(words)) for words in shown] == [2] * 5


def test_the_public_tables_give_the_count_of_a_place(shared_index):
    query = "SELECT image_id FROM matches JOIN places USING (image_id, word_id) "
    rows = shared_index.sql(query + "WHERE word = 'sky' AND y <= 40").rows
    assert sorted(shared_index.searcher.image_ids("sky:top")) == sorted(n for (n,) in rows) != []
    assert names(shared_index, "sky: top") == names(shared_index, "sky:top")


def test_a_large_collection_scores_afresh_only_what_it_must(index, monkeypatch):
    expected = [names(index, query, min_probability=0) for query in ("cat", "cat is:untagged")]
    for module in (postings, searcher):
        monkeypatch.setattr(module, "MAX_SCORED_AFRESH", 50)
    first = index.search("cat", limit=5, min_probability=0)
    assert (first.total, [Path(hit.path).name for hit in first.results]) == (120, expected[0][:5])
    assert names(index, "cat is:untagged", min_probability=0) == expected[1]
    with pytest.raises(QueryError, match="narrow the search"):
        names(index, "cat", min_probability=0)


def test_places_come_from_regions(shared_index):
    sky, grass = len(names(shared_index, "sky")), len(names(shared_index, "grass"))
    assert (
        len(names(shared_index, "sky:top")) > 0.8 * sky > 4 * len(names(shared_index, "sky:bottom"))
    )
    assert len(names(shared_index, "grass:bottom")) > 0.8 * grass
    with pytest.raises(QueryError, match="not a place"):
        shared_index.search("sky:sideways")


def test_completion_counts_what_a_search_finds(shared_index):
    (found,) = hints.complete(shared_index.searcher, "sky -coffee c")
    assert found.query == 'sky -"coffee cup"'
    assert found.photos == shared_index.search(found.query).total < shared_index.search("sky").total
    assert hints.complete(shared_index.searcher, "(sky or hor")[0].photos is None


def test_every_example_finds_something(shared_index, archive):
    for index, fewest in ((shared_index, 6), (archive, 5)):
        examples = hints.examples(index.searcher)
        assert len(examples) >= fewest
        assert all(index.search(query).total for query, _ in examples)


def test_related_words_narrow_the_search(shared_index):
    related = hints.related(shared_index.searcher, "cat")
    assert related and "cat" not in related
    for word in related:
        assert (
            0 < shared_index.search(f"cat {quote(word)}").total < shared_index.search("cat").total
        )


@pytest.mark.parametrize("compared", [1000, 40])
def test_similar_photos_share_words(shared_index, scenes, monkeypatch, compared):
    monkeypatch.setattr(similar, "COMPARED", compared)
    hits = shared_index.similar(1, limit=3).results
    assert len(hits) == 3 and 1 not in [hit.image_id for hit in hits]
    assert all(scenes.words["001.jpg"][0] in scenes.words[Path(hit.path).name] for hit in hits)


def test_a_search_by_example_ends_where_likeness_ends(shared_index):
    Image.fromarray(data.page()).save(content := io.BytesIO(), "png")
    assert shared_index.similar_to_upload(content.getvalue()).total == 0
    assert 0 < shared_index.similar(1).total < 119


def test_an_upload_finds_itself(shared_index, scenes):
    best = shared_index.similar_to_upload((scenes.folder / "100.jpg").read_bytes()).results[0]
    assert (Path(best.path).name, best.probability) == ("100.jpg", pytest.approx(1, abs=1e-3))


def test_similar_regions_show_the_same_thing(shared_index, scenes):
    region = shared_index.search("flower").results[0].matches[0].region_id
    hits = shared_index.similar_regions(region, limit=5).results
    assert ["flower" in scenes.words[Path(hit.path).name] for hit in hits] == [True] * 5

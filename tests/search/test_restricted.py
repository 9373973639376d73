"""What a searcher knows once it is restricted to the public photos."""

from dataclasses import asdict

import pytest

from searchengine import SearchEngineError
from searchengine.search import hints, similar
from searchengine.search.syntax import QueryError

PUBLIC = "-rights:embargoed"
SECRETS = ("quagga", "okapi", "wombat", "vault", "0007", "zed", "xerxes", "n7", "n8")


@pytest.fixture(scope="module")
def public(archive):
    return archive.searcher.restricted_to(PUBLIC)


def test_no_table_of_its_snapshot_holds_a_secret(archive, public):
    listed = archive.snapshot.rows(
        "SELECT DISTINCT if(database_name = 'memory', schema_name, database_name) || '.' "
        "|| table_name AS name FROM duckdb_columns() WHERE NOT internal "
        "AND database_name IN ('memory', 'catalog', 'lexicon') "
        "AND schema_name IN ('main', 'internal')"
    )
    # The terms only lead to postings.
    names = {row["name"] for row in listed} - {"catalog.terms"}
    assert {"main.fields", "internal.words", "catalog.images"} < names
    for name in names:
        held = str(public.snapshot.rows(f"SELECT COLUMNS(*)::VARCHAR FROM {name}")).lower()
        assert not [s for s in SECRETS if s != "0007" and s in held], name
        assert "1962_0007" not in held and str(archive.path.parent).lower() not in held, name


@pytest.mark.parametrize(
    "query",
    [*SECRETS, "folder:a", "folder:photos", "file:photos/a", "rights:embargoed", "creator:zed"],
)
def test_nothing_hidden_can_be_found(archive, public, query):
    assert archive.search(query).total
    found = public.search(query, 100, min_probability=0)
    assert (found.total, found.suggestions) == (0, [])


def test_a_private_field_is_like_one_that_does_not_exist(archive, public):
    assert archive.search("donor:xerxes").total == 2
    with pytest.raises(QueryError, match="no filter") as caught:
        public.search("donor:xerxes", 10)
    assert "donor" not in str(caught.value).partition(";")[2]


def test_counts_hints_and_similar_photos_come_from_public_photos(archive, public, stems):
    hidden = archive.searcher.image_ids("rights:embargoed")
    assert not any(map(public.sees, [*hidden, -1, 10**15])) and public.sees(1)
    assert sorted(stems(public, "kendal")) == ["DSC01273", "IMG_10", "IMG_9"]
    assert [word.photos for word in public.vocabulary.exactly("snow")] == [2]
    assert hints.complete(archive.searcher, "qua") and not hints.complete(public, "qua")
    assert archive.search("quaga").suggestions and not public.search("quaga", 10).suggestions
    replies = [
        [asdict(public.search(query, 100, min_probability=0)) for query in ("", "-horse", "snow")],
        [asdict(public.closest("snow", 100)), asdict(similar.like_image(public, 1, 100))],
        hints.related(public, ""),
    ]
    assert not [secret for secret in SECRETS[:4] if secret in str(replies).lower()]
    with pytest.raises(SearchEngineError, match="no analysed photo"):
        similar.like_image(public, hidden[0], 10)


def test_a_value_that_only_contains_the_word_is_not_published(archive, stems):
    found = stems(archive.searcher.restricted_to("rights:cleared"), "", sort="name")
    assert found == ["DSC01273", "IMG_10", "n5", "n6"]


@pytest.mark.parametrize(
    "query",
    [
        "-status:secret",
        "-embargo",
        "-rights:secret",
        "-folder:safe",
        "horse unicorn",
        "horse without own",
        "(horse",
    ],
)
def test_a_query_that_makes_no_sense_publishes_nothing(archive, query):
    with pytest.raises(QueryError):
        archive.searcher.restricted_to(query)


def test_it_follows_corrections(own_archive):
    def restricted():
        return own_archive.searcher.restricted_to("-word:quagga")

    first, second, *_ = restricted().image_ids("")
    assert restricted() is restricted()
    own_archive.corrections.confirm(first, "lantern")
    assert restricted().image_ids("lantern") == [first]
    own_archive.corrections.confirm(first, "quagga")
    assert not restricted().sees(first) and not restricted().vocabulary.exactly("lantern")
    assert restricted().sees(second)
    query = "SELECT count(*) FROM duckdb_databases() WHERE database_name LIKE 'restricted%'"
    assert own_archive.snapshot.value(query) == 1


def test_guesses_can_be_left_out(shared_index):
    def sources(**options):
        found = shared_index.searcher.restricted_to("", **options).search("cat", 200, 0, 0)
        return {match.source for result in found.results for match in result.matches}

    assert (sources(), sources(guesses=False)) == ({"table", "model"}, {"table"})

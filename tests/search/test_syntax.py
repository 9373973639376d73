import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.search.syntax import AllOf, AnyOf, QueryError, Typed, Without, parse, quote


def test_and_binds_tighter_than_or():
    sky, sea, boat = map(Typed, ["sky", "sea", "boat"])
    assert parse("sky sea OR -boat") == AnyOf((AllOf((sky, sea)), AllOf((Without(boat),))))
    assert parse("sky AND NOT boat") == parse("sky -boat")


@pytest.mark.parametrize("word", ["ORCA", "NOTE", "ANDES", "close-up", "or", "-"])
def test_operators_inside_words_are_letters(word):
    assert parse(word) == AllOf((Typed(word),))


def test_a_phones_quotation_marks_work():
    assert parse("“polar bear”") == parse('"polar bear"')


@given(st.text(min_size=1).filter(str.strip))
def test_any_word_can_be_quoted(word):
    assert parse(quote(word)) == AllOf((Typed(word, quoted=True),))


@pytest.mark.parametrize(
    ("query", "cause", "suggestion"),
    [
        ('"polar bear', "quotation mark", "polar bear"),
        ("(sky OR sea", "parentheses", "sky sea"),
        ("sky OR", "each side", "sky"),
        ("(" * 900 + "a" + ")" * 900, "nest", None),
        ("a" * 2001, "2,000 characters", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_query_names_its_cause(query, cause, suggestion):
    with pytest.raises(QueryError, match=cause) as caught:
        parse(query)
    assert caught.value.suggestion == suggestion

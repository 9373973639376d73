from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.text.headings import heading_parts
from searchengine.text.spelling import near_spellings
from searchengine.text.thesaurus import MAX_DEPTH, Rule, Spelling, Thesaurus
from searchengine.text.words import word_key


def thesaurus(words, rules=(), tagged=(), kinds=None, **options):
    spellings = [
        Spelling(word_key(word), n, word, (kinds or {}).get(word, "thing"), photos=1)
        for n, word in enumerate(words, 1)
    ]
    return Thesaurus(spellings, tagged, [Rule(*rule) for rule in rules], **options)


def above(found, word):
    return {term.word for term in found.by_key[word_key(word)].ancestors()}


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", "Dog; dogs; Dogs."),
        ("en", "People; Persons; person"),
        ("en", "People; Persons"),
        ("en", "bus; Buses"),
        ("en", "horse; horses"),
        ("en", "leaf; leaves"),
        ("en", "Lorries; lorry"),
        ("en", "pocket knives; pocket knife"),
        ("en", "firemen; fireman"),
        ("en", "birds of prey; bird of prey"),
        ("en", "wine glasses; wine glass"),
        ("fr", "chevaux; cheval"),
        ("fr", "pommes de terre; pomme de terre"),
        ("it", "gatti; gatto"),
        ("de", "Bäume; Baum"),
        ("de", "Straßen; Straße"),
    ],
)
def test_forms_of_one_word(language, spellings):
    assert len(thesaurus(spellings.split("; "), language=language).terms) == 1


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", "glasses; glass"),
        ("en", "woods; wood"),
        ("en", "shorts; short"),
        ("en", "news; new"),
        ("en", "bass; bas"),
        ("en", "planes; plan"),
        ("en", "leaves; leave"),
        ("en", "pâte; pâté"),
        ("en", "chevaux; cheval"),
        ("fr", "lunettes; lunette"),
        ("fr", "chienne; chien"),
        ("fr", "marches; marcher"),
    ],
)
def test_words_that_only_look_like_forms(language, spellings):
    assert len(thesaurus(spellings.split("; "), language=language).terms) == 2


def test_a_name_has_no_plural():
    found = thesaurus(
        ["Rose", "roses", "Wells", "well"], kinds={"Rose": "person", "Wells": "place"}
    )
    assert len(found.terms) == 4


def test_the_papers_recipes_merge_only_by_rule():
    found = thesaurus(
        ["tree", "trees", "cat", "cats"], [("merge", "cats", "cat")], merges_forms=False
    )
    assert [term.word for term in found.terms] == ["tree", "trees", "cat"]


def test_a_merge_keeps_the_id_and_name_of_the_preferred_word():
    rules = [("merge", "Lorries", "Trucks"), ("merge", "Vans", "Lorries")]
    (term,) = thesaurus(["Lorries", "Trucks", "Vans", "lorry"], rules).terms
    assert (term.word, term.word_id) == ("Trucks", 2)


def test_the_later_of_a_switch_and_a_change_of_kind_holds():
    switch, change = ("predict", "Rex", "yes"), ("kind", "Rex", "person")
    assert thesaurus(["Rex"], [switch, change]).terms[0].predict is None
    assert thesaurus(["Rex"], [change, switch]).terms[0].predict is True


def test_a_date_or_place_does_not_take_in_every_photo_of_a_thing():
    kinds = dict.fromkeys(["Ohio", "Illinois", "Springfield", "Dayton"], "place") | {"2019": "date"}
    tagged = [("wedding", "2019"), ("wedding", "ohio"), ("dayton", "ohio")]
    tagged += [("springfield", "ohio"), ("springfield", "illinois")]
    found = thesaurus([*kinds, "Wedding"], tagged=tagged, kinds=kinds)
    assert [above(found, w) for w in ("Wedding", "Springfield", "Dayton")] == [
        set(),
        set(),
        {"Ohio"},
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_a_hierarchy_has_a_greatest_depth(step):
    words = [f"level {n}" for n in range(MAX_DEPTH + 1)]
    rules = [("broader", below, top) for top, below in pairwise(words)][::step]
    assert len(thesaurus(words, rules).left_out) == 1
    assert not thesaurus(words, rules[1:]).left_out


WORDS = ["cat", "cats", "dog", "pet", "animal", "beast"]
word = st.sampled_from(WORDS)
rule = st.tuples(st.sampled_from(["merge", "distinct", "broader", "detach"]), word, word)


@given(st.lists(rule, max_size=12), st.lists(st.tuples(word, word), max_size=4))
def test_any_rules_give_words_without_loops(rules, tagged):
    found = thesaurus(WORDS, rules, tagged)
    assert sorted(each.key for term in found.terms for each in term.spellings) == sorted(WORDS)
    assert len({term.word_id for term in found.terms}) == len(found.terms)
    for term in found.terms:
        assert term not in term.ancestors()
        assert found.by_key[word_key(term.word)] is term


@pytest.mark.parametrize(
    ("heading", "parts"),
    [
        ("Horses--Ohio--1920-1930.", ["Horses", "Ohio", "1920-1930"]),
        ("Barns -- Washington (D.C.)", ["Barns", "Washington (D.C.)"]),
        ("Mills—U.S.", ["Mills", "U.S."]),
        ("Horse-drawn vehicles", ["Horse-drawn vehicles"]),
        ("--draft--", ["--draft--"]),
    ],
)
def test_library_headings(heading, parts):
    assert heading_parts(heading) == parts


def test_slips_are_told_from_other_words():
    words = "Dog; Dgos; horse; house; ice cream; Ice-creams; Plot 7; Plot 8; pheasant; fesant; "
    words = (words + "Marie Curie; Curie, Marie; cat; car; glass; glasses").split("; ")
    pairs = {frozenset((words[a], words[b])) for a, b, _ in near_spellings(words, len(words), "en")}
    expected = [("Dgos", "Dog"), ("Ice-creams", "ice cream"), ("fesant", "pheasant")]
    assert pairs == set(map(frozenset, [*expected, ("Curie, Marie", "Marie Curie")]))

import pytest

from searchengine.collection.thesauri import read_thesaurus, thesaurus_file
from searchengine.collection.thesauri.entries import Entry, as_rules
from searchengine.errors import SearchEngineError

ENTRIES = [
    Entry("Animals"),
    Entry("Pets & <friends>"),
    Entry("Dog", ["Animals", "Pets & <friends>"], ["hound", "Köter; cur"]),
    Entry("Puppy", ["Dog"], ['=1+"1"']),
    Entry("Curie, Marie"),
]
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"
ENTITIES = "".join(f'<!ENTITY a{n} "' + f"&a{n - 1};" * 10 + '">' for n in range(1, 8))
SWELLING = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a0 "word">{ENTITIES}]><a>&a7;</a>'


def rules_of(tmp_path, name, content, language="en"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return set(as_rules(read_thesaurus(path, language), language)[0])


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.ttl", "a.rdf", "a.nt", "a.jsonld"])
def test_an_export_is_read_back_whole(tmp_path, name):
    content = thesaurus_file(ENTRIES, name, "en")
    assert rules_of(tmp_path, name, content) == set(as_rules(ENTRIES, "en")[0])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "[Animals]\n\tDog\n\t\t{hound}\n\t\tPuppy\n"),
        ("a.txt", "Animals\r\n  Dog \r\n\r\n    Puppy\r\n    {hound}".encode("utf-16")),
        ("a.csv", "Term;BT;Used for\nDog;Animals;hound\nPuppy;Dog;\n"),
        ("a.csv", "word,use,narrower\nhound,Dog,\nAnimals|Dog,,Puppy\n"),
        (
            "a.ttl",
            SKOS + ':s a skos:ConceptScheme; skos:prefLabel "Scheme". '
            ':a skos:prefLabel "Tiere"@de, "Animals"@en-GB; skos:narrower :d. '
            ':d skos:prefLabel "Dog"@en; skos:altLabel "hound"@en, "Hund"@de. '
            ':p skos:prefLabel "Puppy"; skos:broader :d, :elsewhere.',
        ),
    ],
)
def test_ways_to_write_one_thesaurus(tmp_path, name, content):
    assert rules_of(tmp_path, name, content) == {
        *(("term", word, None) for word in ("Animals", "Dog", "Puppy")),
        ("broader", "Dog", "Animals"),
        ("broader", "Puppy", "Dog"),
        ("merge", "hound", "Dog"),
    }


def test_a_synonym_never_makes_one_word_of_two():
    entries = [Entry("Robin", [], ["bird", "redbreast"]), Entry("Wren", [], ["birds", "Robins"])]
    rules, ambiguous = as_rules(entries, "en")
    assert [rule for rule in rules if rule.action == "merge"] == [("merge", "redbreast", "Robin")]
    assert ambiguous == ["Robins", "bird", "birds"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", "Dog", "format is not known"),
        ("a.txt", "\n\n", "no words"),
        ("a.txt", "{hound}", "line 1 has a synonym"),
        ("a.txt", "word\tbroader\nDog\tAnimals", "line 1 has several columns"),
        ("a.csv", "colour,size\nred,1", "a column headed word"),
        ("a.csv", "word,kind\nDog,animal", "line 2 has the kind “animal”"),
        ("a.ttl", SKOS + ":a skos:prefLabel", "not valid Turtle"),
        ("a.rdf", "<?xml version='1.0'?><a", "not valid RDF/XML"),
        pytest.param("a.rdf", SWELLING, "not valid RDF/XML: .*entity", id="entities"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(SearchEngineError, match=cause):
        rules_of(tmp_path, name, content)

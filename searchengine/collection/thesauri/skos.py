"""SKOS, the W3C's model of a thesaurus, in any of RDF's usual notations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from lxml import etree
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from searchengine.collection.thesauri.entries import Entry
from searchengine.errors import SearchEngineError
from searchengine.text.words import tidy, word_key

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_NOT_CONCEPTS = {f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")}
_SCHEME = "urn:searchengine:words"
_NOTATIONS = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".jsonld": RdfFormat.JSON_LD}

Properties = defaultdict[str, defaultdict[object, list[object]]]
"""Each property's values, by their subject."""


def read(content: bytes, suffix: str, language: str) -> list[Entry]:
    """Labels in other languages than the collection's serve only for a concept that has none."""
    graph = _parse(content.removeprefix(b"\xef\xbb\xbf"), suffix)
    entries = {}
    for concept in dict.fromkeys([*graph[f"{_SKOS}prefLabel"], *graph[f"{_SKOS_XL}prefLabel"]]):
        if any(getattr(each, "value", "") in _NOT_CONCEPTS for each in graph[_TYPE][concept]):
            continue
        if preferred := _labels(graph, concept, "prefLabel"):
            chosen = next(filter(preferred.get, (language, "", "en")), min(preferred))
            synonyms = [
                text
                for name in ("altLabel", "hiddenLabel")
                for code, texts in _labels(graph, concept, name).items()
                for text in texts
                if code in (chosen, language, "")
            ]
            word, *regional = preferred[chosen]
            entries[concept] = Entry(word, synonyms=regional + synonyms)
    links = [(c, above) for c, parents in graph[f"{_SKOS}broader"].items() for above in parents]
    links += [(c, above) for above, children in graph[f"{_SKOS}narrower"].items() for c in children]
    for concept, above in dict.fromkeys(links):
        if concept in entries and above in entries:
            entries[concept].broader.append(entries[above].word)
    return list(entries.values())


def write(entries: Sequence[Entry], suffix: str, language: str) -> bytes:
    notation = _NOTATIONS.get(suffix, RdfFormat.RDF_XML)
    content = serialize(_triples(entries, language), format=notation, prefixes={"skos": _SKOS})
    assert content is not None
    return content


def _parse(content: bytes, suffix: str) -> Properties:
    is_xml = content.lstrip().startswith((b"<?xml", b"<rdf:", b"<!", b"\xff\xfe<", b"\xfe\xff"))
    notation = _NOTATIONS.get(suffix, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE)
    graph: Properties = defaultdict(lambda: defaultdict(list))
    try:
        if notation == RdfFormat.RDF_XML:
            # libxml2 reads any encoding, and stops entities that swell without end.
            parser = etree.XMLParser(resolve_entities="internal", no_network=True)
            content = etree.tostring(etree.fromstring(content, parser), encoding="utf-8")
        for quad in parse(content, notation, base_iri="file:///thesaurus", lenient=True):
            graph[quad.predicate.value][quad.subject].append(quad.object)
    except SyntaxError as error:
        raise SearchEngineError(f"it is not valid {notation.name}: {error.msg}.") from error
    return graph


def _labels(graph: Properties, concept: object, name: str) -> dict[str, list[str]]:
    """By language, without its region; "" for those that name none."""
    values = list(graph[f"{_SKOS}{name}"].get(concept, []))
    for label in graph[f"{_SKOS_XL}{name}"].get(concept, []):
        values += graph[f"{_SKOS_XL}literalForm"].get(label, [])
    labels: dict[str, list[str]] = {}
    for value in values:
        if isinstance(value, Literal) and (text := tidy(value.value)):
            labels.setdefault((value.language or "").lower().partition("-")[0], []).append(text)
    return labels


def _triples(entries: Sequence[Entry], language: str) -> Iterator[Triple]:
    def concept(word: str) -> NamedNode:
        return NamedNode(f"{_SCHEME}:{quote(word_key(word), safe='')}")

    def skos(name: str) -> NamedNode:
        return NamedNode(_SKOS + name)

    scheme, is_a = NamedNode(_SCHEME), NamedNode(_TYPE)
    yield Triple(scheme, is_a, skos("ConceptScheme"))
    for entry in entries:
        subject = concept(entry.word)
        yield Triple(subject, is_a, skos("Concept"))
        yield Triple(subject, skos("inScheme" if entry.broader else "topConceptOf"), scheme)
        yield Triple(subject, skos("prefLabel"), Literal(entry.word, language=language))
        for synonym in entry.synonyms:
            yield Triple(subject, skos("altLabel"), Literal(synonym, language=language))
        for parent in entry.broader:
            yield Triple(subject, skos("broader"), concept(parent))

"""Adds keywords to an XMP sidecar, and takes them out again, leaving all else as it is.

The sidecar itself records what was added, so that it can be taken back without the index.
"""

import hashlib
from collections.abc import Iterable, Sequence

from lxml import etree

from searchengine.collection.metadata.xmp import NAMESPACES, parse_packet, qualified
from searchengine.text.words import is_exported_prediction

KeywordPath = tuple[str, ...]

# Each field that holds keywords, with its kind of list and the separator between levels.
# dc:subject is read by everything, and has no levels.
_FIELDS = {
    "dc:subject": ("rdf:Bag", None),
    "lr:hierarchicalSubject": ("rdf:Bag", "|"),
    "digiKam:TagsList": ("rdf:Seq", "/"),
}
_ADDED_WORDS = "searchengine:AddedWords"
_ADDED_FIELDS = "searchengine:AddedFields"  # each with a digest of the keywords copied into it
_ADDED_FILE = "searchengine:AddedFile"  # a digest of the sidecar as it was first made

EMPTY = f"""<x:xmpmeta xmlns:x="{NAMESPACES["x"]}">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
""".encode()


class Packet:
    def __init__(self, content: bytes) -> None:
        """Raises `ValueError` unless all of the content is understood, so that none is lost."""
        self._tree = parse_packet(content, salvage=False)
        self._rdf = next(self._tree.iter(qualified("rdf:RDF")))

    def __bytes__(self) -> bytes:
        return bytes(etree.tostring(self._tree, encoding="utf-8")) + b"\n"

    def digest(self) -> str:
        """Of what it says, whatever the layout."""
        return _digest(
            repr((element.tag, sorted(element.attrib.items()), (element.text or "").strip()))
            for element in self._rdf.iter(etree.Element)
        )

    @property
    def added_words(self) -> list[str]:
        return self._texts(_ADDED_WORDS)

    @property
    def predictions(self) -> list[str]:
        """As `dc:subject` has them, with their mark."""
        return list(filter(is_exported_prediction, self._texts("dc:subject")))

    @property
    def has_keywords(self) -> bool:
        return self._property("dc:subject") is not None

    def add(
        self, words: Sequence[str], predictions: Sequence[KeywordPath], own: Sequence[KeywordPath]
    ) -> None:
        """`own` is the keywords that the photo has already.

        Programs read the first of the fields that they find, so a new field must repeat those.
        """
        added_fields = []
        for field, (container, separator) in _FIELDS.items():
            if self._property(field) is None:
                copied = _spelled(own, separator)
                added_fields.append(f"{field} {_digest(sorted(copied))}")
                self._append(field, container, copied)
            self._append(field, container, [*words, *_spelled(predictions, separator)])
        self._append(_ADDED_WORDS, "rdf:Bag", words)
        self._append(_ADDED_FIELDS, "rdf:Bag", added_fields)

    def mark_as_new(self, digest: str) -> None:
        self._append(_ADDED_FILE, "rdf:Bag", [digest])

    def take_back(self) -> str | None:
        """Undoes `add`. Returns the digest given to `mark_as_new`, if there was one."""
        words, added_fields = set(self.added_words), self._texts(_ADDED_FIELDS)
        first_digest = next(iter(self._texts(_ADDED_FILE)), None)
        for field, (_, separator) in _FIELDS.items():
            for item in self._items(field):
                text = item.text or ""
                root = text.split(separator)[0] if separator else text
                if text in words or is_exported_prediction(text) or is_exported_prediction(root):
                    _remove(item)
            # A field that someone has edited since is theirs now.
            if f"{field} {_digest(sorted(self._texts(field)))}" in added_fields:
                _remove(self._property(field))
        for record in (_ADDED_WORDS, _ADDED_FIELDS, _ADDED_FILE):
            _remove(self._property(record))
        return first_digest

    def _property(self, name: str) -> etree._Element | None:
        return self._rdf.find(f"*/{qualified(name)}")

    def _items(self, name: str) -> list[etree._Element]:
        return list(self._rdf.iterfind(f"*/{qualified(name)}/*/{qualified('rdf:li')}"))

    def _texts(self, name: str) -> list[str]:
        return [item.text or "" for item in self._items(name)]

    def _append(self, name: str, container: str, texts: Sequence[str]) -> None:
        present = set(self._texts(name))
        if not (texts := [text for text in texts if text not in present]):
            return
        if any(qualified(name) in description.attrib for description in self._rdf):
            raise ValueError(f"its {name} is not a list")
        if (element := self._property(name)) is None:
            element = _add_child(self._description(), name)
        if (element.text or "").strip():
            raise ValueError(f"its {name} is not a list")
        items = next(element.iterchildren(etree.Element), None)
        items = _add_child(element, container) if items is None else items
        for text in texts:
            _add_child(items, "rdf:li").text = text

    def _description(self) -> etree._Element:
        if (description := self._rdf.find(qualified("rdf:Description"))) is None:
            description = _add_child(self._rdf, "rdf:Description")
            description.set(qualified("rdf:about"), "")
        return description


def _spelled(paths: Sequence[KeywordPath], separator: str | None) -> list[str]:
    if not separator:
        return list(dict.fromkeys(path[-1] for path in paths))
    # A photo's flat list repeats the levels of its hierarchies, which are no new roots.
    levels = {(name,) for path in paths if len(path) > 1 for name in path}
    return list(dict.fromkeys(separator.join(path) for path in paths if path not in levels))


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


def _add_child(parent: etree._Element, name: str) -> etree._Element:
    """Indented by one space a level, as photo programs do."""
    prefix = name.partition(":")[0]
    outer = "\n" + " " * sum(1 for _ in parent.iterancestors())
    if len(parent):
        parent[-1].tail = outer + " "
    else:
        parent.text = outer + " "
    child = etree.SubElement(parent, qualified(name), nsmap={prefix: NAMESPACES[prefix]})
    child.tail = outer
    return child


def _remove(element: etree._Element | None) -> None:
    if element is not None:
        if (before := element.getprevious()) is not None:
            before.tail = element.tail
        element.getparent().remove(element)

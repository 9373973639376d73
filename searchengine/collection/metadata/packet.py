"""Edits an XMP packet, leaving all else in it as it is."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import TypeAlias

from lxml import etree

from searchengine.collection.metadata.xmp import NAMESPACES, parse_packet, qualified

Element: TypeAlias = etree._Element

EMPTY = f"""<x:xmpmeta xmlns:x="{NAMESPACES["x"]}">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
""".encode()

_XML = "{http://www.w3.org/XML/1998/namespace}"
_ABOUT = qualified("rdf:about")
_SYNTAX = (qualified("rdf:"), _XML)


class Packet:
    """A property is known by its `name`, as `dc:subject`, or by its `tag`, as lxml spells it."""

    def __init__(self, content: bytes, salvage: bool = False) -> None:
        """Raises `ValueError` unless all of the content is understood, so that none is lost."""
        self._tree = parse_packet(content, salvage=salvage)
        self._rdf = next(self._tree.iter(qualified("rdf:RDF")))

    def __bytes__(self) -> bytes:
        return bytes(etree.tostring(self._tree, encoding="utf-8")) + b"\n"

    def digest(self) -> str:
        """Of what it says, whatever the indentation."""
        return digest(
            repr((element.tag, sorted(element.attrib.items()), (element.text or "").strip()))
            for element in self._rdf.iter(etree.Element)
        )

    def properties(self) -> Iterator[Element]:
        """Each as an element, though it may be written as an attribute."""
        for description in self._rdf.iterchildren(etree.Element):
            for tag, text in description.attrib.items():
                if tag.startswith("{") and not tag.startswith(_SYNTAX):
                    own = {p: uri for p, uri in description.nsmap.items() if f"{{{uri}}}" in tag}
                    element = etree.Element(tag, nsmap=own)
                    element.text = text
                    yield element
            yield from description.iterchildren(etree.Element)

    def has(self, name: str) -> bool:
        return qualified(name) in {each.tag for each in self.properties()}

    def remove(self, tag: str) -> None:
        for description in list(self._rdf.iterchildren(etree.Element)):
            description.attrib.pop(tag, None)
            for element in description.findall(tag):
                _remove(element)
                # ExifTool gives each namespace a description of its own.
                if (
                    not len(description)
                    and {*description.attrib} <= {_ABOUT}
                    and len(self._rdf) > 1
                ):
                    _remove(description)

    def add_copy(self, element: Element) -> None:
        _attach(self._description(), deepcopy(element))

    def items(self, name: str) -> list[str]:
        return [item.text or "" for item in self._items(name)]

    def remove_items(self, name: str, texts: set[str]) -> None:
        for item in self._items(name):
            if (item.text or "") in texts:
                _remove(item)

    def add_items(self, name: str, container: str, texts: Iterable[str]) -> None:
        """Those that the list lacks. It is made if need be, as an `rdf:Bag` or `rdf:Seq`."""
        present = set(self.items(name))
        if not (new := [text for text in dict.fromkeys(texts) if text not in present]):
            return
        if any(qualified(name) in description.attrib for description in self._rdf):
            raise ValueError(f"its {name} is not a list")
        if (element := self._rdf.find(f"*/{qualified(name)}")) is None:
            element = _add_child(self._description(), name)
        if (element.text or "").strip():
            raise ValueError(f"its {name} is not a list")
        items = next(element.iterchildren(etree.Element), None)
        items = _add_child(element, container) if items is None else items
        for text in new:
            _add_child(items, "rdf:li").text = text

    def _items(self, name: str) -> list[Element]:
        return list(self._rdf.iterfind(f"*/{qualified(name)}/*/{qualified('rdf:li')}"))

    def _description(self) -> Element:
        if (description := self._rdf.find(qualified("rdf:Description"))) is None:
            description = _add_child(self._rdf, "rdf:Description")
            description.set(_ABOUT, "")
        return description


def new_property(name: str, container: str | None, texts: Sequence[str]) -> Element:
    """Plain text if there is no `container`, else a list of that kind."""
    element = _element(name)
    if container is None:
        element.text = texts[0]
        return element
    items = _add_child(element, container)
    for text in texts[:1] if container == "rdf:Alt" else texts:
        item = _add_child(items, "rdf:li")
        item.text = text
        if container == "rdf:Alt":
            item.set(f"{_XML}lang", "x-default")
    return element


def value_digest(element: Element) -> str:
    """Of a property's values alone, as programs turn elements into attributes and back."""
    texts = [
        text.strip()
        for each in element.iter(etree.Element)
        for tag, text in [("", each.text or ""), *each.attrib.items()]
        if not tag.startswith(_SYNTAX)
    ]
    return digest(sorted(filter(None, texts)))


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


def _element(name: str) -> Element:
    prefix = name.partition(":")[0]
    return etree.Element(qualified(name), nsmap={prefix: NAMESPACES[prefix]})


def _add_child(parent: Element, name: str) -> Element:
    return _attach(parent, _element(name))


def _attach(parent: Element, child: Element) -> Element:
    """Indented by one space a level, as photo programs do."""
    outer = "\n" + " " * sum(1 for _ in parent.iterancestors())
    if len(parent):
        parent[-1].tail = outer + " "
    else:
        parent.text = outer + " "
    parent.append(child)
    child.tail = outer
    return child


def _remove(element: Element) -> None:
    if (before := element.getprevious()) is not None:
        before.tail = element.tail
    element.getparent().remove(element)

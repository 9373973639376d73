"""Reads what people wrote in an XMP packet, whichever way the program laid out its RDF."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from searchengine.text.words import Keyword, merged, path_keywords

NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpRights": "http://ns.adobe.com/xap/1.0/rights/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "acdsee-rs": "http://ns.acdsee.com/regions/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "searchengine": "urn:searchengine:export:1/",
}
# Face regions and edit histories make the largest packets, of a few megabytes.
MAX_PACKET_BYTES = 64 << 20

_PLACE_FIELDS = ("Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country")
_PLACE_PARTS = ("Sublocation", "City", "ProvinceState", "CountryName")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# Microsoft's own programs write its namespaces both with and without the closing slash.
_UNCLOSED = re.compile(rb"(http://ns\.microsoft\.com/photo/1\.[02])(?=[\"'])")


@cache
def qualified(name: str) -> str:
    """`dc:subject` as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def parse_packet(packet: bytes, *, salvage: bool) -> etree._ElementTree:
    """Raises `ValueError` for what is not XMP. `salvage` keeps what it can of damaged XML."""
    if len(packet) > MAX_PACKET_BYTES:
        raise ValueError(f"it is larger than {MAX_PACKET_BYTES >> 20} MB")
    parser = etree.XMLParser(recover=salvage, resolve_entities=False)
    try:
        root = etree.fromstring(packet, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"its XML is damaged ({error.msg})") from error
    if root is None or next(root.iter(qualified("rdf:RDF")), None) is None:
        raise ValueError("it is not XMP")
    return root.getroottree()


class Xmp:
    """The properties of a photo's packets: none, one, or a JPEG's standard and extended ones."""

    def __init__(self, *packets: bytes, salvage: bool = False) -> None:
        trees = [
            parse_packet(_UNCLOSED.sub(rb"\1/", packet), salvage=salvage) for packet in packets
        ]
        self._descriptions = [
            description
            for tree in trees
            for rdf in tree.iter(qualified("rdf:RDF"))
            for description in rdf.iterchildren(etree.Element)
        ]
        self._present = {
            tag
            for description in self._descriptions
            for tag in (*description.attrib, *(child.tag for child in description))
        }

    def values(self, name: str, translations: bool = True) -> list[str]:
        """The text of a property, or of each item of its list, the default language first."""
        parents = self._descriptions if self.has(name) else []
        return [text for parent in parents for text in _values(parent, name, translations)]

    def first(self, *names: str) -> str | None:
        return next((text for name in names for text in self.values(name)), None)

    def has(self, name: str) -> bool:
        return qualified(name) in self._present

    def hierarchy(self) -> list[list[str]]:
        """Each keyword's path from its root."""
        piped = self.values("lr:hierarchicalSubject") + self.values("mediapro:CatalogSets")
        piped += self.values("acdsee:keywords")
        slashed = self.values("digiKam:TagsList") + self.values("MicrosoftPhoto:LastKeywordXMP")
        slashed += self.values("MicrosoftPhoto:LastKeywordIPTC")
        # Programs write both forms, and only the piped one can tell "AC/DC" from a hierarchy.
        known = {path.replace("|", "/") for path in piped}
        paths = [path.split("|") for path in piped]
        if not self.has("digiKam:TagsList"):  # digiKam repeats its tags as ACDSee's categories
            paths += [path for text in self.values("acdsee:categories") for path in _assigned(text)]
        return paths + [path.split("/") for path in slashed if path not in known]

    def names(self) -> tuple[Keyword, ...]:
        """The people and places that have fields of their own."""
        people = self.values("Iptc4xmpExt:PersonInImage")
        places = [place for name in _PLACE_FIELDS for place in self.values(name)]
        for region in self._inside("mwg-rs:Regions"):
            if {"Face", "Pet"}.intersection(_values(region, "mwg-rs:Type")):
                people += _values(region, "mwg-rs:Name")
        for region in self._inside("MP:RegionInfo"):
            people += _values(region, "MPReg:PersonDisplayName")
        for region in self._inside("acdsee-rs:Regions"):
            if "auto" not in _values(region, "acdsee-rs:NameAssignType"):
                people += _values(region, "acdsee-rs:Name")
        for place in self._inside("Iptc4xmpExt:LocationShown", "Iptc4xmpExt:LocationCreated"):
            places += [v for part in _PLACE_PARTS for v in _values(place, f"Iptc4xmpExt:{part}")]
        return merged(
            [keyword for name in people for keyword in path_keywords([name], "person")]
            + [keyword for name in places for keyword in path_keywords([name], "place")]
        )

    def _inside(self, *names: str) -> Iterator[etree._Element]:
        for description in self._descriptions:
            for structure in description.iterchildren(*map(qualified, names)):
                yield from structure.iter(etree.Element)


def _assigned(categories: str) -> list[list[str]]:
    """The paths of ACDSee's categories, which are XML inside the XMP."""
    try:
        root = etree.fromstring(
            categories.encode(), etree.XMLParser(recover=True, resolve_entities=False)
        )
    except etree.XMLSyntaxError:
        return []
    return [
        [level.text or "" for level in [category, *category.iterancestors("Category")]][::-1]
        for category in ([] if root is None else root.iter("Category"))
        if category.get("Assigned") == "1"
    ]


def _values(parent: etree._Element, name: str, translations: bool = True) -> list[str]:
    tag = qualified(name)
    texts = [parent.get(tag)]
    for child in parent.iterchildren(tag):
        items = list(child.iter(qualified("rdf:li"))) or [child]
        items.sort(key=lambda item: item.get(_LANGUAGE) != "x-default")
        if not translations and child.find(qualified("rdf:Alt")) is not None:
            items = [item for item in items if item.text and item.text.strip()][:1]
        texts += [item.text for item in items]
    return [text.strip() for text in texts if text and text.strip()]

"""What a sidecar is given: our words, and whatever of the photo's own it would otherwise hide.

digiKam and darktable go by a sidecar alone once there is one.
"""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from searchengine.collection.metadata import iptc as iim
from searchengine.collection.metadata.additions import (
    FLAT,
    KEYWORD_FIELDS,
    SLASHED,
    Additions,
    KeywordPath,
    spelled,
)
from searchengine.collection.metadata.packet import (
    Element,
    Packet,
    digest,
    new_property,
    value_digest,
)
from searchengine.collection.metadata.reading import Metadata
from searchengine.collection.metadata.xmp import NAMESPACES, Xmp, qualified
from searchengine.text.words import tidy

_CONTAINERS = {FLAT: "rdf:Bag", "lr:hierarchicalSubject": "rdf:Bag", SLASHED: "rdf:Seq"}
_FIELD_PROPERTIES = {
    "title": ("dc:title", "rdf:Alt"),
    "headline": ("photoshop:Headline", None),
    "creator": ("dc:creator", "rdf:Seq"),
    "credit": ("photoshop:Credit", None),
    "rights": ("dc:rights", "rdf:Alt"),
    "rating": ("xmp:Rating", None),
    "identifier": ("dc:identifier", None),
}
_IPTC_PROPERTIES = {
    "Iptc4xmpCore:Location": 92,
    "photoshop:City": 90,
    "photoshop:State": 95,
    "photoshop:Country": 101,
    "Iptc4xmpCore:CountryCode": 100,
    "photoshop:Instructions": 40,
    "photoshop:AuthorsPosition": 85,
    "photoshop:TransmissionReference": 103,
    "photoshop:Source": 115,
    "photoshop:CaptionWriter": 122,
}
# These describe the file's own pixels. In a sidecar they would turn or develop the photo again.
_NOT_COPIED = (
    qualified("tiff:Orientation"),
    qualified("xmp:Thumbnails"),
    *map(qualified, KEYWORD_FIELDS),
    f"{{{NAMESPACES['searchengine']}}}",
    "{http://ns.adobe.com/camera-raw-settings/",
    "{http://ns.adobe.com/xap/1.0/mm/}",
    "{http://ns.adobe.com/xmp/note/}",
    "{http://ns.adobe.com/hdr-gain-map/",
    "{http://darktable.sf.net/}",
    "{http://ns.google.com/photos/1.0/image/}",
    "{http://ns.google.com/photos/1.0/depthmap/}",
    "{http://ns.google.com/photos/1.0/container/}",
    "{http://ns.google.com/photos/1.0/camera/}",
)


def add_keywords(
    packet: Packet,
    additions: Additions,
    own: Sequence[KeywordPath],
    predictions: Sequence[KeywordPath],
    is_for_lightroom: bool,
) -> None:
    """`own` is the keywords that the photo has already.

    Programs read the first of the fields that they find, so a field that we make must repeat
    those. `additions.fields` comes with the fields that an earlier export made.
    """
    # A photo's flat list repeats the levels of its hierarchies, which are no new roots.
    levels = {(name,) for path in own if len(path) > 1 for name in path}
    made_before, additions.fields = additions.fields, {}
    for name, container in _CONTAINERS.items():
        # Lightroom would leave digiKam's list as it is, with the keywords that it has replaced.
        if name == SLASHED and is_for_lightroom and not packet.has(name):
            continue
        if name in made_before or not packet.has(name):
            present = set(packet.items(name))
            repeated = [path for path in own if name == FLAT or path not in levels]
            copied = [path for path in repeated if spelled([path], name)[0] not in present]
            additions.fields[name] = digest(sorted(set(spelled(copied, name))))
            additions.copied[name] = [*additions.copied.get(name, ()), *spelled(copied, name)]
            packet.add_items(name, container, spelled(copied, name))
        packet.add_items(name, container, spelled([*additions.paths, *predictions], name))


def copy_properties(packet: Packet, additions: Additions, sources: Sequence[Metadata]) -> None:
    """All but keywords, each from the first source that has it."""
    settled = {each.tag for each in packet.properties()} | additions.copied_values.keys()
    for source in sources:
        for element in _properties(source):
            if element.tag not in settled and not element.tag.startswith(_NOT_COPIED):
                settled.add(element.tag)
                packet.add_copy(element)
                additions.copied_values[element.tag] = value_digest(element)


def _properties(source: Metadata) -> Iterator[Element]:
    """Its XMP as it stands, with what only IPTC or EXIF holds, or holds in a later version."""
    xmp = Xmp(*source.packets, salvage=True)
    captions = [source.caption] if source.caption else []
    values: list[tuple[str, str | None, list[str]]] = [("dc:description", "rdf:Alt", captions)]
    for field, (name, container) in _FIELD_PROPERTIES.items():
        values += [(name, container, [each.value for each in source.fields if each.name == field])]
    for name, container, texts in values:
        if texts and texts[0] != tidy(xmp.first(name) or ""):
            yield new_property(name, container, texts)
    for packet in source.packets:
        for element in Packet(packet, salvage=True).properties():
            # An entity that was left unresolved would mean nothing in another file.
            if next(element.iter(etree.Entity), None) is None:
                yield element
    if source.iptc:
        for name, dataset in _IPTC_PROPERTIES.items():
            if texts := list(filter(None, map(tidy, source.iptc.values(dataset)))):
                yield new_property(name, None, texts)
        for text in source.iptc.values(iim.DATE_CREATED):
            if day := re.fullmatch("([0-9]{4})([0-9]{2})([0-9]{2})", text):
                date = "-".join(part for part in day.groups() if int(part))
                yield new_property("photoshop:DateCreated", None, [date])

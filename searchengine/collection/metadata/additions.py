"""What our export put in a sidecar, which the sidecar itself records.

The record lets an export be taken back without the index, and lets the indexer tell people's own
keywords from words that we added, and from what we merely copied out of the photo.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from searchengine.collection.metadata.packet import Packet, digest, value_digest
from searchengine.collection.metadata.xmp import NAMESPACES, qualified
from searchengine.text.words import PREDICTED_BRANCH, is_exported_prediction

KeywordPath = tuple[str, ...]

FLAT, PIPED, SLASHED = "dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"
KEYWORD_FIELDS = {
    FLAT: None,
    PIPED: "|",
    SLASHED: "/",
    # We never write these two, but digiKam repeats every keyword in them when it saves.
    "mediapro:CatalogSets": "|",
    "MicrosoftPhoto:LastKeywordXMP": "/",
}
"""Each with the separator between its levels."""
_LOOK_ALIKES = {"|": "\N{DIVIDES}", "/": "\N{DIVISION SLASH}"}
_RECORDS = (
    *("AddedWords", "AddedPaths", "AddedLevels", "AddedFields", "AddedFile"),
    *("CopiedWords", "CopiedValues"),
)


def spelled(paths: Iterable[KeywordPath], name: str) -> list[str]:
    """The paths as the keyword field of this name lists them."""
    if (separator := KEYWORD_FIELDS[name]) is None:
        return [path[-1] for path in paths]
    # No program has an escape for its separator, and "b/w" is not "w" under "b".
    safe = str.maketrans(separator, _LOOK_ALIKES[separator])
    return [separator.join(level.translate(safe) for level in path) for path in paths]


@dataclass
class Additions:
    words: list[str] = field(default_factory=list)
    paths: list[KeywordPath] = field(default_factory=list)
    """Of those words, each from the root of its hierarchy."""
    levels: list[str] = field(default_factory=list)
    """The broader words in those paths that the photo lacked. Programs add them to `dc:subject`."""
    fields: dict[str, str] = field(default_factory=dict)
    """The keyword fields that we made, each with a digest of the keywords copied into it."""
    copied: dict[str, list[str]] = field(default_factory=dict)
    """Those keywords, by field."""
    copied_values: dict[str, str] = field(default_factory=dict)
    """The other properties that were copied from the photo, by tag, each with a digest."""
    first_digest: str | None = None
    """If we made the file, its digest before anything was added."""

    @classmethod
    def of(cls, packet: Packet) -> "Additions":
        words, paths, levels, fields, file, copied, values = (
            packet.items(f"searchengine:{name}") for name in _RECORDS
        )
        by_field = defaultdict(list)
        for name, _, text in (line.partition(" ") for line in copied):
            by_field[name].append(text)
        return cls(
            words,
            _paths(paths) or [(word,) for word in words],
            levels,
            dict(line.rpartition(" ")[::2] for line in fields),
            by_field,
            dict(line.rpartition(" ")[::2] for line in values),
            next(iter(file), None),
        )

    def record_in(self, packet: Packet) -> None:
        is_flat = self.paths == [(word,) for word in self.words]
        lines = (
            self.words,
            [] if is_flat else spelled(self.paths, PIPED),
            self.levels,
            map(" ".join, self.fields.items()),
            filter(None, [self.first_digest]),
            (f"{name} {text}" for name, texts in self.copied.items() for text in texts),
            map(" ".join, self.copied_values.items()),
        )
        for name, texts in zip(_RECORDS, lines, strict=True):
            packet.add_items(f"searchengine:{name}", "rdf:Bag", texts)

    def deleted_from(self, packet: Packet) -> "Additions":
        """The copies that somebody has since taken out of the sidecar, and does not want back."""
        keywords, tags = packet.items(FLAT), {each.tag for each in packet.properties()}
        return Additions(
            copied={FLAT: [text for text in self.copied.get(FLAT, ()) if text not in keywords]},
            copied_values={t: each for t, each in self.copied_values.items() if t not in tags},
        )

    def remove_from(self, packet: Packet) -> None:
        """Leaves only what other programs wrote."""
        self._remove_words(packet)
        for name in self.fields.keys() & KEYWORD_FIELDS:
            is_unedited = self._is_unedited(packet, name)
            packet.remove_items(name, set(self.copied.get(name, ())))
            if is_unedited or not packet.items(name):
                packet.remove(qualified(name))
        for element in list(packet.properties()):
            if self.copied_values.get(element.tag) == value_digest(element):
                packet.remove(element.tag)

    def release(self, packet: Packet) -> None:
        """Removes our words from a sidecar that stays, and so must not hide what the photo has."""
        self._remove_words(packet)
        for name in self.fields.keys() & KEYWORD_FIELDS:
            items = packet.items(name)
            is_needed = items and (name == FLAT or (name == PIPED and "|" in "".join(items)))
            if self._is_unedited(packet, name) and not (self.first_digest and is_needed):
                packet.remove(qualified(name))

    def _remove_words(self, packet: Packet) -> None:
        # A word that somebody has put in a hierarchy of their own is theirs now.
        adopted = set()
        for name in KEYWORD_FIELDS.keys() - {FLAT}:
            ours = {*self.words, *spelled(self.paths, name)}
            for text in packet.items(name):
                levels = text.split(KEYWORD_FIELDS[name])
                if text in ours or any(map(is_exported_prediction, levels)):
                    ours.add(text)
                else:
                    adopted.update(levels)
            packet.remove_items(name, ours)
        predictions = filter(is_exported_prediction, packet.items(FLAT))
        packet.remove_items(FLAT, {*self.words, *self.levels, *predictions} - adopted)
        for name in _RECORDS:
            packet.remove(qualified(f"searchengine:{name}"))

    def _is_unedited(self, packet: Packet, name: str) -> bool:
        return self.fields[name] == digest(sorted(packet.items(name)))


def was_exported_to(content: bytes) -> bool:
    return any(mark.encode() in content for mark in (NAMESPACES["searchengine"], PREDICTED_BRANCH))


def without_exports(content: bytes) -> tuple[bytes, list[str]]:
    """The sidecar as other programs wrote it, and those of our words that it still has."""
    if not was_exported_to(content):
        return content, []
    packet = Packet(content)
    additions, present = Additions.of(packet), set(packet.items(FLAT))
    additions.remove_from(packet)
    return bytes(packet), [word for word in additions.words if word in present]


def _paths(lines: list[str]) -> list[KeywordPath]:
    plain = str.maketrans(_LOOK_ALIKES["|"], "|")
    return [tuple(level.translate(plain) for level in line.split("|")) for line in lines]

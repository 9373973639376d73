"""Lightroom's keyword list: a word a line, a tab a level, and synonyms in braces below it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from searchengine.collection.thesauri.entries import Entry
from searchengine.errors import SearchEngineError
from searchengine.text.encoding import decode_text
from searchengine.text.words import tidy, word_key


def read(content: bytes) -> list[Entry]:
    text = decode_text(content)[0]
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise SearchEngineError("it is not plain text: save it as .txt.")
    entries: list[Entry] = []
    above: list[tuple[int, Entry]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not (word := tidy(line)):
            continue
        if "\t" in line.strip():
            raise SearchEngineError(
                f"line {number} has several columns, and a keyword list has one word a line: "
                "give a table a name that ends in .csv or .tsv."
            )
        if word[0] + word[-1] == "{}":
            if not entries:
                raise SearchEngineError(f"line {number} has a synonym, with no word above it.")
            owners = [entry for depth, entry in above if depth < _depth(line)]
            (owners or entries)[-1].synonyms += filter(None, [tidy(word[1:-1])])
            continue
        above = [(depth, entry) for depth, entry in above if depth < _depth(line)]
        # Brackets mark a heading that Lightroom keeps out of exported photos.
        word = (tidy(word[1:-1]) if word[0] + word[-1] == "[]" else word) or word
        # A tree cannot loop: in `Luxembourg > Canton > Luxembourg`, two places share a name.
        is_namesake = any(word_key(entry.word) == word_key(word) for _, entry in above)
        entries.append(Entry(word, [above[-1][1].word] if above and not is_namesake else []))
        above.append((_depth(line), entries[-1]))
    return entries


def write(entries: Sequence[Entry]) -> bytes:
    return "".join(_lines(entries)).encode()


def _depth(line: str) -> int:
    spaced = line.expandtabs(4)
    return len(spaced) - len(spaced.lstrip())


def _lines(entries: Sequence[Entry]) -> Iterator[str]:
    """A word with several broader words stands under each, and is followed up under the first."""
    below = defaultdict(list)
    for entry in reversed(entries):
        for parent in entry.broader or [""]:
            below[parent].append(entry)
    stack = [(0, entry) for entry in below.pop("", [])]
    while stack:
        level, entry = stack.pop()
        yield "\t" * level + f"{entry.word}\n"
        yield from ("\t" * (level + 1) + f"{{{synonym}}}\n" for synonym in entry.synonyms)
        stack += [(level + 1, child) for child in below.pop(entry.word, [])]

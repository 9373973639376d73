"""The ways to read what a person types into a field for words."""

import re
from dataclasses import dataclass

from searchengine.search.vocabulary import Vocabulary
from searchengine.text.words import tidy, word_key

_SEPARATOR = re.compile(r'"([^"]+)"|“([^”]+)”|([^,;、，；،"“”]+)')
_COMPLETIONS = 6
_RESPELLINGS = 2


@dataclass(frozen=True)
class Reading:
    words: tuple[str, ...]
    new: tuple[str, ...] = ()
    """Those of the words that the collection does not have."""
    is_exact: bool = False
    """Nothing is completed, respelled or new, so it can be taken without asking."""


def readings(vocabulary: Vocabulary, text: str, *, several: bool = True) -> list[Reading]:
    """Best first. Commas part words, and so do spaces between known ones; quotes keep one whole."""
    if not (text := tidy(text)):
        return []
    if several and not _known(vocabulary, text):
        pieces = [
            (tidy(quoted or curly or bare), bool(bare))
            for quoted, curly, bare in _SEPARATOR.findall(text)
            if tidy(quoted or curly or bare)
        ]
    else:
        pieces = [(text, False)]
    if not pieces:
        return []
    parted = [_parted(vocabulary, piece) if is_bare else [piece] for piece, is_bare in pieces]
    split = [phrase for phrases in parted for phrase in phrases]
    whole = [
        phrase
        for (piece, _), phrases in zip(pieces, parted, strict=True)
        for phrase in (phrases if all(_known(vocabulary, each) for each in phrases) else [piece])
    ]
    unknown = [phrase for phrase in split if not _known(vocabulary, phrase)]

    def reading(phrases: list[str], is_exact: bool = False) -> Reading:
        words = {word_key(w): w for w in (_known(vocabulary, p) or p for p in phrases)}.values()
        new = tuple(word for word in words if not _known(vocabulary, word))
        return Reading(tuple(words), new, is_exact)

    found = [] if unknown else [reading(split, is_exact=True)]
    # The end of the text may begin a word; the longest such ending comes first.
    completed = [
        reading([*split[:start], word.word])
        for start in range(len(split) - len(parted[-1]), len(split))
        for word in vocabulary.starting_with(" ".join(split[start:]), _COMPLETIONS)
    ]
    found += [each for each in completed if not each.new][:_COMPLETIONS]
    close = {phrase: vocabulary.resembling(phrase, _RESPELLINGS) for phrase in unknown[:5]}
    for n in range(max(map(len, close.values()), default=0)):
        respelled = {
            phrase: (words[n:] or words)[0].word for phrase, words in close.items() if words
        }
        found.append(reading([respelled.get(phrase, phrase) for phrase in split]))
    if unknown:
        found += [reading(whole), reading(split)]
    distinct: dict[tuple[str, ...], Reading] = {}
    for each in found:
        distinct.setdefault(each.words, each)
    return list(distinct.values())


def _known(vocabulary: Vocabulary, phrase: str) -> str | None:
    words = vocabulary.inflected(phrase)
    as_spelled = (each for each in words if word_key(each.word) == word_key(phrase))
    return next(as_spelled, words[0]).word if words else None


def _parted(vocabulary: Vocabulary, piece: str) -> list[str]:
    """The longest known phrases from the left, and the unknown runs between them."""
    parts, phrases, unknown = piece.split(), [], list[str]()
    while parts:
        lengths = range(min(len(parts), vocabulary.longest_phrase), 0, -1)
        length = next((n for n in lengths if _known(vocabulary, " ".join(parts[:n]))), 0)
        if length:
            phrases += [" ".join(unknown), " ".join(parts[:length])]
            parts, unknown = parts[length:], []
        else:
            unknown.append(parts.pop(0))
    return [phrase for phrase in (*phrases, " ".join(unknown)) if phrase]

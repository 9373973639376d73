"""Turns captions into keywords: content words as lemmas, with names and compounds kept whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, pairwise
from statistics import mode
from typing import NamedTuple

from searchengine.text.boilerplate import without_credits, without_remarks
from searchengine.text.inflection import lemma
from searchengine.text.looks import Looks
from searchengine.text.tags import tag_kind
from searchengine.text.wordlists import function_words, language_code
from searchengine.text.words import UNSPACED, Keyword, Kind, merged, tidy, word_key

# A pair of words is a compound once it is this frequent, and this large a share of the uses of
# both (Dice's coefficient). In Flickr8k that takes "tennis ball" and leaves "dog runs".
_COMPOUND_USES = 5
_COMPOUND_SHARE = 0.2
_MAX_NAME = 4

_LETTER = r"[\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963]"
_TOKEN = re.compile(rf"{_LETTER}+(?:['’-]{_LETTER}+)*|\S")
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|nell|all|un)['’](?=[^\WA-Z]|[AEIOUÉ])|['’]s$|n['’]t$")

# An adjective that goes with anything makes no compound, however frequent the pair.
_ENGLISH_ADJECTIVES = frozenset(
    "black white brown red blue green yellow orange pink purple grey gray tan dark young old "
    "little small large big long tall".split()
)


class _Word(NamedTuple):
    keyword: Keyword
    written: str


Phrase = list[_Word]  # content words that stand next to each other


def caption_keywords(
    captions: Sequence[str], language: str = "en", known: Collection[Keyword] = ()
) -> list[tuple[Keyword, ...]]:
    """The keywords of each caption. A compound comes with its parts, so "ball" is learned too.

    `known` are the compounds and full names that the collection's other captions gave.
    """
    reader = _Reader(language, known)
    distinct = {
        text: _tokens(without_remarks(without_credits(tidy(text))))
        for text in dict.fromkeys(captions)
    }
    reader.learn_names(distinct.values())
    phrases = {text: list(reader.phrases(tokens)) for text, tokens in distinct.items()}
    compounds = _compounds([phrase for caption in phrases.values() for phrase in caption])
    for compound in (each for each in known if not each.kind):
        first, _, second = compound.text.partition(" ")
        compounds[Keyword(lemma(first, language_code(language))), Keyword(second)] = compound
    keywords = {
        text: merged(word for phrase in caption for word in _with_compounds(phrase, compounds))
        for text, caption in phrases.items()
    }
    return [keywords[text] for text in captions]


def caption_terms(text: str, language: str = "en") -> list[str]:
    """Every word by which a caption can be found, as `word_key` spells it: as written, and as
    its lemma. Scripts without spaces give each character and each pair."""
    terms = []
    for token in _tokens(UNSPACED.sub(" ", tidy(text))):
        if token[0].isalnum():
            for word in [token, *token.split("-")]:
                terms += [word_key(word), word_key(lemma(word, language_code(language)))]
    for run in UNSPACED.findall(word_key(text)):
        terms += [*run, *map("".join, pairwise(run))]
    return list(dict.fromkeys(terms))


def _tokens(text: str) -> list[str]:
    return [_CLITIC.sub("", token) or token for token in _TOKEN.findall(text)]


class _Reader:
    def __init__(self, language: str, known: Collection[Keyword]) -> None:
        self._language = language_code(language)
        self._function_words = function_words(self._language)
        self._looks = Looks(self._language)
        self._kind = cache(self._guess_kind)
        self._word = cache(self._content_word)
        self._surnames = {name.text.rpartition(" ")[2] for name in known if name.kind == "person"}
        self._seen: set[str] = set()

    def learn_names(self, captions: Collection[list[str]]) -> None:
        """After "Adam Smith" in any caption, "Smith" alone is a person too."""
        self._seen.update(chain.from_iterable(captions))
        for tokens in captions:
            for word in chain.from_iterable(self.phrases(tokens)):
                if word.keyword.kind == "person" and " " in word.written:
                    self._surnames.add(word.written.rpartition(" ")[2])

    def phrases(self, tokens: list[str]) -> Iterator[Phrase]:
        """A name is a phrase of its own."""
        words: list[_Word | None] = []
        for is_capitalised, group in groupby(tokens, self._could_be_name):
            run = list(group)
            words += self._capitalised(run) if is_capitalised else map(self._word, run)
        for is_content, alike in groupby(words, lambda word: bool(word and not word.keyword.kind)):
            if is_content:
                yield list(filter(None, alike))
            else:
                yield from ([name] for name in alike if name)

    def _could_be_name(self, token: str) -> bool:
        return token[0].isupper() and token.lower() not in self._function_words

    def _capitalised(self, run: list[str]) -> Iterator[_Word | None]:
        """Takes the longest name at each place in the run, and other words one at a time."""
        at = 0
        while at < len(run):
            for end in range(min(len(run), at + _MAX_NAME), at, -1):
                text = " ".join(run[at:end])
                if (kind := self._name_kind(text)) not in ("thing", "workflow"):
                    yield _Word(Keyword(text, kind), text)
                    at = end
                    break
            else:
                yield self._word(run[at])
                at += 1

    def _name_kind(self, text: str) -> Kind:
        # A word that is also written without its capital may just be starting a sentence.
        if " " not in text and text.lower() in self._seen:
            return "thing"
        return "person" if text in self._surnames else self._kind(text)

    def _guess_kind(self, text: str) -> Kind:
        if " " not in text and (tag := tag_kind(text)):
            return tag
        # A capital is no reason to doubt an ordinary word, which may start a sentence.
        guess = self._looks.guess(text)
        is_plain = guess.in_doubt and all(map(self._looks.is_native, text.split()))
        return "thing" if is_plain and " " not in text else guess.kind

    def _content_word(self, token: str) -> _Word | None:
        if len(token) < 2 or not token[0].isalpha() or any(map(str.isdigit, token)):
            return None
        listed = lemma(token, self._language)
        if {word_key(token), word_key(listed)} & self._function_words:
            return None
        return _Word(Keyword(listed), token if self._language == "de" else token.lower())


def _compounds(phrases: Sequence[Phrase]) -> dict[tuple[Keyword, Keyword], Keyword]:
    """By the lemmas of their parts. The first part is spelled as usual: "swimming pool"."""
    uses = Counter(word.keyword for phrase in phrases for word in phrase)
    spellings: defaultdict[tuple[Keyword, Keyword], list[str]] = defaultdict(list)
    for first, second in chain.from_iterable(map(pairwise, phrases)):
        spellings[first.keyword, second.keyword].append(first.written)
    return {
        (first, second): Keyword(f"{mode(written)} {second.text}")
        for (first, second), written in spellings.items()
        if len(written) >= max(_COMPOUND_USES, _COMPOUND_SHARE * (uses[first] + uses[second]) / 2)
        and first.text not in _ENGLISH_ADJECTIVES
    }


def _with_compounds(
    phrase: Phrase, compounds: dict[tuple[Keyword, Keyword], Keyword]
) -> list[Keyword]:
    words = [word.keyword for word in phrase]
    return words + [compounds[pair] for pair in pairwise(words) if pair in compounds]

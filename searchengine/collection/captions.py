"""Turns captions into keywords: content words as lemmas, with names and compounds kept whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise

from searchengine.collection.boilerplate import without_credits
from searchengine.collection.kinds import Looks
from searchengine.collection.wordlists import dictionary, function_words, language_code
from searchengine.collection.words import Keyword, merged, tidy, word_key

# A pair of words is a compound once it is this frequent, and this large a share of the uses of
# both (Dice's coefficient). In Flickr8k that takes "tennis ball" and leaves "brown dog".
_COMPOUND_USES = 5
_COMPOUND_SHARE = 0.2

_LETTER = r"[\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963]"
_TOKEN = re.compile(rf"{_LETTER}+(?:['’-]{_LETTER}+)*|\S")
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|nell|all|un)['’](?=[^\WA-Z]|[AEIOUÉ])|['’]s$|n['’]t$")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")  # Thai, Japanese, Chinese
_SENTENCE_ENDS = frozenset('.!?:"“(')
# Where the dictionary's choice is the wrong one for a picture.
_ENGLISH_LEMMAS = {
    "leaves": "leaf", "glasses": "glasses", "sunglasses": "sunglasses", "shorts": "shorts",
    "woods": "woods", "painting": "painting", "paintings": "painting", "sitting": "sit",
}  # fmt: skip

Phrase = list[Keyword]  # content words that stand next to each other


def caption_keywords(captions: Sequence[str], language: str = "en") -> list[tuple[Keyword, ...]]:
    """The keywords of each caption. A compound comes with its parts, so "ball" is learned too."""
    reader = _Reader(language)
    sentences = [_tokens(without_credits(tidy(caption))) for caption in captions]
    reader.learn_names(sentences)
    phrases = [list(reader.phrases(tokens)) for tokens in sentences]
    compounds = _compounds([phrase for caption in phrases for phrase in caption], reader)
    return [
        merged(word for phrase in caption for word in _with_compounds(phrase, compounds))
        for caption in phrases
    ]


def caption_terms(text: str, language: str = "en") -> list[str]:
    """Every word by which a caption can be found, as `word_key` spells it: as written, and as
    its lemma. Scripts without spaces give each character and each pair."""
    terms = []
    for token in _tokens(_UNSPACED.sub(" ", tidy(text))):
        if token[0].isalnum():
            for word in [token, *token.split("-")]:
                terms += [word_key(word), word_key(_lemma(word, language_code(language)))]
    for run in _UNSPACED.findall(word_key(text)):
        terms += [*run, *map("".join, pairwise(run))]
    return list(dict.fromkeys(terms))


def _tokens(text: str) -> list[str]:
    return [_CLITIC.sub("", token) or token for token in _TOKEN.findall(text)]


@cache
def _lemma(word: str, language: str) -> str:
    lower = word.lower()
    if language == "en" and lower in _ENGLISH_LEMMAS:
        return _ENGLISH_LEMMAS[lower]
    forms = dictionary(language)
    if language == "de":  # the capital tells a noun from a verb
        return forms.get(word) or forms.get(lower) or forms.get(word.capitalize()) or word
    return (forms.get(lower) or lower).lower()


class _Reader:
    def __init__(self, language: str) -> None:
        self.language = language_code(language)
        self._function_words = function_words(self.language)
        self._looks = Looks(self.language)
        self._kind = cache(self._looks.kind)
        self._word = cache(self._content_word)
        self._surnames: set[str] = set()
        self.forms: dict[str, Counter[str]] = {}  # how each lemma was written

    def learn_names(self, sentences: Sequence[list[str]]) -> None:
        """After "Adam Smith" in any caption, "Smith" alone is a person too."""
        for tokens in sentences:
            for is_run, run in self._runs(tokens):
                if is_run and len(run) > 1 and self._kind(" ".join(run)) == "person":
                    self._surnames.add(run[-1])

    def phrases(self, tokens: list[str]) -> Iterator[Phrase]:
        phrase: Phrase = []
        starts_sentence = True
        for is_run, run in self._runs(tokens):
            words = self._capitalised(run, starts_sentence) if is_run else map(self._word, run)
            for word in words:
                if word and not word.kind:
                    phrase.append(word)
                    continue
                yield from filter(None, (phrase, [word] if word else []))
                phrase = []
            starts_sentence = run[-1] in _SENTENCE_ENDS
        yield phrase

    def _runs(self, tokens: list[str]) -> Iterator[tuple[bool, list[str]]]:
        """The tokens in groups, with whether a group is of capitalised content words."""

        def could_be_name(token: str) -> bool:
            return token[0].isupper() and token.lower() not in self._function_words

        return ((is_run, list(run)) for is_run, run in groupby(tokens, could_be_name))

    def _capitalised(self, run: list[str], starts_sentence: bool) -> Iterator[Keyword | None]:
        """Takes the longest name at each place in the run, and other words one at a time."""
        at = 0
        while at < len(run):
            for end in range(min(len(run), at + 4), at, -1):
                text = " ".join(run[at:end])
                kind = "person" if text in self._surnames else self._kind(text)
                # "Bill" or "Frank" has its capital for another reason when it starts a sentence.
                if kind not in ("thing", "workflow"):
                    yield Keyword(text, kind)
                    at = end
                    break
            else:
                yield self._word(run[at])
                at += 1

    def _content_word(self, token: str) -> Keyword | None:
        if len(token) < 2 or not token[0].isalpha() or any(map(str.isdigit, token)):
            return None
        lemma = _lemma(token, self.language)
        if {word_key(token), word_key(lemma)} & self._function_words:
            return None
        return Keyword(lemma)


def _compounds(phrases: Sequence[Phrase], reader: _Reader) -> set[tuple[str, str]]:
    words = Counter(word.text for phrase in phrases for word in phrase)
    pairs = Counter((a.text, b.text) for phrase in phrases for a, b in pairwise(phrase))
    return {
        (first, second)
        for (first, second), uses in pairs.items()
        if uses >= _COMPOUND_USES and 2 * uses >= _COMPOUND_SHARE * (words[first] + words[second])
    }


def _with_compounds(phrase: Phrase, compounds: set[tuple[str, str]]) -> list[Keyword]:
    pairs = ((first.text, second.text) for first, second in pairwise(phrase))
    return phrase + [Keyword(" ".join(pair)) for pair in pairs if pair in compounds]

"""Finds the collection's words from what people type."""

import difflib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from searchengine.store.snapshot import Snapshot
from searchengine.text.inflection import fold, number_forms


@dataclass(frozen=True)
class Word:
    word_id: int
    word: str
    kind: str
    photos: int
    wanted: bool
    """People allow the model to predict it."""
    predicted: bool
    model_word_id: int | None
    cutoff: float | None
    calibrated: bool
    proposed: bool
    """By the text model; people have not yet said enough of it to calibrate on."""
    proposals: int


class Vocabulary:
    def __init__(self, snapshot: Snapshot) -> None:
        rows = snapshot.rows(f"SELECT {', '.join(Word.__annotations__)} FROM internal.words")
        words = (Word(**row) for row in rows)
        self.words = sorted(words, key=lambda word: -max(word.photos, word.proposals))
        """Commonest first."""
        self.language: str = snapshot.manifest.settings["language"]
        self._by_fold: dict[str, list[Word]] = defaultdict(list)
        for word in self.words:
            if word.photos or word.predicted:
                self._by_fold[fold(word.word)].append(word)
        self.longest_phrase = max((key.count(" ") + 1 for key in self._by_fold), default=1)

    def exactly(self, text: str) -> list[Word]:
        return self._by_fold.get(fold(text), [])

    def inflected(self, text: str) -> list[Word]:
        """The word itself first, then its singular or plural. Names are not inflected."""
        forms = [word for form in number_forms(fold(text)) for word in self._by_fold.get(form, [])]
        if self.language != "en":
            forms += self._by_lemma.get(self._lemma(text), [])
        return list(dict.fromkeys([*self.exactly(text), *(w for w in forms if w.kind == "thing")]))

    def expand(self, word: Word) -> list[Word]:
        """Every word whose keywords and predictions a search for this one takes in; it first."""
        return [word]

    def starting_with(self, text: str) -> list[Word]:
        """Commonest first; words that begin so come before those with a later part that does."""
        start = fold(text)
        first = [words for key, words in self._by_fold.items() if key.startswith(start)]
        later = [words for key, words in self._by_fold.items() if f" {start}" in key]
        return list(dict.fromkeys(word for words in first + later for word in words))

    def resembling(self, text: str, count: int = 3) -> list[Word]:
        close = difflib.get_close_matches(fold(text), self._by_fold, count, cutoff=0.65)
        found = [self._by_fold[key][0] for key in close] + self.starting_with(text)
        return list(dict.fromkeys(found))[:count]

    def cluster_of(self, word: Word) -> list[Word]:
        """The other words that the model cannot tell from this one."""
        return [each for each in self._clusters.get(word.model_word_id, []) if each != word]

    @cached_property
    def _clusters(self) -> dict[int | None, list[Word]]:
        clusters: dict[int | None, list[Word]] = defaultdict(list)
        for word in self.words:
            if word.model_word_id is not None:
                clusters[word.model_word_id].append(word)
        return clusters

    @cached_property
    def _by_lemma(self) -> dict[str, list[Word]]:
        lemmas = defaultdict(list)
        for word in self.words:
            lemmas[self._lemma(word.word)].append(word)
        return lemmas

    def _lemma(self, text: str) -> str:
        import simplemma

        return fold(" ".join(simplemma.lemmatize(part, self.language) for part in text.split()))

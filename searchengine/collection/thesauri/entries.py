"""A thesaurus as files hold it, and the rules that importing one comes to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from searchengine.text.inflection import base_form
from searchengine.text.thesaurus import Rule
from searchengine.text.words import Kind, tidy, word_key


@dataclass(slots=True)
class Entry:
    word: str
    broader: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    kind: Kind | None = None
    photos: int = 0


def as_rules(entries: Iterable[Entry], language: str) -> tuple[list[Rule], list[str]]:
    """The rules, and the synonyms that are left out because they would make one word of two.

    Keyword lists often give `{bird}` to every kind of bird.
    """
    terms: dict[str, Rule] = {}
    others: dict[Rule, None] = {}
    meanings: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        word = tidy(entry.word)
        for term in (word, *map(tidy, entry.broader)):
            terms.setdefault(word_key(term), Rule("term", term))
        for action, related in (("merge", entry.synonyms), ("broader", entry.broader)):
            for other in map(tidy, related):
                if word_key(other) != word_key(word):
                    pair = (other, word) if action == "merge" else (word, other)
                    others[Rule(action, *pair)] = None
        if entry.kind:
            others[Rule("kind", word, entry.kind)] = None
    merges = [rule for rule in others if rule.action == "merge"]
    for rule in (*terms.values(), *merges):
        meanings[base_form(rule.word, language)].add(base_form(rule.words[-1], language))
    ambiguous = {rule for rule in merges if len(meanings[base_form(rule.word, language)]) > 1}
    rules = [*terms.values(), *(rule for rule in others if rule not in ambiguous)]
    return rules, sorted({rule.word for rule in ambiguous})

"""Works out the collection's words from its spellings, its tags' hierarchies and people's rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from searchengine.text.inflection import singulars, without_full_stop
from searchengine.text.words import Kind, word_key

MAX_DEPTH = 64
"""Levels of a hierarchy. The deepest thesauri, of living things, have about 40."""

_MAX_ANCESTORS = 500
_MAX_PATHS = 8


class Rule(NamedTuple):
    """What a person said of a word. Of two rules on the same matter, the later holds."""

    action: str
    word: str
    value: str | None = None

    @property
    def words(self) -> list[str]:
        has_two = self.action in ("merge", "distinct", "broader", "detach")
        return [self.word, self.value] if has_two and self.value else [self.word]


class Spelling(NamedTuple):
    key: str
    spelling_id: int
    """Negative until the next publish."""
    text: str
    kind: Kind = "thing"
    in_doubt: bool = False
    photos: int = 0
    from_captions: bool = False
    is_alias: bool = False
    """A merge named it before anybody used it, so a word that is renamed to it keeps its id."""


@dataclass(eq=False, slots=True)
class Term:
    """One word, with all its spellings."""

    leader: Spelling
    """It gives the word its id."""
    word: str
    spellings: list[Spelling]
    kind: Kind = "thing"
    in_doubt: bool = False
    predict: bool | None = None
    """What a person chose since the kind was last set."""
    is_named: bool = False
    """A person chose the spelling."""
    controlled: bool = False
    """It belongs to the vocabulary even if no photo has it."""
    broader: list["Term"] = field(default_factory=list)
    height: int = 1
    """The levels from it down to its furthest narrower word."""

    @property
    def word_id(self) -> int:
        return self.leader.spelling_id

    def ancestors(self) -> dict["Term", int]:
        """Every word above it, with the fewest steps to each."""
        steps = dict.fromkeys(self.broader, 1)
        queue = list(steps)
        for term in queue:
            for parent in term.broader:
                if parent not in steps:
                    steps[parent] = steps[term] + 1
                    queue.append(parent)
        return steps

    def paths(self) -> Iterator[list[str]]:
        """From the top of each of its hierarchies down to the word; the first few."""
        stack, found = [(self, [self.word])], 0
        while stack and found < _MAX_PATHS:
            term, path = stack.pop()
            stack += [(parent, [parent.word, *path]) for parent in reversed(term.broader)]
            if not term.broader:
                found += 1
                yield path


class Thesaurus:
    def __init__(
        self,
        spellings: Sequence[Spelling],
        tagged: Iterable[tuple[str, str]],
        rules: Sequence[Rule],
        language: str = "en",
        merges_forms: bool = True,
    ) -> None:
        """`spellings` include every word that a rule names. `tagged` pairs a key with the one above
        it in photos' tags, commonest first. Without `merges_forms`, only rules merge spellings."""
        self.left_out: list[tuple[Term, Term]] = []
        """A word and a broader one, where that link would close a loop or go too deep."""
        self._language, self._merges_forms = language, merges_forms
        self._spellings = {each.key: each for each in spellings}
        sameness = _latest(rules, ("merge", "distinct"), ordered=False)
        self.by_key = self._forms({pair for pair, r in sameness.items() if r.action == "distinct"})
        standing = set(sameness.values())
        for rule in rules:
            if rule.action == "term" or (rule.action == "merge" and rule in standing):
                self._name(rule)
        self.terms = list(dict.fromkeys(self.by_key.values()))
        self._choose_kinds(rules)
        self._link(rules, tagged)

    def singulars(self, spelling: Spelling) -> list[str]:
        """Names are not inflected."""
        if spelling.kind != "thing":
            return []
        return singulars(without_full_stop(spelling.key), self._language)

    def _forms(self, distinct: set[tuple[str, str]]) -> dict[str, Term]:
        """A word for each set of spellings that differ only in number or a closing full stop."""
        groups: defaultdict[str, list[Spelling]] = defaultdict(list)
        for spelling in self._spellings.values():
            groups[self._base_form(spelling)].append(spelling)
        terms = {}
        for group in groups.values():
            together: list[Spelling] = []
            for each in sorted(group, key=_seniority):
                if any(_pair(each.key, other.key) in distinct for other in together):
                    terms[each.key] = self._term([each])
                else:
                    together.append(each)
            terms |= dict.fromkeys((each.key for each in together), self._term(together))
        return terms

    def _base_form(self, spelling: Spelling) -> str:
        if not self._merges_forms:
            return spelling.key
        forms = self.singulars(spelling)
        for form in forms:
            if used := self._spellings.get(form) or self._spellings.get(f"{form}."):
                # "Roses" are no plural of a friend called Rose.
                if used.kind != "thing":
                    return f"{form} (thing)"
                # "bus" looks like a plural too, and "buses" must end up where it does.
                return self._base_form(used) if len(used.key) < len(spelling.key) else form
        return forms[0] if forms else without_full_stop(spelling.key)

    def _term(self, spellings: list[Spelling]) -> Term:
        usual = min(spellings, key=lambda s: (s.from_captions, -s.photos, s.is_alias, len(s.key)))
        word = without_full_stop(usual.text) if self._merges_forms else usual.text
        return Term(spellings[0], word, spellings)

    def _name(self, rule: Rule) -> None:
        source, name = self.by_key[word_key(rule.word)], rule.words[-1]
        target = self.by_key[word_key(name)]
        # Only a merge within the word brings back a spelling that a person has replaced.
        is_renaming = source is target and rule.action == "merge"
        if is_renaming or not target.is_named or word_key(name) == word_key(target.word):
            target.word, target.is_named = name, True
        target.controlled |= source.controlled or rule.action == "term"
        if source is not target:
            if _seniority(source.leader)[0] < _seniority(target.leader)[0]:
                target.leader = source.leader
            target.spellings += source.spellings
            self.by_key |= dict.fromkeys((each.key for each in source.spellings), target)

    def _choose_kinds(self, rules: Sequence[Rule]) -> None:
        for term in self.terms:
            surest = min([term.leader, *term.spellings], key=lambda each: each.in_doubt)
            term.kind, term.in_doubt = surest.kind, surest.in_doubt
        for action, word, value in rules:
            if action in ("kind", "predict"):
                term = self.by_key[word_key(word)]
                term.in_doubt = False
                term.predict = None if action == "kind" else value == "yes"
                if action == "kind":
                    term.kind = value  # type: ignore[assignment]

    def _link(self, rules: Sequence[Rule], tagged: Iterable[tuple[str, str]]) -> None:
        """A person's rule comes before what tags say."""
        ruled = {
            (self.by_key[key], self.by_key[above]): rule.action == "broader"
            for (key, above), rule in _latest(rules, ("broader", "detach"), ordered=True).items()
        }
        for (term, parent), is_linked in ruled.items():
            if is_linked:
                term.controlled = parent.controlled = True
                self._put_under(term, parent)
        parents: defaultdict[Term, dict[Term, None]] = defaultdict(dict)
        for key, above in tagged:
            parents[self.by_key[key]][self.by_key[above]] = None
        for term, candidates in parents.items():
            for parent in candidates:
                if (term, parent) not in ruled and _holds_everywhere(term, parent, candidates):
                    self._put_under(term, parent)

    def _put_under(self, term: Term, parent: Term) -> None:
        if term is parent:
            return
        above = {parent: 0} | parent.ancestors()
        levels = max(above.values()) + 1 + term.height
        if term in above or levels > MAX_DEPTH or len(above) > _MAX_ANCESTORS:
            self.left_out.append((term, parent))
            return
        term.broader.append(parent)
        for ancestor, steps in above.items():
            ancestor.height = max(ancestor.height, steps + 1 + term.height)


def _holds_everywhere(term: Term, parent: Term, parents: Mapping[Term, None]) -> bool:
    """`2019|Wedding` does not put every wedding in 2019, nor `Paris|Museum` every museum in Paris,
    and a Springfield under two states is two towns. Those photos still have each level."""
    if parent.kind in ("date", "place", "person"):
        rivals = sum(each.kind == parent.kind for each in parents)
        return term.kind == parent.kind and rivals == 1
    return True


def _latest(
    rules: Sequence[Rule], actions: tuple[str, str], ordered: bool
) -> dict[tuple[str, str], Rule]:
    """The last word on each pair of keys, in the order in which those were said."""
    latest: dict[tuple[str, str], Rule] = {}
    for rule in rules:
        if rule.action in actions:
            first, second = map(word_key, rule.words)
            pair = (first, second) if ordered else _pair(first, second)
            latest.pop(pair, None)
            latest[pair] = rule
    return latest


def _pair(first: str, second: str) -> tuple[str, str]:
    return (first, second) if first < second else (second, first)


def _seniority(spelling: Spelling) -> tuple[bool, int]:
    return spelling.is_alias or spelling.spelling_id < 0, abs(spelling.spelling_id)

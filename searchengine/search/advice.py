"""What a search says about itself: how it was read, notes on that, and queries to try instead."""

import re
from collections.abc import Iterator
from textwrap import shorten

from searchengine.search.filters import Filter
from searchengine.search.fulltext import FullText
from searchengine.search.results import Reading
from searchengine.search.syntax import as_typed
from searchengine.search.terms import Term, is_code
from searchengine.search.vocabulary import Vocabulary
from searchengine.store.manifest import Manifest

_TERMS_SUGGESTED_FOR = 3


def reading_of(
    leaf: Term | Filter, negated: bool, vocabulary: Vocabulary, text: FullText
) -> Reading:
    if isinstance(leaf, Filter):
        return Reading(leaf.text, "filter", negated)
    if leaf.period:
        return Reading(leaf.period.text, "filter", negated)
    if leaf.words:
        cluster = [w.word for word in leaf.words for w in vocabulary.cluster_of(word)]
        words = [word.word for word in leaf.words]
        return Reading(leaf.text, "keyword", negated, words, leaf.place, cluster)
    if leaf.described:
        return Reading(leaf.text, "description", negated, place=leaf.place)
    if not (leaf.dropped or leaf.place or leaf.words_only):
        found = text.anywhere(leaf.text, not leaf.quoted)
        in_captions = text.having(found, lambda field: field.role == "caption")
        if vocabulary.containing(leaf.text) or not in_captions.all():
            return Reading(leaf.text, "record", negated)
        if len(found.rows):
            return Reading(leaf.text, "caption", negated)
    return Reading(leaf.text, "unknown", negated, dropped=leaf.dropped)


def notes(reading: list[Reading], absent: list[str], manifest: Manifest | None) -> list[str]:
    """`absent` are the descriptions that fit no photo; `manifest` has the text model's state."""
    found = [note for each in reading for note in _notes_on(each)]
    found += [f"No photo seems to show “{_short(text)}”." for text in absent]
    if manifest is None or not manifest.settings.uses_text_model:
        return found
    state = manifest.text_model
    if state is None:
        if any(each.read_as == "unknown" and not is_code(each.text) for each in reading):
            found.append("Any word or description can be found once the text model has started.")
    elif state.estimated and any(each.read_as == "description" for each in reading):
        found.append(
            f"The text model has read {state.read:,} of {state.read + state.estimated:,} "
            "photos; results improve as it reads the rest."
        )
    return found


def respellings(
    query: str, reading: list[Reading], absent: list[str], vocabulary: Vocabulary
) -> list[str]:
    """The query with what it did not find respelled, and then without it. Some may find nothing."""
    unknown = [e.text for e in reading if e.read_as == "unknown" and not _is_count(e)]
    spellings = {
        text: [f"file:{as_typed(text)}"]
        if is_code(text)
        else [as_typed(word.word) for word in vocabulary.resembling(text) if word.word != text]
        for text in [*unknown, *absent][:_TERMS_SUGGESTED_FOR]
    }
    queries = [
        _rewrite(
            query, {text: (found[n:] or found or [""])[0] for text, found in spellings.items()}
        )
        for n in range(max(map(len, spellings.values()), default=0))
    ]
    if required := [e.text for e in reading if e.read_as == "unknown" and not e.dropped]:
        queries.append(_rewrite(query, dict.fromkeys(required, "")))
    return [each for each in dict.fromkeys(queries) if each != query.strip()]


def _is_count(term: Reading) -> bool:
    return term.dropped and term.text.isdecimal()


def _notes_on(term: Reading) -> Iterator[str]:
    text = _short(term.text)
    if _is_count(term):
        yield f"Things are not counted, so “{text}” was left out."
    elif term.dropped:
        yield f"“{text}” is not a word of this collection, so it was left out."
    elif term.read_as == "unknown" and is_code(text):
        yield f"No file name, identifier or field has “{text}”."
    elif term.read_as == "unknown":
        yield f"“{text}” is not a word of this collection."
    if term.cluster:
        others = ", ".join(term.cluster)
        yield f"The model cannot tell “{text}” from {others}, so it finds the whole cluster."


def _short(text: str) -> str:
    return shorten(text, 80, placeholder="…") if " " in text else text[:80]


def _rewrite(query: str, replacements: dict[str, str]) -> str:
    for text, replacement in replacements.items():
        pattern = rf'["“]?{re.escape(text)}["”]?'
        if not replacement:
            pattern = rf"(?:-|(?:not|without|no) )?{pattern}(?::\w+)?"
        query = re.sub(rf"(?<![\w:]){pattern}(?!\w)", replacement.replace("\\", r"\\"), query)
    # A term that was dropped may leave its operator with nothing on one side.
    before, after = r"(?:^|(?<=\())\s*(?:OR|AND|or)\s", r"\s(?:OR|AND|NOT|or)\s*(?=$|\)|OR\s|AND\s)"
    return " ".join(re.sub(f"{before}|{after}", " ", query).split())

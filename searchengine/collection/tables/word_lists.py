"""The words that the text model may propose: the built-in list, or the user's own."""

import re
from functools import cache
from pathlib import Path

from searchengine.collection.tables.columns import find_column
from searchengine.errors import SearchEngineError
from searchengine.text.encoding import decode_text
from searchengine.text.wordlists import LISTS
from searchengine.text.words import Keyword, merged, tidy

MAX_WORDS = 10_000
MAX_WORD = 100
_MAX_FILE = 2_000_000
_HEADINGS = ["word", "words", "keyword", "keywords", "term", "terms", "tags", "labels"]


@cache
def everyday_words() -> list[str]:
    return read_word_list(LISTS / "everyday_words.txt")


def read_word_list(path: Path) -> list[str]:
    """Words or phrases between line breaks, commas, semicolons or tabs; `#` starts a comment.

    Of a table with a heading such as `word`, only that column is read.
    """
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_FILE + 1)
    except OSError as error:
        raise SearchEngineError(f"Cannot read the word list {path}: {error.strerror}.") from error
    text = decode_text(content)[0]
    if "\0" in text or text.startswith("{\\rtf"):
        raise SearchEngineError(f"The word list {path} is not plain text; save it as .txt or .csv.")
    lines = (line for line in text.splitlines() if line.strip()[:1] not in ("", "#"))
    rows = [[tidy(part).strip('"“” ') for part in re.split("[,;\t]", line)] for line in lines]
    if len(rows) > 1 and (column := find_column(rows[0], _HEADINGS)) is not None:
        rows = [row[column : column + 1] if len(rows[0]) > 1 else row for row in rows[1:]]
    entries = (entry for row in rows for entry in row)
    words = [keyword.text for keyword in merged(map(Keyword, filter(_is_word, entries)))]
    if len(words) > MAX_WORDS or len(content) > _MAX_FILE:
        raise SearchEngineError(f"The word list {path} may have {MAX_WORDS:,} words at most.")
    if not words:
        raise SearchEngineError(f"The word list {path} has no words.")
    if len(longest := max(words, key=len)) > MAX_WORD:
        raise SearchEngineError(
            f"The word list {path} has an entry of over {MAX_WORD} characters "
            f"({longest[:30]}…); put each word on a line of its own."
        )
    return words


def _is_word(entry: str) -> bool:
    # Lightroom exports a heading as [Animals] and a synonym as {hound}.
    return any(map(str.isalpha, entry)) and entry[0] + entry[-1] not in ("[]", "{}")

"""Reads and writes thesauri: Lightroom's keyword list, tables and SKOS, by a file's extension."""

from collections.abc import Sequence
from pathlib import Path

from searchengine.collection.tables.sheets import naming_the_table
from searchengine.collection.thesauri import lightroom, skos, table
from searchengine.collection.thesauri.entries import Entry
from searchengine.errors import SearchEngineError

MAX_BYTES = 200 << 20
MAX_TERMS = 250_000

_TABLES = (".csv", ".tsv", ".xlsx")
_SKOS = (".ttl", ".rdf", ".xml", ".nt", ".jsonld", ".skos", ".owl")
_FORMATS = (
    "end its name in .txt for Lightroom's keyword list, .csv for a table, or .ttl or .rdf for SKOS."
)


def read_thesaurus(path: Path, language: str, name: str | None = None) -> list[Entry]:
    """`name` is what the user calls the file, if that is not its path."""
    suffix = path.suffix.lower()
    with naming_the_table(Path(name or path)):
        if suffix not in (".txt", *_TABLES, *_SKOS):
            raise SearchEngineError(f"its format is not known: {_FORMATS}")
        try:
            if path.stat().st_size > MAX_BYTES:
                raise SearchEngineError(
                    f"it is larger than {MAX_BYTES >> 20} MB: import it in parts."
                )
            if suffix in _TABLES:
                entries = table.read(path)
            elif suffix in _SKOS:
                entries = skos.read(path.read_bytes(), suffix, language)
            else:
                entries = lightroom.read(path.read_bytes())
        except OSError as error:
            raise SearchEngineError(f"it cannot be opened: {error.strerror}.") from error
        if not entries:
            raise SearchEngineError("it has no words.")
        if len(entries) > MAX_TERMS:
            raise SearchEngineError(f"it has more than {MAX_TERMS:,} words: import a part of it.")
    return entries


def thesaurus_file(entries: Sequence[Entry], name: str, language: str) -> bytes:
    """The content of a file with this name."""
    suffix = Path(name).suffix.lower()
    if suffix == ".txt":
        return lightroom.write(entries)
    if suffix == ".csv":
        return table.write(entries)
    if suffix in _SKOS:
        return skos.write(entries, suffix, language)
    raise SearchEngineError(f"{name} names no format: {_FORMATS}")

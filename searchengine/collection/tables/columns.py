"""Which column of a table holds what, and how a cell becomes keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from searchengine.errors import SearchEngineError
from searchengine.text.words import Keyword, Kind, path_keywords, word_key

# The usual names of each column, without spaces or punctuation, the likeliest first.
FILE_NAMES = """file sourcefile path filepath fullpath imagepath photopath relativepath filename
    imagefile imagefilename photofile imagename photoname originalfilename files image photo
    picture img datei dateiname fichier nomdufichier archivo bestand bestandsnaam imageid photoid
    identifier accessionnumber objectnumber name id""".split()
FOLDER_NAMES = ["directory", "folder", "dir"]
KEYWORD_NAMES = """keywords keyword tags tag subject subjects labels label words word terms
    xpkeywords hierarchicalsubject tagslist subjectterms subjectheadings stichwörter schlagwörter
    schlagworte motsclés palabrasclave etiquetas parolechiave trefwoorden""".split()
PERSON_NAMES = ["people", "person", "persons", "personinimage", "regionname", "faces"]
PLACE_NAMES = "place places location sublocation city state provincestate country".split()
CAPTION_NAMES = """caption captions description imagedescription captionabstract beschreibung
    bildunterschrift légende descripción title""".split()
DATE_NAMES = """datetimeoriginal datetaken takenat taken capturedate capturetime datecreated date
    createdate datum fecha year""".split()
IDENTIFIER_NAMES = ["identifier", "accessionnumber", "objectnumber", "objectid", "id"]

_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "[]"}
_PYTHON_LIST = re.compile(r"""\[\s*(['"]).*['"]\s*\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """`File Name`, `file_name` and ExifTool's `System:FileName` are all `filename`."""
    name = re.sub(r"\(.*?\)|\[.*?\]|^\s*dc\.", "", word_key(heading[:200])).rstrip(" :")
    return "".join(filter(str.isalnum, name.rpartition(":")[2]))


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = list(map(column_key, header))
    return next((keys.index(name) for name in names if name in keys), None)


def find_columns(header: Sequence[str], names: Sequence[str]) -> list[int]:
    """Every column with one of the names, numbered ones such as `Keyword 2` too."""
    return [at for at, name in enumerate(header) if column_key(name).rstrip("0123456789") in names]


def named_columns(header: Sequence[str], name: str) -> list[int]:
    """The columns that the user means by `name`."""
    exact = [at for at, heading in enumerate(header) if word_key(heading) == word_key(name)]
    return exact or [at for at, cell in enumerate(header) if column_key(cell) == column_key(name)]


def is_blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


@dataclass(frozen=True)
class KeywordColumn:
    """Splits the cells of one column, all at the same separator."""

    separator: str
    level_separator: str  # between the levels of a hierarchy
    kind: Kind | None = None

    @classmethod
    def of(
        cls,
        heading: str,
        cells: Sequence[str],
        kind: Kind | None = None,
        separator: str | None = None,
    ) -> "KeywordColumn":
        key = column_key(heading)
        candidates = ";," if key == "hierarchicalsubject" else ";|,"
        levels = "/" if key == "tagslist" else "|"
        if key == "word":  # one a row, as our own exports have them
            return cls(separator or "\n", "\n", kind)
        return cls(separator or _separator(heading, cells, candidates), levels, kind)

    def keywords(self, cell: str) -> list[Keyword]:
        if _PYTHON_LIST.fullmatch(cell):  # as a data frame writes a column of lists
            entries = [single or double for single, double in _QUOTED.findall(cell)]
        else:
            entries = [entry for line in cell.splitlines() for entry in line.split(self.separator)]
        return [keyword for entry in entries for keyword in _entry_keywords(self, entry)]


@lru_cache(maxsize=1 << 16)  # a vocabulary is far smaller than its table
def _entry_keywords(column: KeywordColumn, entry: str) -> list[Keyword]:
    # "people" may be a head count, and "location" a pair of coordinates.
    if is_blank(entry.strip()) or (column.kind and not any(map(str.isalpha, entry))):
        return []
    return path_keywords(entry.split(column.level_separator), column.kind)


def _separator(heading: str, cells: Sequence[str], candidates: str) -> str:
    """The first candidate that the column uses, since commas also occur inside keywords."""
    chosen = next((mark for mark in candidates if any(mark in cell for cell in cells)), ";")
    with_it = sum(chosen in cell for cell in cells)
    comma_lists = [cell for cell in cells if cell.count(",") > 1 and chosen not in cell]
    if len(comma_lists) > 3 * with_it:
        raise SearchEngineError(
            f'the column {heading} has commas between keywords ("{comma_lists[0][:60]}") but also '
            f'"{chosen}": use one of them throughout, or name it with --keyword-separator.'
        )
    return chosen

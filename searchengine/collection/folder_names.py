"""The names of the folders above a photo, as keywords."""

import re

from searchengine.collection.paths import display
from searchengine.text.words import Keyword, merged, path_keywords

# Folder names that say nothing of the photos in them.
_GENERIC_FOLDER = re.compile(
    r"dcim|\d{3}[a-z_]{5}|(my )?(photos?|pictures?|images?)|img|jpe?gs?|raws?|tiffs?|originals?"
    r"|exports?|scans?|camera( roll| uploads)?|(new|untitled) folder.*",
    re.IGNORECASE,
)
_DATED_FOLDER = re.compile(r"((?:18|19|20)\d\d)(?:[-_.]?\d\d){0,2}(?:[-_ ]+(.*))?")


def folder_keywords(relative: bytes) -> tuple[Keyword, ...]:
    """The folders above a photo as keywords: `2019-07 Beach/DCIM/x.jpg` gives 2019 and Beach."""
    path = []
    for name in display(relative).split("/")[:-1]:
        dated = _DATED_FOLDER.fullmatch(name)
        for part in filter(None, dated.groups() if dated else [name]):
            if not _GENERIC_FOLDER.fullmatch(part) and not re.fullmatch(r"\d{1,3}", part):
                path.append(part.replace("_", " "))
    # Folders are no thesaurus: `Holidays/Beach` does not make every beach a holiday.
    return merged(Keyword(each.text, each.kind) for each in path_keywords(path))

"""Keywords that say when a photo was taken or what to do with it, and not what it shows."""

import re

from searchengine.text.date_words import MONTHS
from searchengine.text.words import Kind, word_key

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:(?:c\.?|ca\.?|circa|early|mid|late|spring|summer|autumn|fall|winter)[ -]?)?{_YEAR}"
    r"(?:'?s|年.*|\d{4}|(?:[-–/.: ]\d{1,4}){1,5})?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|'?\d0'?s"
    rf"|(?:{_DAY} |{_YEAR} )?(?:(?:{_MONTH})\.?,?(?: (?:{_YEAR}|{_DAY}),?){{1,2}}"
    rf"|{'|'.join(MONTHS)})|{_DAY} century"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_WORKFLOW = re.compile(
    r"to[ -]?(?:do|edit|print|delete|sort|review|tag|upload)|(?:un)?(?:edited|sorted|processed"
    r"|published|tagged|reviewed|flagged)|favou?rites?|faves?|picks?|selects?|rejects?|rejected"
    r"|keepers?|best(?: of.*)?|final|draft|done|approved|portfolio|private|public|exported|imported"
    r"|uploaded|printed|scanned|retouched|duplicates?|backup|misc|miscellaneous|other|test|unknown"
    r"|\d ?stars?|\*+|★+|raw|jpe?g|tiff?|dng|flickr|instagram|facebook|lightroom|photoshop"
    r"|darktable|digikam|geotagged|[\w-]+:[\w-]+=.*|geo:.*|©.*|copyright.*|[_@!~\[].*"
    r"|\d+ ?mm|f/[\d.]+|iso ?\d+|nikon|fujifilm"
    r"|(?:canon|nikon|sony|fujifilm|olympus|pentax|leica|iphone) .*\d.*"
    r"|who|what|where|when|how|places|locations|events|keywords|tags|things|subjects?|workflow|status"
)


def tag_kind(text: str) -> Kind | None:
    key = word_key(text)
    if _DATE.fullmatch(key) and text != "march":
        return "date"
    if _WORKFLOW.fullmatch(key) or not any(map(str.isalpha, key)):
        return "workflow"
    is_occasion = re.search(rf"\s{_YEAR}$|^{_YEAR}\s", key)  # "Wedding 2019"
    return "date" if is_occasion else None

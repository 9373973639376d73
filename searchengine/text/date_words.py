"""The words that catalogues write in and around dates, in lower case and without accents."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

MONTHS = (
    "january february march april may june july august september october november december"
).split()
_ENGLISH = {form: n for n, name in enumerate(MONTHS, 1) for form in (name, name[:3], name[:4])}
_LANGUAGES = """af ar be bg ca cs cy da de de_AT el es et eu fa fi fr ga gl he hi hr hu id is it lt
    lv ms nb nl pl pt ro ru sk sl sr sr_Latn sv sw tr uk""".split()

ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
    twenty-first""".split()
# The year before the first of each era.
ERAS = {
    "明治": 1867,
    "大正": 1911,
    "昭和": 1925,
    "平成": 1988,
    "令和": 2018,
    "民國": 1911,
    "民国": 1911,
}


def _any_of(words: str) -> str:
    """A pattern for any of the words, in which `_` stands for a space."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    listed = "|".join(word.replace(".", r"\.?").replace("_", " ?") for word in longest_first)
    return rf"(?<![^\W\d])(?:{listed})(?![^\W\d])"


CENTURY = _any_of(
    "century centuries cent. siecle siecles jahrhundert jahrhunderts jhdt. jhd. jh. secolo sec. "
    "siglo siglos seculo segle eeuw wiek wieku stoleti arhundrede arhundre век века вв."
)
MILLENNIUM = _any_of("millennium millennia millenaire jahrtausend millennio milenio")
DECADE = _any_of("annees anos anni anys jaren lata decada_de")
BC = _any_of("b._c. b._c._e. v._chr. av._j.-?c. avant_j.-?c. a._c. f._kr. p._n._e. до_н._э.")
AD = _any_of("a._d. c._e. n._chr. apr?._j.-?c. d._c. e._kr. н._э.")
CIRCA = _any_of(
    "c. ca. cca. circa about around approx. approximately probably possibly vers um etwa hacia "
    "cerca verso omstreeks rond omkring ok. около ок."
)
BEFORE = _any_of(
    "before pre prior_to earlier_than ante avant vor antes prima voor fore innan przed pred до"
)
UNTIL = _any_of("not_after no_later_than by until up_to bis")
OR_EARLIER = _any_of("or_earlier or_before and_earlier")
AFTER = _any_of("after post later_than apres nach despues depois dopo na efter etter po после")
SINCE = _any_of("not_before no_earlier_than since depuis seit ab")
OR_LATER = _any_of("or_later or_after and_later onwards? present")
EARLY = _any_of("early beginning debut anfang fruhes principios inizio begin начало")
MID = _any_of("mid middle milieu mitte mediados meta midden середина")
LATE = _any_of("late end fin ende spates finales fine eind конец")
RANGE = _any_of("to through thru till and or au a et ou und oder y al e tot")
FILLER = _any_of(
    "of the in on at from between de del du des le el di da van den im am entre zwischen jahre г. "
    "года год r. roku spring summer autumn fall winter utc gmt (?:mon|tues|wednes|thurs|fri|satur"
    "|sun)day mon tue wed thu fri sat sun"
)
# What follows dates a later copy, and not the picture.
COPY = _any_of(
    "(?:re)?print(?:ed|s)? copy copied digiti[sz]ed scanned published cast tirage abzug afdruk"
)
# Years that are counted in another way.
OTHER_CALENDAR = _any_of("a._h. b._p. b._e. h._s. hijri years_ago")

_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", plain).replace("’", "'")


def month_number(word: str, language: str | None = None) -> int | None:
    """`language` settles a name such as listopad, which is not the same month everywhere."""
    if word in _ENGLISH:
        return _ENGLISH[word]
    meanings = _foreign_months().get(word, {})
    agreed = set(meanings.values())
    return agreed.pop() if len(agreed) == 1 else meanings.get(language or "")


@cache
def _foreign_months() -> dict[str, dict[str, int]]:
    """Each name's month, by language, from Unicode's locale data."""
    from babel.dates import get_month_names

    months: dict[str, dict[str, int]] = defaultdict(dict)
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    if len(word := fold(name).rstrip(".")) > 2:
                        months[word][language] = number
    return dict(months)

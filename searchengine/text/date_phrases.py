"""Takes a written date apart into the days, months, years, decades and centuries that it names."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from searchengine.text import date_words as words

DateOrder = Literal["dmy", "mdy"]

DAY_AND_MONTH = (
    r"(?P<one>\d\d?)(?P<mark>[-/.]) ?(?P<two>\d\d?)(?P=mark) ?(?P<last>\d{4}|\d\d)(?!\d)"
)
MAX_YEAR = 2100
"""A greater one is of another calendar, or stands for "unknown"."""

_ROMAN = [
    tens + ones for tens in ("", "x", "xx") for ones in " i ii iii iv v vi vii viii ix".split(" ")
]
_NUMERAL = r"\b(?:[xvi]{1,5})(?=(?:e|eme)?\b)"
_UNKNOWN = r"(?:xx|uu|\?\?)"
_PARTS = {"half": 2, "halfte": 2, "moitie": 2, "third": 3, "drittel": 3, "quarter": 4, "viertel": 4}
_OPENERS = ("before", "until", "after", "since")
_SHARES = {"early": (0, 0.5), "mid": (0.25, 0.75), "late": (0.5, 1.0)}

# In order of precedence. Each is read by the method of `Phrase` that has its name, if there is one.
_TOKENS = {
    "full": rf"(?P<y>\d{{4}})(?:(?P<m8>[01]\d)(?P<d8>[0-3]\d)(?:t?\d{{6}}z?)?(?!\d)"
    rf"|(?P<gap>[-:/. ]) ?(?P<m>\d\d?|{_UNKNOWN})(?P=gap) ?"
    rf"(?P<d>\d\d?|{_UNKNOWN})(?![\d\w](?<!t)))",
    "year_last": DAY_AND_MONTH,
    "clock": r"t?\d\d?:\d\d(?::\d\d)?(?:\.\d+)? ?(?:[ap]\.?m\.?)?"
    r"(?:z|(?:gmt|utc)?[+-]\d\d:?\d\d(?![-\d]))?",
    "masked": r"(?P<known>\d{3}(?=[?xu_]|-(?! ?\d))|\d\d(?=--|\?\?|xx|uu|__))"
    r"[-?xu_]{1,2}",
    "decade": rf"{words.DECADE} '?(?P<named>\d{{3}}0)|(?P<tens>(?:\d\d)?\d0)"
    r"(?:'?s|er|-?tal(?:l?et)?|-?(?:[ех]|luku|erne))(?!\w)",
    "year_and": rf"(?P<whole>\d{{4}})(?P<dash>[-–/.:])(?P<part>\d\d?|{_UNKNOWN})"
    r"(?!\w| [^\W\d]|\.\d)",
    "month_year": r"(?P<month>\d\d?)[-/.](?P<of>\d{4})(?!\d)",
    "share": rf"(?P<nth>[1-4]|last)(?:st|nd|rd|th|e|ere|\.)?[- ](?P<piece>{'|'.join(_PARTS)})\b",
    "number": r"(?P<digits>\d+)(?P<ordinal>(?:st|nd|rd|th|er|eme|ste|de|e|o)\b)?",
    "bc": words.BC,
    "ad": words.AD,
    "century": words.CENTURY,
    "millennium": words.MILLENNIUM,
    "copy": words.COPY,
    "or_earlier": words.OR_EARLIER,
    "or_later": words.OR_LATER,
    "until": words.UNTIL,
    "since": words.SINCE,
    "before": words.BEFORE,
    "after": words.AFTER,
    "early": words.EARLY,
    "mid": words.MID,
    "late": words.LATE,
    "circa": words.CIRCA,
    "filler": words.FILLER,
    "range": rf"[-–/;&~]|\.\.|{words.RANGE}",
    "word": r"[^\W\d_][^\s\d!-@\[-`{-~–]*",
}
_TOKEN = re.compile("|".join(f"(?P<_{name}>{pattern})" for name, pattern in _TOKENS.items()))

# Other ways of writing what the tokens above read.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[‐‑−]", "-"),
        (r"[‒—〜]", "–"),
        (r"\d+(?:-\d+)? ?" + words.OTHER_CALENDAR + r"(?! ?\d)", " "),
        (words.OTHER_CALENDAR + r" ?\d+(?:[-–]\d+)?", " "),
        (rf"({'|'.join(words.ERAS)}) ?(\d+|元)", lambda m: str(words.ERAS[m[1]] + _count(m[2]))),
        (r"(?:公元前|紀元前|기원전) ?(\d+(?:世[紀纪]|세기)?)[年년]?", r"\1 bc"),
        (r"年代|년대", "s "),
        (r"世[紀纪]|세기", " century "),
        (r"(?<=\d)[月월] ?(\d\d?)[日일]", r"-\1 "),
        (r"(?<=\d)[年년] ?(?=\d)", "-"),
        (r"(?<=\d)[年년月월]頃?", " "),
        (r"(?<=\d),(?=000\b|\d00 ?b)", ""),
        (
            rf"\b({'|'.join(words.ORDINALS[::-1])})\b",
            lambda m: f"{words.ORDINALS.index(m[1]) + 1}th",
        ),
        (rf"(?<=\d)[-./ ]+({_NUMERAL})[-./ ]+(?=\d{{4}})", lambda m: f" {_roman_month(m[1])} "),
        (r"^c(\d\d)(?:th)?\b", r"\1th century"),
        (r"(?<=\d(?:th|st|nd|rd))[- ]c\b(?!\.? ?e\b)", " century"),
        (r"^(\d{1,4})[-/]([^\W\d]+)\.?[-/](\d{1,4})\b", r"\1 \2 \3"),
        (r"^([^\W\d]+)\.?[-/](\d+)(?:[-/](\d{4}))?$", r"\1 \2 \3"),
        (r"^-(0\d{3})\b", lambda m: f"{int(m[1]) + 1} bc"),  # ISO 8601 has a year 0
        (r"(?:^y?|(?<=[/–])|(?<=\.\.)|(?<= to ))-([1-9]\d*)(?![-\d])", r"\1 bc"),
    )
]


@dataclass
class Period:
    """A day, a month, or `years` years from `year`, as written: there is no year 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    years: int = 1
    era: Literal["bc", "ad"] | None = None
    number: int | None = None  # one whose meaning depends on its neighbours
    shares: list[tuple[float, float]] = field(default_factory=list)  # "early", "second half"

    @property
    def is_empty(self) -> bool:
        return self.year is None and self.month is None and self.number is None


class Phrase:
    def __init__(self, text: str, order: DateOrder, language: str | None) -> None:
        self.marks: set[str] = set()
        """Which tokens it has: "before", "circa", or "word" for one that is no part of a date."""
        self.text = _rewritten(text)
        self._order, self._language = order, language
        self._periods = [Period()]
        self._unit = 0  # the years in a century or a millennium, if one is named
        for token in _TOKEN.finditer(self.text):
            name = str(token.lastgroup)
            if name == "_copy" and any(period.year for period in self._periods):
                break
            if name in ("_word", "_filler") and self._month(token):
                continue
            if name[1:] in _OPENERS and not self._periods[0].is_empty:  # "1890, after a flood"
                self._range(token)
                continue
            self.marks.add(name[1:])
            if name[1:] in _SHARES:
                self._open(self._periods[-1].is_empty).shares.append(_SHARES[name[1:]])
            elif read := getattr(self, name, None):
                read(token)

    def periods(self) -> list[Period]:
        """Each with its year, and what else it leaves to its neighbours: "3-5 May 1950"."""
        periods = [period for period in self._periods if not period.is_empty]
        for before, period in zip([None, *periods], periods, strict=False):
            self._settle_number(period, before, periods)
        for at, period in enumerate(periods):
            later, others = periods[at + 1 :], [*periods[at + 1 :], *periods[:at][::-1]]
            period.era = period.era or next((each.era for each in later if each.era), None)
            if period.day and not period.month and (period.year is None or at):
                period.month = next((each.month for each in others if each.day), None)
            if period.year is None and period.month:
                period.year = next((each.year for each in others if each.year), None)
        return [
            period
            for period in periods
            if period.year is not None and (period.year <= MAX_YEAR or period.era == "bc")
        ]

    def _settle_number(self, period: Period, before: Period | None, periods: list[Period]) -> None:
        if not (number := period.number):
            return
        has_months = any(each.month for each in periods)
        is_counted = period.year is None and not has_months
        is_plain = "word" not in self.marks or re.search(rf"\([^)]*{number}", self.text)
        if self._unit and is_counted and number <= len(words.ORDINALS):
            period.year, period.years = (number - 1) * self._unit, self._unit
        elif has_months and number <= 31 and not period.day:
            period.day = number
        elif period.year is not None:
            pass
        elif before and before.year and number < 100 < before.year and not before.era:
            step = -1 if period.era == "bc" else 1
            period.year = step * _year_after(step * before.year, step * number)
        elif any(each.era for each in periods) or (99 < number < 1000 and is_plain):
            period.year = number
        elif period.month and number < 100:
            period.year = _recent_year(number)

    def _open(self, fits: bool) -> Period:
        if not fits:
            self._periods.append(Period())
        return self._periods[-1]

    def _add(self, year: int, month: str = "", day: str = "", years: int = 1) -> None:
        period = self._open(self._periods[-1].is_empty)
        period.year, period.years = year, years
        if month.isdigit() and 1 <= int(month) <= 12:
            period.month, period.day = int(month), int(day) if day.isdigit() else None
        self._open(False)

    def _full(self, token: re.Match[str]) -> None:
        if year := int(token["y"]):
            self._add(year, token["m"] or token["m8"], token["d"] or token["d8"])

    def _year_last(self, token: re.Match[str]) -> None:
        day, month = token.group("one", "two")[:: 1 if self._order == "dmy" else -1]
        year = int(token["last"])
        if year or int(month):
            self._add(year if len(token["last"]) == 4 else _recent_year(year), month, day)

    def _masked(self, token: re.Match[str]) -> None:
        years = 10 ** (4 - len(token["known"]))
        self._add(int(token["known"]) * years, years=years)

    def _decade(self, token: re.Match[str]) -> None:
        year = int(token["named"] or token["tens"])
        earlier = [period.year for period in self._periods if period.year]
        if year < 100 and earlier:
            self._add(_year_after(earlier[-1], year), years=10)
        elif year > 100:
            # "1800s" is a century, and "1900s" is one only in "mid 1900s" and "1900-talet".
            is_long = year < 1900 or "tal" in token[0] or self._periods[-1].shares
            self._add(year, years=100 if year % 100 == 0 and year < 2000 and is_long else 10)

    def _year_and(self, token: re.Match[str]) -> None:
        """ "1962-10" is a month, but "1962-63", "1905–10" and "c. 1905-10" are ranges."""
        year, part = int(token["whole"]), token["part"]
        number = int(part) if part.isdigit() else 0
        is_later = number > year % 10 ** len(part) and token["dash"] in "-/"
        is_season = token["dash"] == "/" and number == (year + 1) % 100 and len(part) == 2
        if (
            token["dash"] == "–"
            or is_season
            or (is_later and (number > 12 or "circa" in self.marks))
        ):
            self._add(year)
            self._add(_year_after(year, number, 10 ** len(part)))
        elif year:
            self._add(year, part)

    def _month_year(self, token: re.Match[str]) -> None:
        self._add(int(token["of"]), token["month"])

    def _share(self, token: re.Match[str]) -> None:
        parts = _PARTS[token["piece"]]
        nth = parts if token["nth"] == "last" else min(int(token["nth"]), parts)
        self._open(self._periods[-1].is_empty).shares.append(((nth - 1) / parts, nth / parts))

    def _number(self, token: re.Match[str]) -> None:
        period, number = self._periods[-1], int(token["digits"][:9])
        if len(token["digits"]) == 4 and number:
            self._open(period.year is None).year = number
        elif period.month and period.number and period.year is None and len(token[0]) == 2:
            period.year = _recent_year(number)  # "4 Jul 76"
        else:
            self._open(period.number is None).number = number

    def _month(self, token: re.Match[str]) -> bool:
        # "set" and "out" are months in Portuguese.
        if len(token[0]) < 3 or self.text.startswith(("set of", "out of"), token.start()):
            return False
        if not (month := words.month_number(token[0], self._language)):
            return False
        self._open(self._periods[-1].month is None).month = month
        return True

    def _range(self, _: re.Match[str]) -> None:
        self._open(self._periods[-1].is_empty)

    def _word(self, token: re.Match[str]) -> None:
        self._range(token)

    def _century(self, _: re.Match[str]) -> None:
        self._unit = 100

    def _millennium(self, _: re.Match[str]) -> None:
        self._unit = 1000

    def _bc(self, _: re.Match[str]) -> None:
        written = [period for period in self._periods if not period.is_empty]
        (written or self._periods)[-1].era = "bc"

    def _ad(self, _: re.Match[str]) -> None:
        self._periods[-1].era = "ad"


def _rewritten(text: str) -> str:
    text = " ".join(words.fold(text).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if re.search(f"{words.CENTURY}|{words.MILLENNIUM}", text):
        text = re.sub(_NUMERAL + r"(?!\.? ?chr)", lambda m: _from_roman(m[0]), text)
    return text.strip()


def _from_roman(numeral: str) -> str:
    return str(_ROMAN.index(numeral)) if numeral in _ROMAN else numeral


def _roman_month(numeral: str) -> str:
    return dict(zip(_ROMAN[1:], words.MONTHS, strict=False)).get(numeral, numeral)


def _count(text: str) -> int:
    return 1 if text == "元" else int(text)


def _year_after(year: int, ending: int, modulus: int = 100) -> int:
    """The first year from `year` on that ends so."""
    return year + (ending - year) % modulus


def _recent_year(ending: int) -> int:
    return _year_after(date.today().year - 99, ending)

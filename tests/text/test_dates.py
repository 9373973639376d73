from datetime import datetime

import duckdb
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from searchengine.text.dates import parse_span

DAYS = """
14 juillet 1936|14. Juli 1936|14 de julio de 1936|14 luglio 1936|14 juli 1936|14 июля 1936 г.
14 lipca 1936|14. července 1936|14 Temmuz 1936|14 Ιουλίου 1936|1936. július 14.|14. heinäkuuta 1936
1936年7月14日|昭和11年7月14日|1936년 7월 14일|14.VII.1936|14 juil. 1936|١٤ يوليو ١٩٣٦|14 जुलाई 1936
July 14th, 1936|Tuesday, 14 July 1936|14-Jul-36|14 Jul 36|1936 July 14|1936-Jul-14|19360714
1936:07:14|1936/7/14|14/07/1936|14.7.1936|[14 July 1936?]|le 14 juillet 1936|１９３６－０７－１４
14 July 1936, printed 1970|1936-07-14T00:00:00Z|1936 07 14|the 14th of July 1936|Jul-14-1936
"""
SPANS = {
    "1994|c. 1994|ca.1994|[1994?]|c1994|1994~|um 1994|Summer 1994|1994-00-00|1994-XX|00/00/1994"
    "|1994, after a flood|1994, by a visitor|March on London 1994|Set of 3, 1994"
    "|Whitsun 1994|1994年|1994, printed 2010|14 Blorp 1994|1994-uu-uu|A.H. 1415/A.D. 1994": (
        "1994-01-01",
        "1994-12-31",
    ),
    "1960s|1960's|196-|[196-?]|196X|196u|196?|1960er Jahre|années 1960|1960年代|1960-talet"
    "|the 1960s|1960-е|1960-01-01T00:00:00Z/1969-12-31T23:59:59Z": ("1960-01-01", "1969-12-31"),
    "1994-1997|1994–97|1994-97|1994/1997|between 1994 and 1997|1994; 1995; 1996; 1997|1994..1997"
    "|1994 to 1997|c. 1994 - c. 1997|1994 or 1997|de 1994 à 1997|1994 bis 1997|1994 - 97|1994–7": (
        "1994-01-01",
        "1997-12-31",
    ),
    "1905–10|ca. 1905-10": ("1905-01-01", "1910-12-31"),
    "1899–02": ("1899-01-01", "1902-12-31"),
    "1950/51|Winter 1950-51": ("1950-01-01", "1951-12-31"),
    "1962-10|10/1962|October 1962|Oct-62|octobre 1962|1962年10月|1962-10-00|1962:10|32 Oct 1962": (
        "1962-10-01",
        "1962-10-31",
    ),
    "3-5 May 1950|May 3-5, 1950|1950 May 3-5|1950-05-03/1950-05-05|3.5.1950-5.5.1950": (
        "1950-05-03",
        "1950-05-05",
    ),
    "May-June 1950|1950-05/1950-06|May 1950 to June 1950": ("1950-05-01", "1950-06-30"),
    "May 1950-3 June 1951": ("1950-05-01", "1951-06-03"),
    "1920s-30s|1920s-1930s": ("1920-01-01", "1939-12-31"),
    "19th century|nineteenth century|XIXe siècle|19. Jahrhundert|siglo XIX|18--|18XX|1800s|19世紀"
    "|19th c.|C19|19de eeuw|XIX век|19th-century": ("1800-01-01", "1899-12-31"),
    "18th-19th century": ("1700-01-01", "1899-12-31"),
    "late 19th century|second half of the 19th century|2. Hälfte 19. Jh.|late 1800s": (
        "1850-01-01",
        "1899-12-31",
    ),
    "late 19th–early 20th century": ("1850-01-01", "1949-12-31"),
    "early 1960s": ("1960-01-01", "1964-12-31"),
    "mid-1960s": ("1962-01-01", "1967-12-31"),
    "1900s": ("1900-01-01", "1909-12-31"),
    "1503|c. 1503": ("1503-01-01", "1503-12-31"),
    "c. 850|AD 850|850 CE|0850": ("0850-01-01", "0850-12-31"),
    "618-907|Tang dynasty (618–907)": ("0618-01-01", "0907-12-31"),
    "500 BC|500 B.C.E.|500 v. Chr.|-500|-0499|紀元前500年": ("-0499-01-01", "-0499-12-31"),
    "ca. 1981–1975 B.C.": ("-1980-01-01", "-1974-12-31"),
    "1479–25 B.C.": ("-1478-01-01", "-1424-12-31"),
    "5th century BC|Ve siècle av. J.-C.": ("-0499-01-01", "-0400-12-31"),
    "30 BC - AD 14|30 BCE–14 CE": ("-0029-01-01", "0014-12-31"),
    "10,000 BC": ("-9999-01-01", "-9999-12-31"),
    "before 1950|pre-1950|avant 1950|vor 1950": ("-infinity", "1949-12-31"),
    "not after 1950|by 1950|1950 or earlier|../1950": ("-infinity", "1950-12-31"),
    "after 1950|post-1950|après 1950": ("1951-01-01", "infinity"),
    "not before 1950|1950 or later|1950-|1950/..": ("1950-01-01", "infinity"),
}


@pytest.mark.parametrize("text", DAYS.replace("\n", "|").strip("|").split("|"))
def test_a_day_in_any_language(text):
    span = parse_span(text)
    assert (span.text, span.taken_at) == (text, datetime(1936, 7, 14))
    assert span.bounds == ("1936-07-14", "1936-07-14")


@pytest.mark.parametrize(
    ("text", "bounds"), [(text, ends) for forms, ends in SPANS.items() for text in forms.split("|")]
)
def test_a_date_is_the_span_that_it_says_and_no_one_day(text, bounds):
    span = parse_span(text)
    assert (span.text, span.bounds, span.taken_at) == (text, bounds, None)


@pytest.mark.parametrize(
    "text",
    ["", "n.d.", "unknown", "0000:00:00 00:00:00", "14 July", "Box 123", "9999", "AH 1250", "60s"],
)
def test_what_has_no_year_of_our_calendar_is_no_date(text):
    assert parse_span(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "2019-07-04T13:05:09.5+02:00",
        "4/7/19 1:05:09 PM",
        "2019:07:04 13:05:09",
        "Thu, 04 Jul 2019 13:05:09 +0200",
        "2019-07-04 13:05:09 GMT+0200",
    ],
)
def test_a_time_is_kept(text):
    assert parse_span(text).taken_at == datetime(2019, 7, 4, 13, 5, 9)


def test_a_month_that_differs_between_languages_is_not_guessed():
    assert parse_span("3 listopada 1950").bounds == ("1950-01-01", "1950-12-31")
    assert parse_span("3 listopada 1950", language="pl").taken_at == datetime(1950, 11, 3)


def test_a_query_takes_only_what_is_all_date():
    assert parse_span("Kendal 1962", strict=True) is None
    assert parse_span("in the early 1960s", strict=True)


PIECES = "0 00 1 29 31 99 850 1900 1962 99999999 - – / . : s x ? Feb BC AD century late before 年"


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=8).map("".join))
@example("29 Feb 1900")
def test_any_span_runs_forwards_and_the_database_takes_it(text):
    if span := parse_span(text):
        with duckdb.connect() as database:
            assert database.execute("SELECT ?::DATE <= ?::DATE", span.bounds).fetchone()[0]

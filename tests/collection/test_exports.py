"""Tables as catalogues, museums and photo sites export them."""

import random
from datetime import datetime

import openpyxl
import pytest

from searchengine.collection.tables import TableOptions
from searchengine.collection.tables.matching import match_rows
from searchengine.collection.tables.reading import read_table
from searchengine.errors import SearchEngineError
from searchengine.pipeline.stages.tables import open_table

FILES = [(b"/photos", name) for name in (b"a1.jpg", b"box/a2.tif", b"a3.jpg", b"7.jpg")]
DC, TROPY = "http://purl.org/dc/elements/1.1/", "https://tropy.org/v1/tropy#"


@pytest.fixture
def table(tmp_path):
    def read(*lines, **options):
        (tmp_path / "k.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return open_table(bytes(tmp_path / "k.csv"), TableOptions(**options), FILES)

    return read


def by_photo(table):
    matched = match_rows(table.rows(), b"/tables", FILES).matched
    return {FILES[at][1].decode(): row for at, row in matched}


def words(row):
    return [keyword.text for keyword in row.keywords]


def fields(row, private=False):
    return [(field.name, field.value) for field in row.fields if field.private == private]


def test_contentdm(table):
    read = table(
        "Title\tSubject\tDate\tDescription\tIdentifier\tDate created\tDate modified"
        "\tCONTENTdm number\tCONTENTdm file name\tCONTENTdm file path",
        '"Old Bess" at the mill\tMills; Rivers\t1944-07\t\ta1\t2012-08-13\t2018-01-20\t6'
        "\t7.jp2\t/c/i/7.jp2",
        '"Unclosed\tBarns\t\t\ta2\t2012-08-13\t2018-01-20\t7\t8.jp2\t/c/i/8.jp2',
        'A plate, 12"\tPlates\t1920; 1921\t\ta3\t2012-08-13\t2018-01-20\t8\t9.jp2\t/c/i/9.jp2',
    )
    first, second, third = by_photo(read).values()
    assert (first.file, words(first)) == ("a1", ["Mills", "Rivers"])
    assert [row.caption for row in read.rows()] == [
        '"Old Bess" at the mill',
        '"Unclosed',
        'A plate, 12"',
    ]
    assert (first.date.bounds, second.date) == (("1944-07-01", "1944-07-31"), None)
    assert third.date.bounds == ("1920-01-01", "1921-12-31")
    assert ("date_created", "2012-08-13") in fields(first)
    assert fields(first, private=True) == [("contentdm_file_path", "/c/i/7.jp2")]
    assert "keywords from Subject; dates from Date; files from Identifier" in read.summary()


@pytest.mark.parametrize(
    ("header", "year"),
    [
        ("Date created,Date modified", None),
        ("Date created,Notes", 2012),
        ("dcterms:created,dcterms:modified", 2012),
        ("Date Digital,Date Original", 2018),
    ],
)
def test_the_date_of_a_record_is_not_that_of_its_photo(table, header, year):
    (row,) = table(f"file,tags,{header}", "a1,sky,2012-08-13,2018-01-20").rows()
    assert (row.date and row.date.first.year) == year


@pytest.mark.parametrize("between", [", ", ",", "^^", " | ", ";", "\n", " "])
def test_omeka(table, between):
    urls = between.join(f"https://example.org/files/original/{n}.jpg?v=2" for n in ("a2", "a3"))
    photos = by_photo(
        table(
            "Item Id,Dublin Core:Title,Dublin Core:Subject,Dublin Core:Description,tags,file",
            f'7,<p><em>Barn</em></p>,"Barns, Round^^Farms",,"hay,red","{urls}"',
        )
    )
    assert list(photos) == ["box/a2.tif", "a3.jpg"]
    for row in photos.values():
        assert (row.caption, words(row)) == ("Barn", ["Barns, Round", "Farms", "hay", "red"])


def test_a_comma_in_a_file_name_parts_nothing(table):
    rows = table("file,tags", '"Smith, J. 1962.jpg",sky', '"a1.jpg, a3.JPG",sea').rows()
    assert [row.file for row in rows] == ["Smith, J. 1962.jpg", "a1.jpg", "a3.JPG"]


def test_tropy_gives_each_photo_of_an_item_its_own_columns(table):
    group = f"{TROPY}path,{DC}title,{DC}date,{TROPY}note"
    photos = by_photo(
        table(
            f"{DC}title,{DC}date,{TROPY}tag,{group},{group}",
            'Mill,1930s,"mill, river",a1.jpg,front,2021-01-05,torn,a2.tif,back,2021-01-06,signed',
            "Barn,,barn,a3.jpg,a3,2021-01-07,",
        )
    )
    front, back, barn = photos.values()
    assert words(front) == words(back) == ["mill", "river"]
    assert (back.caption, back.date.text, barn.date) == ("Mill", "1930s", None)
    assert [value for name, value in fields(back) if name == "note"] == ["signed"]
    assert list(by_photo(table(f"{TROPY}tag,{TROPY}path,{TROPY}path", "mill,a1,a3"))) == [
        "a1.jpg",
        "a3.jpg",
    ]


def test_dspace(table):
    first, second = by_photo(
        table(
            "id,collection,dc.date.accessioned,dc.date.issued[],dc.date.issued[en],"
            "dc.description.provenance[en],dc.identifier.other,dc.subject.lcsh[en],"
            "dc.coverage.spatial,dc.contributor.author,dc.title[en_US]",
            '7,12/3,2019-01-01T10:00:00Z,1950,,Sent in,a1,"Portraits, Group||Dogs::9f3::600",'
            "Kendal,Studio A||Studio B,Picnic",
            "8,12/3,2019-01-01T10:00:00Z,,1951,Sent in,a3,Animals::Cats,,,Cat",
        )
    ).values()
    assert words(first) == ["Portraits, Group", "Dogs", "Kendal"]
    assert (first.keywords[-1].kind, words(second)) == ("place", ["Animals", "Cats"])
    assert (first.date.text, second.date.text, first.caption) == ("1950", "1951", "Picnic")
    assert [v for name, v in fields(first) if "author" in name] == ["Studio A", "Studio B"]
    assert fields(first, private=True) == [("dc_description_provenance_en", "Sent in")]


def test_pastperfect(table):
    (row,) = by_photo(
        table(
            "OBJECTID,CATDATE,DATE,EARLYDATE,LATEDATE,DESCRIP,IMAGEFILE,PEOPLE,STERMS,SUBJECTS,"
            "INSVALUE",
            '1984.1.2,2001-03-04,,1900,1910,A bridge,001\\A1.JPG,"Curie, Marie\r\nCurie, Pierre",'
            'Floods,"Bridges, Covered\r\nRivers",200',
        )
    ).values()
    assert words(row) == ["Floods", "Bridges, Covered", "Rivers", "Curie, Marie", "Curie, Pierre"]
    assert (row.caption, row.date.bounds) == ("A bridge", ("1900-01-01", "1910-12-31"))
    assert [field.value for field in row.fields if field.role == "identifier"] == ["1984.1.2"]
    assert ("insvalue", "200") in fields(row, private=True)


def test_a_museums_open_data(table):
    read = table(
        "Object Number,Object ID,AccessionYear,Title,Artist Begin Date,Object Date,"
        "Object Begin Date,Object End Date,Credit Line,Tags,Tags AAT URL",
        '29.100.6,7,1929,Vase,1800,Late Period,-664,-332,"Gift, 1929",Birds|Fish,http://x.org/1',
    )
    row = by_photo(read)["7.jpg"]
    assert (words(row), row.date.text) == (["Birds", "Fish"], "Late Period")
    assert row.date.bounds == ("-0663-01-01", "-0331-12-31")
    assert ("credit_line", "Gift, 1929") in fields(row)


def test_a_column_of_any_name_may_hold_the_files_but_a_serial_number_does_not(table):
    assert list(by_photo(table("Scan,Topics", "a1,sky"))) == ["a1.jpg"]
    assert not by_photo(table("id,file,tags", "7,lost.jpg,sky"))


@pytest.mark.parametrize(
    "lines",
    [
        ["ImageID,Source,LabelName,Confidence", "a1,verification,Horse,1", "a1,verification,Cat,0"],
        ["ImageID,Source,LabelName,Confidence", "a1,human,Horse,1.0", "a1,machine,Cat,1.0"],
        ["photo_id\tkeyword\tsuggested_by_user", "a1\tHorse\tt", "a1\tCat\tf"],
        ["file,label,confidence", "a1,Horse,100", "a1,Cat,87.5"],
        ["file,tag,machine_generated", "a1,Horse,false", "a1,Cat,TRUE"],
    ],
)
def test_a_label_that_is_absent_or_a_machines_is_no_keyword(table, lines):
    read = table(*lines)
    assert [words(row) for row in read.rows()] == [["Horse"]]
    assert "the words of 1 row do not count" in next(read.doubts())


def test_a_cataloguers_scale_of_confidence_drops_nothing(table):
    assert len(table("file,tags,confidence", "a1,sky,3", "a2,sea,5", "a3,hay,low").rows()) == 3


def test_flickrs_tags_stand_between_spaces(table):
    read = table("filename\ttags", "a1\tboat harbour geo:lat=54.3", 'a3\t"new york" bridge')
    assert [words(row) for row in read.rows()] == [["boat", "harbour"], ["new york", "bridge"]]
    assert "split at its spaces" in next(read.doubts())
    read = table("file,keywords", "a1,great blue heron")
    assert words(read.rows()[0]) == ["great blue heron"]
    assert "--keyword-separator ' '" in next(read.doubts())


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("people", ["Curie, Marie", "van Gogh, Vincent Willem"], ["Curie, Marie"]),
        ("people", ["Marie Curie, Pierre Curie"], ["Marie Curie", "Pierre Curie"]),
        ("people", ["Marie, Pierre", "Pierre"], ["Marie", "Pierre"]),
        ("subject", ["Curie, Marie, 1867-1934"], ["Curie, Marie, 1867-1934"]),
        ("subject", ["World War, 1939-1945, Tanks"], ["World War, 1939-1945", "Tanks"]),
        ("subject", ["Bridges, Covered--Ohio."], ["Bridges, Covered--Ohio."]),
        ("tags", ["山、川、空"], ["山", "川", "空"]),
        ("tags", ["山，水"], ["山", "水"]),
        ("tags", ["山；水，河"], ["山", "水，河"]),
        ("tags", ["حصان، حقل"], ["حصان", "حقل"]),
        ("tags", ["حصان؛ حقل"], ["حصان", "حقل"]),
        ("tags", ["NA; none; n/a"], ["NA", "none"]),
        ("tags", ["none", "sky"], []),
        ("tags", ["salt &amp; pepper, B&B"], ["salt & pepper", "B&B"]),
        ("word", ["none"], ["none"]),
    ],
)
def test_what_stands_between_keywords(table, column, cells, expected):
    read = table(f"file,{column}", *(f'a1,"{cell}"' for cell in cells))
    assert words(read.rows()[0]) == expected


def test_our_own_exports_come_back_whole(table):
    rows = table("path,word,source", "a1,NA,correction", "a1,-,file", "a1,a|b; c,table").rows()
    assert [(row.keywords[0].text, row.keywords[0].source) for row in rows] == [
        ("NA", "correction"),
        ("-", None),
        ("a|b; c", None),
    ]
    rows = table(
        "path,keywords,added,removed", "a1,none,,sky", 'a3,"Curie, Marie; ""a;b""; c|d",,'
    ).rows()
    assert [words(row) for row in rows] == [["none"], ["Curie, Marie", "a;b", "c|d"]]


def test_a_cell_may_start_with_a_quotation_mark_between_commas_too(table):
    first, second = table("file,caption,tags", 'a1,"Bess" at home,"x,""y"" z"', 'a3,"b" ,c').rows()
    assert (first.caption, words(first), second.caption) == ('"Bess" at home', ["x", '"y" z'], "b")


def test_a_private_column_feeds_nothing_that_visitors_see(table):
    lines = ("file,tags,Description,Identifier,Donor,Where,GPS Latitude,Master",)
    lines += ('a1,sky,Disputed,R1,Estate,"54.3281, -2.7463",54.3,D:\\scans\\a1.tif',)
    options = {"private_columns": ["description", "identifier"], "skip_columns": ["donor"]}
    (row,) = table(*lines, **options).rows()
    assert (row.caption, fields(row)) == (None, [("tags", "sky")])
    assert len(fields(row, private=True)) == 6
    with pytest.raises(SearchEngineError, match="Description is named as private"):
        table(*lines, caption_column="Description", **options)
    with pytest.raises(SearchEngineError, match=r"were named \(Doner\)"):
        table(*lines, private_columns=["Doner"])


def test_a_table_with_no_keywords_says_so(table):
    read = table("file,Rights,Motifs", "a1,cleared,sky")
    assert fields(read.rows()[0]) == [("rights", "cleared"), ("motifs", "sky")]
    assert "no keywords were found" in next(read.doubts())


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["file", "tags", "date"])
    for number in range(40):
        book.active.append([f"{number}.jpg", f"word{number}", datetime(1936, 7, 1)])
    book.active["C2"].number_format = "mmm-yy"
    book.save(tmp_path / "k.xlsx")
    return tmp_path / "k.xlsx"


def test_a_month_typed_into_excel_is_not_its_first_day(workbook):
    first, second, *_ = read_table(workbook)
    assert (first.date.text, first.date.taken_at, second.date.text) == (
        "1936-07",
        None,
        "1936-07-01",
    )


def test_one_bad_byte_in_a_workbook_gives_a_sentence_or_does_no_harm(workbook):
    whole, content = read_table(workbook), workbook.read_bytes()
    for at in random.Random(0).sample(range(len(content)), 120):
        workbook.write_bytes(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        try:
            assert read_table(workbook) == whole
        except SearchEngineError as error:
            assert "k.xlsx was not read because" in str(error)


@pytest.mark.parametrize("name", ["a1.jpg", "a1"])
@pytest.mark.parametrize("between", ",;|")
def test_keywords_that_are_also_headings_make_no_header(table, name, between):
    keywords = ["sky", "photo", "people", "city", "date"]
    (row,) = table("file,keywords", f"{name},{between.join(keywords)}").rows()
    assert words(row) == keywords


def test_a_flag_about_the_photo_drops_no_keywords(table):
    assert len(table("file,tags,human,machine", "a1,tractor,no,yes").rows()) == 1


def test_a_century_that_was_guessed_is_shown(table):
    assert "is read as 1962-10-23" in next(table("file,tags,date", "a1,sky,23/10/62").doubts())


@pytest.mark.parametrize(("other", "last"), [("1914-18", "1912-12-31"), ("1962-10", "1911-12-31")])
def test_a_columns_other_dates_tell_a_range_from_a_month(table, other, last):
    date = table("file,tags,date", "a1,sky,1911-12", f"a2,sea,{other}").rows()[0].date
    assert (date.text, date.bounds[1]) == ("1911-12", last)

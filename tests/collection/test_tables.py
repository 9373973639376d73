from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.collection.tables import TableOptions, sheets
from searchengine.collection.tables.reading import Table, read_table
from searchengine.collection.tables.spreadsheet_text import csv_lines, guarded, unguarded
from searchengine.collection.tables.tokens import read_tokens
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress

CLEAN = "file,keywords\na.jpg,forêt;rivière\n1962.10,sky\n"
EXPECTED = [("a.jpg", ["forêt", "rivière"]), ("1962.10", ["sky"])]


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "words.csv").write_bytes(text.encode(encoding))
        return tmp_path / "words.csv"

    return write


def read(path, **options):
    rows = read_table(path, TableOptions(**options))
    return [(row.file, [keyword.text for keyword in row.keywords]) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(";", ","),
        CLEAN.replace(";", "|"),
        CLEAN.replace("ê", "e\u0302"),
        "Keywords, spring survey\nExported: 2019\n\n" + CLEAN.replace("\n", "\n,\n\n"),
        "sep=;\n" + 'FILE NAME;Tags\na.jpg;"forêt;rivière"\n1962.10;sky',
        'SourceFile,FileName,XMP-dc:Subject\na.jpg,x,"forêt, rivière"\n1962.10,y,sky\n',
        'Notes,Keywords,Filename,\n"two\nlines","forêt\nrivière",a.jpg,\n,sky;;SKY;,1962.10,\n',
        "file,Keyword 1,Keyword 2\na.jpg,forêt,rivière\n1962.10,sky,N/A\n",
        ",file,tags\n0,a.jpg,\"['forêt', 'rivière']\"\n1,1962.10,['sky']\n",
        CLEAN.replace("1962", "file,keywords\n1962"),
    ],
)
def test_a_table_saved_in_any_ordinary_way(table, text):
    assert read(table(text)) == EXPECTED


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("forêt;富士山", "utf-8-sig"),
        ("forêt;富士山", "utf-16"),
        ("niño;montaña;árbol", "cp1252"),
        ("Straße;Bär", "cp1252"),
        ("příroda;kůň;řeka", "cp1250"),
        ("лошадь;поле;небо", "cp1251"),
        ("富士山;桜の花", "cp932"),
        ("ทะเล;ภูเขา;ท้องฟ้า", "cp874"),
    ],
)
def test_encodings(table, words, encoding):
    text = "file,keywords\n" + "a.jpg,sky;water\n" * 300 + f"b.jpg,{words}\n"
    assert read(table(text, encoding))[-1] == ("b.jpg", words.split(";"))


def test_a_guessed_encoding_is_shown_and_can_be_named(table):
    said = []
    progress = Progress()
    progress.say = said.append
    read_table(table(CLEAN), progress=progress)
    assert not said
    read_table(table(CLEAN, "cp1252"), progress=progress)
    assert "forêt" in said[0] and "--encoding" in said[0]
    assert read(table(CLEAN, "mac-roman"), encoding="mac-roman") == EXPECTED


def test_a_column_has_one_separator(table):
    rows = read(table('file,keywords\na,"Smith, John; horse"\nb,"Curie, Marie"\nc,Animals|Cat\n'))
    assert [words for _, words in rows] == [
        ["Smith, John", "horse"],
        ["Curie, Marie"],
        ["Animals", "Cat"],
    ]


def test_columns_give_kinds_captions_and_dates(table):
    path = table("Ref,Who,City,Topics,Also,Text,When\na,Rose,Bath,dog,ball,A dog,31/01/1962\n")
    options = TableOptions("ref", ["topics", "Also"], ["who"], (), "text", "when")
    (row,) = read_table(path, options)
    kinds = {keyword.text: keyword.kind for keyword in row.keywords}
    assert kinds == {"dog": None, "ball": None, "Rose": "person", "Bath": "place"}
    assert (row.line, row.caption, row.date.taken_at) == (2, "A dog", datetime(1962, 1, 31))
    assert "Who: people, separated by ';'" in Table(path, options).description()


def test_a_caption_may_have_unquoted_commas(table):
    (row,) = read_table(table("file,caption\na.jpg,A dog, wet, runs\n"))
    assert row.caption == "A dog, wet, runs"


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    sheet = book.create_sheet("Photos")
    for row in (["Survey"], [], ["File", "Keywords", "Date"], [1962.1, 2006, datetime(1962, 3, 4)]):
        sheet.append(row)
    sheet.append([42, "forêt; sky"])
    sheet["A4"].number_format, sheet["A5"].number_format = "0.00", "0000"
    book.save(path := tmp_path / "words.xlsx")
    assert read(path) == [("1962.10", ["2006"]), ("0042", ["forêt", "sky"])]
    assert read_table(path)[0].date.taken_at == datetime(1962, 3, 4)
    with pytest.raises(SearchEngineError, match="no sheet Other, only Sheet, Photos"):
        read(path, sheet="Other")


def test_sheets_with_one_header_are_one_table_and_others_are_named(tmp_path):
    book = openpyxl.Workbook()
    for title, rows in {
        "2019": [["File", "Keywords"], ["a.jpg", "cow"]],
        "2020": [["Second box"], ["File", "Keywords"], ["b.jpg", "pig"]],
        "Loans": [["Photo", "Tags"], ["c.jpg", "hen"]],
        "Old": [["File", "Keywords"], ["a.jpg", "horse"]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "words.xlsx")
    assert read(path) == [("a.jpg", ["cow"]), ("b.jpg", ["pig"])]
    assert "read sheet 2019, sheet 2020, and not sheet Loans" in Table(path).description()[-1]
    assert read(path, sheet="2020") == [("b.jpg", ["pig"])]
    assert read(path, sheet="old") == [("a.jpg", ["horse"])]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "it is empty"),
        ("a.jpg,sky\n", {}, r"\[a.jpg, sky\].*--file-column"),
        ("tags,size\nsky,3\n", {}, r"\[tags, size\].*--file-column"),
        (CLEAN, {"keyword_columns": ["topics"]}, r"were named \(topics\)"),
        (CLEAN, {"encoding": "ascii"}, "not in ascii"),
        ('file,keywords\na.jpg,"sky\nb.jpg,sea\n', {}, "line 2 has a quotation mark"),
        ("keywords,file\nsky,sea,a.jpg\n", {}, "line 2 has 3 cells"),
        ("file,tags,date\na,sky,01/02/2024\n", {}, "01/02/2024 .* --date-order"),
        ("file\ttags\n" + "a\tx, y, z\n" * 9 + "b\tx, y; z\n", {}, "--keyword-separator"),
        ("\0\0\0binary", {}, "not text"),
        ("PK\x03\x04 an archive", {}, "not an Excel workbook"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(table, text, options, cause):
    with pytest.raises(SearchEngineError, match=f"words.csv was not read because .*{cause}"):
        read(table(text), **options)


def test_a_table_past_the_limit_is_refused(table, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TABLE_BYTES", 10)
    with pytest.raises(SearchEngineError, match="split it"):
        read(table(CLEAN))


@pytest.mark.parametrize(
    ("dates", "order", "month"),
    [
        (["01/02/2024", "13/02/2024"], None, 2),
        (["01/02/2024", "02/13/2024"], None, 1),
        (["01.02.2024"], None, 2),
        (["01/02/2024"], "mdy", 1),
        (["43650"], None, 7),
    ],
)
def test_a_column_of_dates_has_one_order(table, dates, order, month):
    path = table("file,tags,date\n" + "".join(f"a,sky,{date}\n" for date in dates))
    assert read_table(path, TableOptions(date_order=order))[0].date.taken_at.month == month


@given(st.text("'=+-@\t a"))
def test_no_cell_is_a_formula_and_every_cell_comes_back(text):
    assert not guarded(text).lstrip().startswith(("=", "+", "-", "@"))
    assert unguarded(guarded(text)) == text


def test_a_date_that_is_not_understood_is_shown(table):
    path = table("file,tags,date\na,sky,Whitsun\nb,sea,\n")
    assert (
        'dates such as "Whitsun" are shown, but cannot be searched' in Table(path).description()[-1]
    )


@pytest.mark.parametrize(
    "text",
    [
        "path,word,source\na,sky,table\na,sea,model\n",
        "path;word;probability\na;sky;1\na;sea;0,93\n",
        "path;word;probability\na;sky;100%\na;sea;93%\n",
        "file,keywords,source\na,sky,Model railway club\n",
    ],
)
def test_an_edited_export_still_gives_no_prediction(table, text):
    assert read(table(text)) == [("a", ["sky"])]


def test_an_export_gives_back_peoples_words_and_no_prediction(table):
    rows = [
        ("a", "=1+1", 1.0, "file"),
        ("a", "Smith, John", 1.0, "table"),
        ("a", "x", 0.9, "model"),
    ]
    text = "".join(csv_lines(["path", "word", "probability", "source"], rows))
    assert '"\'=1+1"' in text
    assert read(table(text)) == [("a", ["=1+1"]), ("a", ["Smith, John"])]


def test_tokens(table):
    rows = read_tokens(table('Set 1\nImage;Blobs;Keywords\n01;"3, 0";sky;sun\n02;7;\n01;3;sea\n'))
    assert [(row.image, row.blobs, len(row.keywords)) for row in rows] == [
        ("01", (3, 0, 3), 3),
        ("02", (7,), 0),
    ]


@pytest.mark.parametrize("blob", ["x", "-1", "1.5", "100000"])
def test_a_bad_blob_is_named(table, blob):
    with pytest.raises(SearchEngineError, match=f"line 2 has the blob '{blob}'"):
        read_tokens(table(f"image,blobs,keywords\na,1 {blob},sky\n"))

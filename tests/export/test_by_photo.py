import csv
import io
import shutil

import duckdb
import openpyxl
import pytest
from small_collections import work_in_this_process

from searchengine import Index
from searchengine.store.entries import Correction
from searchengine.web import create_app

CATALOGUE = """Accession Number,File,Keywords
0001,000.jpg,cat; Dgos
0002,001.jpg,Horses--Ohio--1920-1930.; grass
=3+3,002.jpg,cat; dog
"""


@pytest.fixture(scope="module")
def catalogued(scenes, tmp_path_factory):
    """Three photos in the catalogue, and a fourth that is not."""
    folder = tmp_path_factory.mktemp("catalogued")
    (folder / "photos").mkdir()
    for number, photo in enumerate(sorted(scenes.folder.rglob("*.jpg"))[:4]):
        shutil.copy(photo, folder / f"photos/{number:03}.jpg")
    (folder / "catalogue.csv").write_text(CATALOGUE)
    with pytest.MonkeyPatch.context() as patch:
        work_in_this_process(patch)
        Index(folder / "index").index(folder / "photos", folder / "catalogue.csv")
    return folder / "index"


@pytest.fixture
def index(catalogued, tmp_path):
    return Index(shutil.copytree(catalogued, tmp_path / "index"))


@pytest.fixture
def exported(index, cli):
    def run(*options):
        result = cli("export", "--by-photo", *options, "--index", index.path)
        return changes(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))

    return run


def changes(rows):
    return {r["file"]: (r["keywords"], r["added"], r["removed"], r["done"]) for r in rows}


def test_a_row_has_the_keywords_as_written_with_those_added_and_removed(index, exported):
    index.corrections.save(1, confirmed=["kite", "cat"])
    index.corrections.record([Correction("merge", "Dgos", "dog")])
    index.corrections.reject(3, "cat")
    index.corrections.confirm(4, "one; two")
    assert exported() == {
        "000.jpg": ("cat; dog; kite", "dog; kite", "Dgos", "yes"),
        "001.jpg": ("grass; Horses--Ohio--1920-1930.", "", "", "no"),
        "002.jpg": ("dog", "", "cat", "no"),
        "003.jpg": ('"one; two"', '"one; two"', "", "no"),
    }
    index.corrections.reject(2, "Ohio")
    assert exported()["001.jpg"][1:3] == ("1920-1930; Horses", "Horses--Ohio--1920-1930.")


def test_changed_has_what_is_new_since_the_last_export(index, exported):
    assert exported("--changed") == {}
    kite = index.corrections.confirm(1, "kite")
    cat = index.corrections.reject(3, "cat")
    assert exported("--changed", "--dry-run") == exported("--changed") != {}
    assert exported("--changed") == {}

    index.corrections.mark_done(2)
    assert list(exported("--changed")) == ["001.jpg"]
    index.corrections.undo(kite)
    index.corrections.undo(cat)
    assert exported("--changed") == {
        "000.jpg": ("cat; Dgos", "", "kite", "no"),
        "002.jpg": ("cat; dog", "cat", "", "no"),
    }
    assert exported("--changed") == {}


def test_a_change_that_the_catalogue_has_taken_in_is_not_new(index, exported, tmp_path):
    index.corrections.confirm(4, "kite")
    exported()
    (tmp_path / "more.csv").write_text("file,keywords\n003.jpg,kite\n")
    index.index(keywords=tmp_path / "more.csv")
    assert exported("--changed") == {}


def test_every_format_keeps_text_as_text(index, cli, tmp_path):
    index.corrections.record([Correction("broader", "cat", "Animals")])
    index.corrections.confirm(4, "=1+1")
    for name in ("out.xlsx", "out.parquet"):
        assert (
            "4 rows" in cli("export", tmp_path / name, "--by-photo", "--index", index.path).stderr
        )
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    header, *rows = sheet.values
    assert {cell.data_type for row in sheet.rows for cell in row if cell.value} == {"s"}
    assert [row[0] for row in rows] == ["0001", "0002", "=3+3", None]
    assert rows[3][header.index("added")] == "=1+1"
    assert rows[0][header.index("hierarchy")] == "Animals|cat"
    parquet = duckdb.connect().read_parquet(str(tmp_path / "out.parquet")).fetchall()
    assert [tuple(cell or None for cell in row) for row in parquet] == rows


def test_a_second_click_in_the_browser_gets_the_same_rows(index):
    def download(page):
        since = page.partition('name="since" value="')[2].partition('"')[0]
        form = {"rows": "changed", "format": "csv", "since": since}
        with client.post("/export", data=form) as reply:
            assert "attachment" in reply.headers["Content-Disposition"]
            return list(changes(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig")))))

    client = create_app(index).test_client()
    for image_id, name in ((1, "000.jpg"), (2, "001.jpg")):
        index.corrections.confirm(image_id, "kite")
        page = client.get("/export").text
        assert download(page) == download(page) == [name]
    assert "2 keywords added" in page
    assert download(client.get("/export").text) == []
    assert client.post("/export", data={"format": "exe"}).status_code == 400

"""A table's row stays with its picture, whatever happens to the files and to the table."""

import shutil
from functools import cache
from pathlib import Path

import pytest
from photo_files import save
from PIL import Image, ImageEnhance
from small_collections import traces, work_in_this_process

from searchengine import Index
from searchengine.collection.tables import TableOptions
from searchengine.demo import compose_scene
from searchengine.pipeline.run import Run
from searchengine.pipeline.stages import tables
from searchengine.store.work import open_work

WORDS = {"1.jpg": "one", "2.jpg": "two", "3.jpg": "three"}
FIRST = {f"2019/{name}": word for name, word in WORDS.items()}


scene = cache(lambda seed: compose_scene(seed)[0].reduce(2))


def save_scene(path, seed):
    save(path, scene(seed))


class Collection:
    def __init__(self, folder):
        self.photos, self.table = folder / "photos", folder / "k.csv"
        self.index = Index(folder / "index")
        for seed, name in enumerate([*FIRST, "2024/other.jpg"]):
            save_scene(self.photos / name, seed)
        self.write(WORDS)
        self.index.index(self.photos, self.table, workers=1)

    def write(self, words):
        self.table.write_text("file,keywords\n" + "".join(f"{n},{w}\n" for n, w in words.items()))

    def rename(self, *pairs):
        for old, new in pairs:
            (self.photos / f"2019/{old}.jpg").rename(self.photos / f"2019/{new}.jpg")

    def run(self, **arguments):
        self.notes = " ".join(self.index.index(workers=1, **arguments).notes)
        with open_work(self.index.folder) as work:
            listed = work.execute(
                "SELECT path, string_agg(word, ' ' ORDER BY word) "
                "FROM statements JOIN files USING (image_id) GROUP BY path"
            ).fetchall()
        return {Path(path).relative_to(self.photos).as_posix(): word for path, word in listed}


@pytest.fixture
def collection(tmp_path, monkeypatch):
    """Its runs stop short of training and publishing, which would take most of their time."""
    work_in_this_process(monkeypatch)
    monkeypatch.setattr(Run, "finish", lambda run, *_: run.summary)
    return Collection(tmp_path)


def test_a_namesake_never_gets_the_row(collection):
    save_scene(collection.photos / "2024/1.jpg", 20)
    save_scene(collection.photos / "2.jpg", 21)
    assert collection.run() == FIRST
    kept = (collection.photos / "2019/1.jpg").read_bytes()
    (collection.photos / "2019/1.jpg").unlink()
    collection.write(WORDS | {"1.jpg": "uno"})
    assert collection.run() == {"2019/2.jpg": "two", "2019/3.jpg": "three"}
    assert "have left the index" in collection.notes and "1.jpg" not in collection.notes
    (collection.photos / "found.jpg").write_bytes(kept)
    assert collection.run()["found.jpg"] == "uno"


def test_renumbered_photos_keep_their_rows_until_the_table_is_renumbered_too(collection):
    collection.rename((3, 4), (2, 3), (1, 2))
    shifted = {"2019/2.jpg": "one", "2019/3.jpg": "two", "2019/4.jpg": "three"}
    assert collection.run() == shifted
    collection.write(WORDS | {"2.jpg": "two;pair"})
    assert collection.run() == shifted | {"2019/3.jpg": "pair two"}
    assert "stay with the photos that they first matched" in collection.notes
    collection.write({"2.jpg": "uno", "3.jpg": "dos", "4.jpg": "tres"})
    assert collection.run() == {"2019/2.jpg": "uno", "2019/3.jpg": "dos", "2019/4.jpg": "tres"}
    assert not collection.notes


def test_two_photos_swap_names_in_the_folder_and_in_the_table(collection):
    collection.rename((1, 0), (2, 1), (0, 2))
    collection.write(WORDS | {"1.jpg": "two", "2.jpg": "one"})
    assert collection.run() == FIRST | {"2019/1.jpg": "two", "2019/2.jpg": "one"}


def test_a_retouched_photo_keeps_its_row_and_another_picture_does_not_inherit_one(collection):
    collection.write(WORDS | {"2024/other.jpg": "old"})
    collection.run()
    with Image.open(path := collection.photos / "2019/1.jpg") as photo:
        ImageEnhance.Brightness(photo).enhance(1.1).save(path)
    save_scene(collection.photos / "2024/other.jpg", 20)
    assert collection.run() == FIRST
    collection.write(WORDS | {"2024/other.jpg": "new"})
    assert collection.run() == FIRST | {"2024/other.jpg": "new"}


def test_a_subfolder_that_is_away_for_a_run_costs_nothing(collection, tmp_path):
    collection.rename((1, "renamed"))
    before = collection.run()
    shutil.move(collection.photos / "2019", tmp_path / "away")
    collection.run()
    shutil.move(tmp_path / "away", collection.photos / "2019")
    assert collection.run() == before and before["2019/renamed.jpg"] == "one"


def test_a_table_caught_half_written_costs_nothing(collection):
    collection.rename((3, "renamed"))
    before = collection.run()
    collection.write({"1.jpg": "on"})
    assert collection.run() == {"2019/1.jpg": "on"} and "in 1 of its rows" in collection.notes
    collection.write(WORDS | {f"{n}.jpg": "later" for n in range(10, 30)})
    assert collection.run() == before

    collection.write({"1.jpg": "one"})
    assert collection.run(keywords=collection.table) == before
    assert "where it had them in 23; if that is meant, name it again" in collection.notes
    assert collection.run() == before
    assert collection.run(keywords=collection.table) == {"2019/1.jpg": "one"}


def test_a_new_photo_finds_its_row_without_the_table_being_read(collection, monkeypatch):
    collection.write(WORDS | {"5.tif": "five"})
    collection.run()
    readings, open_table = [], tables.open_table
    monkeypatch.setattr(tables, "open_table", lambda *a: readings.append(a) or open_table(*a))
    save_scene(collection.photos / "new.jpg", 20)
    assert collection.run(keywords=collection.table) == FIRST
    assert not readings and "'5.tif' (line 5)" in collection.notes
    save_scene(collection.photos / "5.jpg", 21)
    assert collection.run() == FIRST | {"5.jpg": "five"}
    assert not readings and not collection.notes
    (collection.photos / "5.jpg").rename(collection.photos / "6.jpg")
    collection.write(WORDS | {"5.tif": "five", "3.jpg": "tres"})
    assert collection.run()["6.jpg"] == "five"


def test_the_row_of_an_excluded_photo_is_not_kept(collection):
    save_scene(collection.photos / "hidden/embargoed.jpg", 20)
    collection.write(WORDS | {"embargoed.jpg": "undisclosed", "5.jpg": "five"})
    assert collection.run(exclude=["hidden"]) == FIRST
    assert "match no photo: line 5, line 6." in collection.notes
    assert traces(collection.index, "three")
    assert not traces(collection.index, "undisclosed", "embargoed")
    save_scene(collection.photos / "5.jpg", 21)
    assert collection.run()["5.jpg"] == "five"


def test_the_whole_record_is_published_and_a_private_column_stays_private(
    tmp_path, monkeypatch, cli
):
    work_in_this_process(monkeypatch)
    collection = Collection(tmp_path)
    collection.table.write_text(
        "file,keywords,Object Number,Date,Credit Line,Donor,Shelf\n"
        "1.jpg,one,R_1,c. 1994,Gift,Estate,B2\n2.jpg,two,R_2,14 juillet 1936,,,\n"
    )
    index = collection.index
    for options in (TableOptions(private_columns=["donor"]), TableOptions(skip_columns=["shelf"])):
        collection.run(keywords=collection.table, table_options=options)
    dates = "SELECT identifier, date_text, date_to::VARCHAR, taken_at::VARCHAR FROM images"
    assert index.sql(f"{dates} WHERE identifier IS NOT NULL ORDER BY 1").rows == [
        ("R_1", "c. 1994", "1994-12-31", None),
        ("R_2", "14 juillet 1936", "1936-07-14", "1936-07-14 00:00:00"),
    ]
    fields = index.sql("SELECT DISTINCT field, private FROM catalog.fields").rows
    assert {name for name, private in fields if private} == {"file", "donor"}
    assert {name for name, private in fields if not private} == {
        *("keywords", "object_number", "date", "credit_line")
    }

    collection.write({f"{n}.jpg": "horse" for n in range(1, 1000)})
    dry_run = ["index", collection.photos, "--keywords", collection.table, "--dry-run"]
    output = cli(*dry_run, "--index", index.path.parent / "other").output
    assert len(output.splitlines()) < 20 and "991 more" in output
    repeated = cli(*dry_run, "--sheet", "a", "--sheet", "b")
    assert repeated.exit_code == 2 and "--sheet takes one value" in repeated.output

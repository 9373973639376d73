import pytest

from searchengine.collection.tables.matching import match_rows
from searchengine.collection.tables.reading import Row

FILES = ["top.jpg", "2019/a.jpg", "2020/a.jpg", "2019/Cafe\u0301.JPG", "1962.10.tif", "1962.1.tif"]


def matches(*names, files=FILES, root=b"/photos", table_folder=b"/tables"):
    rows = [Row(line, name) for line, name in enumerate(names)]
    matching = match_rows(rows, table_folder, [(root, file.encode()) for file in files])
    outcomes = {row: files[at] for at, row in matching.matched}
    outcomes |= dict.fromkeys(matching.ambiguous, "several") | dict.fromkeys(matching.unmatched)
    return [outcomes[row] for row in rows]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2019/a.jpg", "2019/a.jpg"),
        ("./2019/a.jpg", "2019/a.jpg"),
        ("../photos/2019/a.jpg", "2019/a.jpg"),
        ("/photos/2019/a.jpg", "2019/a.jpg"),
        ("photos/2019/a.jpg", "2019/a.jpg"),
        (r"2019\A.JPG", "2019/a.jpg"),
        (r"C:\Users\Archive\Pictures\2019\a.jpg", "2019/a.jpg"),
        ("file:///photos/2019/Caf%C3%A9.JPG", "2019/Cafe\u0301.JPG"),
        ("café", "2019/Cafe\u0301.JPG"),
        ("top.NEF", "top.jpg"),
        ("1962.10", "1962.10.tif"),
        ("1962.1", "1962.1.tif"),
        ("a.jpg", "several"),
        ("2021/a.jpg", None),
        ("2021/café.jpg", None),
        ("top.txt", None),
        ("", None),
    ],
)
def test_how_a_row_finds_its_photo(name, expected):
    assert matches(name) == [expected]


def test_a_name_that_is_not_utf_8_is_found_as_an_export_spells_it():
    matching = match_rows([Row(1, r"/photos/caf\xe9.jpg")], b"/", [(b"/photos", b"caf\xe9.jpg")])
    assert matching.matched


def test_a_path_from_the_table_comes_first():
    assert matches("a.jpg", files=["a.jpg", "2019/a.jpg"], table_folder=b"/photos/2019") == [
        "2019/a.jpg"
    ]


def test_the_exact_name_beats_another_case_or_extension():
    files = ["a.jpg", "A.jpg", "a.png"]
    assert matches("A.jpg", "a.PNG", "a", files=files) == ["A.jpg", "a.png", "several"]


def test_rows_for_folders_that_are_not_indexed_stay_off_namesakes():
    only = {"files": ["a.jpg"], "root": b"/photos/2019"}
    assert matches(r"D:\2019\a.jpg", r"D:\2020\a.jpg", **only) == ["a.jpg", None]
    assert matches("2019/a.jpg", "2020/a.jpg", **only) == ["a.jpg", None]
    assert matches("2021/a.jpg", "2020/a.jpg", **only) == ["several", "several"]


def test_a_row_that_names_another_existing_file_matches_nothing(tmp_path):
    for year in ("2019", "second"):
        (tmp_path / year).mkdir()
        (tmp_path / year / "a.jpg").write_text(year)
    where = {"root": bytes(tmp_path / "2019"), "table_folder": bytes(tmp_path)}
    assert matches("second/a.jpg", files=["a.jpg"], **where) == [None]


def test_rows_that_share_a_file_name_do_not_each_look_at_every_namesake():
    class Counted(list):
        looks = 0

        def __getitem__(self, at):
            self.looks += 1
            return super().__getitem__(at)

    files = Counted((b"/photos", b"%d/IMG_0001.jpg" % n) for n in range(500))
    names = ["D:/old/{}/img_0001.jpg", "D:/lost-{}/IMG_0001.JPG", "IMG_0001.jpg"]
    rows = [Row(n, name.format(n)) for n in range(500) for name in names]
    matching = match_rows(rows, b"/tables", files)
    assert [len(matching.matched), len(matching.unmatched), len(matching.ambiguous)] == [500] * 3
    assert files.looks < 5 * len(files)

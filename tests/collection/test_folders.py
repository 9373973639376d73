import os
import sys

import pytest

from searchengine.collection import formats
from searchengine.collection.folder_names import folder_keywords
from searchengine.collection.folders import scan
from searchengine.collection.paths import display


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def listed(root, exclude=(), leave_out=()):
    return [display(file.relative) for file in scan(bytes(root), exclude, leave_out).files]


def test_only_photos_are_found_and_clutter_is_left_out(tmp_path):
    photos = ["A.JPG", "album.jpg/c.avif", "b.Tiff", "été 2019/d e.png"]
    touch(tmp_path, *photos, "notes.txt", "jpg", "lone.xmp", "._A.JPG", ".trash/a.jpg")
    for clutter in ("@eaDir", "$Recycle.Bin", "#recycle", "Catalog Previews.lrdata", "index"):
        touch(tmp_path, f"{clutter}/a.jpg")
    assert listed(tmp_path, leave_out=[bytes(tmp_path / "index")]) == photos


def test_an_apple_library_gives_its_originals_and_no_previews(tmp_path):
    touch(tmp_path, "My.photoslibrary/originals/0/a.jpeg", "My.photoslibrary/resources/0/a.jpeg")
    assert listed(tmp_path) == ["My.photoslibrary/originals/0/a.jpeg"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8(tmp_path):
    touch(tmp_path, os.fsdecode(b"caf\xe9.jpg"))
    assert scan(bytes(tmp_path)).files[0].relative == b"caf\xe9.jpg"
    assert listed(tmp_path) == [r"caf\xe9.jpg"]


@pytest.mark.parametrize(
    "pattern", ["Old [2019]", "old*", "Trips/Old*/", "**/old*/**", "*.PNG", "{root}/Trips/Old*"]
)
def test_exclude(tmp_path, pattern):
    touch(tmp_path, "Trips/Old [2019]/a.png", "Trips/gold.jpg")
    assert listed(tmp_path, [pattern.format(root=tmp_path)]) == ["Trips/gold.jpg"]


def test_links_and_pipes_do_no_harm(tmp_path):
    root = tmp_path / "photos"
    touch(tmp_path, "photos/real/a.jpg", "drive/b.jpg", "private/c.jpg")
    links = {"a-twin": "real", "real/loop": root, "up": "..", "self": "self", "more": "../drive"}
    for name, target in (links | {"gone.jpg": "nowhere.jpg"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.jpg")
    assert listed(root) == ["more/b.jpg", "real/a.jpg"]


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path):
    assert scan(bytes(tmp_path / "missing")).unreadable == [(b"", "No such file or directory")]
    (tmp_path / "drive").symlink_to(tmp_path / "unmounted")
    assert scan(bytes(tmp_path)).unreadable == [(b"drive", "The link leads nowhere")]


def test_a_pair_appears_once_with_all_its_sidecars(tmp_path):
    touch(tmp_path, "a.JPG", "a.CR2", "a.xmp", "a.JPG.xmp", "a.CR2.xmp", "b.nef", "b.XMP", "b.tif")
    assert [file._replace(stamp="")[:4] for file in scan(bytes(tmp_path)).files] == [
        (b"a.JPG", "", (b"a.JPG.xmp", b"a.xmp", b"a.CR2.xmp"), (b"a.CR2",)),
        (b"b.nef", "", (b"b.XMP",), ()),
        (b"b.tif", "", (), ()),
    ]


def test_files_that_need_an_extra_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "is_installed", lambda extra: False)
    touch(tmp_path, "a.heic", "b.HEIC", "c.nef", "pair.nef", "pair.jpg")
    assert scan(bytes(tmp_path)).needs_extra == {"heic": 2, "raw": 1}
    assert listed(tmp_path) == ["pair.jpg"]


@pytest.mark.parametrize("edited", ["a.jpg", "a.xmp", "a.nef"])
def test_the_stamp_shows_an_edit_that_keeps_size_and_date(tmp_path, edited):
    touch(tmp_path, "a.jpg", "a.xmp", "a.nef")
    before, status = scan(bytes(tmp_path)).files, (tmp_path / edited).stat()
    assert scan(bytes(tmp_path)).files == before
    while (tmp_path / edited).stat().st_ctime_ns == status.st_ctime_ns:  # until the clock ticks
        (tmp_path / edited).write_bytes(b"y")
        os.utime(tmp_path / edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert scan(bytes(tmp_path)).files != before


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (b"2019-07-04 Beach/DCIM/100CANON/a.jpg", [("2019", None), ("Beach", None)]),
        (b"Birds/snowy_owl/a.jpg", [("Birds", None), ("snowy owl", None)]),
        (b"People/Rose/a.jpg", [("People", None), ("Rose", "person")]),
        (b"2019/07/a.jpg", [("2019", None)]),
        (b"a.jpg", []),
    ],
)
def test_folder_keywords(path, expected):
    assert [(keyword.text, keyword.kind) for keyword in folder_keywords(path)] == expected

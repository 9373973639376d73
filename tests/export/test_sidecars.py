import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from photo_files import exiftool, needs_exiftool, save, save_raw, tags_of, xmp
from sidecar_exports import EDITED, export, undo, words

from searchengine.collection.metadata.packet import Packet
from searchengine.text.words import tidy, word_key


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@needs_exiftool
def test_exiftool_reads_a_new_sidecar_with_the_photos_own_keywords(tmp_path):
    own = xmp(dc_subject=["Horse"], lr_hierarchicalSubject=["Animals|Horse"])
    export(save(tmp_path / "a.jpg", xmp=own), "R&D <1>", "富士山", predicted=["sky"])
    tags = tags_of(tmp_path / "a.jpg.xmp")
    assert tags["Validate"] == "OK"
    assert tags["Subject"] == ["Horse", "R&D <1>", "富士山", "sky (predicted)"]
    branches = ["Animals|Horse", "R&D <1>", "富士山", "Predicted by searchengine|sky (predicted)"]
    assert tags["HierarchicalSubject"] == branches
    assert tags["TagsList"] == [branch.replace("|", "/") for branch in branches]


@needs_exiftool
def test_a_sidecar_keeps_all_that_it_held(tmp_path):
    (sidecar := tmp_path / "a.xmp").write_bytes(EDITED)
    export(save_raw(tmp_path / "a.nef"), "horse")
    tags = tags_of(sidecar)
    assert (tags["Subject"], tags["Rating"], tags["Exposure2012"]) == (
        ["field", "horse"],
        4,
        "+0.35",
    )
    assert b"<!-- a note -->" in sidecar.read_bytes() and b"<?xpacket end" in sidecar.read_bytes()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("a.jpg", "a.jpg.xmp"),
        ("a.jpg a.XMP", "a.XMP"),
        ("a.nef", "a.nef.xmp a.xmp"),
        ("a.jpg a.nef", "a.jpg.xmp a.xmp"),
        ("a.jpg a.png a.xmp", "a.jpg.xmp"),
    ],
)
def test_words_go_where_the_photos_programs_look(tmp_path, files, expected):
    paths = [tmp_path / name for name in files.split()]
    for path in paths:
        writers = {".xmp": lambda path: path.write_bytes(EDITED), ".nef": save_raw}
        writers.get(path.suffix.lower(), save)(path)
    export(paths[0], "horse")
    holding = [name for name, data in contents(tmp_path).items() if b">horse<" in data]
    assert sorted(holding) == expected.split()
    assert "horse" in words(paths[0])


def test_a_dry_run_says_the_same_and_a_second_run_nothing(tmp_path):
    photo = save(tmp_path / "a.jpg")
    before, planned = contents(tmp_path), export(photo, "horse", dry_run=True)
    assert contents(tmp_path) == before
    assert export(photo, "horse") == planned
    assert [change.action for change in planned.changes] == ["create"]
    assert not export(photo, "horse").changes


def test_a_word_that_no_longer_holds_goes_at_the_next_export(tmp_path):
    photo = save(tmp_path / "a.jpg")
    export(photo, "horse", "cow", predicted=["sky", "sea"])
    (change,) = export(photo, still_keywords=["horse"], still_predicted=["sky"]).changes
    assert (change.added, change.removed) == ((), ("cow", "sea (predicted)"))
    assert words(photo) == ["horse"]


@needs_exiftool
def test_taking_back_keeps_what_another_program_added_since(tmp_path):
    photo, sidecar = save(tmp_path / "a.jpg"), tmp_path / "a.jpg.xmp"
    export(photo, "horse", predicted=["sky"])
    exiftool("-overwrite_original", "-Subject+=barn", "-Rating=5", sidecar)
    undo(tmp_path)
    assert words(photo) == ["barn"]
    assert tags_of(sidecar)["Rating"] == 5
    assert b"predicted" not in sidecar.read_bytes().lower()


@needs_exiftool
@pytest.mark.parametrize(
    "copied", ["-Subject<Subject", "-IPTC:Keywords<Subject", "-Subject<HierarchicalSubject"]
)
def test_a_prediction_copied_into_the_photo_is_still_no_keyword(tmp_path, copied):
    photo, sidecar = save(tmp_path / "a.jpg"), tmp_path / "a.jpg.xmp"
    export(
        photo, "horse", predicted=["sky", "a word so long that IPTC would cut off its mark " * 2]
    )
    exiftool("-overwrite_original", "-tagsfromfile", sidecar, copied, photo)
    sidecar.unlink()
    assert b"sky" in photo.read_bytes()
    assert words(photo) == ["horse"]


@pytest.mark.parametrize(
    ("content", "mode", "reason"),
    [(EDITED[:-60], 0o644, "XML is damaged"), (EDITED, 0o444, "read-only")],
    ids=["damaged", "read-only"],
)
def test_a_sidecar_that_cannot_be_changed_safely_is_left_alone(tmp_path, content, mode, reason):
    photo = save(tmp_path / "a.jpg")
    (tmp_path / "a.xmp").write_bytes(content)
    (tmp_path / "a.xmp").chmod(mode)
    before = contents(tmp_path)
    assert reason in export(photo, "horse").problems[0]
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_old_sidecar_whole(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    photo = save(tmp_path / "a.jpg")
    (tmp_path / "a.xmp").write_bytes(EDITED)
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in export(photo, "horse").problems[0]
    assert contents(tmp_path) == before


WORDS = st.lists(st.text("aAé富 /|;,&<'", max_size=5).map(tidy).filter(bool), max_size=3)


@settings(max_examples=25)
@example([], [], ["a;b"], False)
@given(WORDS, WORDS, WORDS, st.booleans())
def test_any_exports_can_be_taken_back_and_give_no_prediction(first, second, guesses, had_sidecar):
    with tempfile.TemporaryDirectory() as name:
        photo = save((folder := Path(name)) / "a.jpg", xmp=xmp(dc_subject=["inside"]))
        if had_sidecar:
            (folder / "a.xmp").write_bytes(EDITED)
        before = contents(folder)
        for confirmed in (first, second):
            assert not export(photo, *confirmed, predicted=[f"x{w}x" for w in guesses]).problems
        assert not any("x" in word_key(word) for word in words(photo))
        undo(folder)
        after = contents(folder)
    assert after.keys() == before.keys() and after["a.jpg"] == before["a.jpg"]
    assert not had_sidecar or Packet(after["a.xmp"]).digest() == Packet(EDITED).digest()

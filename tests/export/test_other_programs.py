"""Sidecars that live among other programs' work."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from first_release import unpack
from photo_files import (
    exif,
    exiftool,
    iptc,
    needs_exiftool,
    save,
    save_raw,
    tags_of,
    with_iptc,
    xmp,
)
from sidecar_exports import EDITED, export, undo, words

from searchengine.collection.photos import inspect_file
from searchengine.export import editing
from searchengine.export.editing import PhotoWords
from searchengine.export.sidecars import update_sidecars
from searchengine.export.vocabulary import ExportVocabulary
from searchengine.progress import Progress

pytestmark = needs_exiftool

FACE = (
    "-RegionInfo={AppliedToDimensions={W=96,H=64,Unit=pixel},"
    "RegionList=[{Name=sitter1,Type=Face,Area={X=0.5,Y=0.5,W=0.2,H=0.2,Unit=normalized}}]}"
)
DOGS = ExportVocabulary({1: "Dog"}, {"dog": 1, "dgos": 1}, {1: [("Animals", "Dog")]})


def edit(path, *changes):
    exiftool("-overwrite_original", *changes, path)


@pytest.fixture
def photo(tmp_path):
    return save(tmp_path / "a.jpg", xmp=xmp(dc_subject=["field", "gate"]))


@pytest.fixture
def sidecar(tmp_path):
    return tmp_path / "a.jpg.xmp"


def test_a_new_sidecar_hides_nothing_that_the_photo_holds(photo, sidecar):
    edit(
        photo,
        *("-XMP:Title=Harvest", "-XMP:Rating=4", "-XMP-xmp:Label=Red", FACE),
        *("-IPTC:Caption-Abstract=Carting hay", "-IPTC:CopyrightNotice=The archive"),
        *("-IPTC:City=Kendal", "-XMP-tiff:Orientation#=1", "-XMP-crs:Exposure2012=1"),
        "-IPTC:Writer-Editor=The archivist",
    )
    export(photo, "horse")
    tags = tags_of(sidecar)
    assert tags["Validate"] == "OK"
    assert [
        tags[name] for name in ("Title", "Rating", "Label", "Description", "Rights", "City")
    ] == [*("Harvest", 4, "Red", "Carting hay", "The archive", "Kendal")]
    assert tags["CaptionWriter"] == "The archivist"
    assert tags["RegionInfo"] == tags_of(photo)["RegionInfo"]
    assert "Orientation" not in tags and "Exposure2012" not in tags
    assert not export(photo, "horse").changes
    undo(photo.parent)
    assert not sidecar.exists()


def test_what_was_merely_copied_goes_when_the_photo_loses_it(photo, sidecar):
    edit(photo, "-XMP:Description=First thoughts", FACE)
    export(photo, "horse")
    edit(sidecar, "-Rating=5", "-Subject+=barn")
    edit(photo, "-XMP-dc:Subject-=gate", "-XMP:Description=Second thoughts", "-RegionInfo=")
    assert words(photo) == ["barn", "field", "horse"]
    assert inspect_file(photo).caption == "Second thoughts"

    export(photo, "horse")
    tags = tags_of(sidecar)
    assert sorted(tags["Subject"]) == sorted(tags["TagsList"]) == ["barn", "field", "horse"]
    assert (tags["Description"], tags["Rating"]) == ("Second thoughts", 5)
    assert "RegionInfo" not in tags


def test_a_copy_that_somebody_edited_or_deleted_stays_so(photo, sidecar):
    edit(photo, "-XMP:Description=First thoughts", "-XMP:Title=Harvest")
    export(photo, "horse")
    edit(sidecar, "-Description=Mine", "-Title=", "-XMP-dc:Subject-=gate")
    for _ in range(2):
        export(photo, "horse", "cart")
        tags = tags_of(sidecar)
        assert tags["Description"] == inspect_file(photo).caption == "Mine"
        assert "Title" not in tags and sorted(tags["Subject"]) == ["cart", "field", "horse"]


def test_a_sidecar_that_outlives_taking_back_still_hides_nothing(photo, sidecar):
    edit(photo, "-XMP:Title=Harvest")
    export(photo, "horse")
    edit(sidecar, "-Rating=5")
    undo(photo.parent)
    tags = tags_of(sidecar)
    assert (tags["Subject"], tags["Title"], tags["Rating"]) == (["field", "gate"], "Harvest", 5)
    assert b"searchengine" not in sidecar.read_bytes()


def test_exported_words_come_back_as_confirmations(photo):
    export(photo, "Dog", vocabulary=DOGS)
    sources = {each.text: each.source for each in inspect_file(photo).keywords}
    assert sources == {"field": None, "gate": None, "Dog": "correction"}


@pytest.mark.parametrize("name", ["a.xmp", "a.nef.xmp"])
def test_a_keyword_that_lightroom_replaced_does_not_come_back(tmp_path, name):
    raw, sidecar = save_raw(tmp_path / "a.nef"), tmp_path / name
    sidecar.write_bytes(EDITED)
    export(raw, "horse")
    edit(sidecar, "-XMP-dc:Subject=meadow", "-HierarchicalSubject=meadow")
    assert words(raw) == ["meadow"]
    export(raw, "horse")
    assert b">field<" not in sidecar.read_bytes()


def test_a_word_goes_under_its_full_path_and_a_separator_makes_no_level(photo, sidecar):
    export(photo, "Dog", "b/w", "either|or", vocabulary=DOGS)
    tags = tags_of(sidecar)
    assert tags["Subject"][2:] == ["Dog", "b/w", "either|or"]
    assert tags["HierarchicalSubject"][2:] == ["Animals|Dog", "b/w", "either\N{DIVIDES}or"]
    assert tags["TagsList"][2:] == ["Animals/Dog", "b\N{DIVISION SLASH}w", "either|or"]
    assert words(photo) == ["Dog", "b/w", "either|or", "field", "gate"]
    undo(photo.parent)
    assert not sidecar.exists()


def test_a_broader_word_that_another_program_flattens_is_still_ours(photo, sidecar):
    export(photo, "Dog", "horse", vocabulary=DOGS)
    edit(sidecar, "-XMP-dc:Subject+=Animals")
    assert words(photo) == ["Dog", "field", "gate", "horse"]
    edit(sidecar, "-HierarchicalSubject-=horse", "-HierarchicalSubject+=Farm|horse")
    undo(photo.parent)
    assert tags_of(sidecar)["Subject"] == ["field", "gate", "horse"]


def test_a_sidecar_of_the_first_release_is_renewed_and_taken_back(tmp_path):
    unpack(tmp_path)
    for old in (tmp_path / "sidecars").rglob("*.xmp"):
        photo = save(tmp_path / old.stem / "a.jpg")
        sidecar = old.rename(f"{photo}.xmp")
        (change,) = export(photo, "horse").changes
        assert change.removed and words(photo) == ["horse"] == tags_of(sidecar)["TagsList"]
        undo(photo.parent)
    assert not sidecar.exists()


def test_a_word_is_not_added_to_a_photo_that_has_another_spelling_of_it(tmp_path):
    photo = save(tmp_path / "a.jpg", xmp=xmp(dc_subject=["Dgos"]))
    assert not export(photo, "Dog", vocabulary=DOGS).changes


def test_a_save_by_another_program_during_the_export_is_kept(photo, sidecar, monkeypatch):
    sidecar.write_bytes(EDITED)
    saves = [EDITED.replace(b'Rating="4"', b'Rating="1"')]
    monkeypatch.setattr(os, "fsync", lambda _: saves and sidecar.write_bytes(saves.pop()))
    assert not export(photo, "horse").problems
    assert (tags_of(sidecar)["Rating"], tags_of(sidecar)["Subject"]) == (1, ["field", "horse"])

    monkeypatch.setattr(
        os, "fsync", lambda _: sidecar.write_bytes(editing.read_sidecar(sidecar) + b" ")
    )
    assert "another program" in export(photo, "horse", "cart").problems[0]
    assert b"cart" not in sidecar.read_bytes()


def test_a_sidecar_in_another_folder_follows_the_one_beside_the_photo(photo, sidecar, tmp_path):
    def mirrored():
        words = PhotoWords(os.fsencode(photo), os.fsencode(tmp_path / "out"), ["horse"])
        update_sidecars([words], False, Progress())
        tags = tags_of(tmp_path / "out" / sidecar.name)
        return tags.get("Rating"), tags["Subject"]

    assert mirrored() == (None, ["field", "gate", "horse"])
    sidecar.write_bytes(EDITED)
    assert mirrored() == (4, ["field", "horse"])
    edit(sidecar, "-Rating=2", "-XMP-dc:Subject=meadow")
    assert mirrored() == (2, ["meadow", "horse"])
    edit(tmp_path / "out" / sidecar.name, "-Rating=5")
    assert mirrored() == (5, ["meadow", "horse"])


def test_the_manuals_exiftool_commands_only_add(tmp_path):
    folder = tmp_path / "Pictures"
    photos = {
        save(folder / "xmp.jpg", xmp=xmp(dc_subject=["one"], lr_hierarchicalSubject=["one"])),
        with_iptc(save(folder / "iptc.jpg"), iptc(b"one")),
        save(folder / "windows.jpg", exif=exif(XPKeywords="one\0".encode("utf-16-le"))),
    }
    for photo in photos:
        darktable = xmp(dc_subject=["two"], lr_hierarchicalSubject=["two"])
        Path(f"{photo}.xmp").write_bytes(darktable)
        export(photo, "Dog", vocabulary=DOGS)
    alone = with_iptc(save(folder / "alone.jpg"), iptc(b"one"))
    untouched = alone.read_bytes()

    manual = (Path(__file__).parents[2] / "docs/export.md").read_text(encoding="utf-8")
    commands = re.search(r"```sh\n(exiftool .*?)```", manual, re.DOTALL)[1]
    for _ in range(2):
        subprocess.run(["sh", "-c", commands], env=os.environ | {"HOME": str(tmp_path)}, check=True)
    for photo in photos:
        assert sorted(tags_of(photo)["Subject"]) == ["Dog", "one", "two"]
        assert "Animals|Dog" in tags_of(photo)["HierarchicalSubject"]
        ours = {each.text for each in inspect_file(photo).keywords if each.source == "correction"}
        assert ours == {"Animals", "Dog"}
    assert alone.read_bytes() == untouched

"""The fields, dates and keywords that photo programs keep in and beside a photo."""

import json
import os
from datetime import datetime

import pytest
from photo_files import exif, exiftool, iptc, needs_exiftool, save, save_raw, with_iptc, xmp

from searchengine.collection.photos import inspect, inspect_file
from searchengine.collection.sidecars import group_files, photos_in
from searchengine.text.words import Keyword


def tagged(path, *tags):
    exiftool("-m", "-overwrite_original", *tags, path if path.exists() else save(path))
    return inspect_file(path)


def words(facts):
    return [keyword.text for keyword in facts.keywords]


def fields(facts):
    return [(field.name, field.value) for field in facts.fields]


@needs_exiftool
@pytest.mark.parametrize(
    "tags",
    [
        "XMP:Title XMP:Creator XMP:Rights XMP:Headline XMP:Credit",
        "IPTC:ObjectName IPTC:By-line IPTC:CopyrightNotice IPTC:Headline IPTC:Credit",
        "EXIF:XPTitle EXIF:Artist EXIF:Copyright",
        "PNG:Title PNG:Author PNG:Copyright",
        "XMP-acdsee:Caption XMP-acdsee:Author",
    ],
)
def test_fields_are_read_from_each_standard(tmp_path, tags):
    given = dict(
        zip(["title", "creator", "rights", "headline", "credit"], tags.split(), strict=False)
    )
    facts = tagged(tmp_path / "a.png", *(f"-{tag}=The {name}" for name, tag in given.items()))
    assert dict(fields(facts)) == {name: f"The {name}" for name in given}


def test_a_sidecars_field_replaces_the_photos_and_a_title_has_one_language(tmp_path):
    titles = '<rdf:li xml:lang="de">Mühle</rdf:li><rdf:li xml:lang="x-default">Mill</rdf:li>'
    body = f"<dc:title><rdf:Alt>{titles}</rdf:Alt></dc:title>"
    packet = xmp(body, 'xmp:Rating="2" dc:identifier="R1"', dc_creator=["Studio A", "Studio B"])
    save(tmp_path / "a.jpg", xmp=packet)
    (tmp_path / "a.xmp").write_bytes(xmp(attributes='xmp:Rating="5"'))
    assert fields(inspect_file(tmp_path / "a.jpg")) == [
        ("rating", "5"),
        ("title", "Mill"),
        ("creator", "Studio A"),
        ("creator", "Studio B"),
        ("identifier", "R1"),
    ]


def test_a_year_in_a_photo_is_not_its_first_day(tmp_path):
    facts = inspect_file(save(tmp_path / "a.jpg", xmp=xmp("", 'photoshop:DateCreated="1650"')))
    assert (facts.taken_at, facts.date.bounds) == (None, ("1650-01-01", "1650-12-31"))


@needs_exiftool
def test_acdsee(tmp_path):
    categories = (
        '<Categories><Category Assigned="0">Animals<Category Assigned="1">Deer</Category>'
        '<Category Assigned="0">Fox</Category></Category></Categories>'
    )
    tags = [f"Categories={categories}", "Keywords=Farm|fence", "Notes=At dusk"]
    facts = tagged(tmp_path / "a.jpg", *(f"-XMP-acdsee:{tag}" for tag in tags))
    assert (words(facts), facts.caption) == (["Farm", "fence", "Animals", "Deer"], "At dusk")


def test_a_face_that_acdsee_named_by_itself_is_no_keyword(tmp_path):
    faces = "".join(
        f'<rdf:li acdsee-rs:Name="{name}" acdsee-rs:NameAssignType="{how}"/>'
        for name, how in (("Guest1", "manual"), ("Guest2", "auto"))
    )
    body = f"<acdsee-rs:Regions><rdf:Bag>{faces}</rdf:Bag></acdsee-rs:Regions>"
    facts = inspect_file(save(tmp_path / "a.jpg", xmp=xmp(body)))
    assert facts.keywords == (Keyword("Guest1", "person"),)


@pytest.mark.parametrize("ending", [b"1.0/", b"1.0"])
def test_both_forms_of_microsofts_namespace(tmp_path, ending):
    packet = xmp(MicrosoftPhoto_LastKeywordXMP=["Animals/Badger"], dc_subject=["Animals/Badger"])
    path = save(tmp_path / "a.jpg", xmp=packet.replace(b"photo/1.0/", b"photo/" + ending))
    assert words(inspect_file(path)) == ["Animals", "Badger"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("heron,pond", ["heron", "pond"]),
        ("heron, pond", ["heron", "pond"]),
        ("鷺、池", ["鷺", "池"]),
        ("Curie, Marie", None),
        ("Curie, Marie, 1867-1934", None),
        ("1,000 islands", None),
    ],
)
def test_keywords_typed_into_one_box(tmp_path, written, expected):
    path = with_iptc(save(tmp_path / "a.jpg"), iptc(written.encode(), utf_8=True))
    assert words(inspect_file(path)) == (expected or [written])


@needs_exiftool
def test_iptc_in_a_png_whose_length_looks_like_a_marker(tmp_path):
    facts = tagged(tmp_path / "a.png", "-IPTC:Keywords=maple", "-IPTC:Keywords=autumn")
    assert words(facts) == ["maple", "autumn"]


@needs_exiftool
@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_the_digest_shows_when_iptc_was_edited_after_xmp(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    tagged(path, "-IPTC:Keywords=old", "-XMP:Subject=both", "-XMP:Title=Both")
    assert words(tagged(path, "-Photoshop:IPTCDigest=old")) == ["both"]
    facts = tagged(path, "-IPTC:Keywords=new", "-IPTC:ObjectName=New")
    assert (words(facts), fields(facts)) == (["new"], [("title", "New")])


@needs_exiftool
@pytest.mark.parametrize(("suffix", "magic"), [("dng", b"II*\0"), ("orf", b"IIRO")])
def test_a_raw_file_has_its_date_whatever_its_container(tmp_path, suffix, magic):
    tagged(path := save_raw(tmp_path / "made.dng"), "-EXIF:DateTimeOriginal=2019:07:04 13:05:09")
    (tmp_path / f"a.{suffix}").write_bytes(magic + path.read_bytes()[4:])
    assert inspect_file(tmp_path / f"a.{suffix}").taken_at == datetime(2019, 7, 4, 13, 5, 9)
    assert inspect_file(save_raw(tmp_path / "undated.dng")).date is None


def takeout(folder, document, **options):
    save(folder / "a.jpg", **options)
    (folder / "a.jpg.supplemental-metadata.json").write_text(document)
    return inspect(bytes(folder), photos_in(bytes(folder))[b"a.jpg"])


def test_google_takeout(tmp_path):
    document = {
        "description": "Donkey in the orchard",
        "photoTakenTime": {"timestamp": "1400000000"},
        "people": [{"name": "Guest1"}],
    }
    facts = takeout(tmp_path, text := json.dumps(document))
    assert (facts.caption, facts.keywords) == (
        document["description"],
        (Keyword("Guest1", "person"),),
    )
    assert facts.taken_at == datetime(2014, 5, 13, 16, 53, 20)
    # The camera's time is the local one, unless somebody has corrected the date since.
    assert (
        takeout(tmp_path, text, exif=exif(DateTimeOriginal="2014:05:13 09:53:20")).taken_at.hour
        == 9
    )
    assert (
        takeout(tmp_path, text, exif=exif(DateTimeOriginal="2000:01:01 00:00:00")).taken_at.year
        == 2014
    )
    uploaded = document | {"creationTime": document["photoTakenTime"]}
    assert takeout(tmp_path, json.dumps(uploaded)).date is None
    assert "its JSON is damaged" in takeout(tmp_path, text[:-9]).warnings[0]
    other = takeout(tmp_path, '{"description": "made by a program", "shapes": [')
    assert (other.caption, other.warnings) == (None, ())


LONG = "Screenshot_20200101-120000_Some Long Application Name"


@pytest.mark.parametrize(
    ("photo", "document"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a.jpg", "a.jpg..json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(1).jpg", "a.jpg(1).json"),
        (f"{LONG[:47]}.png", f"{LONG[:46]}.json"),
    ],
)
def test_takeouts_names(photo, document):
    names = [photo, document, "metadata.json", "a(2).jpg"]
    found = group_files(b"", dict.fromkeys(map(str.encode, names), ""))
    assert [file.takeout for file in found] == [document.encode(), None]


@pytest.mark.parametrize(
    "sidecar", ["E\u0301te\u0301.xmp".encode(), "ÉTÉ.JPG.XMP".encode(), "Été.xmp".encode("cp1252")]
)
def test_a_sidecar_finds_its_photo_whatever_system_wrote_the_names(sidecar):
    (found,) = group_files(b"", dict.fromkeys([os.fsencode("Été.jpg"), sidecar], ""))
    assert found.sidecars == (sidecar,)


def test_photos_that_differ_by_case_keep_their_own_sidecars():
    found = group_files(b"", dict.fromkeys([b"a.jpg", b"A.jpg", b"a.xmp", b"A.jpg.xmp"], ""))
    assert [file.sidecars for file in found] == [(b"a.xmp",), (b"A.jpg.xmp",)]


def test_a_word_that_our_export_wrote_is_known_as_such(tmp_path):
    save(tmp_path / "a.jpg", xmp=xmp(lr_hierarchicalSubject=["Animals|Dog"], dc_subject=["sky"]))
    (tmp_path / "a.xmp").write_bytes(
        xmp(dc_subject=["Dog", "barn", "hay"], searchengine_AddedWords=["Dog", "barn"])
    )
    sources = {word.text: word.source for word in inspect_file(tmp_path / "a.jpg").keywords}
    ours = dict.fromkeys(["Animals", "Dog", "barn"], "correction")
    assert sources == {"hay": None, "sky": None} | ours

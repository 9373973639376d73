import hashlib
from datetime import datetime

import pillow_heif
import pytest
from photo_files import (
    exif,
    exiftool,
    iptc,
    needs_exiftool,
    quarters,
    save,
    save_raw,
    with_iptc,
    xmp,
)
from PIL import Image
from xxhash import xxh3_128_hexdigest

from searchengine.collection.photos import inspect_file
from searchengine.text.words import Keyword

pillow_heif.register_heif_opener()
SCRIPTS = ["Výlet", "лошадь", "富士山", "حصان", "1962", "R&D <1>", "AC/DC"]


def words(path):
    return [keyword.text for keyword in inspect_file(path).keywords]


@needs_exiftool
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif", "heic", "gif"])
def test_tagging_gives_keywords_and_keeps_the_key(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}")
    before = inspect_file(path).picture_key
    tags = [f"-XMP:Subject={word}" for word in SCRIPTS]
    exiftool("-overwrite_original", *tags, "-Orientation#=3", "-Comment=x", "-Make=Maker", path)
    assert words(path) == SCRIPTS
    assert inspect_file(path).picture_key == before
    other = save(tmp_path / f"b.{suffix}", quarters().rotate(180))
    assert inspect_file(other).picture_key != before


def test_the_key_is_the_same_in_every_release(tmp_path):
    # A one-pixel BMP, spelled out so that no encoder's version has a say.
    header = "424d3a000000000000003600000028000000010000000100000001001800" + "00" * 24
    content = bytes.fromhex(header + "1e1edc00")
    (tmp_path / "a.bmp").write_bytes(content)
    assert inspect_file(tmp_path / "a.bmp").picture_key == xxh3_128_hexdigest(content)
    data = save(tmp_path / "a.jpg").read_bytes()
    tables_and_scan = data[data.index(b"\xff\xdb") : -2]
    expected = xxh3_128_hexdigest(tables_and_scan)
    (tmp_path / "a.jpg").write_bytes(data + b"a motion photo's video")
    assert inspect_file(tmp_path / "a.jpg").picture_key == expected


@pytest.mark.parametrize("length", range(2**17 - 3, 2**17 + 2))
def test_a_long_scan_is_hashed_up_to_its_end_marker(tmp_path, length):
    data = save(tmp_path / "a.jpg").read_bytes()[:-2]
    data = data.ljust(data.index(b"\xff\xda") + length, b"\0")
    (tmp_path / "a.jpg").write_bytes(data + b"\xff\xd9 a trailer \xff\xd9")
    expected = xxh3_128_hexdigest(data[data.index(b"\xff\xdb") :])
    assert inspect_file(tmp_path / "a.jpg").picture_key == expected


@needs_exiftool
@pytest.mark.parametrize("suffix", ["jpg", "tif", "png"])
def test_iptc_alone(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}")
    tags = ["Keywords=forêt", "Keywords=été", "City=Zürich", "Caption-Abstract=A glade"]
    exiftool(
        "-overwrite_original", *(f"-IPTC:{t}" for t in [*tags, "DateCreated=1962:10:04"]), path
    )
    facts = inspect_file(path)
    assert facts.keywords == (Keyword("forêt"), Keyword("été"), Keyword("Zürich", "place"))
    assert (facts.caption, facts.taken_at) == ("A glade", datetime(1962, 10, 4))


@needs_exiftool
def test_keywords_beyond_one_jpeg_segment(tmp_path):
    many = [f"keyword number {n}" for n in range(2500)]
    path = save(tmp_path / "a.jpg")
    exiftool("-overwrite_original", "-sep", ";", "-XMP:Subject=" + ";".join(many), path)
    assert words(path) == many


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Výlet", "utf-8", True),
        ("Výlet", "utf-8", False),
        ("montaña", "cp1252", False),
        ("Straße", "cp1252", False),
        ("лошадь в поле", "cp1251", False),
        ("富士山と桜の花", "cp932", False),
    ],
)
def test_iptc_is_not_garbled(tmp_path, text, encoding, declared):
    block = iptc(text.encode(encoding), b"sky", utf_8=declared)
    assert words(with_iptc(save(tmp_path / "a.jpg"), block)) == [text, "sky"]


@pytest.mark.parametrize(
    ("digest", "expected"), [("none", "newer"), ("matches", "newer"), ("differs", "older")]
)
def test_xmp_wins_unless_the_iptc_changed_later(tmp_path, digest, expected):
    long = "a keyword that is longer than the sixty-four bytes which IPTC has room for"
    block = iptc(b"older", long.encode()[:64])
    stored = {"matches": hashlib.md5(block).digest(), "differs": b"\1" * 16}.get(digest)
    path = with_iptc(save(tmp_path / "a.jpg", xmp=xmp(dc_subject=["newer", long])), block, stored)
    assert words(path) == [expected, long]


def test_windows_tags_count_when_there_are_no_others(tmp_path):
    tags = exif(XPKeywords="Bär;海\0".encode("utf-16-le"), XPComment="Zoo\0".encode("utf-16-le"))
    assert words(save(tmp_path / "a.jpg", exif=tags)) == ["Bär", "海"]
    assert inspect_file(tmp_path / "a.jpg").caption == "Zoo"
    assert words(save(tmp_path / "b.jpg", exif=tags, xmp=xmp(dc_subject=["bear"]))) == ["bear"]


def test_both_sidecars_add_to_the_photo_and_spellings_merge(tmp_path):
    path = save(tmp_path / "a.jpg", xmp=xmp(dc_subject=["CAFE\u0301", "inside"]))
    (tmp_path / "a.jpg.xmp").write_bytes(xmp(dc_subject=["café", "long"]))
    (tmp_path / "a.XMP").write_bytes(xmp(dc_subject=["short", "cafe"]).decode().encode("utf-16"))
    assert words(path) == ["café", "long", "short", "cafe", "inside"]


@pytest.mark.parametrize(
    "content",
    [
        b"not XML",
        xmp(dc_subject=["R&D"]).replace(b"&amp;", b"&"),
        xmp(dc_subject=["forêt"]).decode().encode("cp1252"),
    ],
    ids=["text", "ampersand", "encoding"],
)
def test_a_broken_sidecar_is_reported_and_costs_nothing_else(tmp_path, content):
    path = save(tmp_path / "a.jpg", xmp=xmp(dc_subject=["horse"]))
    (tmp_path / "a.xmp").write_bytes(content)
    assert words(path) == ["horse"]
    assert "a.xmp was not read" in inspect_file(path).warnings[0]


def test_padding_around_a_packet_does_no_harm(tmp_path):
    path = save(tmp_path / "a.jpg", xmp=b"\n" + xmp(dc_subject=["forêt"]) + b" \0\0")
    (tmp_path / "a.xmp").write_bytes(b"\xef\xbb\xbf" + xmp(dc_subject=["été"]) + b"\r\n")
    assert words(path) == ["été", "forêt"]


def test_a_photos_xmp_in_a_code_page_is_not_garbled(tmp_path):
    packet = xmp(dc_subject=["montaña"]).decode().encode("cp1252")
    preamble = '<?xpacket begin="\ufeff"?>'.encode()
    assert words(save(tmp_path / "a.jpg", xmp=preamble + packet)) == ["montaña"]


def test_entities_in_a_sidecar_are_not_followed(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    packet = xmp(dc_subject=["horse", "HERE"]).replace(b"HERE", b"&e;")
    (tmp_path / "a.xmp").write_bytes(doctype.encode() + packet)
    assert words(save(tmp_path / "a.jpg")) == ["horse"]


@pytest.mark.parametrize(
    "fields",
    [
        {"lr_hierarchicalSubject": ["Animals|Horse", "People|Marie Curie"]},
        {"digiKam_TagsList": ["Animals/Horse", "People/Marie Curie"], "dc_subject": ["Horse"]},
        {"dc_subject": ["Animals|Horse", "People|Marie Curie"]},
        dict.fromkeys(
            ["MicrosoftPhoto_LastKeywordXMP", "dc_subject"], ("Animals/Horse", "People/Marie Curie")
        ),
    ],
    ids=["Lightroom", "digiKam", "Bridge", "Windows"],
)
def test_a_hierarchy_gives_its_parents_and_its_kind(tmp_path, fields):
    assert inspect_file(save(tmp_path / "a.jpg", xmp=xmp(**fields))).keywords == (
        Keyword("Animals"),
        Keyword("Horse"),
        Keyword("People"),
        Keyword("Marie Curie", "person"),
    )


def test_fields_for_people_and_places(tmp_path):
    regions = """<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>
        <rdf:li><rdf:Description mwg-rs:Name="Rose" mwg-rs:Type="Face"/></rdf:li>
        <rdf:li><rdf:Description mwg-rs:Name="AF point" mwg-rs:Type="Focus"/></rdf:li>
    </rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"""
    lists = {"dc_subject": ["Rose", "bench"], "Iptc4xmpExt_PersonInImage": ["Pierre Curie"]}
    path = save(tmp_path / "a.jpg", xmp=xmp(regions, 'photoshop:City="Bath"', **lists))
    kinds = {keyword.text: keyword.kind for keyword in inspect_file(path).keywords}
    assert kinds == {"Rose": "person", "bench": None, "Pierre Curie": "person", "Bath": "place"}


def test_a_raw_gives_its_keywords_to_its_jpeg(tmp_path):
    save_raw(tmp_path / "a.DNG", packet=xmp(dc_subject=["in raw"]))
    (tmp_path / "a.DNG.xmp").write_bytes(xmp(dc_subject=["beside raw"]))
    assert words(save(tmp_path / "a.jpg")) == ["beside raw", "in raw"]


def test_date_camera_and_caption(tmp_path):
    tags = exif(Make="NIKON CORPORATION", Model="NIKON D750", ImageDescription="Forêt".encode())
    tags.get_ifd(Image.ExifTags.IFD.Exif)[0x9003] = "2019:07:04 13:05:09"
    facts = inspect_file(save(tmp_path / "a.jpg", exif=tags))
    assert (facts.camera, facts.caption) == ("NIKON D750", "Forêt")
    assert facts.taken_at == datetime(2019, 7, 4, 13, 5, 9)


def test_what_a_camera_writes_by_itself_is_no_caption_or_date(tmp_path):
    tags = exif(ImageDescription="OLYMPUS DIGITAL CAMERA         ")
    tags.get_ifd(Image.ExifTags.IFD.Exif)[0x9003] = "0000:00:00 00:00:00"
    facts = inspect_file(save(tmp_path / "a.jpg", exif=tags))
    assert (facts.caption, facts.taken_at) == (None, None)

import io
import os
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
import xxhash
from hypothesis import given
from hypothesis import strategies as st
from photo_files import (
    corners,
    encoded,
    exif,
    exiftool,
    looks_upright,
    needs_exiftool,
    quarters,
    save,
    save_raw,
    xmp,
)
from PIL import Image, ImageCms

from searchengine.collection import formats
from searchengine.collection.images import decoding
from searchengine.collection.images.decoding import decode
from searchengine.collection.photos import inspect_file
from searchengine.errors import UnreadablePhotoError

pillow_heif.register_heif_opener()

# How a camera held each way stores an upright scene, from the EXIF standard's table.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: a.swapaxes(0, 1)[::-1],
    7: lambda a: a.swapaxes(0, 1)[::-1, ::-1],
    8: lambda a: a.swapaxes(0, 1)[:, ::-1],
}


def stored(orientation):
    return Image.fromarray(STORED[orientation](np.asarray(quarters())).copy())


def decoded(path, side=64):
    return decode(os.fsencode(path), side, inspect_file(path).orientation)


def box(name, content):
    return (8 + len(content)).to_bytes(4) + name + content


def textured(width, height):
    noise = np.random.default_rng(0).integers(-20, 20, (height, width, 3))
    return Image.fromarray((np.asarray(quarters(width, height)) + noise).clip(0, 255).astype("u1"))


@pytest.mark.parametrize(
    "name",
    [
        "a.JPG",
        "a.jp2",
        "a.j2k",
        "a.png",
        "a.Tiff",
        "a.webp",
        "a.avif",
        "a.gif",
        "a.bmp",
        "a.heic",
    ],
)
def test_every_format_is_read(tmp_path, name):
    path = save(tmp_path / name)
    assert looks_upright(decoded(path))
    assert looks_upright(decode(io.BytesIO(path.read_bytes()), 64))


def test_the_content_counts_and_not_the_extension(tmp_path):
    assert looks_upright(decoded(save(tmp_path / "a.jpg", format="PNG")))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif", "heic"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation_is_applied_once(tmp_path, suffix, orientation):
    tags = exif(Orientation=orientation).tobytes()
    path = save(tmp_path / f"a.{suffix}", stored(orientation), exif=tags)
    facts = inspect_file(path)
    assert (facts.width, facts.height) == decoded(path).size == (96, 64)
    assert looks_upright(decoded(path))
    assert looks_upright(decode(os.fsencode(path), 64))


@pytest.mark.parametrize("suffix", ["jpg", "tif", "heic"])
@pytest.mark.parametrize("embedded", [1, 6, 8])
def test_a_sidecar_replaces_the_orientation(tmp_path, suffix, embedded):
    path = save(tmp_path / f"a.{suffix}", stored(8), exif=exif(Orientation=embedded).tobytes())
    (tmp_path / "a.xmp").write_bytes(xmp(attributes='tiff:Orientation="8"'))
    assert looks_upright(decoded(path))
    assert inspect_file(path).width == 96


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_the_raws_sidecar_does_not_turn_a_copy_that_was_saved_upright(tmp_path, name):
    (tmp_path / "a.nef").write_bytes(b"raw")
    (tmp_path / "a.xmp").write_bytes(xmp(attributes='tiff:Orientation="6"'))
    assert looks_upright(decoded(save(tmp_path / name)))


@pytest.mark.parametrize("orientation", STORED)
def test_a_raw_file_is_read_by_its_preview(tmp_path, orientation):
    preview = stored(orientation)
    preview = preview.resize((5 * preview.width, 5 * preview.height), Image.Resampling.NEAREST)
    assert looks_upright(decoded(save_raw(tmp_path / "a.dng", preview, orientation)))


def test_a_raw_file_with_a_tiny_preview_is_developed_and_keeps_its_key(tmp_path):
    tiny = quarters(48, 32)
    path = save_raw(tmp_path / "a.dng", tiny)
    assert decoded(path).size == (96, 64) and not looks_upright(decoded(path))
    assert inspect_file(path).picture_key == xxhash.xxh3_128_hexdigest(tiny.tobytes())


@needs_exiftool
@pytest.mark.parametrize("suffix", ["jp2", "jxl"])
def test_boxed_formats_give_their_tags_and_keep_their_key(tmp_path, suffix):
    pixels, path = np.asarray(quarters()), tmp_path / f"a.{suffix}"
    as_jxl = imagecodecs.jpegxl_encode(pixels, usecontainer=True)
    path.write_bytes(as_jxl if suffix == "jxl" else encoded(quarters(), "JPEG2000"))
    key = inspect_file(path).picture_key
    exiftool("-overwrite_original", "-XMP:Subject=barn", "-EXIF:Model=Sensor", path)
    facts = inspect_file(path)
    assert ([word.text for word in facts.keywords], facts.camera) == (["barn"], "Sensor")
    assert facts.picture_key == key and looks_upright(decoded(path))


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("rebuilding", [b"jbrd", b"free"])
def test_a_jpeg_xl_made_from_a_jpeg_keeps_its_orientation_and_tags(
    tmp_path, orientation, rebuilding
):
    tags = {"exif": exif(Orientation=orientation), "xmp": xmp(dc_subject=["barn"])}
    packed = imagecodecs.jpegxl_encode_jpeg(encoded(stored(orientation), **tags))
    (path := tmp_path / "a.jxl").write_bytes(packed.replace(b"jbrd", rebuilding))
    facts = inspect_file(path)
    assert ([word.text for word in facts.keywords], facts.width) == (["barn"], 96)
    assert looks_upright(decoded(path))


@needs_exiftool
def test_a_jpeg_xl_made_from_a_jpeg_is_read_after_its_tags_are_edited(tmp_path):
    jpeg = encoded(stored(6), exif=exif(Orientation=6), xmp=xmp(dc_subject=["barn"]))
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode_jpeg(jpeg))
    exiftool("-overwrite_original", "-XMP:Subject+=hay", "-EXIF:Model=Sensor", path)
    assert looks_upright(decoded(path))


@pytest.mark.parametrize(
    "width_and_height",
    [
        (1, 1),
        (24, 20),
        (32, 24),
        (45, 30),
        (17, 10),
        (50, 40),
        (16, 8),
        (8, 16),
        (9000, 3),
        (3, 600),
    ],
)
def test_the_size_of_a_jpeg_xl_comes_from_its_header(tmp_path, width_and_height):
    data = imagecodecs.jpegxl_encode(np.zeros(width_and_height[::-1], "u1"), effort=1)
    (path := tmp_path / "a.jxl").write_bytes(data)
    facts = inspect_file(path)
    assert (facts.width, facts.height) == decoded(path).size == width_and_height


def test_a_jpeg_xl_past_the_limit_is_refused_from_its_header(tmp_path):
    square = (2 << 1) | ((20_000 - 1) << 3) | (1 << 21)  # a height in 18 bits, and a ratio of 1
    (tmp_path / "a.jxl").write_bytes(b"\xff\x0a" + square.to_bytes(10, "little"))
    with pytest.raises(UnreadablePhotoError, match=r"400 megapixels .* 250"):
        inspect_file(tmp_path / "a.jxl")


@pytest.mark.parametrize("resolutions", [1, 6])
def test_a_large_jpeg_2000_is_read_small(tmp_path, resolutions):
    path = save(tmp_path / "a.jp2", quarters(963, 641), num_resolutions=resolutions)
    assert looks_upright(decoded(path)) and 64 <= decoded(path).height <= 128


@pytest.mark.parametrize(("name", "extra"), [("a.heic", "heic"), ("a.dng", "raw")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, name, extra):
    path = save_raw(tmp_path / name) if extra == "raw" else save(tmp_path / name)
    monkeypatch.setattr(formats, "is_installed", lambda extra: False)
    with pytest.raises(UnreadablePhotoError, match=rf"searchengine\[{extra}\]"):
        decoded(path)


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "a.jpg"), ("CMYK", "a.tif"), ("P", "a.png")])
def test_other_colour_models(tmp_path, mode, name):
    image = quarters().quantize() if mode == "P" else quarters().convert(mode)
    assert looks_upright(decoded(save(tmp_path / name, image), side=32))


def test_lab_tiff(tmp_path):
    assert looks_upright(decoded(save(tmp_path / "a.tif", quarters().convert("LAB"))))


@pytest.mark.parametrize(("top", "dtype"), [(65535, "u2"), (4095, "u2"), (1, "f4")])
def test_deep_grey_keeps_its_tones(tmp_path, top, dtype):
    tones = np.kron([[0, 0.25], [0.5, 1]], np.ones((32, 48))) * top
    tifffile.imwrite(tmp_path / "a.tif", tones.astype(dtype))
    assert corners(decoded(tmp_path / "a.tif"))[:, 0] == pytest.approx([0, 64, 128, 255], abs=1)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_is_white(tmp_path, mode):
    options = {"transparency": 0} if mode == "P" else {}
    path = save(tmp_path / "a.png", Image.new(mode, (64, 64)), **options)
    assert decoded(path, side=16).getcolors() == [(256, (255, 255, 255))]


def swapped_primaries():
    """A profile that calls the first channel blue and the last red."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    return profile.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))


def test_a_colour_profile_is_applied_and_then_dropped(tmp_path):
    image = Image.merge("RGB", quarters().split()[::-1])
    result = decoded(save(tmp_path / "a.png", image, icc_profile=swapped_primaries()))
    assert looks_upright(result)
    assert result.info == {}


def test_the_profile_of_a_jpeg_2000_is_applied(tmp_path):
    data = encoded(Image.merge("RGB", quarters().split()[::-1]), "JPEG2000")
    header, colour, pixels = (data.index(name) - 4 for name in (b"jp2h", b"colr", b"jp2c"))
    boxes = data[header + 8 : colour] + box(b"colr", b"\2\0\0" + swapped_primaries())
    (tmp_path / "a.jp2").write_bytes(data[:header] + box(b"jp2h", boxes) + data[pixels:])
    assert looks_upright(decoded(tmp_path / "a.jp2"))


def test_the_profile_of_a_jpeg_xl_made_from_a_jpeg_is_applied(tmp_path):
    jpeg = encoded(Image.merge("RGB", quarters().split()[::-1]), icc_profile=swapped_primaries())
    (tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode_jpeg(jpeg))
    assert looks_upright(decoded(tmp_path / "a.jxl"))


def test_damaged_metadata_does_not_cost_the_picture(tmp_path):
    damaged = {"icc_profile": b"not a profile", "exif": b"Exif\0\0junk", "xmp": b"<<"}
    assert looks_upright(decoded(save(tmp_path / "a.jpg", **damaged)))


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_only_its_end_marker_is_read(tmp_path, progressive):
    whole = save(tmp_path / "whole.jpg", textured(96, 64), progressive=progressive)
    (tmp_path / "a.jpg").write_bytes(whole.read_bytes()[:-2])
    assert decoded(tmp_path / "a.jpg").tobytes() == decoded(whole).tobytes()
    assert inspect_file(tmp_path / "a.jpg").picture_key == inspect_file(whole).picture_key


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a photo"),
        (encoded(textured(96, 64))[:-300], "cut short"),
        (encoded(textured(96, 64), "PNG")[:-300], "truncated"),
    ],
    ids=["empty", "text", "jpeg", "png"],
)
def test_an_unreadable_file_gets_its_reason(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(UnreadablePhotoError, match=reason):
        decoded(tmp_path / "a.jpg")


@given(
    st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "TIFF"]),
    st.integers(0, 400),
    st.binary(max_size=4),
)
def test_damage_gives_a_picture_or_a_reason(kind, at, junk):
    data = encoded(quarters(), kind)
    try:
        image = decode(io.BytesIO(data[:at] + junk + data[at + 4 :]), 16)
    except UnreadablePhotoError as error:
        assert str(error).endswith(".")
    else:
        assert image.mode == "RGB"


@given(
    st.integers(1, 900), st.integers(1, 900), st.integers(1, 200), st.sampled_from(["JPEG", "BMP"])
)
def test_the_result_is_as_small_as_it_may_be(width, height, side, kind):
    image = decode(io.BytesIO(encoded(Image.new("RGB", (width, height)), kind)), side)
    assert min(side, width, height) <= min(image.size) <= 2 * side


def test_a_progressive_jpeg_looks_the_same_from_its_first_scans():
    picture = textured(800, 640)
    baseline, progressive = (
        np.asarray(decode(io.BytesIO(encoded(picture, quality=90, progressive=flag)), 80), float)
        for flag in (False, True)
    )
    assert np.abs(baseline - progressive).mean() < 1.5


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", mode) for mode in ("RGB", "RGBA", "L", "LA", "P", "1", "I;16")]
    + [("scan [1].tif", mode) for mode in ("RGB", "CMYK", "I;16", "1")],
)
def test_a_streamed_scan_looks_like_one_read_whole(tmp_path, monkeypatch, name, mode):
    image = stored(6).resize((256, 384), Image.Resampling.NEAREST)
    if mode == "I;16":
        image = Image.fromarray(np.asarray(image.convert("L"), "u2") * 257)
    elif "A" in mode:
        image.putalpha(128)
    path = save(tmp_path / name, image.convert(mode), exif=exif(Orientation=6).tobytes())
    whole = decoded(path)
    monkeypatch.setattr(decoding, "STREAM_ABOVE_PIXELS", 0)
    for streamed in (decoded(path), decode(io.BytesIO(path.read_bytes()), 64)):
        assert streamed.size == whole.size == (96, 64)
        assert np.abs(corners(streamed) - corners(whole)).max() <= 6


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    data = bytearray(encoded(quarters(), "PNG"))
    data[16:24] = struct.pack(">II", 40_000, 30_000)
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UnreadablePhotoError, match=r"1,200 megapixels .* 1,000"):
        inspect_file(tmp_path / "a.png")

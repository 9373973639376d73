"""Small photos and sidecars, written as cameras and photo programs write them."""

import io
import json
import os
import shutil
import subprocess
from xml.sax.saxutils import escape

import numpy as np
import pytest
import tifffile
from PIL import Image

from searchengine.collection.metadata.xmp import NAMESPACES

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 180, 60), (30, 60, 200), (240, 220, 40)

needs_exiftool = pytest.mark.skipif(
    not shutil.which("exiftool"), reason="ExifTool is not installed"
)


def quarters(width=96, height=64):
    """Red and green above blue and yellow, so that any turn or mirroring shows."""
    picture = Image.new("RGB", (2, 2))
    picture.putdata([RED, GREEN, BLUE, YELLOW])
    return picture.resize((width, height), Image.Resampling.NEAREST)


def corners(image):
    width, height = image.size
    return np.array(
        [image.getpixel((width * x // 4, height * y // 4)) for y in (1, 3) for x in (1, 3)]
    )


def looks_upright(image, tolerance=14):
    return np.abs(corners(image) - [RED, GREEN, BLUE, YELLOW]).max() <= tolerance


def encoded(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def save(path, image=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or quarters()).save(path, **options)
    return path


def exif(**tags):
    block = Image.Exif()
    for name, value in tags.items():
        block[Image.ExifTags.Base[name]] = value
    return block


def xmp(body="", attributes="", **lists):
    """`dc_subject=["a"]` becomes a bag in `dc:subject`."""
    for name, items in lists.items():
        tag = name.replace("_", ":", 1)
        listed = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in items)
        body += f"<{tag}><rdf:Bag>{listed}</rdf:Bag></{tag}>"
    used = (p for p in NAMESPACES if p in ("x", "rdf") or f"{p}:" in body + attributes)
    declared = " ".join(f'xmlns:{prefix}="{NAMESPACES[prefix]}"' for prefix in used)
    return (
        f'<x:xmpmeta {declared}><rdf:RDF><rdf:Description rdf:about="" {attributes}>{body}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def iptc(*keywords, utf_8=False):
    sets = [(1, 90, b"\x1b%G")] * utf_8 + [(2, 25, keyword) for keyword in keywords]
    return b"".join(bytes([0x1C, a, b]) + len(value).to_bytes(2) + value for a, b, value in sets)


def with_iptc(path, block, digest=None):
    resources = {0x0404: block} | ({0x0425: digest} if digest else {})
    body = b"Photoshop 3.0\0" + b"".join(
        b"8BIM"
        + code.to_bytes(2)
        + b"\0\0"
        + len(data).to_bytes(4)
        + data
        + b"\0" * (len(data) % 2)
        for code, data in resources.items()
    )
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xed" + (len(body) + 2).to_bytes(2) + body + data[2:])
    return path


def save_raw(path, preview=None, orientation=1, packet=None):
    """A DNG whose sensor saw only grey, so that colour can come only from its preview."""
    tags = [(50706, "B", 4, (1, 4, 0, 0)), (271, "s", 0, "Test"), (272, "s", 0, "Sensor")]
    tags += [(274, "H", 1, orientation)] + ([(700, "B", len(packet), packet)] if packet else [])
    pattern = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    with tifffile.TiffWriter(path) as tiff:
        small = np.asarray(preview or quarters())
        tiff.write(small, photometric="rgb", subfiletype=1, subifds=1, extratags=tags)
        tiff.write(np.full((128, 192), 20000, np.uint16), photometric="cfa", extratags=pattern)
    return path


def exiftool(*arguments):
    command = ["exiftool", "-q", *map(os.fspath, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def tags_of(path):
    """As ExifTool reads them, with every list a list."""
    return json.loads(exiftool("-json", "-struct", "-validate", "-warning", "-all", path))[0]

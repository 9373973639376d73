"""Indexes a folder of files from many cameras and programs, and checks what was read from each.

FOLDER holds `expected.json`, which gives the keywords that each photo must yield. The contact
sheet shows the thumbnails, so that a person can check their orientation and colour.

    python benchmarks/formats.py FOLDER [--sheet contact-sheet.png]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from searchengine import Index
from searchengine.text.words import word_key

COLUMNS, CELL, LABEL = 14, 140, 14

PHOTOS = """
    SELECT path, picture_key, orientation, coalesce(list(word) FILTER (word IS NOT NULL), [])
    FROM catalog.images
    LEFT JOIN (FROM keywords WHERE source = 'file') USING (image_id)
    LEFT JOIN words USING (word_id)
    GROUP BY ALL
    ORDER BY path
"""


def faults(expected: dict[str, list[str]], found: dict[str, list[str]]) -> dict[str, str]:
    """What is wrong with each photo that was not read as expected."""
    wrong = dict.fromkeys(expected.keys() - found.keys(), "not indexed")
    for name in expected.keys() & found.keys():
        keys = set(map(word_key, found[name]))
        if missing := [word for word in expected[name] if word_key(word) not in keys]:
            wrong[name] = f"lacks {missing}"
    return wrong


def contact_sheet(thumbnails: dict[str, Path]) -> Image.Image:
    rows = -(-len(thumbnails) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * CELL, rows * (CELL + LABEL)), "lightgrey")
    draw = ImageDraw.Draw(sheet)
    for position, (name, path) in enumerate(thumbnails.items()):
        row, column = divmod(position, COLUMNS)
        left, top = column * CELL + 2, row * (CELL + LABEL) + 2
        with Image.open(path) as thumbnail:
            sheet.paste(ImageOps.contain(thumbnail, (CELL - 4, CELL - 4)), (left, top + LABEL))
        draw.text((left, top), Path(name).name[-24:], fill="black")
    return sheet


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--sheet", type=Path, default="contact-sheet.png")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    expected = json.loads((arguments.folder / "expected.json").read_text(encoding="utf-8"))

    found, thumbnails = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        index = Index(Path(scratch) / "index")
        index.index(arguments.folder, workers=arguments.workers, open_vocabulary=False)
        for path, key, orientation, words in index.sql(PHOTOS).rows:
            name = Path(path).relative_to(arguments.folder).as_posix()
            found[name], thumbnails[name] = words, index.folder.thumbnail(key, orientation)
        contact_sheet(thumbnails).save(arguments.sheet)

    wrong = faults(expected, found)
    for name, fault in sorted(wrong.items()):
        print(f"{name}: {fault}")
    print(
        f"{len(expected) - len(wrong)} of {len(expected)} photos were indexed with all their "
        f"keywords ({sum(map(len, expected.values()))} expected). See {arguments.sheet}."
    )
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())

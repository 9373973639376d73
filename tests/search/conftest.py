"""A small archive whose records have what catalogues have: numbers, titles, dates and rights."""

import csv
import shutil
from pathlib import Path

import pytest
from PIL import Image

from searchengine import Index
from searchengine.collection.tables import TableOptions
from searchengine.demo import compose_scene

HEADINGS = "file,Identifier,Title,Date,Keywords,Creator,Rights,Credit Line,Rating,Donor,Caption"
RECORDS = """
a/DSC01273.jpg|RPA_1962_0001|Kendal market|1962|horse;Lake Windermere|Brown|cleared|Gift of Hill|5|Xerxes|
a/IMG_9.jpg|RPA_1962_0002|Kendal castle|1930s|Canada Goose;snow|Brown|not cleared||4|Xerxes|
a/IMG_10.jpg|RPA_1962_0003|Kendal bridge|14 July 1965|bear;snow|Müller|cleared||3||
a/n4.jpg|RPA_1962_0004|Trick or treat||bear;Cloud - Sky|Müller|to be cleared||||
a/n5.jpg|1962.3|Ladybird on a nettle|1962-03-02|polar bear|Brown|cleared|Gift of Hill|||
b/n6.jpg|ark:21|富士山の写真|1994-1997|Horses--Ohio--1920-1930.|Müller|Cleared||||Children running home
vault/n7.jpg|RPA_1962_0007|Quagga trial|1961|horse;quagga;Okapi Project|Zed|embargoed||||Wombats asleep
vault/n8.jpg|RPA_1962_0008|Kendal vault|1962|snow;quagga;dog|Zed|embargoed||||
"""  # noqa: E501
SIZES = {"a/IMG_9.jpg": (200, 300), "a/n4.jpg": (200, 200), "a/n5.jpg": (1500, 700)}


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Shared, so only for tests that read."""
    root = tmp_path_factory.mktemp("archive")
    rows = [line.split("|") for line in RECORDS.strip().splitlines()]
    for seed, (name, *_) in enumerate(rows):
        (root / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        scene = compose_scene(seed)[0].resize(SIZES.get(name, (300, 200)), Image.Resampling.BOX)
        scene.save(root / "photos" / name)
    with (root / "records.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADINGS.split(","), *rows])
    index = Index(root / "index")
    options = TableOptions(private_columns=("Donor",), caption_column="Caption")
    index.index(root / "photos", root / "records.csv", table_options=options, workers=1)
    return index


@pytest.fixture
def own_archive(archive, tmp_path):
    return Index(shutil.copytree(archive.path, tmp_path / "archive"))


@pytest.fixture
def stems():
    """The names of the files that a query finds on people's word alone, in order."""

    def search(searcher, query, **options):
        found = searcher.search(query, 100, min_probability=1, **options)
        return [Path(result.path).stem for result in found.results]

    return search

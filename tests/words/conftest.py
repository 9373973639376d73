import shutil

import pytest
from photo_files import xmp
from scenes import save_scene
from small_collections import work_in_this_process

from searchengine import Index

TAGS = {
    "a.jpg": ["Animals|Mammals|Dog", "People|cyclist", "Places|Lighthouse", "Events|Fireworks"],
    "b.jpg": ["Pets|Hamster", "Equipment|Tractor", "City|Skyline", "People|Rose"],
}
TABLE = """file,keywords,caption
c.jpg,dogs; Dogs.; Lorries; glass; Horses--Ohio--1920-1930.,
d.jpg,Dog; Dgos; Trucks; glasses; Horses--Iowa.,
e.jpg,Dgos; lorry; Horses.; Tiger Woods; 田中太郎,
f.jpg,Cat,A boat goes slowly. Gift of the family. Negative slightly scratched.
"""


@pytest.fixture(scope="session")
def _untidy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untidy")
    for seed, name in enumerate("abcdefgh"):
        paths = TAGS.get(f"{name}.jpg")
        tags = {"xmp": xmp(lr_hierarchicalSubject=paths)} if paths else {}
        save_scene(folder / "photos" / f"{name}.jpg", seed, **tags)
    (folder / "keywords.csv").write_text(TABLE, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        work_in_this_process(patch)
        Index(folder / "index").index(folder / "photos", folder / "keywords.csv")
    return folder / "index"


@pytest.fixture
def untidy(_untidy, tmp_path, monkeypatch):
    """Eight photos, with words as a real catalogue has them."""
    work_in_this_process(monkeypatch)
    return Index(shutil.copytree(_untidy, tmp_path / "untidy"))

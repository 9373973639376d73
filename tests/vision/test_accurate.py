"""The accurate recipe, whose SigLIP vectors also answer words that nobody taught."""

import pytest
from PIL import Image
from searchengine.vision.dinov2 import CHECKPOINTS
from skimage import data

from searchengine import Index

pytestmark = pytest.mark.skipif(
    not CHECKPOINTS["dinov2-base"].cached("positions.npy").exists(),
    reason="needs 1.2 GB of models: run `searchengine index --recipe accurate` once",
)


def test_it_finds_an_untaught_word_without_reading_photos_twice(tmp_path, monkeypatch):
    monkeypatch.delattr("searchengine.pipeline.stages.embed.read_pictures")
    (folder := tmp_path / "photos").mkdir()
    for name in ("chelsea", "coffee", "rocket"):
        Image.fromarray(getattr(data, name)()).save(folder / f"{name}.jpg")
    (table := tmp_path / "keywords.csv").write_text("file,keywords\nrocket.jpg,sky\n")
    index = Index(tmp_path / "index")
    index.index(folder, table, recipe="accurate", workers=1)
    assert index.search("espresso", min_probability=0).results[0].path.endswith("coffee.jpg")
    index.index(open_vocabulary=False)
    assert index.search("espresso").total == 0

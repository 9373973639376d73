"""The accurate recipe: a larger encoder, and more regions."""

from PIL import Image
from skimage import data

from searchengine import Index


def test_it_learns_a_word_and_finds_one_that_nobody_taught(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in ("chelsea", "coffee", "rocket"):
        Image.fromarray(getattr(data, name)()).save(folder / f"{name}.jpg")
    (table := tmp_path / "keywords.csv").write_text("file,keywords\nchelsea.jpg,cat\n")
    index = Index(tmp_path / "index")
    index.index(folder, table, recipe="accurate", open_vocabulary=True, workers=1)
    assert index.snapshot.pictures.region_vectors.shape[1] == 768
    assert index.search("espresso").results[0].path.endswith("coffee.jpg")
    Image.fromarray(data.chelsea()[:, ::-1]).save(tmp_path / "mirrored.jpg")
    (photo,) = index.annotate(tmp_path / "mirrored.jpg")
    assert photo.words[0].probability > 0.5 and "cat" in {region.word for region in photo.regions}

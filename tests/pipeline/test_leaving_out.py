"""What is excluded, forgotten or deleted stays out, and leaves nothing but its corrections."""

import shutil
from contextlib import closing

import duckdb
import pytest
from scenes import save_scene
from small_collections import StopAt, given, ids, names, traces

from searchengine import Index, SearchEngineError
from searchengine.collection.folders import scan
from searchengine.pipeline import erasure

TAGS = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>zeppelin</rdf:li></rdf:Bag></dc:subject>
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">A quarantine ward</rdf:li></rdf:Alt>
</dc:description></rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def private(small):
    """The small index with one more photo, in `private/`, and all by which it could be known."""
    index, scenes = small
    save_scene(scenes.folder / "private" / "embargoed.jpg", 40, xmp=TAGS.encode())
    scenes.table.write_text(scenes.table.read_text() + "embargoed.jpg,sanatorium\n")
    index.index()
    (photo,) = index.snapshot.rows("FROM catalog.images WHERE path LIKE '%embargoed.jpg'")
    index.corrections.confirm(photo["image_id"], "lantern")
    outline = index.sql("SELECT outline FROM regions WHERE image_id = ?", [photo["image_id"]])
    vector = index.snapshot.vectors["photo_vectors"][photo["picture_id"]].tobytes()
    signs = ["embargoed", "zeppelin", "quarantine", "sanatorium", photo["picture_key"], vector]
    assert all(traces(index, sign) for sign in signs)
    return index, scenes, [*signs, outline.rows[0][0]]


def is_unfinished(index):
    return any("not wholly erased" in problem for problem in index.status().problems)


def delete(index, folder):
    shutil.rmtree(folder)
    index.index()


def empty(index, folder):
    (folder / "embargoed.jpg").unlink()
    index.index()
    index.index()


WAYS_OUT = {
    "delete": delete,
    "empty": empty,
    "exclude": lambda index, folder: index.index(exclude="private"),
}


@pytest.mark.parametrize("take_out", WAYS_OUT.values(), ids=WAYS_OUT)
def test_nothing_remains_but_corrections(private, take_out):
    index, scenes, signs = private
    with closing(duckdb.connect(index.folder.user_copy)) as copy:
        copy.execute("CREATE TABLE loans AS SELECT 2 AS id; CREATE VIEW mine AS FROM images")
    words = given(index)
    nearest = index.similar(1).results[0].image_id
    take_out(index, scenes.folder / "private")
    assert traces(index, *signs) == set()
    assert len(index.corrections.in_force()) == 1
    del words["embargoed.jpg"]
    assert given(index) == words and index.similar(1).results[0].image_id == nearest
    assert len(index.snapshot.vectors["photo_vectors"]) == 8
    assert len(list(index.folder.thumbnails.glob("*/*"))) == 8
    assert len(list(index.folder.analyses.iterdir())) == 1
    with closing(duckdb.connect(index.folder.user_copy)) as copy:
        assert copy.sql("SELECT id, (SELECT count(*) FROM mine) FROM loans").fetchall() == [(2, 8)]
    assert index.index().added == 0 and not is_unfinished(index)


def test_in_a_large_index_a_deleted_photo_is_erased_by_the_next_training(private, monkeypatch):
    index, scenes, signs = private
    monkeypatch.setattr(erasure, "QUICK_TO_ERASE", 0)
    monkeypatch.setattr(erasure, "_ENOUGH_GONE", 1)
    delete(index, scenes.folder / "private")
    assert len(list(index.folder.thumbnails.glob("*/*"))) == index.search("").total == 8
    assert is_unfinished(index)
    index.train()
    assert traces(index, *signs) == set() and not is_unfinished(index)


@pytest.mark.parametrize("stage", ["Cataloguing", "Annotating"])
def test_an_interrupted_forget_is_finished_by_asking_again(private, stage):
    index, scenes, signs = private
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, StopAt(stage)).forget(scenes.folder / "private")
    assert index.search("is:tagged").total >= 6 and index.snapshot.model
    assert is_unfinished(index)
    index.forget(scenes.folder / "private")
    assert traces(index, *signs) == set() and not is_unfinished(index)


def test_what_is_named_again_after_an_interrupted_forget_can_be_forgotten_again(small):
    index, scenes = small
    interrupted = Index(index.path, StopAt("Cataloguing"))
    for step in (interrupted.forget, interrupted.index):
        with pytest.raises(KeyboardInterrupt):
            step(scenes.folder)
    assert index.forget(scenes.folder).removed == 8
    assert ids(index) == {}


def test_forget_during_an_unfinished_change_of_recipe_keeps_the_model(private):
    index, scenes, signs = private
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, StopAt("Reading photos")).index(recipe="thesis")
    index.forget(scenes.folder / "private")
    assert index.snapshot.model and index.status().settings["recipe"] == "default"
    assert index.sql("SELECT count(DISTINCT image_id) FROM regions").rows == [(8,)]
    assert traces(index, *signs) == set()


def test_a_forgotten_subfolder_stays_out_until_it_is_named_again(private):
    index, scenes, _ = private
    folder = scenes.folder / "private"
    assert index.forget(folder).removed == 1
    assert index.index(folder).added == 1 and "embargoed.jpg" in names(index, "lantern")
    assert index.forget(folder).removed == 1  # This time it had been named itself.
    assert index.index().added == 0
    with pytest.raises(SearchEngineError, match="not one of the index's"):
        index.forget(scenes.folder / "misspelt")


@pytest.mark.parametrize(
    "pattern", ["Pictures/private", "./Pictures/private/", "PICTURES/priv*", "{0}/Pictures/private"]
)
def test_a_pattern_may_take_in_the_folders_own_name_and_no_link_gets_round_it(tmp_path, pattern):
    root = tmp_path / "Pictures"
    for name in ("public/a.jpg", "private/inner/b.jpg"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_bytes(b"x")
    (root / "shortcut").symlink_to(root / "private" / "inner")
    (root / "public" / "b.jpg").symlink_to(root / "private" / "inner" / "b.jpg")
    (tmp_path / "alias").symlink_to(root)
    exclude = [pattern.format(tmp_path)]
    assert [file.relative for file in scan(bytes(root), exclude).files] == [b"public/a.jpg"]
    assert not scan(bytes(root / "private" / "inner"), exclude, [], [bytes(root)]).files
    assert len(scan(bytes(tmp_path / "alias"), exclude, [], [bytes(root)]).files) == 1


def test_an_exclusion_holds_for_a_folder_that_was_named_or_is_away(small, tmp_path):
    index, _ = small
    for name in ("private", "usb"):
        save_scene(tmp_path / name / f"{name}.jpg", 40 + len(name))
    index.index([tmp_path / "private", tmp_path / "usb"])
    shutil.rmtree(tmp_path / "usb")
    summary = index.index(exclude=["private", "usb.jpg", "photos/none"])
    assert (summary.removed, len(ids(index))) == (2, 8)
    assert [note for note in summary.notes if "matches nothing" in note] == [
        "The exclusion photos/none matches nothing in the index's folders."
    ]
    with pytest.raises(SearchEngineError, match="nothing to index"):
        index.index(exclude="*")
    assert len(ids(index)) == 8


@pytest.mark.parametrize("how", ["copied", "forgotten first"])
def test_an_exclusion_follows_the_collection(small, tmp_path, how):
    index, scenes = small
    save_scene(scenes.folder / "private" / "embargoed.jpg", 40)
    save_scene(tmp_path / "other" / "private" / "unrelated.jpg", 41)
    index.index(tmp_path / "other", exclude=str(scenes.folder / "private"))
    move = shutil.copytree if how == "copied" else shutil.move
    move(scenes.folder, tmp_path / "renamed")
    if how == "forgotten first":
        index.forget(scenes.folder)
    index.index(tmp_path / "renamed")
    assert {"unrelated.jpg", "embargoed.jpg"} & ids(index).keys() == {"unrelated.jpg"}
    index.forget(exclude=str(scenes.folder / "private"))
    index.index()
    assert "embargoed.jpg" in ids(index)


def test_naming_a_second_folder_names_the_first(small, tmp_path, cli):
    index, scenes = small
    save_scene(tmp_path / "other" / "a.jpg", 41)
    (tmp_path / "other" / "poster.psd").write_bytes(b"8BPS")
    said = cli("index", tmp_path / "other", "--index", index.path).stderr
    assert f"also holds {scenes.folder}" in said
    assert "poster.psd: PSD files cannot be read" in said

"""A collection that changes between runs."""

import os
import shutil

import pytest
from PIL import Image
from scenes import save_scene
from small_collections import ids, names

from searchengine.collection.tables import TableOptions
from searchengine.pipeline import first_pass
from searchengine.web.queries import pixels
from searchengine.web.queries.uploads import Uploads

SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def given_words(index):
    return index.sql("SELECT image_id, word_id FROM keywords ORDER BY ALL").rows


def test_an_unchanged_collection_is_not_published_again(small):
    index, scenes = small
    before = index.snapshot.manifest
    summary = index.index(scenes.folder, scenes.table)
    assert (summary.added, summary.changed, summary.analysed, summary.notes) == (0, 0, 0, [])
    assert index.snapshot.manifest == before


def test_retagging_changes_keywords_and_keeps_the_analysis(small):
    index, scenes = small
    before = ids(index)
    (scenes.folder / "007.xmp").write_text(SIDECAR.format("lantern"))
    save_scene(scenes.folder / "008.jpg", 8, xmp=SIDECAR.format("lantern").encode())
    summary = index.index()
    assert (summary.changed, summary.analysed, ids(index)) == (2, 0, before)
    assert index.sql("FROM matches WHERE word = 'lantern' AND source = 'file'").rows[1:] != []
    (scenes.folder / "007.xmp").unlink()
    index.index()
    assert names(index, "is:untagged") == {"007.jpg"}


def test_a_renamed_file_keeps_its_id_keywords_and_corrections(small):
    index, scenes = small
    index.corrections.confirm(ids(index)["001.jpg"], "lantern")
    index.index()
    before, words = ids(index), given_words(index)
    (scenes.folder / "best").mkdir()
    (scenes.folder / "001.jpg").rename(scenes.folder / "best" / "first.jpg")
    summary = index.index()
    assert (summary.moved, summary.removed, summary.analysed) == (1, 0, 0)
    assert ids(index)["first.jpg"] == before["001.jpg"]
    assert given_words(index) == words
    assert names(index, "folder:BEST") == {"first.jpg"}


def test_a_whole_collection_can_move(small, tmp_path):
    index, _ = small
    before, words = ids(index), given_words(index)
    (tmp_path / "drive").rename(tmp_path / "new drive")
    summary = index.index(tmp_path / "new drive" / "photos")
    assert (summary.moved, summary.analysed, ids(index), given_words(index)) == (
        8,
        0,
        before,
        words,
    )
    assert all("new drive" in hit.path for hit in index.search("").results)


def test_a_deleted_photo_leaves_search_and_its_corrections_are_kept(small, tmp_path):
    index, scenes = small
    gone = ids(index)["008.jpg"]
    index.corrections.confirm(gone, "lantern")
    shutil.move(scenes.folder / "008.jpg", tmp_path)
    assert index.index().removed == 1
    assert "008.jpg" not in ids(index)
    assert [row["photo_is_gone"] for row in index.corrections.in_force()] == [True]

    save_scene(scenes.folder / "new.jpg", 99)
    shutil.move(tmp_path / "008.jpg", scenes.folder)
    assert index.index().analysed == 2
    assert gone not in ids(index).values()
    assert index.search("lantern").results[0].path.endswith("008.jpg")


@pytest.mark.parametrize("leaves_empty", [False, True])
def test_an_unmounted_drive_loses_nothing_and_says_so(small, tmp_path, leaves_empty):
    index, scenes = small
    before, words = ids(index), given_words(index)
    (tmp_path / "drive").rename(tmp_path / "away")
    if leaves_empty:
        scenes.folder.mkdir(parents=True)
        scenes.table.write_text("file,keywords\n")
    photos, table = index.index().notes
    assert "stays searchable (8)" in photos and "are kept" in table
    assert (ids(index), given_words(index)) == (before, words)


def test_a_linked_folder_whose_drive_is_away_loses_nothing(small, tmp_path):
    index, scenes = small
    save_scene(tmp_path / "external" / "far.jpg", 50)
    (scenes.folder / "linked").symlink_to(tmp_path / "external")
    index.index()
    (tmp_path / "external").rename(tmp_path / "unplugged")
    assert index.index().removed == 0
    assert "far.jpg" in ids(index)


def test_copies_share_an_analysis_but_not_a_tables_keywords(small):
    index, scenes = small
    shutil.copy(scenes.folder / "001.jpg", scenes.folder / "copy.jpg")
    summary = index.index()
    assert (summary.added, summary.analysed) == (1, 0)
    assert "copy.jpg" in names(index, "is:untagged")
    regions = "SELECT count(*) FROM regions WHERE image_id = ?"
    counts = [index.sql(regions, [ids(index)[name]]).rows for name in ("001.jpg", "copy.jpg")]
    assert counts[0] == counts[1] != [(0,)]


def test_a_second_folder_with_the_same_names_takes_no_keywords_away(small, tmp_path):
    index, _ = small
    words = given_words(index)
    save_scene(tmp_path / "other" / "001.jpg", 77)
    index.index(tmp_path / "other")
    assert given_words(index) == words


def test_an_edited_table_is_read_again_and_word_ids_last(small):
    index, scenes = small
    word_ids = dict(index.sql("SELECT word, word_id FROM words").rows)
    original = scenes.table.read_text()
    scenes.table.write_text("file,keywords,date\n007.jpg,lantern,1962-10-05\nnone.jpg,cat,\n")
    (note,) = index.index(keywords=scenes.table).notes
    assert "1 of 2 rows" in note and "none.jpg" in note
    assert names(index, "is:tagged") == {"007.jpg"}
    scenes.table.write_text(original)
    index.index()
    assert dict(index.sql("SELECT word, word_id FROM words").rows) == word_ids


def test_dates_and_captions_are_searchable(small):
    index, scenes = small
    scenes.table.write_text(
        "file,caption,taken\n007.jpg,Two lanterns at the Café Royal,1962-10-31\n"
        "008.jpg,,1963-01-01\n"
    )
    index.index(keywords=scenes.table, table_options=TableOptions(date_column="taken"))
    for query in ("date:1962", "date:1962-10", "before:1963", "lantern", "cafe", '"café royal"'):
        assert names(index, query) == {"007.jpg"}, query
    assert names(index, "after:1962-10-31") == names(index, "date:1963..") == {"008.jpg"}
    assert names(index, '"royal café"') == set()


def test_an_unreadable_file_is_listed_until_it_is_mended(small):
    index, scenes = small
    (scenes.folder / "notes.jpg").write_text("not a picture")
    index.index()
    (skipped,) = index.status().skipped
    assert skipped["path"].endswith("notes.jpg") and skipped["reason"]
    published = index.snapshot.manifest
    index.index()
    assert index.snapshot.manifest == published
    Image.new("RGB", (60, 40), "teal").save(scenes.folder / "notes.jpg")
    assert (index.index().added, index.status().skipped) == (1, [])


def test_a_damaged_sidecar_is_named_until_it_is_mended(small):
    index, scenes = small
    (scenes.folder / "007.xmp").write_text(SIDECAR.format("salt & pepper"))
    index.index()
    published = index.snapshot.manifest
    assert (index.index().changed, index.snapshot.manifest) == (0, published)
    (note,) = index.status().notes
    assert "007.xmp" in note
    (scenes.folder / "007.xmp").write_text(SIDECAR.format("salt &amp; pepper"))
    index.index()
    assert not index.status().notes and "007.jpg" in names(index, '"salt & pepper"')


def test_a_name_that_is_not_text_is_indexed(small):
    index, scenes = small
    shutil.copy(scenes.folder / "001.jpg", os.fsencode(scenes.folder) + b"/caf\xe9.jpg")
    assert (index.index().added, index.index().changed) == (1, 0)
    assert "caf\\xe9.jpg" in ids(index)


def test_a_folder_inside_a_folder_lists_nothing_twice(small, tmp_path):
    index, _ = small
    before = ids(index)
    index.index(tmp_path / "drive")
    assert (index.search("").total, ids(index)) == (8, before)


def test_forgetting_leaves_the_photos_and_takes_the_thumbnails(small):
    index, scenes = small
    index.forget(scenes.table)
    assert (given_words(index), len(ids(index))) == ([], 8)
    assert index.forget(scenes.folder).removed == 8
    assert ids(index) == {} and not list(index.path.glob("thumbnails/*/*"))
    assert index.index(scenes.folder).analysed == 8


def test_exclusions_hold_until_they_are_forgotten(small):
    index, _ = small
    assert index.index(exclude=["00[78].jpg"]).removed == 2
    assert index.index().added == 0
    index.forget(exclude="00[78].jpg")
    assert index.index().added == 2


def test_new_photos_join_a_trained_index_without_training(index, tmp_path):
    for seed in range(200, 205):
        words = save_scene(tmp_path / "more" / f"{seed}.jpg", seed)
        assert not index.index(tmp_path / "more").trained
        assert f"{seed}.jpg" in names(index, f"{words[-1]} folder:more")
    assert [segment.stop for segment in index.snapshot.manifest.segments] == [120, 124, 125]


def test_an_analysis_keeps_its_precision_on_another_machine(small, monkeypatch):
    index, scenes = small
    began_with = index.snapshot.manifest.settings.vision.precision
    other = {"int8": "float32", "float32": "int8"}[began_with]
    monkeypatch.setattr(first_pass, "best_precision", lambda: other)
    save_scene(scenes.folder / "new.jpg", 30)
    assert index.index(recipe="default").analysed == 1
    assert index.snapshot.manifest.settings.vision.precision == began_with


def test_large_pictures_are_never_of_the_file_that_took_a_photos_place(small):
    index, scenes = small
    thumbnail = pixels.thumbnail(index.searcher, 1)
    assert pixels.large(index.searcher, 1) != thumbnail
    save_scene(scenes.folder / "001.jpg", 30)
    assert pixels.large(index.searcher, 1) == thumbnail


def test_an_upload_is_decoded_in_another_process(shared_index, scenes, monkeypatch):
    content = (scenes.folder / "100.jpg").read_bytes()
    expected = shared_index.similar_to_upload(content, 5).results
    opened, open_image = [], Image.open

    def note_format(*arguments, **options):
        opened.append(image := open_image(*arguments, **options))
        return image

    monkeypatch.setattr(Image, "open", note_format)
    uploads, searcher = Uploads(), shared_index.searcher
    assert uploads.similar(searcher, uploads.add(searcher, content), 5, 0).results == expected
    assert {image.format for image in opened} == {"PNG"}

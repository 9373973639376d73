import shutil

import pytest
from photo_files import save, xmp
from PIL import Image, ImageOps
from small_collections import work_in_this_process

from searchengine import Index, SearchEngineError


def found(index, query):
    return {hit.image_id: hit for hit in index.search(query, limit=1000).results}


def predicted(index, word):
    return next(iter(found(index, f"{word} is:untagged")))


def test_a_rejection_changes_search_and_sql_at_once_and_can_be_undone(index):
    photo, reader = predicted(index, "cat"), Index(index.path)
    assert photo in found(reader, "cat")
    index.corrections.reject(photo, "CAT")
    assert photo not in found(reader, "cat") and photo in found(reader, "-cat")
    assert reader.sql(f"FROM matches WHERE image_id = {photo} AND word = 'cat'").rows == []
    index.index()
    index.corrections.undo()
    assert found(reader, "cat")[photo].matches[0].source == "model"


def test_a_tables_keyword_can_be_rejected(index):
    photo = next(iter(found(index, "cat")))
    index.corrections.reject(photo, "cat")
    index.train()
    assert photo not in found(index, "cat")


def test_a_new_word_is_found_at_once_and_learned_by_the_next_training(index):
    cats = list(found(index, "cat"))
    index.corrections.confirm(cats[:12], "whiskers")
    assert sorted(found(index, "whiskers")) == sorted(cats[:12])
    index.train()
    ranked = index.search("whiskers", limit=len(cats), min_probability=0).results
    assert {hit.matches[0].source for hit in ranked[:12]} == {"correction"}
    assert sum(hit.image_id in cats for hit in ranked[12:]) >= 0.7 * len(cats[12:]) > 0


def test_a_word_can_be_kept_from_prediction(index):
    index.corrections.set_kind("cat", "person")
    assert not found(index, "cat is:untagged")
    index.corrections.set_predicted("cat", True)
    assert found(index, "cat is:untagged")
    index.corrections.set_predicted("cat", False)
    index.train()
    assert not found(index, "cat is:untagged") and found(index, "cat")
    query = "FROM annotations JOIN words USING (word_id) WHERE word = 'cat'"
    assert index.sql(query).rows == []


def test_a_named_region_is_the_one_behind_its_word_and_outlives_the_recipe(index):
    # The largest, since only a region that lies mostly inside it can inherit the name.
    earning = [hit.matches[0].region_id for hit in found(index, "grass is:untagged").values()]
    query = "SELECT image_id, region_id FROM regions WHERE region_id IN ? ORDER BY area DESC"
    photo, region = index.sql(query, [earning]).rows[0]
    index.corrections.name_region(region, "meadow")
    assert found(index, "meadow")[photo].matches[0].region_id == region
    assert photo in found(index, "meadow:bottom")

    index.index(recipe="thesis", blobs=30)
    assert photo in found(index, "meadow")
    tops = index.sql("SELECT box_top FROM region_labels JOIN regions USING (region_id)").rows
    assert tops and all(top > 0.4 for (top,) in tops)


def test_the_review_queue_never_asks_twice(index):
    first = [hit.image_id for hit in index.review_queue("horse", 3)]
    index.corrections.reject(first[:2], "horse")
    index.corrections.confirm(first[2], "horse")
    assert not set(first) & {hit.image_id for hit in index.review_queue("horse", 100)}


def test_corrections_move_between_indexes(index, shared_index, tmp_path, cli):
    index.corrections.confirm([3, 4], "lantern")
    saved = tmp_path / "saved.jsonl"
    saved.write_text(cli("corrections", "export", "--index", index.path).stdout)
    other = Index(shutil.copytree(shared_index.path, tmp_path / "other"))
    assert "2 corrections" in cli("corrections", "import", saved, "--index", other.path).stderr
    assert set(found(other, "lantern")) == {3, 4}


def test_the_command_lists_and_undoes_one_persons_work(index, cli):
    def run(*arguments):
        return cli("corrections", *arguments, "--index", index.path)

    index.corrections.by("cataloguer1").save(1, ["kite"])
    index.corrections.by("cataloguer2").confirm(2, "kite")
    lines = run("list", "--author", "cataloguer1").stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["done", "confirm"]
    assert all(line.endswith(".jpg  (cataloguer1)") for line in lines)
    sweep = run("undo", "--author", "cataloguer1").stderr.partition("corrections undo ")[2][:32]
    assert set(found(index, "word:kite")) == {2}
    run("undo", sweep)
    run("undo")
    assert set(found(index, "word:kite")) == {1}


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("confirm", (999, "cat"), "no photo 999"),
        ("confirm", (1, "  "), "1 to 200"),
        ("confirm", ([], "cat"), "at least one photo"),
        ("reject", (1, "unicorn"), "not a word"),
        ("name_region", (1200, "cat"), "no region"),
        ("set_kind", ("cat", "mineral"), "kind is one of"),
    ],
)
def test_a_bad_correction_is_refused(index, method, arguments, cause):
    with pytest.raises(SearchEngineError, match=cause):
        getattr(index.corrections, method)(*arguments)
    assert index.corrections.in_force() == []


def regions_named(index, word):
    """(image_id, its regions that the model gives the word, largest first)."""
    query = (
        "SELECT image_id, list(region_id ORDER BY area DESC) FROM regions "
        "JOIN words USING (word_id) WHERE word = ? GROUP BY image_id ORDER BY sum(area) DESC"
    )
    return index.sql(query, [word]).rows


def test_a_renamed_region_no_longer_places_its_old_word(index):
    at_bottom = found(index, "grass:bottom")
    photo, regions = next(row for row in regions_named(index, "grass") if row[0] in at_bottom)
    for region in regions:
        index.corrections.name_region(region, "slipway")
    assert photo in found(index, "slipway:bottom") and photo not in found(index, "grass:bottom")


def test_confirming_a_word_on_part_of_a_large_thing_leaves_it_large(index):
    large = found(index, "sky:large")
    photo, regions = next(
        row for row in regions_named(index, "sky") if row[0] in large and len(row[1]) > 1
    )
    index.corrections.name_region(regions[-1], "sky")
    assert photo in found(index, "sky:large") and photo not in found(index, "sky:small")


def test_a_regions_name_follows_a_rotation(index, scenes, tmp_path, monkeypatch):
    work_in_this_process(monkeypatch)
    folder = tmp_path / "more"
    with Image.open(min(scenes.folder.rglob("*.jpg"))) as scene:
        photo = save(folder / "new.jpg", ImageOps.mirror(scene))
    index.index(folder)
    query = "SELECT region_id FROM regions JOIN images USING (image_id) "
    for (region,) in index.sql(query + "WHERE path = ? AND box_top > 0.5", [str(photo)]).rows:
        index.corrections.name_region(region, "meadow")
    assert found(index, "meadow:bottom") and not found(index, "meadow:top")

    (folder / "new.jpg.xmp").write_bytes(xmp(attributes='tiff:Orientation="3"'))
    index.index()
    assert found(index, "meadow:top") and not found(index, "meadow:bottom")

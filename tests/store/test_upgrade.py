"""What the first release stored opens whole."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest
from first_release import unpack
from small_collections import work_in_this_process

from searchengine import Index, recipes
from searchengine.store.layout import FORMAT, IndexFolder
from searchengine.store.work import open_work
from searchengine.vision.settings import VisionSettings


@pytest.fixture
def old(tmp_path, monkeypatch):
    work_in_this_process(monkeypatch)
    return Index(unpack(tmp_path))


def assert_whole(index):
    for query, rows in json.loads((index.path.parent / "answers.json").read_text()).items():
        assert [list(row) for row in index.sql(query).rows] == rows, query
    assert [hit.image_id for hit in index.search("harbour date:1962").results] == [2]
    assert {hit.image_id for hit in index.search("lantern").results} == {21, 22}
    assert len(index.corrections.in_force()) == 5
    with closing(duckdb.connect(index.folder.user_copy, read_only=True)) as copy:
        assert copy.sql("FROM loans").fetchall() == [(2, "museum")]
        assert copy.sql("SELECT format FROM searchengine").fetchall() == [(FORMAT,)]


def test_it_is_searchable_at_once_and_nothing_is_analysed_again(old, monkeypatch):
    later = (VisionSettings(regions=5), recipes.RECIPES["default"][1])
    monkeypatch.setitem(recipes.RECIPES, "default", later)
    assert_whole(old)
    assert old.search("is:untagged").total and old.similar(1).total
    summary = old.index(workers=1)
    assert (summary.added, summary.changed, summary.removed, summary.analysed) == (0, 0, 0, 0)
    assert old.train(recipe="default").trained
    assert_whole(old)
    assert old.index(recipe="default", workers=1).analysed == 24


def test_its_tables_become_those_of_a_new_index(old, tmp_path):
    def schema(folder):
        with open_work(folder) as work:
            return work.rows(
                "SELECT table_name, column_name, column_index, data_type FROM duckdb_columns() "
                "WHERE database_name = 'work' AND schema_name = 'main' ORDER BY ALL"
            )

    assert schema(old.folder) == schema(IndexFolder(tmp_path / "new"))


@pytest.mark.parametrize("step", ["_migrate", "switch_to"])
def test_a_kill_during_the_upgrade_loses_nothing(old, step):
    script = (
        "import os, sys; from searchengine import Index; from searchengine.store import migrations;"
        f"step = migrations.{step}; migrations.{step} = lambda *a: (step(*a), os._exit(9));"
        "Index(sys.argv[1]).status()"
    )
    assert subprocess.run([sys.executable, "-c", script, old.path]).returncode == 9
    assert_whole(old)


def test_its_export_and_sidecars_are_read(old, tmp_path):
    photos = tmp_path / "photos"
    for sidecar in (tmp_path / "sidecars").rglob("*.xmp"):
        shutil.copy(sidecar, photos)
    new = Index(tmp_path / "new")
    new.index(photos, workers=1, open_vocabulary=False)
    given = "SELECT image_id FROM keywords JOIN words USING (word_id) WHERE word = 'lantern'"
    assert sorted(new.sql(given).rows) == [(21,), (22,)]
    new.corrections.merge((tmp_path / "corrections.jsonl").read_bytes())

    def corrections(index):
        return [(row["action"], row["word"], row["batch"]) for row in index.corrections.in_force()]

    assert corrections(new) == corrections(old)


def test_an_id_lasts_through_a_move_and_a_copy_has_its_own(old, tmp_path):
    old.status()
    first = old.folder.id
    copy = IndexFolder(shutil.copytree(old.path, tmp_path / "copy"))
    assert copy.id == copy.id != first
    assert IndexFolder(old.path.rename(tmp_path / "moved")).id == first

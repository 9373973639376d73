"""Damage is noticed, is named in one sentence, and is mended."""

import os
import shutil

import pytest
from scenes import make_scenes
from small_collections import work_in_this_process

from searchengine import Index, SearchEngineError
from searchengine.collection.tables import TableOptions

KEPT = (
    "SELECT image_id, path FROM images",
    "SELECT image_id, word, source FROM keywords JOIN words USING (word_id)",
    "SELECT image_id, word_id FROM keywords WHERE source = 'table'",
    "SELECT region_id, outline FROM regions",
    "SELECT image_id, field, private FROM catalog.fields",
)


def contents(index):
    return [index.sql(f"{query} ORDER BY ALL").rows for query in KEPT]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """One photo has been renamed, so only the index knows whose row of the table it has."""
    scenes = make_scenes(tmp_path_factory.mktemp("drive"), count=8, keyworded=6)
    header, *rows = scenes.table.read_text().splitlines()
    scenes.table.write_text(f"{header},donor\n" + "".join(f"{row},estate\n" for row in rows))
    index = Index(tmp_path_factory.mktemp("whole") / "index")
    with pytest.MonkeyPatch.context() as patch:
        work_in_this_process(patch)
        options = TableOptions(private_columns=["donor"])
        index.index(scenes.folder, scenes.table, table_options=options, open_vocabulary=False)
        (scenes.folder / "001.jpg").rename(scenes.folder / "first.jpg")
        index.index()
    return index, scenes


@pytest.fixture
def index(whole, tmp_path, monkeypatch):
    work_in_this_process(monkeypatch)
    index = Index(shutil.copytree(whole[0].path, tmp_path / "index"))
    index.corrections.confirm(7, "lantern")
    return index


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def delete(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def zero(path):
    """As the first release left a file that had been cut short."""
    size = path.stat().st_size
    os.truncate(path, size // 3)
    os.truncate(path, size)


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("searchengine.json", delete),
        ("work.duckdb", cut),
        ("corrections.sqlite", cut),
        ("published/current.json", delete),
        ("published/segment-*/tables.duckdb", zero),
        ("vectors/*/region_vectors.bin", cut),
        ("vectors/*/photo_vectors.bin", zero),
        ("thumbnails", delete),
        ("index.duckdb", cut),
    ],
)
def test_it_is_found_and_mended(index, pattern, harm):
    before, own_id = contents(index), index.folder.id
    assert index.check().damaged == []
    harm(path := next(index.path.glob(pattern)))
    (sentence,) = index.check().damaged
    assert str(path if harm is not zero else path.parent) in sentence

    report = index.check(repair=True)
    assert (report.damaged, report.repaired) == ([], [sentence])
    mended = Index(index.path)
    summary = mended.index()
    assert (summary.added, summary.changed, summary.analysed) == (0, 0, 0)
    assert (contents(mended), mended.folder.id, mended.status().notes) == (before, own_id, [])


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("vectors/*/region_vectors.bin", "train"),
        ("work.duckdb", "index"),
        ("published/current.json", "status"),
        ("published/lexicon-*/model.npz", "status"),
        ("searchengine.json", "status"),
    ],
)
def test_no_command_builds_on_it(index, cli, pattern, command):
    for path in index.path.glob(pattern):
        cut(path)
    refusal = cli(command, "--index", index.path)
    assert refusal.exit_code == 1
    assert pattern.rpartition("/")[2] in refusal.stderr and "check --repair" in refusal.stderr


def test_status_names_lost_thumbnails_and_vectors_while_search_goes_on(index):
    delete(index.folder.thumbnails)
    cut(next(index.folder.analyses.glob("*/photo_vectors.bin")))
    damaged = Index(index.path)
    assert len([note for note in damaged.status().notes if "check --repair" in note]) == 2
    assert damaged.search("is:tagged").total >= 6
    with pytest.raises(SearchEngineError, match="cut short"):
        damaged.similar(1)


def test_a_restored_index_gives_no_id_twice(index, tmp_path):
    delete(index.folder.work)
    assert not index.check(repair=True).damaged
    index.index(make_scenes(tmp_path, count=1, keyworded=0).folder)
    assert index.sql("SELECT max(image_id), count(*) FROM images").rows == [(9, 9)]


def test_with_nothing_to_restore_from_the_corrections_are_still_kept(index, whole):
    cut(index.folder.work)
    delete(index.folder.published)
    report = index.check(repair=True)
    assert not report.damaged and "name them again" in report.notes[0]
    index.index(whole[1].folder, open_vocabulary=False)
    assert index.search("lantern").results[0].path.endswith("007.jpg")

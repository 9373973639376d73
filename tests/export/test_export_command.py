import csv
import io
import shutil

import duckdb
import pytest
from photo_files import quarters, save
from small_collections import work_in_this_process

from searchengine import Index

MATCHES = "SELECT path, word, source FROM matches ORDER BY ALL"
KEYWORDS = "SELECT image_id, word FROM keywords JOIN words USING (word_id) ORDER BY ALL"
SOURCES = "SELECT word, source FROM keywords JOIN words USING (word_id) ORDER BY ALL"


def rows(index, query):
    return index.sql(query).rows


def first_untagged(index):
    return index.search("is:untagged").results[0]


def test_tables_hold_what_search_finds(index, cli, tmp_path):
    index.corrections.confirm(first_untagged(index).image_id, "=1+1")
    for name in ("words.csv", "words.parquet"):
        assert cli("export", tmp_path / name, "--index", index.path).exit_code == 0
    expected = rows(index, MATCHES)
    assert {source for _, _, source in expected} == {"table", "model", "correction"}
    parquet = duckdb.connect().read_parquet(str(tmp_path / "words.parquet"))
    assert parquet.query("matches", MATCHES).fetchall() == expected
    text = (tmp_path / "words.csv").read_bytes()
    assert cli("export", "--index", index.path).stdout_bytes == text
    written = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    assert {(row["path"], row["word"], row["source"]) for row in written} == {
        (path, word.replace("=", "'="), source) for path, word, source in expected
    }


def test_nothing_exported_comes_back_as_a_keyword_but_confirmed_words(index, scenes, cli, tmp_path):
    photos = shutil.copytree(scenes.folder, tmp_path / "photos")
    index.index(photos, shutil.copy(scenes.table, photos))
    index.forget([scenes.folder, scenes.table])
    index.corrections.confirm(first_untagged(index).image_id, "kite")
    before = rows(index, KEYWORDS)

    done = cli("export", "--sidecars-beside", "--predictions", "--index", index.path)
    assert "+kite" in done.stdout and " (predicted)" in done.stdout
    index.export(tmp_path / "words.csv")
    assert index.index(keywords=tmp_path / "words.csv").changed == len(done.stdout.splitlines())
    assert rows(index, KEYWORDS) == before

    cli("export", "--sidecars-beside", "--take-back", "--index", index.path)
    assert not list(photos.glob("*.xmp"))


def test_sidecars_in_another_folder_get_only_what_is_asked_for(index, scenes, cli, tmp_path):
    def exported(*options):
        cli("export", "--sidecars-in", tmp_path / "out", *options, "--index", index.path)
        return len(list((tmp_path / "out").glob("photos/**/*.jpg.xmp")))

    index.corrections.confirm(first_untagged(index).image_id, "kite")
    ((likely,),) = rows(
        index,
        "SELECT count(DISTINCT path) FROM matches WHERE probability >= 0.8 AND source <> 'table'",
    )
    assert exported("--dry-run") == 0
    assert exported() == 1
    assert exported("--predictions") == likely > 1
    shutil.copytree(tmp_path / "out/photos", tmp_path / "out/photos/since renamed")
    assert exported("--take-back") == 0
    assert exported("--table-keywords") == 1 + len(scenes.words) - len(scenes.untagged)
    assert not list(scenes.folder.glob("*.xmp"))


def test_exported_words_come_back_whole_and_never_as_a_complete_list(cli, tmp_path, monkeypatch):
    work_in_this_process(monkeypatch)
    photos = tmp_path / "tree" / "photos"
    for number in range(3):
        save(photos / f"{number}.jpg", quarters(96 + 8 * number))
    index = Index(photos.parent / "index")
    index.index(photos)
    index.corrections.save(1, ["none", "NA", "b/w"], done=False)
    expected = rows(index, SOURCES)
    index.export(tmp_path / "words.csv")
    assert not index.export_sidecars(None).problems
    for number, keywords in enumerate(([], [tmp_path / "words.csv"])):
        other = Index(tmp_path / f"other{number}")
        other.index(photos, keywords)
        assert (
            rows(other, SOURCES) == expected == [(w, "correction") for w in ("NA", "b/w", "none")]
        )
        if not keywords:
            (emptied := photos / "no photos").mkdir()
            (photos / "0.jpg.xmp").rename(emptied / "0.jpg.xmp")
            index.export_sidecars(None, take_back=True)
            assert not list(photos.rglob("*.xmp"))

    copy = shutil.copytree(photos.parent, tmp_path / "copy") / "index"
    refused = cli("export", "--sidecars-beside", "--index", copy)
    assert refused.exit_code == 1 and "is a copy" in refused.stderr
    assert not list(photos.rglob("*.xmp"))
    Index(copy).index(photos)
    assert cli("export", "--sidecars-beside", "--index", copy).exit_code == 0
    assert list(photos.rglob("*.xmp"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["taken.csv"], "--overwrite"),
        (["words.txt"], ".csv or .parquet"),
        (["missing/words.csv"], "cannot be written"),
        (["missing/words.parquet"], "cannot be written"),
        (["new.csv", "--changed"], "add --by-photo"),
        (["missing/words.xlsx", "--by-photo"], "cannot be written"),
        (["--predictions"], "--sidecars-beside or --sidecars-in"),
        (["words.csv", "--sidecars-beside"], "Choose one"),
    ],
)
def test_a_refusal_names_the_cause(shared_index, cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.csv").write_text("mine")
    result = cli("export", *arguments, "--index", shared_index.path)
    assert result.exit_code and cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]

import csv
import io
import shutil

import duckdb
import pytest

MATCHES = "SELECT path, word, source FROM matches ORDER BY ALL"
KEYWORDS = "SELECT image_id, word FROM keywords JOIN words USING (word_id) ORDER BY ALL"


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
    parquet = duckdb.read_parquet(str(tmp_path / "words.parquet"))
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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["taken.csv"], "--overwrite"),
        (["words.txt"], ".csv or .parquet"),
        (["missing/words.csv"], "cannot be written"),
        (["missing/words.parquet"], "cannot be written"),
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

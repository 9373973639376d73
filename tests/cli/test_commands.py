import json
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pytest
from PIL import Image
from scenes import make_scenes

from searchengine import SearchEngineError
from searchengine.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def commands(group=main):
    for command in group.commands.values():
        yield command
        if isinstance(command, click.Group):
            yield from commands(command)


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_every_command_and_option_is_documented(command):
    manual = "\n".join(page.read_text() for page in DOCS.glob("*.md"))
    flags = [flag for p in command.params if isinstance(p, click.Option) for flag in p.opts]
    assert f"{command.name}" in (DOCS / "commands.md").read_text()
    assert [flag for flag in flags if flag not in manual] == []
    assert "--index" in flags or isinstance(command, click.Group)


def test_help_loads_no_heavy_library():
    script = "import sys, searchengine.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "duckdb", "rich", "flask", "PIL"}.isdisjoint(loaded)


def test_index_ends_with_a_summary_and_the_next_command(cli, tmp_path):
    scenes = make_scenes(tmp_path, count=4, keyworded=3)
    (scenes.folder / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    ran = cli(
        "index",
        scenes.folder,
        "--keywords",
        scenes.table,
        "--no-open-vocabulary",
        "--index",
        tmp_path / "i",
    )
    assert ran.exit_code == 0
    assert "4 photos, 3 with keywords" in ran.stdout
    assert "broken.jpg: " in ran.stderr and "Next: searchengine serve --index" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("index nowhere", "does not exist"),
        ("index empty", "holds no photos"),
        ("index table.csv", "is not a folder"),
        ("index photos --keywords table.csv", "No row of"),
        ("index photos --keywords nowhere.csv", "nowhere.csv"),
        ("index", "Name a folder"),
        *((command, "There is no index") for command in ("search cat", "status", "train", "serve")),
        *((command, "There is no index") for command in ("sql 1", "annotate x", "forget x")),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_nothing(
    cli, tmp_path, monkeypatch, arguments, cause
):
    make_scenes(tmp_path, count=1, keyworded=0)
    (tmp_path / "empty").mkdir()
    (tmp_path / "table.csv").write_text("file,keywords\nother.jpg,cat\n")
    monkeypatch.chdir(tmp_path)
    ran = cli(*arguments.split(), "--index", "index")
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (1, "", 1)
    assert cause in ran.stderr
    assert not (tmp_path / "index").exists()


def test_a_dry_run_shows_the_reading_and_stores_nothing(cli, scenes, tmp_path):
    ran = cli(
        "index", scenes.folder, "--keywords", scenes.table, "--dry-run", "--index", tmp_path / "i"
    )
    assert "84 of 84 rows" in ran.stdout and "; ".join(scenes.words["001.jpg"]) in ran.stdout
    assert not (tmp_path / "i").exists()


def test_search_takes_a_negation_as_people_type_it(cli, shared_index, monkeypatch):
    monkeypatch.setenv("SEARCHENGINE_INDEX", str(shared_index.path))
    expected = shared_index.search("sky -horse", limit=3)
    printed = json.loads(cli("search", "sky", "-horse", "--limit", 3, "--json").stdout)
    assert printed["total"] == expected.total > 3
    lines = cli("search", "sky -horse", "--limit", 3).stdout.splitlines()
    assert [line.split()[1] for line in lines] == [hit.path for hit in expected.results]


def test_annotate_agrees_with_the_index_and_writes_masks(cli, shared_index, scenes, tmp_path):
    photo = scenes.folder / "100.jpg"
    ran = cli(
        "annotate", photo, "gone.jpg", "--json", "--masks", tmp_path, "--index", shared_index.path
    )
    assert ran.exit_code == 1 and "gone.jpg" in ran.stderr
    said = json.loads(ran.stdout)
    stored = shared_index.sql(
        "SELECT word, probability FROM annotations JOIN words USING (word_id) "
        "JOIN images USING (image_id) WHERE path = ? ORDER BY rank",
        [str(photo)],
    ).rows
    assert [(w["word"], pytest.approx(w["probability"], abs=1e-3)) for w in said["words"]] == stored
    with Image.open(tmp_path / "100.png") as mask, Image.open(photo) as original:
        assert mask.size == original.size
        assert set(np.unique(mask)) <= {region["region"] for region in said["regions"]}
        corner = said["regions"][mask.getpixel((2, 2)) - 1]
    assert corner["word"] == scenes.words["100.jpg"][-2]


def test_a_mask_never_replaces_a_photo(cli, shared_index, tmp_path):
    photo = tmp_path / "scan.png"
    Image.new("L", (40, 30), 99).save(photo)
    before = photo.read_bytes()
    ran = cli("annotate", photo, "--masks", tmp_path, "--index", shared_index.path)
    assert ran.exit_code == 1 and "is not a mask" in ran.stderr
    assert photo.read_bytes() == before


def test_sql_prints_results_and_refuses_changes(cli, shared_index):
    def sql(*arguments):
        return cli("sql", *arguments, "--index", shared_index.path)

    assert sql("SELECT count(*) AS n FROM images").stdout.split() == ["n", "---", "120"]
    assert json.loads(sql("SELECT min(taken_at) AS t FROM images", "--json").stdout) == [
        {"t": None}
    ]
    assert "only reads" in sql("DROP VIEW images").stderr
    assert "nonsense" in sql("FROM nonsense").stderr


def test_keywords_cannot_drive_the_terminal(cli, index):
    ran = cli("sql", "SELECT chr(27) || '[2J'", "--index", index.path)
    assert "\\x1b[2J" in ran.stdout


def test_a_bad_setting_is_refused_and_not_remembered(index):
    with pytest.raises(SearchEngineError, match="no training setting"):
        index.train(blob=3)
    with pytest.raises(SearchEngineError, match="read again"):
        index.train(recipe="thesis")
    assert not index.index().trained


def test_a_repeated_option_is_refused_after_a_word_with_a_minus(cli):
    result = cli("search", "-zebra", "--limit", 1, "--limit", 2)
    assert result.exit_code == 2 and "--limit takes one value" in result.output

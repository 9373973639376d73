"""`evaluate`, from the command and from Python."""

import json

import duckdb
import pytest

from searchengine import Index
from searchengine.errors import SearchEngineError
from searchengine.evaluation import evaluator as evaluator
from searchengine.store.lock import indexer_lock


def test_figures_worked_by_hand(tmp_path):
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    train.write_text("image,blobs,keywords\na,1 2,horse;grass\nb,2,grass\nc,3,sky\n")
    test.write_text("image,blobs,keywords\nd,1,horse\ne,3,grass\nf,2 77,Grass;moon\ng,1,moon\n")
    index = Index(tmp_path / "index")
    index.index(tokens=train, recipe="thesis")
    found = index.evaluate(test)

    assert (found.scores["photos"], found.scores["trained_on"]) == (3, 0)
    assert found.scores["prediction_rate"] == pytest.approx(2 / 3)
    assert found.scores["normalized_score"] == pytest.approx((1 - 1 / 2 + 1) / 3)
    counts = {
        (row["method"], row["word"]): (row["true_positives"], row["false_positives"])
        for row in found.tables["best_words"]
    }
    assert counts["model", "horse"] == (1, 0)
    assert counts["model", "sky"] == (0, 1)
    assert counts["frequent_words", "grass"] == (2, 1)
    # Counts alone leave blob 1 torn between its two words, and the tie goes to grass.
    assert counts["cooccurrence", "horse"] == (0, 0)
    blobs = {r["blob_id"]: r for r in found.tables["blob_scores"] if r["rank"] == 1}
    assert [(blobs[n]["word"], blobs[n]["prediction_rate"]) for n in (1, 2, 3)] == [
        ("horse", 1), ("grass", 1), ("sky", 0),
    ]  # fmt: skip
    assert "did not learn are not scored (1): moon" in found.notes[0]
    assert "none of the model's words are not scored (1)" in found.notes[1]

    untested = index.evaluate().scores
    assert "too few" in untested["statement"]
    assert "f1" not in untested
    assert untested["training"]["prediction_rate"] == 1


def test_the_command_prints_baselines_for_people_and_everything_for_programs(tokens, cli):
    arguments = ("evaluate", "--index", tokens.index.path, "--truth", tokens.test)
    scores = json.loads(cli(*arguments, "--json").stdout)
    assert scores["map"] > 0.85 > 0.4 > scores["baselines"]["frequent_words"]["map"]
    likelihoods = [row["log_likelihood"] for row in scores["tables"]["iterations"]]
    assert len(likelihoods) == 11
    assert likelihoods == sorted(likelihoods)

    lines = cli(*arguments).stdout.splitlines()
    assert lines[1].split() == ["model", "frequent", "words", "co-occurrence"]
    figures = [each["map"] for each in (scores, *scores["baselines"].values())]
    assert next(s for s in lines if "mean average" in s).split()[3:] == [
        f"{x:.4f}" for x in figures
    ]
    sweep = cli(*arguments, "--table", "null_sweep").stdout.splitlines()
    assert [line.split()[:2] for line in sweep[1:3]] == [["threshold", "blobs"], ["0.0000", "9"]]
    assert "try word_scores" in cli(*arguments, "--table", "nonsense").stderr


def test_results_are_kept_by_model_and_file_and_teach_nothing(tokens):
    index = tokens.index
    before = index.sql("FROM translation ORDER BY ALL").rows
    on_test, on_train = index.evaluate(tokens.test), index.evaluate(tokens.train)
    assert "trained on 150 of these 150" in on_train.notes[0]
    index.evaluate(tokens.test)
    assert index.sql("FROM translation ORDER BY ALL").rows == before
    index.train(iterations=0)
    held_out = index.evaluate()
    assert held_out.scores["f1"] == index.status().scores["f1"]
    with duckdb.connect(index.path / "index.duckdb", read_only=True) as db:
        kept = db.sql("SELECT evaluation_id, run_id, truth, f1 FROM evaluations ORDER BY 1")
        assert kept.fetchall() == [
            (1, 1, str(tokens.test), on_test.scores["f1"]),
            (2, 1, str(tokens.train), on_train.scores["f1"]),
            (3, 2, None, held_out.scores["f1"]),
        ]
        count = db.sql("SELECT count(*) FROM evaluation_blob_scores WHERE evaluation_id = 1")
        assert count.fetchall() == [(len(on_test.tables["blob_scores"]),)]


def test_a_busy_index_and_a_huge_table_still_give_figures(tokens, monkeypatch):
    monkeypatch.setattr(evaluator, "MAX_CELLS", 8 * 20)
    with indexer_lock(tokens.index.folder):
        found = tokens.index.evaluate(tokens.test)
    assert found.scores["photos"] == 20
    assert "20 of the 60 photos" in found.notes[0]
    assert "not stored" in found.notes[1]


def test_scores_of_photos_agree_with_their_annotations(index, scenes, tmp_path):
    truth = tmp_path / "truth.csv"
    rows = [f"{name},{';'.join(scenes.words[name])}\n" for name in scenes.untagged]
    truth.write_text("file,keywords\nlost.jpg,cat\n" + "".join(rows))
    found = index.evaluate(truth)
    given = index.sql(
        "SELECT parse_filename(path), word FROM annotations JOIN images USING (image_id) "
        "JOIN words USING (word_id) WHERE rank <= 5"
    ).rows
    for row in found.tables["word_scores"]:
        having = {name for name in scenes.untagged if row["word"] in scenes.words[name]}
        right = having & {name for name, word in given if word == row["word"]}
        assert (row["support"], row["recall_at_five"]) == (len(having), len(right) / len(having))
    assert found.scores["photos"] == len(scenes.untagged)
    assert "'lost.jpg' (line 2)" in found.notes[0]


def test_captions_are_truth_too(meadow, tmp_path):
    (table := tmp_path / "captions.csv").write_text("file,caption\n29.png,Some grass in the sun.\n")
    assert [row["word"] for row in meadow.index.evaluate(table).tables["word_scores"]] == ["grass"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,keywords\nelsewhere.png,grass\n", "add the photos' folder"),
        ("file,keywords\n29.png,moon\n", "has a word that the model learned"),
        (None, "truth.csv"),
    ],
)
def test_truth_that_cannot_be_scored_names_the_cause(meadow, tmp_path, text, cause):
    if text:
        (tmp_path / "truth.csv").write_text(text)
    with pytest.raises(SearchEngineError, match=cause):
        meadow.index.evaluate(tmp_path / "truth.csv")

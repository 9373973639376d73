"""Refusing, retraining, clustering, compounds and merged regions, through `train`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy.sparse import csr_array

from searchengine.errors import SearchEngineError
from searchengine.lexicon.annotations import UNNAMED
from searchengine.lexicon.refinements import clustering
from searchengine.lexicon.refinements.merging import merged_numbers
from searchengine.vision.outlines import regions_from_labels


def predicted(index):
    return {word for (word,) in index.sql("SELECT word FROM words WHERE predicted").rows}


def unnamed_blobs(index):
    return {n for (n,) in index.sql("SELECT blob_id FROM regions WHERE word_id IS NULL").rows}


def test_a_threshold_chosen_in_training_refuses_the_meaningless_blob(tokens, cli):
    assert unnamed_blobs(tokens.index) == set()
    assert cli("train", "--index", tokens.index.path, "--null-threshold", "auto").exit_code == 0
    assert unnamed_blobs(tokens.index) == {9}
    # Blob 7 gives half to polar and half to bear.
    cli("train", "--index", tokens.index.path, "--null-threshold", 0.6)
    assert unnamed_blobs(tokens.index) == {7, 9}


def test_retraining_keeps_the_words_that_blobs_predict_and_scores_the_rest_as_missed(tokens):
    index = tokens.index
    assert "Scotland" in predicted(index)
    index.train(retrain=True, null_threshold=0.6)
    assert predicted(index) == {"sky", "water", "grass", "snow", "sun"}
    assert index.search("Scotland").total == 15
    scores = {row["word"]: row for row in index.evaluate(tokens.test).tables["word_scores"]}
    assert (scores["bear"]["recall"], scores["sun"]["recall"]) == (0, 1)

    with pytest.raises(SearchEngineError, match="would keep none"):
        index.train(null_threshold=1)
    assert index.status().settings["training"]["null_threshold"] == 0.6


@pytest.mark.parametrize(
    ("options", "count"), [({"cluster_count": 7}, 7), ({"cluster_rounds": 2}, 4)]
)
def test_words_from_the_same_blob_become_a_cluster_that_search_explains(tokens, options, count):
    index = tokens.index
    index.train(**options)
    assert index.sql("SELECT count(DISTINCT word_id) FROM translation").rows == [(count,)]
    assert len(predicted(index)) == 8
    assert "bear" in index.search("polar").notes[0]
    names = {row["word"] for row in index.evaluate(tokens.test).tables["best_words"]}
    assert any({"bear", "polar"} <= set(name.split(" + ")) for name in names)


@given(
    arrays(float, (5, 7), elements=st.integers(0, 3)),
    st.integers(1, 8),
    st.sampled_from([clustering.euclidean, clustering.symmetrised_kl]),
)
def test_any_table_gives_the_clusters_asked_for(counts, wanted, distance):
    leaders = clustering.cluster_words(csr_array(counts), distance, wanted)
    totals = counts.sum(axis=0)
    assert (leaders[leaders] == leaders).all()
    assert (totals[leaders] >= totals).all()
    assert (leaders == np.arange(7))[totals == 0].all()
    if totals.all():
        assert len(set(leaders)) == min(wanted, 7)


def test_polar_and_bear_are_a_compound(tokens, cli):
    cli("train", "--index", tokens.index.path, "--compounds")
    found = tokens.index.evaluate().tables["compounds"]
    assert [(row["modifier"], row["head"], row["reliability"]) for row in found] == [
        ("polar", "bear", 1)
    ]


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ([5, 5, 6, 5], [1, 1, 3, 1]),
        ([5, 6, 6, 5], [1, 2, 3, 4]),
        ([UNNAMED, UNNAMED, 5, 5], [1, 2, 3, 3]),
    ],
)
def test_only_named_regions_with_a_shared_border_merge(names, numbers):
    quarters = np.kron([[1, 2], [3, 4]], np.ones((20, 30), int))
    outlines = [region.outline for region in regions_from_labels(quarters)]
    assert merged_numbers(outlines, np.array(names)).tolist() == numbers


def test_merged_regions_make_a_thing_one_region(meadow, tmp_path):
    index, photo = meadow.index, meadow.photos / "29.png"
    assert len(next(index.annotate(photo)).regions) > 2
    index.train(masks=meadow.masks, merge_regions=True)
    (said,) = index.annotate(photo, tmp_path / "out")
    numbers = {region.word: region.region for region in said.regions}
    assert len(said.regions) == 2
    assert numbers.keys() == {"grass", "horses"}
    drawn, truth = (np.asarray(Image.open(f / "29.png")) for f in (tmp_path / "out", meadow.masks))
    assert ((drawn == numbers["horses"]) == (truth == 2)).mean() > 0.9
    stored = index.sql(
        "SELECT area FROM merged_regions JOIN images USING (image_id) WHERE path = ? "
        "ORDER BY region_id",
        [str(photo)],
    )
    assert [area for (area,) in stored.rows] == pytest.approx([r.area for r in said.regions])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cluster-count", 0], "1 or more"),
        (["--cluster-rounds", 99], "from 0 to 20"),
        (["--labelled-photos", 3], "with --masks"),
        (["--strategy", "nearest"], "labelled with two words"),
        (["--null-threshold", "high"], "Invalid value for '--null-threshold'"),
        (["--blobs", 20], "Ready-made blobs"),
    ],
)
def test_options_that_cannot_work_are_refused_and_forgotten(tokens, cli, options, cause):
    result = cli("train", "--index", tokens.index.path, *options)
    assert result.exit_code
    assert cause in result.stderr
    assert not tokens.index.index().trained


def test_eccv2002_learns_positions_and_gives_a_photo_only_its_regions_words(tokens, cli):
    index = tokens.index
    cli("train", "--index", index.path, "--recipe", "eccv2002", "--start", "random")
    # The first two regions show the photo's things, and the third is the meaningless blob.
    third = "SELECT max(probability) FROM alignments WHERE position = 2 AND words = 2"
    assert index.sql(third).rows[0][0] < 0.1
    given = index.sql("SELECT image_id, word_id FROM annotations WHERE probability > 0").rows
    named = index.sql("SELECT image_id, word_id FROM regions WHERE word_id IS NOT NULL").rows
    assert set(given) == set(named)


def test_a_feature_set_is_all_that_the_blobs_see(meadow, cli):
    cli("train", "--index", meadow.index.path, "--features", "colour", "--blobs", 4)
    assert meadow.index.sql("SELECT len(centre), count(*) FROM blobs GROUP BY 1").rows == [(12, 4)]

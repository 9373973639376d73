"""The loop behind `serve FOLDER`."""

import pytest
from scenes import save_scene
from small_collections import ids
from tabs import wait_until

from searchengine import Index, SearchEngineError
from searchengine.pipeline import watching
from searchengine.pipeline.watching import keep_indexed


def run_until_interrupted(index, arguments, steps):
    """Each of `steps` stands in for one call of `Index.index`."""
    steps, summaries = iter(steps), []

    def next_run(**options):
        if (step := next(steps, None)) is None:
            raise KeyboardInterrupt
        return step(**options)

    with pytest.raises(KeyboardInterrupt):
        keep_indexed(index.folder, next_run, arguments, summaries.append)
    return summaries


def test_a_change_during_a_run_starts_the_next(small, monkeypatch):
    index, scenes = small
    monkeypatch.setattr(watching, "RESCAN_SECONDS", 10_000)

    def index_and(change):
        def step(**options):
            summary = index.index(**options)
            # The watcher's thread may be slow to start, so the change is made until it is seen.
            wait_until(lambda: (change(), options["should_pause"]())[1], "the watcher")
            return summary

        return step

    def replace_table():
        (draft := scenes.table.with_name("draft")).write_text(scenes.table.read_text())
        draft.replace(scenes.table)

    steps = [index_and(lambda: save_scene(scenes.folder / "a.jpg", 30)), index_and(replace_table)]
    summaries = run_until_interrupted(index, {"folders": [scenes.folder]}, steps)
    assert [summary.added for summary in summaries] == [0, 1]


def test_a_failure_stands_in_status_until_a_run_succeeds(small, monkeypatch, caplog):
    index, _ = small
    monkeypatch.setattr(watching, "RESCAN_SECONDS", 0)

    def fail(**_):
        raise ValueError("a bad byte")

    def recover(**options):
        assert index.status().problems == ["Indexing failed (ValueError: a bad byte)."]
        return index.index(**options)

    run_until_interrupted(index, {}, [fail, fail, recover])
    assert index.status().problems == []
    assert [each.levelname for each in caplog.records if each.name == watching.__name__] == [
        "ERROR"
    ]


def test_a_bad_table_among_the_arguments_does_not_hold_up_the_photos(small, tmp_path, monkeypatch):
    index, scenes = small
    monkeypatch.setattr(watching, "RESCAN_SECONDS", 0)
    (table := tmp_path / "more.xlsx").write_bytes(b"PK\x03\x04 and no more")
    save_scene(scenes.folder / "new.jpg", 30)
    run_until_interrupted(index, {"keywords": [table]}, [index.index] * 2)
    assert "new.jpg" in ids(index) and "more.xlsx" in index.status().problems[0]


def test_a_refusal_that_leaves_nothing_to_serve_ends_it(tmp_path):
    index = Index(tmp_path / "index")
    with pytest.raises(SearchEngineError, match="does not exist"):
        keep_indexed(index.folder, index.index, {"folders": [tmp_path / "misspelt"]}, print)

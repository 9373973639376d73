"""Crashes, hangs, full disks and rivals."""

import json
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenes import make_scenes
from small_collections import StopAt
from tabs import wait_until

from searchengine import Index, SearchEngineError, threads
from searchengine.arrays import unit
from searchengine.pipeline import runner, workers
from searchengine.pipeline.workers import Failure, start_workers
from searchengine.progress import Progress
from searchengine.store.lock import indexer_lock

TABLES = ("images", "regions", "keywords", "annotations", "translation")


def contents(index):
    return {table: index.sql(f"FROM {table} ORDER BY ALL").rows for table in TABLES}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    scenes = make_scenes(tmp_path_factory.mktemp("few"), count=24, keyworded=21)
    index = Index(tmp_path_factory.mktemp("whole"))
    index.index(scenes.folder, scenes.table, open_vocabulary=False)
    return scenes, contents(index)


def test_an_interrupted_run_resumes_to_the_same_index(few, tmp_path, monkeypatch):
    scenes, expected = few
    monkeypatch.setattr(runner, "BATCH_SIZE", 5)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1000)
    with pytest.raises(KeyboardInterrupt):
        Index(tmp_path, StopAt("Reading photos", 13)).index(
            scenes.folder, scenes.table, open_vocabulary=False
        )
    assert "no results yet" in Index(tmp_path).status().notes[0]
    assert Index(tmp_path).index().analysed == 14
    assert contents(Index(tmp_path)) == expected


def test_an_interrupted_training_leaves_the_published_index(index):
    before = contents(index)
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, StopAt("Annotating")).train(iterations=1)
    assert contents(index) == before
    assert index.index().trained
    assert index.status().settings["training"] == {"iterations": 1}


def test_an_unfinished_change_of_recipe_is_not_published_by_train(index):
    before = contents(index)
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, StopAt("Reading photos")).index(recipe="thesis")
    with pytest.raises(SearchEngineError, match="not all read"):
        index.train()
    assert contents(index) == before


def test_a_killed_indexer_frees_the_index(index):
    before = contents(index)
    script = (
        "import sys; from searchengine import Index; index = Index(sys.argv[1]); "
        "index.progress.start = lambda *_: (print(flush=True), input()); index.train()"
    )
    command = [sys.executable, "-c", script, index.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert index.status().activity
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert index.status().activity is None and contents(index) == before
    assert index.train().trained


def test_a_full_disk_is_named_and_loses_nothing(index):
    before = contents(index)
    script = (
        "import resource, sys; from searchengine.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", script, "train", "--index", index.path]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert failed.returncode == 1
    assert "Cannot write to the index" in failed.stderr and "Traceback" not in failed.stderr
    assert contents(index) == before
    assert index.train().trained


def test_a_second_indexer_is_refused_and_readers_are_not(index):
    with indexer_lock(index.folder):
        with pytest.raises(SearchEngineError, match="Another indexer"):
            index.index()
        index.corrections.confirm(1, "lantern")
        assert index.search("lantern").total == 1


def test_an_index_from_a_newer_release_is_refused(index):
    index.folder.stamp.write_text(json.dumps({"format": 99}))
    for use in (index.index, index.status, lambda: index.search("cat")):
        with pytest.raises(SearchEngineError, match="newer release"):
            use()


def test_a_folder_with_other_peoples_files_is_not_adopted(scenes, tmp_path):
    (tmp_path / "published" / "2019").mkdir(parents=True)
    with pytest.raises(SearchEngineError, match="not an index"):
        Index(tmp_path).index(scenes.folder)
    assert (tmp_path / "published" / "2019").exists()


def test_a_crash_or_a_hang_costs_only_its_own_job(monkeypatch):
    monkeypatch.setattr(workers, "TASK_SECONDS", 3)
    calls = [[abs, -1], [os._exit, 9], [abs, -2], [abs, -3], [time.sleep, 60], None, [abs, -4]]
    with start_workers(2, None) as pool:
        found = dict(pool.map(operator.call, enumerate(calls), chunk=2))
    assert [found[n] for n in (0, 2, 3, 5, 6)] == [1, 2, 3, None, 4]
    assert found[1] == Failure("the decoder crashed on this file", costly=True)
    assert "took over" in found[4].reason


def test_a_cluster_that_loses_a_worker_gives_the_same_index(few, tmp_path):
    from distributed import Client, LocalCluster

    scenes, expected = few
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        victims = list(client.run(os.getpid).values())[:1]

        class KillOne(Progress):
            def advance(self, steps=1):
                if victims:
                    os.kill(victims.pop(), signal.SIGKILL)

        index = Index(tmp_path, KillOne())
        index.index(
            scenes.folder, scenes.table, scheduler=cluster.scheduler_address, open_vocabulary=False
        )
    assert not victims
    assert contents(index) == expected


def test_on_a_cluster_a_hang_costs_one_job_and_a_lost_scheduler_one_sentence(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(workers, "TASK_SECONDS", 6)
    cluster = LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, start_workers(None, cluster.scheduler_address) as pool:
        calls = [[abs, -1], [time.sleep, 600], [abs, -2]]
        found = dict(pool.map(operator.call, enumerate(calls)))
        assert (found[0], found[2]) == (1, 2) and "took over" in found[1].reason
        results = pool.map(operator.call, enumerate([[abs, -1], [time.sleep, 600]]))
        next(results)
        cluster.sync(cluster.scheduler.close)
        with pytest.raises(SearchEngineError, match="stopped answering"):
            next(results)


def test_an_indexer_waits_for_a_training(index, caplog):
    began = threading.Event()

    class Slow(Progress):
        def start(self, stage, total=None):
            if stage == "Cataloguing" and not began.is_set():
                began.set()
                wait_until(lambda: "Waiting for a training" in caplog.text)

    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(Index(index.path, Slow()).train)
        wait_until(began.is_set)
        assert not index.index().trained
    assert training.result().trained


def test_every_task_of_a_worker_keeps_to_one_core(monkeypatch):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2")
    with start_workers(1, None) as pool:
        list(pool.map(unit, [(0, (np.ones(3),))]))
        assert pool.submit(threads.threads_in_use).result() == 1

"""When the text model is used, and how a run that reads with it goes."""

import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image
from skimage import data

from searchengine import Index, SearchEngineError
from searchengine.pipeline import first_pass, publishing, runner, text_model
from searchengine.progress import Progress

READING = "Text model reading"
LOADED = "import sys; print([m for m in sys.modules if 'siglip' in m or m == 'tokenizers'])"


@pytest.fixture
def few(album, tmp_path):
    folder = tmp_path / "few"
    folder.mkdir()
    for name in list(album.words)[:14]:
        shutil.copy(album.folder / name, folder)
    return folder


def test_a_new_index_has_it_and_a_burst_costs_one_frame(tmp_path, monkeypatch):
    monkeypatch.delenv("SEARCHENGINE_OPEN_VOCABULARY")
    (folder := tmp_path / "photos").mkdir()
    scene = Image.fromarray(data.coffee())
    for frame, quality in enumerate((95, 94, 93)):
        scene.save(folder / f"{frame}.jpg", quality=quality)
    scene.paste(Image.fromarray(data.chelsea()).resize((180, 120)), (400, 260))
    scene.save(folder / "3.jpg", quality=95)
    index = Index(tmp_path / "index")
    index.index(folder, workers=1)
    assert index.snapshot.manifest.text_model.read == 4
    vectors = index.snapshot.pictures.text_vectors
    assert [np.array_equal(each, vectors[0]) for each in vectors] == [True, True, True, False]
    assert index.search("a kitten", min_probability=0).results[0].path.endswith("3.jpg")


def test_an_index_without_it_offers_it(shared_index, cli):
    assert shared_index.snapshot.pictures.text_vectors is None
    assert "--open-vocabulary" in cli("search", "stapler", "--index", shared_index.path).stderr


def test_a_search_for_a_known_word_loads_no_text_model(bare):
    script = f"from searchengine import Index; assert Index({str(bare.path)!r}).search('cat').total"
    printed = subprocess.check_output([sys.executable, "-c", f"{script}; {LOADED}"], text=True)
    assert printed.strip() == "[]"


def test_declining_is_remembered_and_coming_back_is_free(own, listener):
    own.index(open_vocabulary=False)
    assert not own.index().trained
    assert own.status().words == 0
    assert own.search("cat").reading[0].read_as == "unknown"
    own.index(open_vocabulary=True)
    assert own.search("cat").total and READING not in listener.totals
    number = own.snapshot.manifest.number
    own.index()
    assert own.snapshot.manifest.number == number


def test_the_papers_recipes_never_use_it(few, tmp_path):
    for path in sorted(few.iterdir())[2:]:
        path.unlink()
    index = Index(tmp_path / "index")
    summary = index.index(few, recipe="thesis", open_vocabulary=True, workers=1)
    assert "never helped" in summary.notes[0]
    assert index.snapshot.manifest.text_model is None


class Watcher(Progress):
    """Notes what a server would have to show, and interrupts the text model after `stop` photos."""

    def __init__(self, index, stop):
        self.index, self.stop, self.stage, self.states = index, stop, None, []

    def start(self, stage, total=None):
        self.stage = stage

    def advance(self, steps=1):
        if self.stage == READING and steps:
            snapshot = self.index.snapshot
            state = snapshot.manifest.text_model
            self.states.append((snapshot.manifest.picture_count, state and state.read))
            self.stop -= 1
        if self.stop < 0:
            raise KeyboardInterrupt


def test_a_server_has_photos_first_then_words_and_resumes(few, tmp_path, monkeypatch, listener):
    monkeypatch.setattr(runner, "BATCH_SIZE", 2)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1000)
    monkeypatch.setattr(first_pass, "_FIRST_INTERIM_SECONDS", 1000)
    monkeypatch.setattr(text_model, "FIRST_SAMPLE", 4)
    index = Index(tmp_path / "index", listener)
    watcher = Watcher(index, stop=6)
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, watcher).index(few, open_vocabulary=True, live=True, workers=1)
    assert (watcher.states[0], watcher.states[-1]) == ((14, None), (14, 4))
    assert index.status().predicted_words > 0
    found = index.search("a red motorbike", min_probability=0)
    assert found.total == 14 and any("has read 4 of 14" in note for note in found.notes)

    away = few.rename(few.with_name("away"))
    assert any("could not reach some photos (8)" in note for note in index.index().notes)
    away.rename(few)
    monkeypatch.setattr(text_model, "_MIN_SECONDS_BEFORE_PAUSE", -1)
    assert not index.index(workers=1, should_pause=lambda: True).notes
    assert index.snapshot.manifest.text_model.estimated == 8
    assert index.index(workers=1).trained
    assert listener.totals[READING] == 8
    assert index.snapshot.manifest.text_model.estimated == 0


def test_a_long_first_pass_gives_words_along_the_way(few, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "BATCH_SIZE", 2)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1000)
    monkeypatch.setattr(first_pass, "_FIRST_INTERIM_SECONDS", 0)
    monkeypatch.setattr(first_pass, "_INTERIM_SPACING", 0)
    monkeypatch.setattr(text_model, "FIRST_SAMPLE", 1)
    index = Index(tmp_path / "index")

    class FirstPass(Progress):
        done = 0

        def advance(self, steps=1):
            self.done += steps
            if self.done == 5:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Index(index.path, FirstPass()).index(few, open_vocabulary=True, live=True, workers=1)
    assert index.search("a red motorbike", min_probability=0).total == 4


def test_keywords_are_published_before_the_first_training(few, tmp_path, monkeypatch):
    (table := tmp_path / "keywords.csv").write_text(f"file,keywords\n{min(few.iterdir()).name},owl")
    monkeypatch.setattr(text_model, "FIRST_SAMPLE", 4)
    monkeypatch.setattr(publishing, "training_is_due", Mock(side_effect=KeyboardInterrupt))
    index = Index(tmp_path / "index")
    with pytest.raises(KeyboardInterrupt):
        index.index(few, table, open_vocabulary=True, workers=1)
    assert index.search("owl").total == 1 and index.snapshot.model is None


def test_training_refuses_text_vectors_that_were_cut_short(own):
    (path,) = own.path.glob("vectors/*/text-*/region_vectors.bin")
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(SearchEngineError, match="check --repair"):
        own.train()

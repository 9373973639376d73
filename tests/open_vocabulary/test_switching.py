"""When the text model is used, and how a run that reads with it goes."""

import shutil
import subprocess
import sys

import pytest

from searchengine import Index, SearchEngineError
from searchengine.pipeline import run, runner
from searchengine.pipeline import text_model as stage
from searchengine.pipeline.stages import embed as reading
from searchengine.pipeline.stages.train_with_text import is_too_few
from searchengine.progress import Progress
from searchengine.vision import siglip

LOADED = "import sys; print([m for m in sys.modules if 'siglip' in m or m == 'tokenizers'])"


@pytest.fixture
def few(album, tmp_path):
    folder = tmp_path / "few"
    folder.mkdir()
    for name in list(album.words)[:12]:
        shutil.copy(album.folder / name, folder)
    return folder


@pytest.mark.parametrize(
    ("keyworded", "photos", "verdict"),
    [(0, 1, True), (5, 500, True), (29, 10**6, True), (30, 10**6, False), (3, 8, False)],
)
def test_how_few_is_too_few(keyworded, photos, verdict):
    assert is_too_few(keyworded, photos) is verdict


def test_a_keyworded_collection_goes_without_and_offers_it(shared_index, cli):
    assert shared_index.status().settings["open_vocabulary"] is None
    assert not shared_index.folder.vectors(reading.ANALYSIS).exists()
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
    assert own.search("cat").total and "Text model reading" not in listener.totals
    number = own.snapshot.manifest.number
    own.index()
    assert own.snapshot.manifest.number == number


def test_the_papers_recipes_never_use_it(few, tmp_path):
    for path in sorted(few.iterdir())[2:]:
        path.unlink()
    index = Index(tmp_path / "index")
    summary = index.index(few, recipe="thesis", open_vocabulary=True, workers=1)
    assert "never helped" in summary.notes[0]
    assert not index.folder.vectors(reading.ANALYSIS).exists()


def test_without_the_model_photos_are_indexed_all_the_same(few, tmp_path, monkeypatch):
    def offline(*_):
        raise SearchEngineError("Could not download it.")

    monkeypatch.setattr(siglip, "prepare_siglip", offline)
    index = Index(tmp_path / "index")
    assert "Could not download" in index.index(few, workers=1).notes[0]
    with pytest.raises(SearchEngineError, match="Could not download"):
        index.index(open_vocabulary=True)
    assert (index.status().photos, index.status().settings["open_vocabulary"]) == (12, None)


class Watcher(Progress):
    """Notes what a server would have to show, and interrupts SigLIP after `stop` photos."""

    def __init__(self, index, stop):
        self.index, self.stop, self.stage, self.states = index, stop, None, []

    def start(self, stage, total=None):
        self.stage = stage

    def advance(self, steps=1):
        if self.index.folder.pointer.exists():
            state = self.index.snapshot.manifest.text_model
            self.states.append((self.stage, state and state.read))
        self.stop -= self.stage == "Text model reading"
        if self.stop < 0:
            raise KeyboardInterrupt


def test_a_server_has_photos_first_then_words_and_resumes(few, tmp_path, monkeypatch, listener):
    monkeypatch.setattr(runner, "BATCH_SIZE", 6)
    monkeypatch.setattr(run, "_FIRST_INTERIM_SECONDS", 0)
    monkeypatch.setattr(reading, "BATCH_SECONDS", 0)
    monkeypatch.setattr(stage, "FIRST_SAMPLE", 4)
    monkeypatch.setattr(stage, "_LONG_READ", 1)
    index = Index(tmp_path / "index", listener)
    watcher = Watcher(index, stop=2)
    with pytest.raises(KeyboardInterrupt):
        Index(index.path, watcher).index(few, live=True, workers=1)
    assert watcher.states[0] == ("Reading photos", 4)
    assert index.status().predicted_words > 0
    found = index.search("a red motorbike", min_probability=0)
    assert found.total == 12 and "has read 4 of 12" in found.notes[0]

    away = few.rename(few.with_name("away"))
    assert "could not reach some photos (6)" in index.index(workers=1).notes[-1]
    away.rename(few)
    assert index.index(workers=1).trained
    assert listener.totals["Text model reading"] == 6
    assert index.snapshot.manifest.text_model.estimated == 0

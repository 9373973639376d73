"""One small collection without keywords, which the real SigLIP reads once."""

import shutil

import pytest
from scenes import make_scenes

from searchengine import Index
from searchengine.progress import Progress


class Listener(Progress):
    def __init__(self):
        self.said, self.totals = [], {}

    def start(self, stage, total=None):
        self.totals[stage] = total

    def say(self, message):
        self.said.append(message)


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """Its table has the keywords of all but four photos; `bare` is not given it."""
    return make_scenes(tmp_path_factory.mktemp("album"), count=44, keyworded=40)


@pytest.fixture(scope="session")
def bare(album, tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("bare") / "index", Listener())
    index.index(album.folder, open_vocabulary=True, workers=1)
    return index


@pytest.fixture
def own(bare, tmp_path, listener):
    """A copy of `bare` that a test may change."""
    return Index(shutil.copytree(bare.path, tmp_path / "index"), listener)


@pytest.fixture
def showing(album):
    return lambda word: {name for name, words in album.words.items() if word in words}

import pytest
from scenes import make_scenes
from small_collections import work_in_this_process

from searchengine import Index


@pytest.fixture
def small(tmp_path, monkeypatch):
    """An index of eight photos, six with keywords, that a test may change along with them."""
    work_in_this_process(monkeypatch)
    scenes = make_scenes(tmp_path / "drive", count=8, keyworded=6)
    index = Index(tmp_path / "index")
    index.index(scenes.folder, scenes.table, open_vocabulary=False)
    return index, scenes

"""Fixtures that every part of the suite shares. All of them use the real model and DuckDB."""

import importlib
import pkgutil
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from scenes import make_scenes

import searchengine
from searchengine import Index
from searchengine.cli import main

# Hypothesis draws constants from the imported modules, so all are, whichever tests ran before.
for module in pkgutil.walk_packages(searchengine.__path__, "searchengine."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_users_data(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEARCHENGINE_DATA", str(data))
        patch.setenv("SEARCHENGINE_OPEN_VOCABULARY", "0")
        patch.delenv("SEARCHENGINE_INDEX", raising=False)
        yield


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """120 composed photos, the first 84 keyworded. Shared, so never change them."""
    return make_scenes(tmp_path_factory.mktemp("scenes"), count=120, keyworded=84)


@pytest.fixture(scope="session")
def shared_index(scenes, tmp_path_factory):
    """The scenes, indexed once. Only for tests that read."""
    index = Index(tmp_path_factory.mktemp("shared") / "index")
    index.index(scenes.folder, scenes.table)
    return index


@pytest.fixture
def index(shared_index, tmp_path):
    """A copy of the shared index that a test may change."""
    return Index(shutil.copytree(shared_index.path, tmp_path / "index"))


@pytest.fixture
def cli():
    """Runs a command; an exception that a user would see as a traceback fails the test."""

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run

import pytest
from archive import PUBLIC, shared_archive

from searchengine.web import create_app


@pytest.fixture
def archive(tmp_path_factory, tmp_path):
    return shared_archive(tmp_path_factory).copy(tmp_path)


@pytest.fixture
def app(archive):
    """With accounts, and with half of the photos public."""
    return create_app(archive.index, public=PUBLIC)

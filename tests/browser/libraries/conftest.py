import pytest

from playproof.browser.libraries import LibraryCache
from tests.npm_registry import npm_registry, use_only


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with npm_registry() as registry:
        use_only(registry, monkeypatch, tmp_path)
        yield registry


@pytest.fixture
def cache(tmp_path, registry):
    return LibraryCache(tmp_path / "cache")

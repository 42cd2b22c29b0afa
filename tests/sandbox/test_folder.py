import os

import pytest

from playproof.sandbox.folder import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret").write_text("secret")
    (tmp_path / "work/closed").mkdir(parents=True)
    (tmp_path / "work/closed/key").write_text("key")
    (tmp_path / "work/file-link").symlink_to(tmp_path / "outside/secret")
    (tmp_path / "work/folder-link").symlink_to("../outside")
    os.mkfifo(tmp_path / "work/pipe")
    return Folder(tmp_path / "work", frozenset({"closed"}))


@pytest.mark.parametrize("name", ["file-link", "folder-link/secret", "../outside/secret", "closed/key", "pipe"])
def test_nothing_but_the_folders_own_files_is_read_or_written(folder, tmp_path, name):
    with pytest.raises(OSError):
        folder.read(name, 100)
    with pytest.raises(OSError):
        folder.write(name, b"spoilt")
    assert (tmp_path / "outside/secret").read_text() == "secret"


def test_a_walk_lists_links_without_following_them(folder):
    folder.write("a/b/c.js", b"")
    assert sorted(name for name, _ in folder.walk()) == ["a/b/c.js", "file-link", "folder-link"]


def test_a_link_resolves_only_within_the_folder(folder):
    folder.link("inner", "a.js")
    assert folder.resolve("inner") == "a.js"
    with pytest.raises(PermissionError):
        folder.resolve("folder-link/secret")

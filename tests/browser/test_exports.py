"""A game that comes as a ZIP, or that loads its engine from a folder beside its own."""

import stat
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from playproof.browser import archive
from playproof.browser.game import NoGameError, copy_game, locate_game

PAGE = '<script src="Build/game.js"></script>'


def zipped(folder, files):
    with ZipFile(folder / "My Game.ZIP", "w", ZIP_DEFLATED) as file:
        for name, text in files.items():
            file.writestr(name, text)
    return str(folder / "My Game.ZIP")


@pytest.mark.parametrize(
    "names",
    [
        ("index.html", "Build/game.js"),
        ("web/index.html", "web/Build/game.js", "__MACOSX/web/._index.html"),
        ("index.html", "Build\\game.js"),
    ],
)
def test_a_zip_is_played_as_its_folder_would_be(tmp_path, names):
    game = copy_game(locate_game(zipped(tmp_path, dict.fromkeys(names, PAGE))), tmp_path / "copy")
    assert (game.keep_in / game.entry).read_text() == PAGE
    assert (game.keep_in / game.entry).with_name("Build").joinpath("game.js").is_file()


def test_a_link_in_a_zip_leads_nowhere(tmp_path):
    (tmp_path / "private.js").write_text("private")
    link = ZipInfo("Build/game.js")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    game = locate_game(zipped(tmp_path, {"index.html": PAGE, link: str(tmp_path / "private.js")}))
    assert game.serve("Build/game.js").read_text() != "private"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, r"My Game\.ZIP is empty"),
        ({"game.exe": ""}, r"My Game\.ZIP has no HTML page"),
        ({"index.html": "", "../beside.js": ""}, "outside its folder"),
        ({"index.html": "", "a": "", "a/b": ""}, "cannot be unpacked"),
        ({"index.html": "x" * 2000}, "more than a run keeps"),
    ],
)
def test_a_bad_zip_is_refused_by_its_own_name(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(NoGameError, match=cause):
        locate_game(zipped(tmp_path, files))


def test_a_damaged_zip_is_refused(tmp_path):
    (tmp_path / "game.zip").write_text("half a download")
    with pytest.raises(NoGameError, match=r"game\.zip cannot be unpacked"):
        locate_game(str(tmp_path / "game.zip"))


def test_an_engine_is_read_from_a_folder_of_its_name(tmp_path):
    for name, text in {"examples/game.html": '<script src="../pixi/pixi.js"></script>', "pixi/pixi.js": ""}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    assert "pixi/pixi.js" in locate_game(str(tmp_path / "examples/game.html")).files()

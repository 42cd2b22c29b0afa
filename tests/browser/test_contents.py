"""A run keeps what a game is made of, and nothing else."""

import os
import subprocess
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from playproof.browser.game import NoGameError, copy_game, locate_game
from playproof.browser.server import serve_folder
from tests.browser.test_game import folder_with
from tests.checking import playproof

BESIDE = ["prod.env", "service-account.json", "credentials.json", "server.js", "notes.txt", "me.jpg", "data/keys.json"]


def kept(root, given="game"):
    copy_game(locate_game(str(root / given)), root / "copy")
    return {path.relative_to(root / "copy").as_posix() for path in (root / "copy").rglob("*") if path.is_file()}


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    ("page", "files"),
    [
        (
            '<link rel=stylesheet href="css/a.css?v=2"><img srcset="a.png 1x, b%20c.png 2x">',
            {"css/a.css": "a { background: url(../img/d.png) }", "img/d.png": "", "a.png": "", "b c.png": ""},
        ),
        (
            '<script type=module src="/js/main.js"></script>',
            {"js/main.js": "import('./late.js'); fetch('won.json')", "js/late.js": "", "won.json": ""},
        ),
        (script("fetch(`data/level${n}.json`)"), {"data/level1.json": '{"tune": "x/y.ogg"}', "x/y.ogg": ""}),
        (script("fetch('keys.json'); a.on('data', b)"), {"keys.json": ""}),
        (script("fetch('level' + n + '.json')"), {"level1.json": "", "level02.json": ""}),
        (script("['cave', 'sky'].map((it) => fetch(it + '.json'))"), {"cave.json": "", "sky.json": ""}),
        (script("const all = { cave: 1 }; fetch(`data/${it}.json`)"), {"data/cave.json": "", "data/3.json": ""}),
        (script("new Audio('sfx/' + pick() + '.ogg')"), {"sfx/anything.ogg": "", "sfx/deep/er.ogg": ""}),
        (script("load.setPath('art'); load.atlas('hero/a.json')"), {"art/hero/a.json": ""}),
        (script("const all = { jump: 1 }; new Audio(it + '.wav')"), {"jump.wav": ""}),
        (script("a.innerHTML = `<a href='two.html'>${b}<img src=\"c.png\">`"), {"two.html": "", "c.png": ""}),
        (script("load('m/a.obj')"), {"m/a.obj": "mtllib a.mtl", "m/a.mtl": "map_Kd t.png", "m/t.png": ""}),
        (
            '<script type=importmap>{"imports": {"kit/": "./node_modules/kit/src/"}}</script>'
            + script("import('kit/late.js')"),
            {"node_modules/kit/src/late.js": "import '../core.js'", "node_modules/kit/core.js": ""},
        ),
        ("<!-- <a href=prod.env> --><p>notes.txt</p><![x]>" + script("// 'server.js'\nlog('Fill in prod.env')"), {}),
    ],
)
def test_a_copy_has_all_that_the_game_refers_to_and_nothing_that_lies_beside_it(tmp_path, page, files):
    folder_with(tmp_path / "game", {"index.html": page, **files, **dict.fromkeys(BESIDE, "'prod.env'")})
    assert kept(tmp_path) == {"index.html", *files}


def test_a_game_keeps_what_its_project_shares_and_none_of_the_users_other_files(tmp_path):
    shared = ["lib/kit.js", "shared-assets/level.json", "node_modules/.pnpm/x/x.js"]
    private = ["config.js", "lib/key.json", "lib/.hidden.js", "work/app.js", "photos/me.jpg", "runs/a/game/lib/b.js"]
    asked = ["../lib/kit.js", "art/level.json", "x/x.js", "stolen.js", *(f"../{name}" for name in private)]
    asked += [f"up/{name}" for name in private] + ["../photos/", "up/photos/", "loop/a.js", "pipe.js"]
    folder_with(tmp_path, {"game/index.html": script(asked), **dict.fromkeys(shared + private, "")})
    links = {"art": "../shared-assets", "x": "../node_modules/.pnpm/x", "up": "..", "stolen.js": "../config.js"}
    for name, target in (links | {"loop": "loop"}).items():
        (tmp_path / "game" / name).symlink_to(target)
    os.mkfifo(tmp_path / "game/pipe.js")
    assert kept(tmp_path) == {"game/index.html", "lib/kit.js", "game/art/level.json", "game/x/x.js"}


def test_a_game_in_a_repository_reads_what_is_committed_with_it(tmp_path):
    asked = ["../world.json", "../untracked.json", "../../lib/outside.js"]
    files = {"repo/game/index.html": script(asked), "repo/world.json": "", "lib/outside.js": ""}
    folder_with(tmp_path, files)
    trap = ["config", "core.fsmonitor", f"touch {tmp_path}/ran"]
    for command in (["init", "-q"], ["add", "."], trap):
        subprocess.run(["git", *command], cwd=tmp_path / "repo", check=True)
    (tmp_path / "repo/untracked.json").touch()
    assert kept(tmp_path, "repo/game") == {"game/index.html", "world.json"}
    assert not (tmp_path / "ran").exists()


def test_the_user_can_name_a_folder_that_games_may_read(tmp_path, monkeypatch):
    folder_with(tmp_path, {"game/index.html": script("'far/a.json'"), "elsewhere/a.json": ""})
    (tmp_path / "game/far").symlink_to(tmp_path / "elsewhere")
    monkeypatch.setenv("PLAYPROOF_SHARED_FOLDERS", str(tmp_path / "elsewhere"))
    assert kept(tmp_path) == {"index.html", "far/a.json"}


@pytest.mark.parametrize("given", ["a/game", "a/game/index.html"])
def test_a_game_that_a_run_keeps_reads_nothing_outside_it(tmp_path, given):
    page = script("'../../lib/mine.js'")
    folder_with(tmp_path, {"a/game/index.html": page, "a/run.json": "", "a/scores.jsonl": "", "lib/mine.js": ""})
    assert kept(tmp_path, given) == {"index.html"}


def test_a_page_in_downloads_takes_only_what_it_names_in_full(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    page = script("['hero.png', 'Trip/', `IMG_${n}.jpg`]")
    folder_with(tmp_path / "Downloads", {"a.html": page, "hero.png": "", "Trip/a.jpg": "", "IMG_1.jpg": ""})
    assert kept(tmp_path, "Downloads/a.html") == {"a.html", "hero.png"}


def test_a_game_of_too_many_files_is_refused_before_a_run_is_made(tmp_path):
    folder_with(tmp_path, {"game/index.html": script("`tiles/${n}.png`"), "game/tiles/0.png": ""})
    for number in range(1, 50_001):
        os.close(os.open(f"{tmp_path}/game/tiles/{number}.png", os.O_CREAT))
    done = playproof(tmp_path, "check", "game")
    assert (done.returncode, "50,000 files" in done.stderr, (tmp_path / "runs").exists()) == (2, True, False)
    (tmp_path / "game/index.html").write_text("The tiles are no part of this game.")
    assert kept(tmp_path) == {"index.html"}


def test_a_build_that_is_older_than_its_source_is_played_only_when_it_is_named(tmp_path):
    folder_with(tmp_path, {"package.json": "{}", "src/main.ts": "", "src/main.test.ts": "", "dist/index.html": ""})
    later = (time.time() + 60,) * 2
    os.utime(tmp_path / "src/main.test.ts", later)
    assert locate_game(str(tmp_path)).folder == tmp_path / "dist"
    os.utime(tmp_path / "src/main.ts", later)
    with pytest.raises(NoGameError, match=r"older than its source.*main\.ts"):
        locate_game(str(tmp_path))
    assert locate_game(str(tmp_path / "dist")).folder == tmp_path / "dist"


def test_a_check_of_nothing_is_refused(tmp_path):
    folder_with(tmp_path, {"game/index.html": ""})
    done = playproof(tmp_path, "check", "game", "--suite", "none")
    assert (done.returncode, "nothing to check" in done.stderr, (tmp_path / "runs").exists()) == (2, True, False)


def test_text_is_called_utf_8_only_if_it_is_and_names_no_encoding(tmp_path):
    bodies = {"said.html": b"<meta charset=windows-1252>", "old.js": b"'\xe9'", "new.html": "é".encode()}
    for name, body in bodies.items():
        (tmp_path / name).write_bytes(body)
    (tmp_path / ".env").touch()
    with serve_folder(tmp_path) as port:
        sent = [urlopen(f"http://127.0.0.1:{port}/{name}").headers.get_content_charset() for name in bodies]
        for name in (".env", "%2e%2e/x", "a%00"):
            with pytest.raises(HTTPError, match="404"):
                urlopen(f"http://127.0.0.1:{port}/{name}")
    assert sent == [None, None, "utf-8"]

import pytest

from playproof.browser.game import NoGameError, copy_game, locate_game

VITE_PAGE = '<script type="module" src="/src/main.js"></script>'
VITE = {"package.json": "{}", "index.html": VITE_PAGE, "src/main.js": "import * as THREE from 'three';"}


def folder_with(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return str(root)


@pytest.mark.parametrize(
    ("files", "page"),
    [
        ({"Index.HTML": "", "about.html": ""}, "Index.HTML"),
        ({"mein schönes spiel.htm": "", "._mein schönes spiel.htm": ""}, "mein schönes spiel.htm"),
        ({"README.md": "", "dist/index.html": "", "tools/x.py": ""}, "dist/index.html"),
        ({"unzipped-main/index.html": ""}, "unzipped-main/index.html"),
        ({"game/index.html": "", "lib/kit.js": ""}, "game/index.html"),
        (VITE | {"dist/index.html": ""}, "dist/index.html"),
        (VITE | {"src/main.js": "import { world } from './world.js';"}, "index.html"),
        (VITE | {"index.html": f'<script type="importmap"></script>{VITE_PAGE}'}, "index.html"),
    ],
)
def test_the_page_is_found_where_people_keep_it(tmp_path, files, page):
    game = locate_game(folder_with(tmp_path, files))
    assert game.folder / game.entry == tmp_path / page


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is empty"),
        ({"main.js": ""}, "has no HTML page"),
        ({"a.html": "", "b.html": ""}, "several pages: a.html, b.html"),
        (VITE, "must be built first"),
        ({"package.json": "{}", "index.html": '<script type="module" src="/main.ts"></script>'}, "npm run build"),
    ],
)
def test_a_folder_with_nothing_to_play_says_why(tmp_path, files, cause):
    with pytest.raises(NoGameError, match=cause):
        locate_game(folder_with(tmp_path, files))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("localhost:5173", "http://localhost:5173"),
        ("http://:80", "not a valid URL"),
        ("http://a:b@localhost", "password"),
    ],
)
def test_a_wrong_address_says_why(given, cause):
    with pytest.raises(NoGameError, match=cause):
        locate_game(given)


def test_a_copy_holds_no_keys_runs_or_files_from_outside(tmp_path):
    files = [
        "index.html",
        "js/main.js",
        ".env",
        ".git/config",
        "node_modules/x/x.js",
        "runs/a/run.json",
        "runs/a/scores.jsonl",
    ]
    page = "".join(f'<script src="{name}"></script>' for name in [*files, "link.txt"] if "node_modules" not in name)
    folder_with(tmp_path, dict.fromkeys([f"game/{name}" for name in files] + ["outside.txt"], page))
    (tmp_path / "game/link.txt").symlink_to(tmp_path / "outside.txt")
    copy = copy_game(locate_game(str(tmp_path / "game")), tmp_path / "copy").keep_in
    assert sorted(str(path.relative_to(copy)) for path in copy.rglob("*.*")) == ["index.html", "js/main.js"]

"""Games that work for a player load here too, and are kept whole."""

import base64
import hashlib
import shutil

import pytest

from playproof.browser.contents import game_files
from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab
from playproof.check.results import Status
from tests.browser.test_game import folder_with
from tests.checking import PAGES, check, detail, failed, with_status, write_page
from tests.npm_registry import npm_registry, use_only

CATCHER = (PAGES / "catcher.html").read_text()
WRONG = "sha256-" + base64.b64encode(hashlib.sha256(b"other bytes").digest()).decode()


def test_a_game_is_played_and_kept_with_its_files_wherever_they_are(tmp_path):
    main = """
        import '../lib/kit.js'; import './node_modules/x/x.js'; import './linked/y.js';
        fetch(atob('ZGVlcC9sZXZlbA==') + atob('Lmpzb24=')); fetch(atob('Li4vcHJpdmF0ZS5qc29u'));
        if (document.title !== 'caf\\u00e9') throw new Error(document.title);"""
    files = {"game/main.js": main, "game/deep/level.json": '["deep/tune.ogg"]', "game/deep/tune.ogg": ""}
    files |= {"lib/kit.js": "", "game/node_modules/x/x.js": ""}
    folder_with(tmp_path, {**files, "shared/y.js": "", "game/prod.env": "", "private.json": ""})
    head = '<meta charset="windows-1252"><title>café</title><script type="module" src="main.js"></script>'
    (tmp_path / "game/index.html").write_bytes(f"{head}{CATCHER}".encode("cp1252", "replace"))
    (tmp_path / "game/linked").symlink_to("../shared")
    result, run = check(tmp_path, tmp_path / "game", suite="basic", only=["loads", "no_errors"])
    assert with_status(result, Status.PASS) == {"loads", "no_errors"}
    assert [each.id for each in result.advisories if "private.json" in each.detail] == [
        "missing_files",
        "withheld_files",
    ]

    stored = sorted(path.relative_to(run / "game").as_posix() for path in (run / "game").rglob("*") if path.is_file())
    assert stored == sorted([*files, "game/index.html", "game/linked/y.js", ".loaded"])
    assert game_files(run / "game", "game/index.html") == stored
    shutil.rmtree(tmp_path / "game")
    assert locate_game(str(run / "game/game/index.html")).files() == stored[1:]


@pytest.mark.parametrize(
    ("page", "failures"),
    [(CATCHER, set()), ("<h1>Catch</h1><button>Play</button>", {"loads"})],
    ids=["spare", "needed"],
)
def test_a_missing_script_fails_loads_only_if_the_game_needs_it(tmp_path, page, failures):
    result, _ = check(tmp_path, write_page(tmp_path / "game", f'<script src="gone.js"></script>{page}'), only=["loads"])
    assert failed(result) == failures
    assert "gone.js" in detail(result, "loads")


def test_an_error_at_load_is_counted_once_however_often_the_game_is_opened(tmp_path):
    game = write_page(tmp_path / "game", f"{CATCHER}<script>null.oops</script>")
    result, _ = check(tmp_path, game, suite="basic", only=["controls", "no_errors"])
    assert "threw once" in detail(result, "no_errors")


def test_a_hash_is_dropped_only_where_the_cache_has_other_bytes_than_the_cdn(tmp_path, monkeypatch):
    cdn, sealed = "https://cdnjs.cloudflare.com/ajax/libs/kit/1.0.0", f'integrity="{WRONG}" crossorigin'
    page = f"""<script>ran = []</script>
        <script type="importmap">{{"integrity": {{"{cdn}/mapped.js": "{WRONG}"}}}}</script>
        <link rel="stylesheet" href="{cdn}/kit.min.css" {sealed}>
        <script src="{cdn}/tag.min.js" {sealed}></script>
        <script src="https://unpkg.com/kit@1.0.0/exact.js" {sealed}></script>
        <script src="own.js" {sealed}></script>
        <body><script type="module">
          import "{cdn}/mapped.js";
          const made = {{ integrity: "{WRONG}", crossOrigin: "", src: "{cdn}/made.js" }};
          document.head.append(Object.assign(document.createElement("script"), made));
          const body = document.body;
          setInterval(() => body.innerText = [...ran.sort(), getComputedStyle(body).order].join(), 10);
        </script>"""
    files = {f"{name}.js": f"ran.push('{name}')" for name in ("tag", "exact", "made", "mapped")}
    game = locate_game(str(write_page(tmp_path / "game", page, own_js="ran.push('own')")))
    with npm_registry() as registry:
        use_only(registry, monkeypatch, tmp_path)
        registry.publish("kit", "1.0.0", {**files, "kit.css": "body { order: 7 }"})
        with open_tab(TabOptions(game, 0, "synthetic", tmp_path / "cache")) as tab:
            tab.open()
            tab.clock.step(5)
            assert list(tab.view.screen().texts) == ["made,mapped,tag,7"]
            refused = tab.traffic.log.unparsed.messages
    assert {name for name in ("exact.js", "own.js", "cdnjs") if name in str(refused)} == {"exact.js", "own.js"}

"""Live play tells an agent what it needs to debug, and its saved scenario does just what it did."""

import json
from contextlib import closing

from playproof.scenario.live import LiveSession
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.suites.scenarios import read_text_scenario
from tests.bundle import SCRIPT, SOURCE_MAP
from tests.checking import write_page
from tests.dev_server import SYNTAX_ERROR, dev_server
from tests.scenarios import venue

PAGE = """<p id="said"></p><script>
const touch = navigator.maxTouchPoints > 0; let score = 0;
const say = () => said.textContent = `Touch ${touch ? "on" : "off"} / Score: ${score} / Name ${localStorage.name}`;
say();
addEventListener("keydown", ({ key }) => {
  if (key === "r") location.reload();
  if (key === "x") throw new Error("harmless");
  for (const level of key === "c" ? ["debug", "log", "info", "warn", "error"] : [])
    console[level]("%c%s", "color: red", level, { score });
  if (key === "s") say(score += 10);
});
</script>"""


def session(folder, game):
    return closing(LiveSession(venue(folder, game), (), 0))


def test_live_play_and_its_saved_scenario_agree(tmp_path):
    game = write_page(tmp_path / "game", PAGE)
    with session(tmp_path, game) as live:
        live.look()
        live.play("press x")
        assert ("harmless" in live.failure, live.scenario()) == (True, "seed 0\npress x\nwait 1f\n")
        for lines in (
            'allow errors "harmless"\nstorage {"name": "Ada"}\nexpect text "Name Ada"',
            'tap 600 400\nexpect text "Touch on"',
            "press s",
            'expect number "Score" rose 10',
        ):
            assert all(outcome.holds for outcome in live.play(lines).outcomes), lines
        assert live.failure is None
        seconds = live.look().sight.seconds
    [replayed] = play_all(venue(tmp_path, game), [PlaybackRequest(read_text_scenario(live.scenario()), picture=False)])
    assert (replayed.holds, replayed.sight.seconds) == (True, seconds)


def test_the_console_is_told_once_and_a_reload_is_noticed(tmp_path):
    game = write_page(tmp_path / "game", PAGE)
    with session(tmp_path, game) as live:
        told = live.play("press c\npress s\nexpect picture changed").describe()  # That plays `press c` three times.
        assert told.split("The console:\n")[1].splitlines() == [
            f"[{level.replace('warn', 'warning')}] {level} {{score: 0}}"
            for level in ("debug", "log", "info", "warn", "error")
        ]
        told = live.play("reload").describe()
        assert ("console" in told, "reloaded" in told) == (False, False)
        assert "The page has reloaded" in live.play("press r").describe()
        write_page(game, PAGE.replace("Name", "Player"))
        told = live.play('expect text "Player"').describe()
        assert ("files have changed (index.html)" in told, live.failure) == (True, None)


def test_an_error_in_a_bundle_has_its_whole_stack_in_the_source(tmp_path):
    game = write_page(tmp_path / "dist", '<p>Ready</p><script src="assets/main.js"></script>')
    (game / "assets").mkdir()
    (game / "assets/main.js").write_text(f"{SCRIPT}\n//# sourceMappingURL=main.js.map\n")
    (game / "assets/main.js.map").write_text(json.dumps(SOURCE_MAP))
    with session(tmp_path, game) as live:
        stack = live.play("press a").describe().split("The errors in full:\n")[1].splitlines()
    assert stack[1:3] == ["    at collect (src/main.ts:5:23)", "        return coins[index].x"]
    assert "src/main.ts:8:60" in stack[3]


def test_a_dev_servers_compile_error_and_its_new_code_are_told(tmp_path):
    with dev_server(SYNTAX_ERROR) as server, session(tmp_path, server.url) as live:
        told = live.look().describe()
        assert 'The dev server could not compile src/main.ts:7:22: Expected ")" but found "{"' in told
        assert "7  |    if (this.lives < 1 {" in told
        server.script = "onkeydown = () => said.textContent = 'Old'"
        assert 'expect text "New"' in live.play('press a\nexpect text "New"').describe()
        server.save("onkeydown = () => said.textContent = 'New'")
        told = live.play("wait 1s").describe()
        assert ("new code, so the page has reloaded" in told, live.failure) == (True, None)
        server.save("let lives = 3;\nlet a = 1,, b;")  # Vite passes plain JavaScript on without compiling it.
        assert (
            "Unexpected token ','\n    at src/main.ts:2:11\n        let a = 1,, b;" in live.play("wait 1f").describe()
        )


def test_what_vite_does_after_a_save_does_not_disturb_the_next_play(tmp_path):
    counts_loads = "said.textContent = `Load ${sessionStorage.n = +(sessionStorage.n ?? 0) + 1}`"
    with dev_server(f"import '/node_modules/.vite/deps/engine.js'; {counts_loads}") as server:
        server.news_waiting = True
        with session(tmp_path, server.url) as live:
            turns = [live.play('wait 1s\nexpect text "Load 1"') for _ in range(2)]
            assert (live.failure, [turn.notices for turn in turns]) == (None, [(), ()])
            server.rebundling = True
            server.save(server.script)
            live.look()
            assert live.failure is None

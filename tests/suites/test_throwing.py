import os
import signal
import subprocess
import time
from contextlib import closing

from playproof.browser.display import private_display
from playproof.config.settings import Settings
from playproof.mcp.tools import McpTools
from playproof.scenario.shrinking import shrink
from playproof.suites.scenarios import read_text_scenario
from tests.checking import COMMAND, check, hear_ctrl_c, write_page
from tests.scenarios import venue, wrong_verdicts

# X throws. So does being left alone for half a second before any key.
PAGE = """<p id=said>Ready</p><script>
const timer = setTimeout(() => idle(), 500);
onkeydown = ({ key }) => {
  clearTimeout(timer);
  said.textContent = "Heard";
  if (key === "x") boom();
};</script>"""


def test_a_scenario_fails_if_the_game_throws(tmp_path):
    (tmp_path / "a.scenario").write_text('press z\npress x\nexpect text "Heard"\n')
    result, _ = check(tmp_path, write_page(tmp_path / "game", PAGE), only=[], scenarios=[str(tmp_path / "a.scenario")])
    [verdict] = result.scenarios
    assert verdict.status == "fail"
    assert "line 2, `press x`" in verdict.detail and "boom is not defined" in verdict.detail


def test_only_the_errors_of_its_own_play_that_it_does_not_allow_count(tmp_path):
    cases = {
        "try: press x": False,
        'allow errors "BOOM"; press x; expect no errors': True,
        'allow errors "other"; press x': False,
        "allow errors; wait 1s": True,
        "press z; wait 1s; expect picture changed; wait 1f": True,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", PAGE), cases) == {}


def test_a_scenario_that_throws_shrinks_to_what_throws(tmp_path):
    scenario = read_text_scenario("press z\npress x\npress e")
    assert shrink(venue(tmp_path, write_page(tmp_path / "game", PAGE)), scenario).scenario.text == "press x\n"


def test_a_bug_that_is_saved_over_mcp_fails_until_it_is_mended(tmp_path):
    game, file = write_page(tmp_path / "game", PAGE), str(tmp_path / "bug.scenario")
    with closing(McpTools(Settings(cache=tmp_path / "cache"))) as desk:
        desk.open_game(str(game))
        desk.play_game('press z\nexpect text "Jumped"')
        told = desk.save_scenario(file)
        assert desk.run_scenario(str(game), file)[0].startswith("It fails.")
        assert 'It fails on the game as it was played: `expect text "Jumped"`' in told
        write_page(game, PAGE.replace("Heard", "Jumped"))
        assert desk.run_scenario(str(game), file)[0].startswith("It passes.")


def test_a_recording_that_is_cut_short_still_reaches_the_error(tmp_path):
    game = write_page(tmp_path / "game", PAGE)
    with private_display() as display:
        screen = os.environ | {"DISPLAY": display.name, "XAUTHORITY": str(display.authority)}
        command = [*COMMAND, "record", game, "--out", "bug.scenario"]
        with subprocess.Popen(
            command, cwd=tmp_path, env=screen, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
        ) as recording:
            assert "F9 finishes" in recording.stderr.readline()
            time.sleep(4)
            recording.send_signal(signal.SIGINT)
            try:
                assert recording.wait(60) == 0
            finally:
                recording.kill()
    assert wrong_verdicts(tmp_path, game, {(tmp_path / "bug.scenario").read_text(): False}) == {}

import json
import os
import subprocess
import time

import pytest

from playproof.browser.display import private_display
from playproof.browser.keys import Button
from playproof.browser.xtest import XTestDevice
from playproof.scenario.parser import read_scenario
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.suites.scenarios import read_text_scenario
from playproof.suites.table import ALL_CHECK_IDS
from tests.checking import COMMAND, check, failed, playproof, write_page
from tests.flat import write_flat_game
from tests.scenarios import venue

PAD = """<body style="margin:0;touch-action:none"><canvas id=c width=1280 height=720></canvas><script>
const pen = c.getContext("2d"); let from, said = "nothing";
c.onpointerdown = (event) => from = event;
c.onpointerup = (event) => said = `${event.pointerType} went ${event.clientX - from.clientX}`;
setInterval(() => { pen.clearRect(0, 0, 1280, 720); pen.fillText(said + location.search, 50, 50); }, 10);
</script>"""


@pytest.mark.parametrize(
    ("name", "faults", "fails", "advised"),
    [
        ("platformer", [], set(), set()),
        ("platformer", ["ignores_input"], {"starts"}, set()),
        (
            "platformer",
            ["frame_locked", "sticky_keys", "fixed_size"],
            set(),
            {"frame_rate", "stuck_key", "small_window"},
        ),
    ],
)
def test_the_basic_suite_and_awkward_conditions(tmp_path, name, faults, fails, advised):
    result, _ = check(tmp_path, write_flat_game(tmp_path / "game", name, *faults), suite="basic", awkward=True)
    assert (failed(result), {each.id for each in result.advisories}) == (fails, advised)


def test_expectations_hold_and_fail_as_they_should(tmp_path):
    cases = {
        'hold right 0.8s\nreload\nexpect number "Best" kept\nexpect number "Best" is 1': True,
        'hold right 0.8s\nreload\nexpect number "Coins" kept': False,
        'storage {"best": "7"}\nexpect number "Best" at least 7': True,
        'start holding right\nwait until text "You lose" 3s': True,
        'start holding right\nwait until text "You win" 3s': False,
        "hold right 0.3s\nexpect something red moved left": False,
        'screenshot "a"\nhold right 0.3s\nexpect picture like "a" bottom': False,
        'screenshot "a"\nwait 0.3s\nexpect picture like "a" bottom': True,
    }
    game = write_flat_game(tmp_path / "game", "platformer")
    played = play_all(
        venue(tmp_path, game), [PlaybackRequest(read_text_scenario(text), picture=False) for text in cases]
    )
    assert dict(zip(cases, [each.holds for each in played], strict=True)) == cases


def test_drags_touches_and_the_file_beside_a_game(tmp_path):
    game = write_page(tmp_path / "game", PAD)
    (game / "playproof.game.toml").write_text('query = "level=2"\n[controls]\nfire = "mouse-left"\n')
    lines = [
        "drag 100 300 to 400 300",
        'expect text "mouse went 300?level=2"',
        "swipe left",
        'expect text "touch went -200"',
    ]
    (tmp_path / "a.scenario").write_text("\n".join([*lines, "press fire", 'expect text "mouse went 0"']))
    done = playproof(tmp_path, "check", game, "--suite", "none", "--scenario", "a.scenario")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "panel",
    [
        "pen.beginPath(); pen.roundRect(10, 10, 150, 40, 8); pen.fill()",
        "pen.fill(new Path2D('M10 10h150v40h-150z'), 'evenodd')",
    ],
)
def test_text_under_a_filled_path_is_gone_and_text_beside_it_stays(tmp_path, panel):
    page = """<canvas id=c width=1280 height=720></canvas><script>
    const pen = c.getContext("2d"); let coins = 0;
    pen.scale(2, 2); pen.fillText("Level one", 300, 30); onkeydown = () => coins++;
    setInterval(() => {
      pen.fillStyle = "tan"; PANEL; pen.fillStyle = "black"; pen.fillText(`Coins ${coins}`, 20, 30);
    }, 10);
    </script>"""
    game = write_page(tmp_path / "game", page.replace("PANEL", panel))
    lines = 'wait 2f\npress e\nexpect number "Coins" rose\nexpect no text "Coins 0"\nexpect text "Level one"'
    [played] = play_all(venue(tmp_path, game), [PlaybackRequest(read_text_scenario(lines), picture=False)])
    assert played.holds, played.detail


def test_a_failure_shrinks_to_the_steps_that_cause_it(tmp_path):
    game = write_flat_game(tmp_path / "game", "platformer")
    idling = ["press z", "wait 3f", "move to 300 300", "press x"]
    lines = [*idling, "hold right 0.7s", *idling, "hold right 0.7s", *idling[:1], 'expect no text "You lose"']
    (tmp_path / "long.scenario").write_text("\n".join(lines))
    done = playproof(tmp_path, "check", game, "--suite", "none", "--scenario", "long.scenario", "--shrink", "--json")
    result = json.loads(done.stdout)
    [shrunk] = result["shrunk"]
    assert shrunk["steps_before"] == 12
    short = (tmp_path / result["run"] / shrunk["scenario"]).read_text().splitlines()
    assert short == ["seed 0", "hold right 0.7s", "hold right 0.7s", 'expect no text "You lose"']


def test_real_input_to_a_record_window_replays_to_the_same_frame_ten_times_in_ten(tmp_path, monkeypatch):
    game = write_flat_game(tmp_path / "game", "platformer")
    (game / "playproof.game.toml").write_text("[storage]\nbest = 5\n")
    (game / "game.js").write_text(
        (game / "game.js").read_text().replace("[260, 700]", "[260, 600 + 200 * Math.random()]")
    )
    monkeypatch.setenv("XAUTHORITY", "")
    with private_display() as display:
        screen = os.environ | {"DISPLAY": display.name, "XAUTHORITY": str(display.authority)}
        command = [*COMMAND, "record", game, "--out", "play.scenario", "--seed", "4"]
        with subprocess.Popen(command, cwd=tmp_path, env=screen, stderr=subprocess.PIPE, text=True) as recording:
            assert "F9 finishes" in recording.stderr.readline()
            hands = XTestDevice(display)
            hands.focus()
            hands.move_to(600, 500)
            for down in (True, False):
                hands.button(Button.LEFT, down)
            for key, seconds in (("right", 0.45), ("left", 0.1), ("space", 0.2), ("f8", 1), ("enter", 2), ("f9", 0)):
                hands.key(key, True)
                time.sleep(seconds)
                hands.key(key, False)
            assert recording.wait(60) == 0
    scenario = read_scenario(tmp_path / "play.scenario", ALL_CHECK_IDS)
    assert scenario.text.startswith('seed 4\nstorage {"best": "5"}\n')
    assert all(line in scenario.text for line in ("start holding right", "release mouse-left", 'like "play-1.jpg"'))
    played = play_all(venue(tmp_path, game), [PlaybackRequest(scenario, picture=False)] * 10)
    assert [each.detail.partition("holds: ")[2][:7] for each in played] == ["100.00%"] * 10


def test_the_first_key_waits_for_modules_that_are_slow_to_link(tmp_path):
    """Each of them is fetched after the one before, and none over the network."""
    chain = {f"m{number}": f"data:text/javascript,import 'm{number + 1}'" for number in range(1500)}
    page = f"""<p id=said>nothing</p>
    <script type=importmap>{json.dumps({"imports": chain | {"m1500": "data:text/javascript,"}})}</script>
    <script type=module>import "m0"; onkeydown = () => said.textContent = "heard";</script>"""
    take = PlaybackRequest(read_text_scenario('press e\nexpect text "heard"'), picture=False)
    [played] = play_all(venue(tmp_path, write_page(tmp_path / "game", page)), [take])
    assert played.holds, played.detail

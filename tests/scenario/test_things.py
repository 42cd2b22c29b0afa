"""Scenarios about named things, in a game that scrolls, one that is only pixels, and one made of elements."""

import time

import pytest

from playproof.browser.screen import ItemKind
from playproof.browser.session import open_tab
from playproof.browser.window import PageSetup
from playproof.errors import UsageError
from playproof.scenario.parser import parse_scenario
from playproof.scenario.staging import stage_scenario
from playproof.scenario.steps import Form
from playproof.scenario.views import Screenshot
from playproof.suites.scenarios import read_text_scenario
from tests.checking import write_page
from tests.scenarios import play, venue, wrong_verdicts

# The camera follows a hero who changes his look as he runs. X kills the arrows, and I starts a march of invaders.
SCROLLER = """<body style="margin:0"><canvas id=c width=1280 height=720></canvas><script>
const screen = c.getContext("2d"), pen = RAW ? c.cloneNode().getContext("2d", { willReadFrequently: true }) : screen;
const held = new Set(), box = (colour, ...place) => { pen.fillStyle = colour; pen.fillRect(...place); };
let x = 0, y = 0, rise = 0, frame = 0, march = 0, coins = [200, -500], shot = null, dead = false, marching = false;
let bouncing = false;
onkeyup = ({ key }) => held.delete(key);
onkeydown = ({ key }) => {
  held.add(key);
  if (key === " " && !y) rise = 12;
  if (key === "f") shot = x;
  if (key === "r") y = 200;
  bouncing ||= key === "b";
  dead ||= key === "x";
  marching ||= key === "i";
};
(function step() {
  const speed = dead ? 0 : 12 * (held.has("ArrowRight") - held.has("ArrowLeft"));
  x += speed, frame++, march += 3 * marching;
  if (bouncing && !y) rise = 3;
  y = Math.max(0, y + rise), rise = y ? rise - 1 : 0;
  coins = coins.filter((at) => Math.abs(at - x) > 20);
  box("#223", 0, 0, 1280, 720);
  for (let at = -(x % 40) - 80; at < 1280; at += 40) box("#2a2", at, 600, 30, 30);
  for (const at of [...coins, 750]) box(at === 750 ? "#a3e" : "#fd2", 640 + at - x, 580, 20, 20);
  for (let at = 0; marching && at < 80; at++) box("#3ee", 40 + at % 20 * 55 + march, 150 + 50 * (at / 20 | 0), 30, 30);
  if (shot !== null) box("#fff", 640 + shot - x, 400, 14, 14);
  box("#f80", 20, 20, 90, 20);
  box(speed && frame & 4 ? "#c22" : "#e22", 625, 560 - y, 30, 40);
  if (RAW) screen.putImageData(pen.getImageData(0, 0, 1280, 720), 0, 0);
  requestAnimationFrame(step);
})();</script>"""
NAMES = 'name "hero" red; name "ground" green; name "coin" yellow; name "shot" white; name "slime" purple; '

BOARD = """<meta name=viewport content="width=device-width"><body style="font:20px sans-serif">
<p id=said>Moves: 0</p><p><b id=card draggable=true>A♠</b> <b>K♥</b></p>
<div id=pile style="width:90px;height:90px;border:1px solid">Spades</div>
<div id=pawn style="position:absolute;left:9px;top:300px;width:30px;height:30px;background:#22e"></div>
<p id=wide hidden style="width:700px;text-align:right">Far</p><p style="margin-top:900px">Foot</p><script>
pile.ondragover = (event) => event.preventDefault();
pile.ondrop = () => { card.remove(); said.textContent = "Moves: 1"; };
pawn.onclick = () => pawn.style.left = "200px";
onkeydown = ({ key }) => {
  if (key === "w") wide.hidden = false;
  if (key === "s") setTimeout(() => new AudioContext().createOscillator().start(), 1000);
  if (key === "a") { alert("Game over!"); location.reload(); }
};
let frames = 0, pointed = false;
said.onmousemove = () => pointed = true;
(function step() {
  const pad = navigator.getGamepads()[0];
  if (pad?.buttons[0].pressed && pad.axes[0] < 0) said.textContent = "Left kick";
  frames++;
  if (pointed) said.textContent = `Frames ${frames}`;
  requestAnimationFrame(step);
})();
if (/Android/.test(navigator.userAgent)) said.textContent = "On a phone";</script>"""


def scroller(folder, *, raw=False):
    return write_page(folder / "game", SCROLLER.replace("RAW", str(raw).lower()))


def test_named_things_are_followed_under_a_camera_that_follows(tmp_path):
    cases = {
        'hold right 20f; expect "hero" moved right 235 to 245; expect "coin" gone; expect "ground" still; '
        'expect "hero" on "ground"; expect "hero" left of "slime"; expect "hero" at bottom; '
        'press space; expect "hero" jumped 60; wait until "hero" on "ground"; press f; expect "shot" appeared': True,
        "hold left 10f; expect player moved left 115 to 125": True,
        'start holding right; wait until "hero" near "slime" 50 2s; release right; expect "hero" moved right 600': True,
        'press x; press i; hold left 20f; expect "hero" moved left': False,
        'hold right 15f; expect "slime" appeared': False,
        'start holding right; wait 12f; release right; expect "coin" gone': False,
        'press r; expect "hero" jumped': False,
        'press b; wait 5f; expect "hero" on "ground"': False,
    }
    cases = {NAMES + text: holds for text, holds in cases.items()}
    assert wrong_verdicts(tmp_path, scroller(tmp_path), cases) == {}


def test_bricks_that_scroll_fast_are_not_seen_to_go_the_other_way(tmp_path):
    cases = {
        "hold right 9f; expect something green moved right": False,
        "hold right 9f; expect something green moved left 100": True,
    }
    assert wrong_verdicts(tmp_path, scroller(tmp_path), cases) == {}


def test_things_are_found_by_their_colours_in_a_game_that_is_only_pixels(tmp_path):
    cases = {
        NAMES + 'press space; expect "hero" jumped 50; press f; expect "shot" appeared': True,
        NAMES + 'press f; expect "hero" moved up': False,
    }
    assert wrong_verdicts(tmp_path, scroller(tmp_path, raw=True), cases) == {}


def test_a_phones_picture_does_not_change_as_real_time_passes(tmp_path):
    setup = venue(tmp_path, write_page(tmp_path / "game", BOARD))
    scenario = read_text_scenario('window phone\nexpect text "On a phone"\nexpect game fits')
    with open_tab(setup.tab_options(0)) as tab:
        stage_scenario(tab, setup.open_game, "basic", scenario, PageSetup(0))[0].perform(scenario.steps)
        first = Screenshot.take(tab)
        time.sleep(1.5)  # A phone's scroll bar would have faded by now.
        assert Screenshot.take(tab).jpeg == first.jpeg


def test_a_game_of_elements_is_played_by_name_with_any_device(tmp_path):
    cases = {
        'drag "A♠" to "Spades"; expect "A♠" gone; expect number "Moves" rose; expect "K♥" in sight; '
        'name "piece" at 20 310; click "piece"; expect "pawn" moved right 190; expect "piece" below "pile"; '
        'hold pad-a+stick-left 2f; expect text "Left kick"; '
        'fps 30; move to "Left kick"; wait 2f; press x; wait 1s; expect number "Frames" rose 34; '
        'scroll to 5000; expect text "Foot"': True,
        'drag "K♥" to "Spades"; expect "K♥" gone': False,
        "press s; expect no sound; wait until sound 1s": True,
        'click 20 310; expect "pawn" gone': False,
        "press s; expect sound": False,
        'fps 30; move to "Moves"; wait 2f; press x; wait 1s; expect number "Frames" at least 1; '
        'expect number "Frames" rose 60': False,
        'press a; wait 1s; expect text "Game over"; press x; wait 1s; expect no text "Game over"': True,
        'window phone; expect text "On a phone"; expect game fits; screenshot "a"; expect picture like "a" top': True,
        "window phone; press w; expect game fits": False,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", BOARD), cases) == {}


def test_a_failure_says_how_to_name_a_thing_after_any_error_and_lists_no_root_as_a_button(tmp_path):
    page = """<div id=root><button>Deal</button> Score: 0</div><script>onkeydown = () => missing();
    for (const name in root) if (name.startsWith("on")) root.addEventListener(name.slice(2), () => {});</script>"""
    [played] = play(tmp_path, write_page(tmp_path / "game", page), ['press x; expect "hero" moved']).values()
    assert played.detail.startswith("By the end of line 1, `press x`, the game had thrown")
    assert [item.text for item in played.sight.screen.items if item.kind is ItemKind.CONTROL] == ["Deal"]
    assert played.holds is False
    assert 'name "hero" red' in played.detail


@pytest.mark.parametrize("form", [form for form in Form if form.is_expectation])
def test_any_expectation_can_be_waited_for(form):
    words = {"TEXT": '"a"', "THING": "player", "OTHER": '"b"', "TREND": "rose", "BOUND": "least", "EDIT": "placed"}
    words |= {"TURN": "up", "LIKENESS": "like", "REGION": "top", "RELATION": "on", "SIDE": "left", "CHECK": "hud"}
    line = " ".join(words.get(part, "5" if part.isupper() else part) for part in form.parts[1:] if part[0] != "[")
    steps = parse_scenario(f"wait until {line}\nwait until {line} 2s", "", "", ["hud"], captions=["a"]).steps
    assert [(step.form, step.patience) for step in steps] == [(form, "10s"), (form, "2s")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("window tablet", "line 1: 'tablet' is not a window"),
        ("window 1920x1080\nclick 1900 5\nwindow phone\nclick 1900 5", "line 4: '1900' does not fit .* up to 389"),
        ("fps 0", "a number up to 360"),
        ("expect hero moved", "a thing's name in quotes"),
        ("press pad-q", "Did you mean 'pad-"),
    ],
)
def test_a_wrong_line_says_what_it_needs(text, message):
    with pytest.raises(UsageError, match=message):
        parse_scenario(text, "", "", [])

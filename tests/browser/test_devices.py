"""Drag and drop, the repeat of a key, the gamepad and other windows, with real input and with synthetic."""

import json

import pytest

from playproof.browser.game import locate_game
from playproof.browser.keys import Button
from playproof.browser.session import TabOptions
from playproof.browser.shape import parse_window
from playproof.errors import UsageError
from tests.checking import write_page

PAGE = """<meta name="viewport" content="width=device-width"><body style="margin: 0">
<style>div { position: absolute; top: 0; width: 100px; height: 100px }</style>
<div id="card" draggable="true"></div><div id="pile" style="left: 200px"></div>
<p id="out" style="position: absolute; top: 120px; width: 300px; overflow-wrap: anywhere"></p>
<script>
  const seen = [], note = (...what) => (seen.push(what), out.innerText = JSON.stringify(seen));
  const PARTS = {
    drag() {
      card.ondragstart = (event) => event.dataTransfer.setData("text/plain", "ace");
      card.ondragend = (event) => note("end", event.dataTransfer.dropEffect !== "none");
      pile.ondragover = (event) => event.preventDefault();
      pile.ondrop = (event) => note("drop", event.dataTransfer.getData("text/plain"), event.isTrusted);
      onmouseup = onclick = (event) => note(event.type);
    },
    clicks() {
      onclick = ondblclick = (event) => note(event.type, event.detail);
    },
    keys() {
      onkeydown = (event) => note(event.key, event.keyCode, event.repeat, Math.round(performance.now()));
    },
    pad() {
      addEventListener("gamepadconnected", ({ gamepad }) => note(gamepad.mapping));
      addEventListener("gamepaddisconnected", () => note("gone"));
      setInterval(() => {
        const [pad] = navigator.getGamepads();
        note(pad && [pad.buttons.findIndex((button) => button.pressed), ...pad.axes]);
      }, 99);
    },
    window() {
      onpointerdown = (event) => {
        const phone = [/Mobile/.test(navigator.userAgent), matchMedia("(pointer: coarse)").matches];
        note(innerWidth, innerHeight, devicePixelRatio, ...phone, event.pointerType, event.x, event.y);
      };
    },
  };
  PARTS[location.search.slice(1)]();
</script>"""


@pytest.fixture(scope="module", params=["os", "synthetic"])
def options(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    return TabOptions(locate_game(str(write_page(folder / "game", PAGE))), 0, request.param, folder)


@pytest.fixture
def tab(warm_browser, options):
    with warm_browser.open_tab(options) as tab:
        yield tab


def begin(tab, part):
    tab.url = f"{tab.url.partition('?')[0]}?{part}"
    tab.open()


def seen(tab):
    """What the page has noted, which playing the tape again must give too."""
    noted = tab.view.words()[0].text
    tab.replay(tab.tape)
    assert tab.view.words()[0].text == noted
    return json.loads(noted)


def click(tab, x, y):
    tab.input.move_to(x, y)
    tab.input.hold(Button.LEFT, True)
    tab.input.hold(Button.LEFT, False)


def test_a_dragged_element_drops_on_a_target_and_nowhere_else(tab):
    begin(tab, "drag")
    for end, given_up in ((250, False), (450, False), (250, True)):
        tab.input.move_to(50, 50)
        tab.input.hold(Button.LEFT, True)
        for x in (52, 80, end):
            tab.input.move_to(x, 50)
            tab.clock.step(1)
        if given_up:
            tab.input.hold("escape", True)
            tab.input.hold("escape", False)
        tab.input.hold(Button.LEFT, False)
    click(tab, 250, 50)
    assert seen(tab) == [["drop", "ace", True], ["end", True], ["end", False], ["end", False], ["mouseup"], ["click"]]


def test_a_double_click_is_two_clicks_close_together_on_the_stepped_clock(tab):
    begin(tab, "clicks")
    for frames in (60, 6, 0):
        click(tab, 600, 400)
        tab.clock.step(frames)
    assert seen(tab) == [["click", 1], ["click", 1], ["click", 2], ["dblclick", 2]]


def test_a_held_key_repeats_on_the_stepped_clock_until_it_is_let_go(tab):
    begin(tab, "keys")
    tab.input.hold("d", True)
    tab.clock.step(35)
    tab.input.hold("d", False)
    tab.input.hold("shift", True)
    tab.clock.step(60)
    repeats = [["d", 68, True, time] for time in (500, 533, 567)]
    assert seen(tab) == [["d", 68, False, 0], *repeats, ["Shift", 16, False, 583]]


def test_a_key_that_was_left_held_in_one_game_is_no_repeat_in_the_next(warm_browser, options):
    for _ in range(2):
        with warm_browser.open_tab(options) as tab:
            begin(tab, "keys")
            tab.input.hold("e", True)
            assert json.loads(tab.view.words()[0].text) == [["e", 69, False, 0]]


def test_a_gamepad_connects_and_has_buttons_and_sticks(tab):
    begin(tab, "pad")
    tab.clock.step(6)
    tab.input.gamepad("start", 1)
    tab.input.gamepad("left-y", -0.5)
    tab.clock.step(6)
    tab.input.connect_gamepad(False)
    assert seen(tab) == [[None], ["standard"], [[9, 0, -0.5, 0, 0]], ["gone"]]


def test_the_window_takes_any_size_or_is_a_phone(tab):
    begin(tab, "window")
    click(tab, 1200, 700)
    for window, place in (("1920x1080", (1900, 1000)), ("800x500", (700, 400)), ("phone", (300, 800))):
        tab.input.set_window(window)
        click(tab, *place)
    assert seen(tab) == [
        [1280, 720, 1, False, False, "mouse", 1200, 700],
        [1920, 1080, 1, False, False, "mouse", 1900, 1000],
        [800, 500, 1, False, False, "mouse", 700, 400],
        [390, 844, 3, True, True, "touch", 300, 800],
    ]


@pytest.mark.parametrize("text", ["", "800", "tablet", "10x10", "9000x600", "-800x600"])
def test_a_window_that_cannot_be_is_refused(text):
    with pytest.raises(UsageError, match="window"):
        parse_window(text)

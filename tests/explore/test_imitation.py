"""The search imitates input inside the page. That is of use only if a game cannot tell it from real input."""

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.explore.inputs import click, drag, move, press, to_tape, touch
from playproof.explore.search_page import SearchPage
from tests.checking import write_page

PAGE = """<style>body > * { position: absolute; top: 0; width: 100px; height: 100px; box-sizing: border-box }</style>
<canvas id="view" style="left: 0; touch-action: none"></canvas>
<button id="go" style="left: 100px"></button>
<input id="field" style="left: 200px"><div id="card" draggable="true" style="left: 300px"></div>
<div id="pile" style="left: 400px"></div>
<script>
  var heard = [], frame = 0;
  requestAnimationFrame(function count() { frame++; requestAnimationFrame(count); });
  const KEY = "key code keyCode which repeat shiftKey", MOUSE = "clientX clientY offsetX button buttons";
  for (const [types, fields] of [
    ["keydown keypress keyup", KEY], ["input submit drop dragstart", ""], ["touchstart touchend", ""],
    ["pointerdown pointerup pointercancel", "pointerType"], ["mousedown mouseup click dblclick", MOUSE],
    ["contextmenu", "clientX button"], ["mousemove", "clientX clientY buttons"], ["dragend", ""],
  ]) {
    for (const type of types.split(" ")) {
      addEventListener(type, (event) => {
        const values = fields.split(" ").map((name) => event[name]);
        heard.push([frame, type, event.target.id, field.value, ...values].join(" "));
      });
    }
  }
  pile.ondragover = (event) => event.preventDefault();
</script>"""
VIEW, BUTTON, FIELD, CARD, PILE = ((50 + 100 * index, 50) for index in range(5))
PLAYS = {
    "keys": (*press("a"), *press("left"), *press("space"), *press("shift", "w"), *press("1"), *press("enter")),
    "a held key": press("right", frames=40),
    "clicks": (*click(VIEW), 40, *click((60, 70), "mouse-right"), move(PILE)),
    "a double click": (*click(VIEW), *click(VIEW)),
    "a button with the focus": (*click(BUTTON), *press("space"), *press("enter")),
    "typing": (*click(FIELD), *press("h"), *press("i"), *press("backspace")),
    "a drag": drag(VIEW, (90, 90)),
    "drag and drop": drag(CARD, PILE),
    "touches": (*touch(VIEW), 40, *touch((20, 20), (90, 20))),
}


@pytest.fixture(scope="module")
def tab(warm_browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imitation")
    game = locate_game(str(write_page(folder / "game", PAGE)))
    with warm_browser.open_tab(TabOptions(game, 0, "os", folder / "cache")) as tab:
        yield tab


def heard(tab):
    with tab.added_script("") as script:
        return script.evaluate("heard")


@pytest.mark.parametrize("name", PLAYS)
def test_imitated_input_gives_the_same_events_in_the_same_frames(tab, name):
    inputs, page = (2, *PLAYS[name], 2), SearchPage(tab, imports=False)
    with page.lent():
        page.go(inputs)
        imitated = heard(tab)
    tab.replay(to_tape(inputs))
    assert imitated
    assert "\n".join(imitated) == "\n".join(heard(tab))

"""Plays a scenario's steps, and stops at the first that does not hold."""

from collections.abc import Callable
from itertools import takewhile

from playproof.browser.keys import Button
from playproof.browser.screen import Kind
from playproof.playtest.edits import aim_at_block
from playproof.playtest.findings import Finding, Shot
from playproof.playtest.gauge import TURNS
from playproof.playtest.player import Player
from playproof.playtest.scenario.expectations import Witness
from playproof.playtest.scenario.parser import frames_in
from playproof.playtest.scenario.steps import Form, Scenario, Step
from playproof.playtest.starting import Entry, await_screen
from playproof.playtest.terrain import find_open_ground

# Steps that measure against the world need the player to have landed in it.
IN_THE_WORLD = (Form.MOVED, Form.JUMPED, Form.BLOCK, Form.AIM)


def perform(
    scenario: Scenario, player: Player, *, start: Callable[[], Entry], check: Callable[[str], Finding]
) -> Finding:
    shots: list[Shot] = []
    said: list[str] = []
    witness = Witness(player, set())
    for index, step in enumerate(scenario.steps):
        if step.form.is_action:
            following = takewhile(lambda later: not later.form.is_action, scenario.steps[index + 1 :])
            witness = Witness(player, {later.form for later in following})
        if step.form is Form.SCREENSHOT:
            shots.append(player.snap(step.values.get("TEXT", f"Line {step.line}")))
            continue
        if step.form.is_expectation:
            finding = check(step.values["CHECK"]) if step.form is Form.CHECK else witness.testify(step)
            said.append(f"Line {step.line} holds: {finding.detail}")
        else:
            problem = _act(step, player, witness, start)
            finding = Finding(problem is None, problem or "")
            if step.form is Form.START and not problem and any(each.form in IN_THE_WORLD for each in scenario.steps):
                player.rest()
        if not finding.holds:
            shown = finding.shots or (player.snap(f"At line {step.line}"),)
            return Finding(finding.holds, f"Line {step.line}, `{step.source}`: {finding.detail}", (*shots, *shown))
    detail = " ".join(said) if said else "Every step was played. The scenario expects nothing."
    return Finding(True, detail, tuple(shots) or (player.snap("The end"),))


def _act(step: Step, player: Player, witness: Witness, start: Callable[[], Entry]) -> str | None:
    """Gives the reason if the step could not be done."""
    values, tab = step.values, player.tab
    button = Button(values.get("BUTTON", Button.LEFT))
    match step.form:
        case Form.START:
            entry = start()
            return None if entry.playing else f"The game did not get into play after {entry.story or 'waiting'}."
        case Form.RELOAD:
            tab.reload()
            player.has_played = True
            await_screen(tab)
        case Form.FIND_OPEN_GROUND:
            find_open_ground(player)
        case Form.AIM:
            return None if aim_at_block(player) else "There is no block in reach this way."
        case Form.FACE:
            player.face(float(values["ANGLE"]), 0)
        case Form.LOOK:
            right, up = TURNS[values["TURN"]]
            player.look(right * float(values["NUMBER"]), up * float(values["NUMBER"]))
        case Form.CLICK_TEXT:
            return _click_text(player, values["TEXT"])
        case Form.CLICK_POINT:
            player.click(int(values["X"]), int(values["Y"]), button)
        case Form.CLICK:
            player.click(*tab.screen().middle, button)
        case Form.PRESS | Form.HOLD:
            held = [Button(key[6:]) if key.startswith("mouse-") else key for key in values["KEYS"].split("+")]
            with player.holding(*held):
                witness.wait(frames_in(values.get("TIME", "70ms")))
        case Form.WHEEL:
            tab.wheel(values["NOTCH"] == "down")
            tab.step(4)
        case Form.WAIT:
            witness.wait(frames_in(values["TIME"]))
    return None


def _click_text(player: Player, text: str) -> str | None:
    screen, wanted = player.tab.screen(), text.casefold()
    found = [item for item in screen.items if wanted in item.text.casefold()]
    if not found:
        return f"The screen does not say that. It says: {' / '.join(screen.texts)[:300] or 'nothing'}"
    if player.tab.locked:
        return "The mouse is captured, so there is no pointer to click with. Press escape first."
    player.click_on(min(found, key=lambda item: (len(item.text), item.kind is not Kind.CONTROL)))
    return None

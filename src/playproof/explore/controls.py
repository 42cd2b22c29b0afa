"""Finds a game's controls and its player, by playing the same frames with each key and without it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from string import ascii_lowercase

from playproof.explore.inputs import MOUSE, Inputs, joined, move, press, released, without_presses
from playproof.explore.opening import Opening
from playproof.explore.scenes import SCENE_FRAMES, Scene, Thing, Trace
from playproof.explore.search_page import KEY_EVENTS, SearchPage
from playproof.explore.source import Source
from playproof.explore.told import ARROWS, DRAG, WASD, ToldControl, read_told

TRIAL_FRAMES = 18
TRIALS = 4
# Pixels. A thing that a key has shifted by less has not been moved by it.
LEAST_SHIFT = 2
# A game is paused, begun again or silenced by these, so the search presses them seldom.
SELDOM = ("enter", "escape", "p", "r", "m", "tab")
KEY_NUMBERS = {16: "shift", 17: "ctrl", 32: "space"} | {65 + index: each for index, each in enumerate(ascii_lowercase)}
KEY_IN_CODE = re.compile(
    r"""["'`.](?:Key([A-Z])|Digit(\d)|(Shift)(?:Left)?)\b|"""
    r"""(?:[kK]ey\w*(?:\(\))?\s*={2,3}\s*|case |[kK]eys\w*\[)["'](\w)["']"""
)
NUMBER_IN_CODE = re.compile(r"(?:[kK]eyCode\s*={2,3}\s*|[kK]ey\w*[(\[]\s*|KEY_\w+\s*[=:]\s*|\b[A-Z]+:\s*)(\d\d)\b")
MOST_ACTIONS = 5
BLINKING_FRAMES = 150


@dataclass
class Controls:
    """What play has shown of a game's controls."""

    start: Inputs
    """The input up to the first moment at which the controls work."""
    told: list[ToldControl]
    working: dict[str, int] = field(default_factory=dict)
    """Each key that has changed the picture, and how many frames after `start` it first did."""
    ways: dict[str, str] = field(default_factory=dict)
    """The key that sends the player left, right, up or down."""
    shifts: dict[str, tuple[float, float]] = field(default_factory=dict)
    """How far each key moves the player across the window, in the frames of one trial."""
    actions: list[str] = field(default_factory=list)
    rare: list[str] = field(default_factory=list)
    """Keys that the game tells of or listens for, and that are not known to do anything."""
    player: list[int] = field(default_factory=list)
    """The looks of the player, the likeliest first."""
    home: tuple[int, int] | None = None
    """Where in the window the player begins."""
    clicks: bool = False
    drags: bool = False
    points: bool = False
    """Whether the position of the pointer alone does something."""
    touches: bool = False
    stepwise: bool = False
    """Whether nothing moves until the player does."""


def trial(key: str) -> Inputs:
    return (*press(key, frames=TRIAL_FRAMES), SCENE_FRAMES) * TRIALS


def find_controls(page: SearchPage, opening: Opening, source: Source) -> Controls:
    response = opening.response
    waited = sum(each for each in (response.start if response else ()) if isinstance(each, int))
    lead = waited + response.frame - sum(each for each in opening.inputs if isinstance(each, int)) if response else 0
    # A first answer that comes late is that of a later gesture, unless the game was counting down.
    late = response is not None and lead > 2 * TRIAL_FRAMES * TRIALS and response.gesture.name.startswith("pressing")
    start = joined((*opening.inputs, lead - 2)) if late else released(opening.inputs)
    controls = Controls(start, read_told(text.item.text for text in opening.texts))
    idle = page.trace(start, without_presses(trial("left")))
    controls.stepwise = len(set(idle.digests)) < 4
    told = [key for each in controls.told for key in each.keys if key not in (DRAG, MOUSE)]
    traces = {key: _try(page, controls, key, idle) for key in ("right", "left", "up", "down", "space")}
    for arrow, letter in zip(ARROWS, WASD, strict=True):
        if arrow not in controls.working and (letter in told or not set(ARROWS) & set(controls.working)):
            traces[letter] = _try(page, controls, letter, idle)
    _find_player(controls, traces, idle)
    if not controls.player and (across := [key for key in ("right", "left") if key in controls.working]):
        # A player who has just appeared may be blinking.
        later = (*start, BLINKING_FRAMES)
        idle_later = page.trace(later, without_presses(trial("left")))
        traces = {key: page.trace(later, trial(key), idle_later) for key in across[:1]}
        _find_player(controls, traces, idle_later)
    others = [key for key in dict.fromkeys([*told, *_keys_in(source)]) if key not in (*ARROWS, *WASD, "space")]
    space = ["space"] if "space" in controls.working or "space" in told else []
    controls.actions = [*space, *(key for key in others if key in told and key not in SELDOM)][:MOST_ACTIONS]
    controls.rare = [key for key in ("space", *others) if key not in (*controls.actions, *SELDOM)]
    if any(
        "enter" in each.keys and not re.search("(?i)start|begin|play|continue|next", each.words)
        for each in controls.told
    ):
        controls.rare += ["enter"] * 3
    _find_pointer(page, controls, opening, idle.scene_at(0))
    return controls


def _try(page: SearchPage, controls: Controls, key: str, idle: Trace) -> Trace:
    if not page.heard & KEY_EVENTS:
        return idle
    trace = page.trace(controls.start, trial(key), idle)
    if (parted := trace.parts_from(idle)) is not None:
        controls.working[key] = parted
    return trace


def _keys_in(source: Source) -> list[str]:
    """The keys that the game's code seems to ask about. An engine names them all, and so tells nothing."""
    keys: list[str] = []
    for text in source.scripts.values():
        named = [found[found.lastindex or 0].lower() for found in KEY_IN_CODE.finditer(text)]
        named += [KEY_NUMBERS[int(found[1])] for found in NUMBER_IN_CODE.finditer(text) if int(found[1]) in KEY_NUMBERS]
        keys += named if len(set(named)) < 20 else ["z", "x", "shift", "e"]
    return [key for key in keys if key.isascii() and key != "_"]


def _find_player(controls: Controls, traces: dict[str, Trace], idle: Trace) -> None:
    """The player is the thing that most keys shift. Where the view follows it, it is the one that stays."""
    votes: dict[int, float] = defaultdict(float)
    shifts: dict[str, dict[int, tuple[float, float]]] = {}
    partings = {key: parted for key, trace in traces.items() if (parted := trace.parts_from(idle)) is not None}
    for key, parted in partings.items():
        frame = parted + TRIAL_FRAMES - SCENE_FRAMES
        scene, still = traces[key].scene_at(frame), idle.scene_at(frame)
        shifts[key] = shifts_between(scene, still)
        moved = {look: shift for look, shift in shifts[key].items() if max(map(abs, shift)) >= LEAST_SHIFT}
        against = {"right": -1, "left": 1, "d": -1, "a": 1}.get(key, 0)
        scenery = {look for look, shift in moved.items() if shift[0] * against > 0}
        for look in moved.keys() - scenery:
            votes[look] += 0.5 if key == "space" else 1 / max(1, len(moved.keys() - scenery) - 4)
        if len(scenery) > 2 and (middle := _most_central(scene, shifts[key].keys() - scenery)):
            votes[middle.look] += 1
    area = {thing.look: thing.width * thing.height for thing in idle.between(0, 2 * TRIAL_FRAMES).things}
    ranked = sorted(votes, key=lambda look: (-round(votes[look], 1), -min(area.get(look, 0), 5000)))
    controls.player = [look for look in ranked if votes[look] >= votes[ranked[0]] / 2][:4]
    for key, parted in partings.items():
        frame = parted + TRIAL_FRAMES - SCENE_FRAMES
        alike = [each for each in idle.scene_at(frame).things if [each.look] == controls.player[:1]]
        left_behind = [each for each in alike if each not in traces[key].scene_at(frame).things]
        controls.home = controls.home or next(((each.x, each.y) for each in left_behind), None)
        controls.shifts[key] = next((shifts[key][look] for look in controls.player if look in shifts[key]), (0, 0))
    for arrow, letter in zip(ARROWS, WASD, strict=True):
        if found := [each for each in (arrow, letter) if each in controls.working]:
            controls.ways[arrow] = found[0]
    if "up" not in controls.ways and controls.shifts.get("space", (0, 0))[1] <= -LEAST_SHIFT:
        controls.ways["up"] = "space"
    # A wall, or the floor, may have been in the way.
    pair = ARROWS if set(ARROWS) & set(controls.working) or not controls.working else WASD
    for arrow, key in zip(ARROWS, pair, strict=True):
        controls.ways.setdefault(arrow, key)


def shifts_between(scene: Scene, before: Scene) -> dict[int, tuple[float, float]]:
    """For each kind of thing of which only a few are not where they were, the largest shift of one."""
    shifts: dict[int, tuple[float, float]] = {}
    for look in sorted(scene.looks & before.looks):
        now, then = ([thing for thing in each.things if thing.look == look] for each in (scene, before))
        new, old = [each for each in now if each not in then], [each for each in then if each not in now]
        if len(new) == len(old) <= 12 and max(now[0].width, now[0].height) < scene.stage[2] / 2:
            moves = [(one.x - other.x, one.y - other.y) for one, other in zip(new, old, strict=True)]
            shifts[look] = max(moves, key=lambda shift: abs(shift[0]) + abs(shift[1]), default=(0, 0))
    return shifts


def _most_central(scene: Scene, looks: set[int]) -> Thing | None:
    left, top, width, height = scene.stage
    things = (thing for thing in scene.things if thing.look in looks and min(thing.width, thing.height) > 8)
    return min(
        things, key=lambda each: abs(each.x - left - width / 2) + abs(each.y - top - height / 2) / 2, default=None
    )


def _find_pointer(page: SearchPage, controls: Controls, opening: Opening, scene: Scene) -> None:
    told = {key for each in controls.told for key in each.keys}
    name = opening.response.gesture.name if opening.response else ""
    controls.touches = name in ("tapping", "swiping")
    controls.drags = (
        name in ("dragging", "swiping") or DRAG in told or ("dragstart" in page.heard and not controls.working)
    )
    controls.clicks = name.startswith(("clicking", "tapping")) or MOUSE in told or not controls.working
    if page.heard & {"mousemove", "pointermove"} and not scene.eye:
        left, top, width, height = scene.stage
        places = [(left + share * width, top + share * height) for share in (0.25, 0.7)]
        inputs = tuple(entry for place in places for entry in (move(place), TRIAL_FRAMES))
        idle = page.trace(controls.start, without_presses(trial("left")))
        controls.points = page.trace(controls.start, inputs, idle).parts_from(idle) is not None

"""Tells whether what a scenario expects has happened since its last action began."""

from collections.abc import Callable, Collection, Mapping

from playproof.browser.screen import Screen
from playproof.browser.tab import Tape
from playproof.playtest.controls import FEWEST_PIXELS
from playproof.playtest.edits import Edit, compare, take_aim
from playproof.playtest.findings import Finding, Shot
from playproof.playtest.gauge import BEARINGS, TURNS, Offset, wrapped
from playproof.playtest.player import JUMP_FRAMES, Player, read_leap
from playproof.playtest.scenario.motion import movements
from playproof.playtest.scenario.reading import Reading
from playproof.playtest.scenario.steps import Form, Shows, Step
from playproof.playtest.scenario.values import area_of, frames_in
from playproof.playtest.scenario.views import View

EDITS = {"removed": (Edit.REMOVED,), "placed": (Edit.PLACED,), "changed": (Edit.REMOVED, Edit.PLACED)}
LEAST_BLOCKS = 0.15
LEAST_DEGREES = 2.0
LEAST_PIXELS = 4
# Percent. The rest is 900 pixels of the whole window: the digits of a timer, and less than a sprite that has moved.
LIKENESS = 99.9
# A game may take a moment to show what an action did.
GRACE_FRAMES = 20
PATIENCE, GLANCE_FRAMES = "10s", 10
UNSEEN = "There is no action before it, or the view cannot be followed."

# These compare with something that must be measured before the action, at a cost in frames.
PREPARED = frozenset({Form.MOVED, Form.JUMPED, Form.TURNED, Form.BLOCK, Form.THING_MOVED})
COUNTED = frozenset({Form.TREND, Form.UNTIL_TREND, Form.UNCHANGED})


class Witness:
    """Made just before an action. It notes what the expectations that follow will need, and no more."""

    def __init__(self, player: Player, expected: Collection[Form], opening: Tape | None = None) -> None:
        self._player = player
        self.expected = frozenset(expected)
        self._follows = bool(self.expected & {Form.MOVED, Form.JUMPED})
        if Form.TURNED in expected:
            _ = player.mouse  # Learning the mouse moves the view, so it comes before the mark.
        self._aim = take_aim(player) if Form.BLOCK in expected else None
        self._view = View.take(player.tab) if Form.THING_MOVED in expected else View(b"", Screen())
        self._mark = player.gauge.mark() if self._follows or Form.TURNED in expected else None
        self._screen = player.tab.screen() if self.expected & COUNTED else Screen()
        self._opening = list(player.tab.tape) if opening is None else opening
        self._path: list[Offset] = []
        self.set_aside: Tape | None = None
        """The play itself, while the tab is at its twin without the action."""

    def wait(self, frames: int) -> None:
        if self._follows and frames > 0:
            self._path += self._player.gauge.follow(self._mark, frames)
        else:
            self._player.tab.step(frames)

    def testify(self, step: Step, pictures: Mapping[str, View], before_reload: Screen) -> Finding:
        values = step.values
        if step.form.shows is Shows.TEXT:
            return self._read(step, Reading(step, before_reload if step.form is Form.KEPT else self._screen))
        match step.form:
            case Form.MOVED:
                return self._moved(values.get("WAY"), float(values.get("NUMBER", LEAST_BLOCKS)))
            case Form.TURNED:
                return self._turned(values.get("TURN"), float(values.get("NUMBER", LEAST_DEGREES)))
            case Form.JUMPED:
                return self._jumped()
            case Form.BLOCK:
                return self._edited(values["EDIT"])
            case Form.THING_MOVED:
                return self._soon(lambda: self._thing_moved(step), (0, 7, 11))
            case Form.CHANGED | Form.CHANGED_IN_BOX:
                return self._changed(area_of(step))
            case Form.LIKE | Form.LIKE_IN_BOX:
                return self._like(step, pictures.get(values["TEXT"]))
        log = self._player.tab.traffic.log
        errors = log.thrown or log.caught
        return Finding(not errors, f"The game threw: {errors}." if errors else "Nothing threw.")

    def _soon(self, look: Callable[[], Finding], waits: Collection[int]) -> Finding:
        for frames in waits:
            self.wait(frames)
            if (finding := look()).holds:
                break
        return finding

    def _read(self, step: Step, reading: Reading) -> Finding:
        waits = [GRACE_FRAMES] if step.form is Form.UNCHANGED else [1, GRACE_FRAMES]
        if step.form.parts[0] == "wait":
            waits = [1, *[GLANCE_FRAMES] * -(-frames_in(step.values.get("TIME", PATIENCE)) // GLANCE_FRAMES)]
        return self._soon(lambda: reading.of(self._player.tab.screen()), waits)

    def _moved(self, way: str | None, least: float) -> Finding:
        self.wait(1)
        if not self._path:
            return Finding(None, f"{UNSEEN} In a flat game, write `expect something moved`.")
        end = self._path[-1]
        if way in BEARINGS:
            on_course = abs(wrapped(end.bearing - BEARINGS[way])) <= self._player.gauge.tolerance + 10
            holds = on_course and end.distance >= least
        else:
            holds = {"up": end.up, "down": -end.up, None: max(end.distance, abs(end.up))}[way] >= least
        return Finding(holds, f"The player moved {end.forward:.1f} forward, {end.right:.1f} right and {end.up:.1f} up.")

    def _turned(self, way: str | None, least: float) -> Finding:
        turn = self._player.gauge.turned(self._mark) if self._mark is not None else None
        if turn is None:
            return Finding(None, UNSEEN)
        along = turn.right * TURNS[way][0] + turn.up * TURNS[way][1] if way else turn.size
        return Finding(along >= max(0.97 * least, 0.7 * turn.size), f"The view turned {turn}.")

    def _jumped(self) -> Finding:
        for _ in range(0, JUMP_FRAMES, 12):
            self.wait(12)
            if not self._path:
                return Finding(None, f"{UNSEEN} In a flat game, write `expect something moved up`.")
            if (leap := read_leap(self._path)).landed:
                break
        return Finding(
            leap.is_jump, f"The player rose {leap.rise:.1f} blocks and {'came' if leap.landed else 'never came'} down."
        )

    def _edited(self, wanted: str) -> Finding:
        if self._aim is None:
            return Finding(None, UNSEEN)
        self.wait(GRACE_FRAMES)
        edit = compare(self._player, self._aim, take_aim(self._player))
        return Finding(edit in (*EDITS[wanted], Edit.CHANGED), f"{edit.value.capitalize()}.")

    def _thing_moved(self, step: Step) -> Finding:
        colour, way, now = (
            step.values.get("COLOUR"),
            step.values["TURN"],
            View.take(self._player.tab, self._view.top).jpeg,
        )
        right, up = TURNS[way]
        moves = movements(self._view.jpeg, now, colour)
        farthest = max((dx * right - dy * up for dx, dy in moves), default=0.0)
        thing = f"thing {colour}" if colour else "thing"
        if farthest >= float(step.values.get("NUMBER", LEAST_PIXELS)):
            return Finding(True, f"Some{thing} moved {farthest:.0f} pixels {way}.")
        others = "; ".join(dict.fromkeys(f"{dx:.0f} right and {dy:.0f} down" for dx, dy in moves[:3]))
        detail = f"No{thing} moved {way} so far. Seen, in pixels: {others}." if moves else f"No{thing} moved."
        return Finding(False, detail, (Shot("Before the action", self._view.jpeg), Shot("After it", now)))

    def _changed(self, area: tuple[slice, slice]) -> Finding:
        """Plays the same frames again without the action, so that what moves by itself does not count."""
        tab = self._player.tab
        self.wait(GRACE_FRAMES)
        frame, played = tab.frame, View.take(tab)
        self.set_aside = list(tab.tape)
        tab.replay(self._opening)
        tab.step(frame - tab.frame)
        idle = View.take(tab, played.top)
        differs, only_words = idle.against(played, area)
        pixels = int(differs.sum())
        shots = (Shot("Without the action", idle.jpeg), Shot("With it", played.jpeg))
        return Finding(
            pixels >= FEWEST_PIXELS,
            f"{pixels:,} pixels there differ from the same frame without it.",
            shots,
            only_words=only_words,
        )

    def _like(self, step: Step, saved: View | None) -> Finding:
        name = step.values["TEXT"]
        if saved is None:
            return Finding(None, f"The screenshot '{name}' was not taken.")
        now = View.take(self._player.tab, saved.top)
        differs, only_words = saved.against(now, area_of(step))
        same = 100 - 100 * float(differs.mean())
        least = float(step.values.get("SHARE", str(LIKENESS)).rstrip("%"))
        detail = f"{same:.2f}% of the picture there is as in '{name}', and alike means {least:g}% or more."
        return Finding(
            (same >= least) == (step.values["LIKENESS"] == "like"),
            detail,
            (Shot(name, saved.jpeg), Shot("Now", now.jpeg)),
            only_words=only_words,
        )

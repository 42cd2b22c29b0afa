"""Tells whether what a scenario expects has happened since its last action began."""

from playproof.browser.display import HEIGHT, WIDTH
from playproof.playtest.controls import FEWEST_PIXELS
from playproof.playtest.edits import Edit, compare, take_aim
from playproof.playtest.findings import Finding, Shot
from playproof.playtest.gauge import BEARINGS, TURNS, Offset, wrapped
from playproof.playtest.pictures import changed
from playproof.playtest.player import JUMP_FRAMES, Player, read_leap
from playproof.playtest.scenario.steps import REGIONS, Form, Step

EDITS = {"removed": (Edit.REMOVED,), "placed": (Edit.PLACED,), "changed": (Edit.REMOVED, Edit.PLACED)}
LEAST_BLOCKS = 0.15
LEAST_DEGREES = 2.0
# A game may take a moment to show what an action did.
GRACE_FRAMES = 20
UNSEEN = "There is no action before it, or the view cannot be followed."


class Witness:
    """Made just before an action. It notes what the expectations that follow will need, and no more."""

    def __init__(self, player: Player, expected: set[Form]) -> None:
        self._player = player
        self._follows = bool(expected & {Form.MOVED, Form.JUMPED})
        if Form.TURNED in expected:
            _ = player.mouse  # Learning the mouse moves the view, so it comes before the mark.
        self._aim = take_aim(player) if Form.BLOCK in expected else None
        self._mark = player.gauge.mark() if self._follows or Form.TURNED in expected else None
        self._opening = list(player.tab.tape)
        self._path: list[Offset] = []

    def wait(self, frames: int) -> None:
        if self._follows:
            self._path += self._player.gauge.follow(self._mark, frames)
        else:
            self._player.tab.step(frames)

    def testify(self, step: Step) -> Finding:
        values = step.values
        match step.form:
            case Form.MOVED:
                return self._moved(values.get("WAY"), float(values.get("NUMBER", LEAST_BLOCKS)))
            case Form.TURNED:
                return self._turned(values.get("TURN"), float(values.get("NUMBER", LEAST_DEGREES)))
            case Form.JUMPED:
                return self._jumped()
            case Form.BLOCK:
                return self._edited(values["EDIT"])
            case Form.TEXT | Form.NO_TEXT:
                return self._text(values["TEXT"], wanted=step.form is Form.TEXT)
            case Form.CHANGED:
                left, top, width, height = REGIONS.get(values.get("REGION", ""), (0, 0, 1, 1))
                return self._changed(int(left * WIDTH), int(top * HEIGHT), int(width * WIDTH), int(height * HEIGHT))
            case Form.CHANGED_IN_BOX:
                return self._changed(*(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")))
        log = self._player.tab.traffic.log
        errors = log.thrown or log.caught
        return Finding(not errors, f"The game threw: {errors}." if errors else "Nothing threw.")

    def _moved(self, way: str | None, least: float) -> Finding:
        self.wait(1)
        if not self._path:
            return Finding(None, UNSEEN)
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
                return Finding(None, UNSEEN)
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

    def _text(self, text: str, *, wanted: bool) -> Finding:
        for frames in (1, GRACE_FRAMES):
            self.wait(frames)
            texts = self._player.tab.screen().texts
            if any(text.casefold() in shown.casefold() for shown in texts) == wanted:
                return Finding(True, f"'{text}' is {'' if wanted else 'not '}on the screen.")
        return Finding(False, f"The screen says: {' / '.join(texts)[:300] or 'nothing'}")

    def _changed(self, left: int, top: int, width: int, height: int) -> Finding:
        """Plays the same frames again without the action, so that what moves by itself does not count."""
        tab = self._player.tab
        self.wait(GRACE_FRAMES)
        frame, played = tab.frame, tab.picture()
        tape = list(tab.tape)
        tab.replay(self._opening)
        tab.step(frame - tab.frame)
        idle = tab.picture()
        tab.replay(tape)
        pixels = int(changed(idle, played)[top : top + height, left : left + width].sum())
        shots = (Shot("Without the action", idle), Shot("With it", played))
        return Finding(
            pixels >= FEWEST_PIXELS, f"{pixels:,} pixels there differ from the same frame without it.", shots
        )

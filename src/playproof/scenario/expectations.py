"""Tells whether what a scenario expects has happened since its last action began."""

import math
from collections.abc import Callable, Collection, Mapping

from playproof.browser.tape import Tape
from playproof.player.controls import FEWEST_PIXELS
from playproof.player.edits import BlockChange, edit_since, take_aim
from playproof.player.findings import Finding, Shot
from playproof.player.gauge import BEARINGS, TURNS, Offset, wrapped
from playproof.player.player import JUMP_FRAMES, FirstPersonPlayer, measure_jump
from playproof.scenario.likeness import Saved, likeness
from playproof.scenario.motion import Move, movements
from playproof.scenario.passages import Words
from playproof.scenario.reading import MARGIN, Reader, TextExpectation, unreadable
from playproof.scenario.replaying import idle_view, pictures_at
from playproof.scenario.steps import EvidenceKind, Form, Step
from playproof.scenario.tracking import frames_to_follow, is_busy, tracked_moves
from playproof.scenario.values import area_of, frames_in
from playproof.scenario.views import PictureDifference, Screenshot

EDITS = {
    "removed": (BlockChange.REMOVED,),
    "placed": (BlockChange.PLACED,),
    "changed": (BlockChange.REMOVED, BlockChange.PLACED),
}
LEAST_BLOCKS = 0.15
LEAST_DEGREES = 2.0
LEAST_PIXELS = 4
# A game may take a moment to show what an action did.
GRACE_FRAMES = 20
PATIENCE, GLANCE_FRAMES = "10s", 10
UNSEEN = "There is no action before it, or the view cannot be followed."

# These compare with something that must be measured before the action, at a cost in frames.
PREPARED = frozenset({Form.MOVED, Form.JUMPED, Form.TURNED, Form.BLOCK, Form.THING_MOVED})
# These need the words that were on the screen before the action, which cost no frame to read.
COUNTED = frozenset({Form.TREND, Form.UNTIL_TREND, Form.UNCHANGED, Form.NO_TEXT, Form.UNTIL_NO_TEXT})


class ExpectationChecker:
    """The checker of the expectations after one action. Made just before it, it notes only what they will need."""

    def __init__(
        self, player: FirstPersonPlayer, reader: Reader, expected: Collection[Form], opening: Tape | None = None
    ) -> None:
        self._player, self._reader = player, reader
        self.expected = frozenset(expected)
        self._follows = bool(self.expected & {Form.MOVED, Form.JUMPED})
        if Form.TURNED in expected:
            _ = player.mouse  # Learning the mouse moves the view, so it comes before the mark.
        self._aim = take_aim(player) if Form.BLOCK in expected else None
        self._view = Screenshot.take(player.tab) if Form.THING_MOVED in expected else Screenshot(b"")
        self._view_frame = player.tab.clock.frame
        self._mark = player.gauge.mark() if self._follows or Form.TURNED in expected else None
        self._words = reader.read() if self.expected & COUNTED else ()
        self._opening = list(player.tab.tape) if opening is None else opening
        self._path: list[Offset] = []
        self.set_aside: Tape | None = None
        """The play itself, while the tab is at its twin without the action."""
        self.compared: Screenshot | None = None
        """The picture that the latest expectation was held to, if it was about the picture."""

    def wait(self, frames: int) -> None:
        if self._follows and frames > 0:
            self._path += self._player.gauge.follow(self._mark, frames)
        else:
            self._player.tab.clock.step(frames)

    def check(self, step: Step, pictures: Mapping[str, Saved], before_reload: Words) -> Finding:
        values = step.values
        if step.form.shows is EvidenceKind.TEXT:
            return self._read(step, TextExpectation(step, before_reload if step.form is Form.KEPT else self._words))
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
            case Form.LIKE | Form.LIKE_IN_BOX:
                return self._like(step, pictures.get(values["TEXT"]))
        return self._changed(step)

    def _soon(self, look: Callable[[], Finding], waits: Collection[int]) -> Finding:
        for frames in waits:
            self.wait(frames)
            if (finding := look()).holds:
                break
        return finding

    def _read(self, step: Step, reading: TextExpectation) -> Finding:
        waits = [GRACE_FRAMES] if step.form is Form.UNCHANGED else [1, GRACE_FRAMES]
        if step.form.parts[0] == "wait":
            waits = [1] + [GLANCE_FRAMES] * math.ceil(frames_in(step.values.get("TIME", PATIENCE)) / GLANCE_FRAMES)
        if reading.is_of_absence:
            return self._gone(reading, waits)
        finding = self._soon(lambda: reading.of(self._reader.read()), waits)
        if not finding.holds and not self._reader.read():  # The game may have no writing that can be read.
            return unreadable(Screenshot.take(self._player.tab), reading.text) or finding
        return finding

    def _gone(self, reading: TextExpectation, waits: Collection[int]) -> Finding:
        """A text that has never been read may be among writing that cannot be, so each wait ends with a picture."""
        self._reader.read()
        for frames in waits:
            if self._reader.has_read(reading.text):
                self.wait(frames)
                finding = reading.of(self._reader.read())
            else:
                self.wait(frames - 1)
                view = Screenshot(self._player.tab.view.picture(), self._reader.read())
                finding = reading.of(view.words)
                if finding.holds:
                    finding = unreadable(view, reading.text) or finding
            if finding.holds:
                break
        return finding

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
        detail = f"The player moved {end.forward:.1f} forward, {end.right:.1f} right and {end.up:.1f} up."
        if not holds and not self._player.tab.view.pose:
            detail += " That is the view of a first-person game. In a flat game, write `expect something moved`."
        return Finding(holds, detail)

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
            if (leap := measure_jump(self._path)).landed:
                break
        return Finding(
            leap.is_jump, f"The player rose {leap.rise:.1f} blocks and {'came' if leap.landed else 'never came'} down."
        )

    def _edited(self, wanted: str) -> Finding:
        if self._aim is None:
            return Finding(None, UNSEEN)
        self.wait(GRACE_FRAMES)
        edit = edit_since(self._player, self._aim)
        if edit is BlockChange.CHANGED and wanted != "changed":
            return Finding(None, f"{edit.value.capitalize()}, and it cannot be told how.")
        return Finding(edit in (*EDITS[wanted], BlockChange.CHANGED), f"{edit.value.capitalize()}.")

    def _thing_moved(self, step: Step) -> Finding:
        colour, way = step.values.get("COLOUR"), step.values["TURN"]
        now = Screenshot.take(self._player.tab, self._view.top).jpeg
        (right, up), least = TURNS[way], float(step.values.get("NUMBER", LEAST_PIXELS))
        moves = self._moves(now, colour)
        far = [(gone, move) for move in moves if (gone := move.right * right - move.down * up) >= least]
        thing = f"thing {colour}" if colour else "thing"
        if far:
            writing = self._view.writing(MARGIN)
            only_words = all(writing[move.began].all() for _, move in far)
            farthest = max(gone for gone, _ in far)
            return Finding(True, f"Some{thing} moved {farthest:.0f} pixels {way}.", only_words=only_words)
        others = "; ".join(
            list(dict.fromkeys(f"{move.right:z.0f} right and {move.down:z.0f} down" for move in moves))[:3]
        )
        detail = f"No{thing} moved {way} so far. Seen, in pixels: {others}." if moves else f"No{thing} moved."
        return Finding(False, detail, (Shot("Before the action", self._view.jpeg), Shot("After it", now)))

    def _moves(self, now: bytes, colour: str | None) -> list[Move]:
        tab, before = self._player.tab, self._view.jpeg
        if not is_busy(before, now):
            return movements(before, now, colour)
        tape, last = list(tab.tape), tab.clock.frame
        between = pictures_at(tab, frames_to_follow(self._view_frame, last), self._view.top)
        tab.replay(tape)
        return tracked_moves([(self._view_frame, before), *between.items(), (last, now)], colour)

    def _changed(self, step: Step) -> Finding:
        """Plays the same frames again without the action, so that what moves by itself does not count."""
        tab = self._player.tab
        self.wait(GRACE_FRAMES)
        frame, played = tab.clock.frame, Screenshot.take(tab)
        self.compared, self.set_aside = played, list(tab.tape)
        idle = idle_view(tab, self._opening, frame, played.top)
        difference = PictureDifference(idle, played, area_of(step))
        pixels = int(difference.pixels.sum())
        return Finding(
            (pixels < FEWEST_PIXELS) == ("unchanged" in step.form.parts),
            f"{pixels:,} pixels there differ from the same frame without it.",
            (Shot("Without the action", idle.jpeg), Shot("With it", played.jpeg)),
            only_words=pixels > 0 and not difference.is_more_than_words,
        )

    def _like(self, step: Step, saved: Saved | None) -> Finding:
        tab, area = self._player.tab, area_of(step)
        if saved is None:
            return Finding(None, f"The screenshot '{step.values['TEXT']}' was not taken.")
        frame, self.compared = tab.clock.frame, Screenshot.take(tab, saved.view.top)
        difference = PictureDifference(saved.view, self.compared, area)
        finding = likeness(step, difference)
        if not finding.holds and "SHARE" in step.values and step.values["LIKENESS"] == "like" and saved.tape:
            # A share makes room for what moves by itself, which shows when the game is left alone after the screenshot.
            self.set_aside = list(tab.tape)
            idle = idle_view(tab, saved.tape, frame, saved.view.top)
            return likeness(step, difference, PictureDifference(saved.view, idle, area).pixels)
        return finding

"""Tells whether what a scenario expects has happened since its last action began."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from playproof.browser.screen import Sprite
from playproof.browser.tape import Tape
from playproof.player.controls import FEWEST_PIXELS
from playproof.player.edits import BlockChange, edit_since, take_aim
from playproof.player.findings import Finding, Shot
from playproof.player.gauge import BEARINGS, TURNS, Offset, wrapped
from playproof.player.ocr import has_ocr
from playproof.player.pictures import size_of
from playproof.player.player import JUMP_FRAMES, FirstPersonPlayer, measure_jump
from playproof.player.reading import MARGIN
from playproof.scenario.likeness import Saved, likeness
from playproof.scenario.motion import Move, movements
from playproof.scenario.naming import Names, looks_of_colour
from playproof.scenario.reading import Moment, Reader, TextExpectation
from playproof.scenario.replaying import elsewhere, idle_view, pictures_at
from playproof.scenario.steps import ABOUT_THINGS, EvidenceKind, Form, Step
from playproof.scenario.things import ThingChecker
from playproof.scenario.tracking import drawn_moves, frames_to_follow, is_busy, tracked_moves
from playproof.scenario.values import area_of, frames_in
from playproof.scenario.views import PictureDifference, Screenshot
from playproof.scenario.watching import Glimpse, Watch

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
GLANCE_FRAMES = 10
# While it waits, OCR reads no more than this many pictures, and no more than one glance in so many.
MOST_READINGS, GLANCES_TO_A_READING = 40, 3
# How long a named thing is given. Its place is looked at every few frames.
THING_FRAMES, JUMP_SECONDS, THING_GLANCE = 20, 3, 2
LEAST_STAGE, LEAST_WIDTH = 0.9, 0.98
RESIZED = "The window has changed its size, so the two pictures cannot be compared."
UNSEEN = "There is no action before it, or the view cannot be followed."

# These compare with something that must be measured before the action, at a cost in frames.
PREPARED = frozenset({Form.MOVED, Form.JUMPED, Form.TURNED, Form.BLOCK, Form.THING_MOVED, *ABOUT_THINGS})
# These need the words or the count of sounds from before the action, which cost no frame.
COUNTED = frozenset({Form.TREND, Form.UNCHANGED, Form.NO_TEXT, Form.SOUND, Form.NO_SOUND})


class ExpectationChecker:
    """The checker of the expectations after one action. Made just before it, it notes only what they will need."""

    def __init__(
        self,
        player: FirstPersonPlayer,
        reader: Reader,
        names: Names,
        expected: Collection[Form],
        opening: Tape | None = None,
    ) -> None:
        self._player, self._reader, self._names = player, reader, names
        self.expected = frozenset(expected)
        self._follows = bool(self.expected & {Form.MOVED, Form.JUMPED})
        if Form.TURNED in expected:
            _ = player.mouse  # Learning the mouse moves the view, so it comes before the mark.
        self._aim = take_aim(player) if Form.BLOCK in expected else None
        self._watch = Watch(player.tab) if self.expected & {Form.THING_MOVED, *ABOUT_THINGS} else None
        self._view = self._watch.opening_view if self._watch else Screenshot(b"")
        self._things = (
            ThingChecker(player.tab, names, self._watch) if self._watch and self.expected & ABOUT_THINGS else None
        )
        if self._watch and not self._things and (player.tab.view.pose or not self._watch.is_drawn):
            self._watch.close()
            self._watch = None
        self._view_frame = player.tab.clock.frame
        self._mark = player.gauge.mark() if self._follows or Form.TURNED in expected else None
        self._before = reader.moment() if self.expected & COUNTED else Moment()
        self._sounds = player.tab.view.sounds() if self.expected & {Form.SOUND, Form.NO_SOUND} else 0
        self._opening = list(player.tab.tape) if opening is None else opening
        self._path: list[Offset] = []
        self.set_aside: Tape | None = None
        """The play itself, while the tab is at its twin without the action."""
        self.compared: Screenshot | None = None
        """The picture that the latest expectation was held to, if it was about the picture."""

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def wait(self, frames: int) -> None:
        if self._follows and frames > 0:
            self._path += self._player.gauge.follow(self._mark, frames)
        elif self._watch:
            self._watch.wait(frames)
        else:
            self._player.tab.clock.step(frames)

    def come_back(self) -> None:
        """Brings the tab back to the play itself, if it was left at a twin."""
        if (tape := self.set_aside) is not None:
            self.set_aside = None
            self._player.tab.replay(tape)
        if self._watch:
            self._watch.catch_up()

    def until(self, step: Step, look: Callable[[], Finding], glance: int = GLANCE_FRAMES) -> Finding:
        """Looks once, or for a line that waits, again and again until it holds or its time is up."""
        tab = self._player.tab
        end = tab.clock.frame + (frames_in(step.patience, tab.fps) if step.patience else 0)
        while not (finding := look()).holds and tab.clock.frame < end:
            self.come_back()
            self.wait(glance)
        return finding

    def name_at(self, name: str, x: int, y: int) -> Finding:
        watch = self._watch or Watch(self._player.tab)
        found = self._names.define_at(name, watch, x, y)
        if not self._watch:
            watch.close()
        return Finding(found, "" if found else f"There is no thing at {x} {y}.")

    def place_of(self, name: str) -> Sprite | None:
        """The thing in sight that a `name` step has given this name. Where there are several, the leftmost."""
        if name not in self._names:
            return None
        watch = self._watch or Watch(self._player.tab)
        self._names.learn(watch, watch.glimpse())
        found = [trail.last for trail in self._names.trails(name, watch) if trail in watch.live]
        if not self._watch:
            watch.close()
        return min(found, key=lambda sprite: (sprite.x, sprite.y), default=None)

    def check(self, step: Step, pictures: Mapping[str, Saved], before_reload: Moment) -> Finding:
        if step.form.shows is EvidenceKind.TEXT:
            return self._read(step, before_reload if step.form is Form.KEPT else self._before)
        if step.form in ABOUT_THINGS:
            return self._about_things(step)
        # A picture may be held to that of a second play, which is too slow to do often.
        slow = step.patience and step.form.shows is EvidenceKind.PICTURE
        glance = frames_in(step.patience or "", self._player.tab.fps) // 20 if slow else 0
        return self.until(step, lambda: self._look(step, pictures), max(glance, GLANCE_FRAMES))

    def _look(self, step: Step, pictures: Mapping[str, Saved]) -> Finding:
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
            case Form.THING_MOVED:
                return self._soon(lambda: self._thing_moved(step), (0, 7, 11))
            case Form.LIKE | Form.LIKE_IN_BOX:
                return self._like(step, pictures.get(values["TEXT"]))
            case Form.SOUND | Form.NO_SOUND:
                wanted = step.form is Form.SOUND
                return self._soon(lambda: self._heard(wanted), (1, GRACE_FRAMES) if wanted else (GRACE_FRAMES,))
            case Form.FITS:
                return self._soon(self._fits, (1, GRACE_FRAMES))
        return self._changed(step)

    def _soon(self, look: Callable[[], Finding], waits: Collection[int]) -> Finding:
        for frames in waits:
            self.wait(frames)
            if (finding := look()).holds:
                break
        return finding

    def _read(self, step: Step, earlier: Moment) -> Finding:
        """What the page writes is read at each glance. OCR is slow, so it waits until that has failed, if it can."""
        tab, reader = self._player.tab, self._reader
        reading = TextExpectation(step, earlier.words, lambda: reader.look_back(earlier, step.values["TEXT"]))
        if "WHEN" in step.values and not step.patience:
            return reading.of(reader.read())
        waits = [GRACE_FRAMES] if step.form is Form.UNCHANGED else [1, GRACE_FRAMES]
        if step.patience:
            waits = [1] + [GLANCE_FRAMES] * math.ceil(frames_in(step.patience, tab.fps) / GLANCE_FRAMES)
        apart = max(GLANCES_TO_A_READING, len(waits) // MOST_READINGS)
        often = {*range(0, len(waits), apart), len(waits) - 1}
        if not reader.read() or reader.needs_ocr or reading.is_of_absence:
            return self._glances(reading, waits, often)
        if not step.patience:
            return self._glances(reading, waits, {len(waits) - 1})
        tape = list(tab.tape)
        finding = self._glances(reading, waits, ())
        if finding.holds or reading.is_written(reader) or not tab.view.shows_pictures():
            return finding
        if not has_ocr():
            return self._glances(reading, [1], {0})
        tab.replay(tape)
        return self._glances(reading, waits, often)

    def _glances(self, reading: TextExpectation, waits: Sequence[int], pictured: Collection[int]) -> Finding:
        """After each wait it reads the page's words, and after the `pictured` ones its picture too, if need be."""
        tab, reader = self._player.tab, self._reader
        for index, frames in enumerate(waits):
            needs_picture = not reading.is_written(reader) and (reading.is_of_absence or tab.view.shows_pictures())
            drawn = needs_picture and index in pictured
            self.wait(frames - drawn)
            if drawn:
                tab.clock.show()
            finding = reading.of(reader.read())
            if drawn and bool(finding.holds) == reading.is_of_absence:
                finding = reading.of(reader.read_picture(reading.text))
            if finding.holds and (drawn or not (needs_picture and reading.is_of_absence)):
                break
        if finding.holds is None and drawn:
            return replace(finding, shots=(Shot("Writing that cannot be read", tab.view.picture(redraw=False)),))
        return finding

    def _about_things(self, step: Step) -> Finding:
        """A movement with an upper limit, or none at all, is not waited for: it would only be caught on its way."""
        things = self._things
        assert things
        if step.form is Form.STAYED and not step.patience:
            self.wait(THING_FRAMES)
        times = {Form.STAYED: "", Form.WENT_BETWEEN: "", Form.LEAPT: f"{JUMP_SECONDS}s"}
        time = step.patience or times.get(step.form, f"{THING_FRAMES}f")
        finding = self.until(replace(step, values={"PATIENCE": time}), lambda: things.check(step), THING_GLANCE)
        return finding if finding.holds else things.illustrated(finding)

    def _heard(self, wanted: bool) -> Finding:
        count = self._player.tab.view.sounds() - self._sounds
        return Finding((count > 0) == wanted, f"The game began {count or 'no'} sound{'s' if count > 1 else ''}.")

    def _fits(self) -> Finding:
        tab = self._player.tab
        window = f"a window of {tab.window.shape.width} by {tab.window.shape.height}"
        if (share := tab.view.stage_in_view()) is not None and share < LEAST_STAGE:
            detail = f"Only {share:.0%} of the canvas is in view in {window}."
        elif (share := tab.view.width_in_view()) < LEAST_WIDTH:
            detail = f"The page is too wide for {window}, which has room for {share:.0%} of it."
        else:
            return Finding(True, f"The game fits {window}.")
        return Finding(False, detail, (Shot("In that window", tab.view.picture(redraw=False)),))

    def _moved(self, way: str | None, least: float) -> Finding:
        self.wait(1)
        if not self._path:
            return Finding(None, f"{UNSEEN} In a flat game, write `expect player moved`.")
        end = self._path[-1]
        if way in BEARINGS:
            on_course = abs(wrapped(end.bearing - BEARINGS[way])) <= self._player.gauge.tolerance + 10
            holds = on_course and end.distance >= least
        else:
            holds = {"up": end.up, "down": -end.up, None: max(end.distance, abs(end.up))}[way] >= least
        detail = f"The player moved {end.forward:.1f} forward, {end.right:.1f} right and {end.up:.1f} up."
        if not holds and not self._player.tab.view.pose:
            detail += " That is the view of a first-person game. In a flat game, write `expect player moved`."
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
                return Finding(None, f"{UNSEEN} In a flat game, write `expect player jumped`.")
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
        if self._watch and self._watch.is_drawn and tab.view.scrolled() == self._view.top:
            self._watch.catch_up()
            glimpses = (self._watch.opening_glimpse, Glimpse(now, [trail.last for trail in self._watch.live]))
            looks = {look for each in glimpses for look in looks_of_colour(each, colour)} if colour else None
            if (moves := drawn_moves(self._watch, looks)) is not None:
                return moves
        last = tab.clock.frame
        with elsewhere(tab):
            between = pictures_at(tab, frames_to_follow(self._view_frame, last), self._view.top)
        return tracked_moves([(self._view_frame, before), *between.items(), (last, now)], colour)

    def _changed(self, step: Step) -> Finding:
        """Plays the same frames again without the action, so that what moves by itself does not count."""
        tab = self._player.tab
        self.wait(GRACE_FRAMES)
        frame, played = tab.clock.frame, Screenshot.take(tab)
        self.compared, self.set_aside = played, list(tab.tape)
        idle = idle_view(tab, self._opening, frame, played.top)
        if size_of(idle.jpeg) != size_of(played.jpeg):
            return Finding(None, RESIZED)
        difference = PictureDifference(idle, played, area_of(step, played.jpeg))
        pixels = int(difference.pixels.sum())
        return Finding(
            (pixels < FEWEST_PIXELS) == ("unchanged" in step.form.parts),
            f"{pixels:,} pixels there differ from the same frame without it.",
            (Shot("Without the action", idle.jpeg), Shot("With it", played.jpeg)),
            only_words=pixels > 0 and not difference.is_more_than_words,
        )

    def _like(self, step: Step, saved: Saved | None) -> Finding:
        tab = self._player.tab
        if saved is None:
            return Finding(None, f"The screenshot '{step.values['TEXT']}' was not taken.")
        frame, self.compared = tab.clock.frame, Screenshot.take(tab, saved.view.top)
        if size_of(saved.view.jpeg) != size_of(self.compared.jpeg):
            return Finding(None, RESIZED)
        area = area_of(step, saved.view.jpeg)
        difference = PictureDifference(saved.view, self.compared, area)
        finding = likeness(step, difference)
        if not finding.holds and "SHARE" in step.values and step.values["LIKENESS"] == "like" and saved.tape:
            # A share makes room for what moves by itself, which shows when the game is left alone after the screenshot.
            self.set_aside = list(tab.tape)
            idle = idle_view(tab, saved.tape, frame, saved.view.top)
            return likeness(step, difference, PictureDifference(saved.view, idle, area).pixels)
        return finding

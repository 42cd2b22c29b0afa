"""Holds the words and numbers on the screen to an expectation."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from playproof.browser.screen import Item, ItemKind
from playproof.browser.tab import Tab
from playproof.browser.tape import Tape, cut
from playproof.errors import how_to_add
from playproof.player.findings import Finding
from playproof.player.ocr import alphabet, folded, has_ocr
from playproof.player.reading import read_screen
from playproof.player.spelling import UNREAD
from playproof.scenario.numbers import AmbiguousNumberError, read_number
from playproof.scenario.passages import Words, has_phrase, readings, screen_says
from playproof.scenario.replaying import elsewhere
from playproof.scenario.steps import Form, Step

# Pictured text may be a phrase, misread, if it has this share of its letters. The second is for unsure text.
ALIKE, FAINTLY_ALIKE = 0.7, 0.35


@dataclass(frozen=True)
class Moment:
    """The words that the page had written at some time, and the play up to then."""

    words: Words = ()
    tape: Tape | None = None


class Reader:
    """A reader of a tab's words, which remembers what it has read."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._read: set[str] = set()
        self.needs_ocr = False
        """Whether something that was looked for has been found only in the picture."""

    def read(self) -> Words:
        """What the page has written. It takes no frame."""
        words = self._tab.view.words()
        self._read.update(readings(words))
        return words

    def moment(self) -> Moment:
        return Moment(self.read(), list(self._tab.tape))

    def read_picture(self, text: str) -> Words:
        """Also what the picture of the frame that was just drawn says."""
        words = read_screen(self._tab, [text], redraw=False)
        self.needs_ocr |= has_phrase((item.text for item in words if item.kind is ItemKind.PICTURED), _stem(text))
        return words

    def look_back(self, moment: Moment, text: str) -> Words:
        """Plays up to that moment again, this time drawing its last frame, to read its picture."""
        tab, tape = self._tab, moment.tape or []
        if not (runs := [index for index, entry in enumerate(tape) if isinstance(entry, int) and entry]):
            return moment.words
        with elsewhere(tab):
            tab.replay(cut(tape, sum(entry for entry in tape if isinstance(entry, int)) - 1))
            tab.clock.show()
            for action in tape[runs[-1] :]:
                if not isinstance(action, int):
                    tab.repeat(action)
            return read_screen(tab, [text], redraw=False)

    def has_read(self, text: str) -> bool:
        """A text that was read once, with whatever numbers, is known to be written in a way that can be read."""
        return has_phrase(self._read, _stem(text))


def _stem(text: str) -> str:
    """Its longest run of words."""
    return max(re.findall(r"[^\W\d_]+(?: [^\W\d_]+)*", text), key=len, default=text)


def unreadable(words: Words, text: str) -> Finding | None:
    """Says so if the picture has writing that may be this text."""
    if not (item := next((each for each in words if each.kind is ItemKind.PICTURED and _may_say(each, text)), None)):
        return None
    place = f"There is writing at {item.x:.0f} {item.y:.0f}"
    if not has_ocr():
        return Finding(None, f"{place} that is only a picture, and it may say '{text}'. {how_to_add('ocr')}")
    detail = f"{place} that cannot be read for sure. It looks like '{item.text}', and may say '{text}'."
    return Finding(None, f"{detail} Compare pictures instead, with `expect picture`.")


def _may_say(item: Item, text: str) -> bool:
    if not has_ocr():
        return True
    wanted, seen = (re.sub(rf"[^\w{UNREAD}]", "", folded(each)) for each in (text, item.text))
    if not set(wanted) <= set(alphabet()) or not wanted:  # The model does not know this script.
        return len(seen) >= len(wanted) / 2
    has_words = len(_stem(text)) > 2 and has_phrase([item.text], _stem(text))
    if (has_words and re.search(r"\d", seen)) or (wanted.isdigit() and seen.isdigit()):
        return False  # It is the same words with another number.
    if wanted.isdigit():
        return UNREAD in seen
    if UNREAD in seen:
        wanted = re.sub(r"\d", UNREAD, wanted)
    windows = (seen[start : start + len(wanted) + 1] for start in range(max(len(seen) - len(wanted), 0) + 1))
    likeness = max(SequenceMatcher(None, wanted, window).ratio() for window in windows)
    return likeness >= (ALIKE if item.sure else FAINTLY_ALIKE)


class TextExpectation:
    """One expectation about words or a number. It may be asked again and again, as the game goes on."""

    def __init__(self, step: Step, earlier: Words, look_back: Callable[[], Words] = tuple) -> None:
        """`look_back` gives the earlier words with those of the picture, which is slow."""
        self._step, self._earlier, self._look_back = step, earlier, cache(look_back)
        self.text = " ".join(step.values["TEXT"].split())
        self.is_of_absence = "no" in step.form.parts

    def is_written(self, reader: Reader) -> bool:
        """Whether the page is known to write such a text, so that its picture need not be read."""
        if "number" not in self._step.form.parts:
            return reader.has_read(self.text)
        try:
            return any(read_number(words, self.text) is not None for words in (self._earlier, reader.read()))
        except AmbiguousNumberError:
            return True

    def of(self, words: Words) -> Finding:
        if "number" in self._step.form.parts:
            try:
                return self._number(words)
            except AmbiguousNumberError as error:
                return Finding(None, f"{error} Use `expect text` for it.")
        is_there = has_phrase(readings(words), self.text)
        if not is_there and (doubt := unreadable(words, self.text)):
            return doubt
        if is_there != self.is_of_absence:
            return Finding(True, f"'{self.text}' is {'not ' if self.is_of_absence else ''}on the screen.")
        return Finding(False, f"The screen says: {screen_says(words)}")

    def _number(self, words: Words) -> Finding:
        form, values, label = self._step.form, self._step.values, self.text
        now = read_number(words, label)
        if now is None:
            absent = Finding(False, f"No number stands beside '{label}'. The screen says: {screen_says(words)}")
            return unreadable(words, label) or absent
        if "VALUE" in values:
            value = float(values["VALUE"])
            holds = {None: now == value, "least": now >= value, "most": now <= value}[values.get("BOUND")]
            return Finding(holds, f"'{label}' is {now:.12g}.")
        was = read_number(self._earlier, label)
        if was is None and any(item.kind is ItemKind.PICTURED for item in words):
            was = read_number(self._look_back(), label)
            if was is None and (doubt := unreadable(self._look_back(), label)):
                return Finding(None, f"'{label}' is {now:.12g}, but what it was before is not known. {doubt.detail}")
        if was is None and self._step.patience and form is Form.TREND:
            self._earlier, was = words, now  # The action may be what brought it on to the screen.
        if was is None:
            earlier = "a `reload`" if form is Form.KEPT else "the action"
            return Finding(False, f"'{label}' is {now:.12g}, and was not on the screen before {earlier}.")
        change = round(now - was, 9)
        if trend := values.get("TREND"):
            size = {"rose": change, "fell": -change, "changed": abs(change)}[trend]
            holds = size > 0 and size >= float(values.get("AMOUNT", 0))
        else:
            holds = not change
        if not change:
            since = "the `reload`" if form is Form.KEPT else "the last action"
            return Finding(holds, f"'{label}' is {now:.12g}, as it was before {since}.")
        return Finding(holds, f"'{label}' went from {was:.12g} to {now:.12g}.")

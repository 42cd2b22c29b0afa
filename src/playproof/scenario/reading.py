"""Holds the words and numbers on the screen to an expectation."""

from playproof.browser.tab import Tab
from playproof.player.findings import Finding, Shot
from playproof.scenario.lettering import find_lettering
from playproof.scenario.numbers import AmbiguousNumberError, read_number
from playproof.scenario.passages import Words, has_phrase, readings, screen_says
from playproof.scenario.steps import Form, Step
from playproof.scenario.views import Screenshot

# Pixels about a text that has been read, in which any letters are its own.
MARGIN = 4


class Reader:
    """A reader of a tab's words, which remembers what it has read."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._read: set[str] = set()

    def read(self) -> Words:
        words = self._tab.view.words()
        self._read.update(readings(words))
        return words

    def has_read(self, text: str) -> bool:
        """A text that was read once is known to be written in a way that can be read."""
        return has_phrase(self._read, text)


def unreadable(view: Screenshot, text: str) -> Finding | None:
    """Says so if the picture has writing that was not read, and that may be this text."""
    letters = 4 if max(map(len, text.split())) >= 4 else 3
    if not (place := find_lettering(view.jpeg, view.writing(MARGIN), letters)):
        return None
    detail = (
        f"There is writing at {place[0]} {place[1]} that cannot be read, as in an image or in WebGL, "
        f"and it may say '{text}'. Compare pictures instead, with `expect picture`."
    )
    return Finding(None, detail, (Shot("Writing that cannot be read", view.jpeg),))


class TextExpectation:
    """One expectation about words or a number. It may be asked again and again, as the game goes on."""

    def __init__(self, step: Step, earlier: Words) -> None:
        self._step, self._earlier = step, earlier
        self.text = " ".join(step.values["TEXT"].split())
        self.is_of_absence = "no" in step.form.parts

    def of(self, words: Words) -> Finding:
        if "number" in self._step.form.parts:
            try:
                return self._number(words)
            except AmbiguousNumberError as error:
                return Finding(None, f"{error} Use `expect text` for it.")
        if has_phrase(readings(words), self.text) != self.is_of_absence:
            return Finding(True, f"'{self.text}' is {'not ' if self.is_of_absence else ''}on the screen.")
        return Finding(False, f"The screen says: {screen_says(words)}")

    def _number(self, words: Words) -> Finding:
        form, values, label = self._step.form, self._step.values, self.text
        now = read_number(words, label)
        if now is None:
            return Finding(False, f"No number stands beside '{label}'. The screen says: {screen_says(words)}")
        if "VALUE" in values:
            value = float(values["VALUE"])
            holds = {None: now == value, "least": now >= value, "most": now <= value}[values.get("BOUND")]
            return Finding(holds, f"'{label}' is {now:.12g}.")
        was = read_number(self._earlier, label)
        if was is None and form is Form.UNTIL_TREND:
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

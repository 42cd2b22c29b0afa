"""Holds the words and numbers on the screen to an expectation."""

from playproof.browser.screen import Screen
from playproof.playtest.findings import Finding
from playproof.playtest.scenario.numbers import read_number
from playproof.playtest.scenario.steps import Form, Step


def screen_says(screen: Screen) -> str:
    return " / ".join(screen.texts)[:300] or "nothing"


class Reading:
    """It may be asked again and again, as the game goes on."""

    def __init__(self, step: Step, earlier: Screen) -> None:
        self._step = step
        self._text = " ".join(step.values["TEXT"].split())
        self._was = read_number(earlier, self._text) if "number" in step.form.parts else None

    def of(self, screen: Screen) -> Finding:
        form, text = self._step.form, self._text
        if "number" in form.parts:
            return self._number(screen)
        wanted = "no" not in form.parts
        if any(text.casefold() in shown.casefold() for shown in screen.texts) == wanted:
            return Finding(True, f"'{text}' is {'' if wanted else 'not '}on the screen.")
        return Finding(False, f"The screen says: {screen_says(screen)}")

    def _number(self, screen: Screen) -> Finding:
        form, values, label = self._step.form, self._step.values, self._text
        now = read_number(screen, label)
        if now is None:
            return Finding(False, f"No number stands beside '{label}'. The screen says: {screen_says(screen)}")
        if "VALUE" in values:
            value = float(values["VALUE"])
            holds = {None: now == value, "least": now >= value, "most": now <= value}[values.get("BOUND")]
            return Finding(holds, f"'{label}' is {now:.12g}.")
        if self._was is None and form is Form.UNTIL_TREND:
            self._was = now  # The action may be what brought it on to the screen.
        if self._was is None:
            earlier = "a `reload`" if form is Form.KEPT else "the action"
            return Finding(False, f"'{label}' is {now:.12g}, and was not on the screen before {earlier}.")
        change = round(now - self._was, 9)
        if trend := values.get("TREND"):
            size = {"rose": change, "fell": -change, "changed": abs(change)}[trend]
            holds = size > 0 and size >= float(values.get("AMOUNT", 0))
        else:
            holds = not change
        if not change:
            since = "the `reload`" if form is Form.KEPT else "the last action"
            return Finding(holds, f"'{label}' is {now:.12g}, as it was before {since}.")
        return Finding(holds, f"'{label}' went from {self._was:.12g} to {now:.12g}.")

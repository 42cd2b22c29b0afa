"""Holds the picture to an earlier one, for `expect picture like` and `unlike`."""

from dataclasses import dataclass

from playproof.browser.tape import Tape
from playproof.player.findings import Finding, Shot
from playproof.player.pictures import Mask
from playproof.scenario.steps import Step
from playproof.scenario.views import PictureDifference, Screenshot

# Percent. The rest is 900 pixels of the whole window, which is enough for the digits of a timer.
LIKENESS = 99.9


@dataclass(frozen=True)
class Saved:
    """A picture that a scenario can name."""

    view: Screenshot
    tape: Tape | None = None
    """The play up to it. A picture from a file has none."""


def likeness(step: Step, difference: PictureDifference, restless: Mask | None = None) -> Finding:
    """Alike means that enough pixels are the same, and that no thing has moved but in what is `restless` by itself."""
    name, wanted = step.values["TEXT"], step.values["LIKENESS"] == "like"
    same = 100 - 100 * float(difference.pixels.mean())
    least = float(step.values.get("SHARE", str(LIKENESS)).rstrip("%"))
    alike = same >= least
    detail = f"{same:.2f}% of the picture there is as in '{name}', and alike means {least:g}% or more."
    # `unlike` with a share asks for a difference of that size, and one thing is not enough.
    if alike and (wanted or "SHARE" not in step.values) and (place := difference.thing(restless)):
        alike, detail = False, f"Something at {place[0]} {place[1]} is not as in '{name}': it has come, gone or moved."
    shots = (Shot(name, difference.before.jpeg), Shot("Now", difference.after.jpeg))
    return Finding(alike == wanted, detail, shots, only_words=same < 100 and not difference.is_more_than_words)

"""The vocabulary of a scenario."""

from dataclasses import dataclass
from enum import Enum


class Form(Enum):
    """Each form of line. A word in capitals is a value, and a part in brackets may be left out."""

    SEED = "seed COUNT"
    START = "start"
    RELOAD = "reload"
    FIND_OPEN_GROUND = "find open ground"
    AIM = "aim at a block"
    FACE = "face ANGLE"
    LOOK = "look TURN NUMBER"
    CLICK_TEXT = "click TEXT"
    CLICK_POINT = "click X Y [BUTTON]"
    CLICK = "click [BUTTON]"
    PRESS = "press KEYS"
    HOLD = "hold KEYS TIME"
    WHEEL = "wheel NOTCH"
    WAIT = "wait TIME"
    SCREENSHOT = "screenshot [TEXT]"
    MOVED = "expect moved [WAY] [NUMBER]"
    TURNED = "expect turned [TURN] [NUMBER]"
    JUMPED = "expect jumped"
    BLOCK = "expect block EDIT"
    TEXT = "expect text TEXT"
    NO_TEXT = "expect no text TEXT"
    CHANGED = "expect picture changed [REGION]"
    CHANGED_IN_BOX = "expect picture changed X Y WIDTH HEIGHT"
    NO_ERRORS = "expect no errors"
    CHECK = "expect check CHECK"

    @property
    def is_expectation(self) -> bool:
        return self.value.startswith("expect")

    @property
    def is_action(self) -> bool:
        """Expectations are about what has happened since the last action began."""
        return not self.is_expectation and self not in (Form.SEED, Form.WAIT, Form.SCREENSHOT)


# Left, top, width and height, as shares of the window.
REGIONS = {
    "centre": (0.35, 0.3, 0.3, 0.4),
    "center": (0.35, 0.3, 0.3, 0.4),
    "top": (0.0, 0.0, 1.0, 0.25),
    "bottom": (0.0, 0.75, 1.0, 0.25),
    "left": (0.0, 0.0, 0.25, 1.0),
    "right": (0.75, 0.0, 0.25, 1.0),
}

VOCABULARY = """\
One step a line, on a fresh page of 1280x720 whose clock moves only as the steps run.
Steps: start (gets through the menus) | reload (keeps storage; start again after it) | \
find open ground | aim at a block | face 90 | look right|left|up|down 30 \
(degrees) | click "Play" | click 640 360 | click left|right | press e | press shift+w | hold w 0.5s | \
hold mouse-left 2s | wheel up|down | wait 1s | screenshot "caption"
Expectations, each about the last action: expect moved forward|back|left|right|up|down [blocks] | \
expect turned right|left|up|down [degrees] | expect jumped | expect block removed|placed|changed | \
expect text "Score" | expect no text "Game over" | expect picture changed [centre|top|bottom|left|right] | \
expect no errors | expect check hud (any check's id)
Keys: letters, digits, left, right, up, down, space, enter, escape, tab, shift, ctrl."""


@dataclass(frozen=True)
class Step:
    line: int
    source: str
    form: Form
    values: dict[str, str]
    """By the names in the form. Each has been checked."""


@dataclass(frozen=True)
class Scenario:
    name: str
    steps: tuple[Step, ...]
    seed: int | None = None

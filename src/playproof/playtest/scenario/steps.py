"""The vocabulary of a scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum
from functools import cached_property
from importlib.resources import files


class Shows(StrEnum):
    """What kind of thing an expectation is evidence of."""

    TEXT = "text"
    """Words and numbers, which a game can print without doing what they say."""
    PICTURE = "picture"
    MOTION = "motion"
    WORLD = "world"
    CHECK = "check"


class Role(Enum):
    SETTING = "holds from before the page loads"
    GOAL = "the play-tester finds its own way there"
    INPUT = "one gesture of the player's"
    PAUSE = "no input"
    EXPECTATION = "holds or does not"


class Form(Enum):
    """Each form of line. A word in capitals is a value, and a part in brackets may be left out."""

    SEED = "seed COUNT", Role.SETTING
    STORAGE = "storage JSON", Role.SETTING
    ALLOW_ERRORS = "allow errors [TEXT]", Role.SETTING

    START = "start", Role.GOAL
    RELOAD = "reload", Role.GOAL
    FIND_OPEN_GROUND = "find open ground", Role.GOAL
    AIM = "aim at a block", Role.GOAL
    FACE = "face ANGLE", Role.GOAL

    LOOK = "look TURN NUMBER", Role.INPUT
    CLICK_TEXT = "click TEXT", Role.INPUT
    CLICK_POINT = "click X Y [BUTTON]", Role.INPUT
    CLICK = "click [BUTTON]", Role.INPUT
    PRESS = "press KEYS", Role.INPUT
    PRESS_AGAIN = "press KEYS TIMES times", Role.INPUT
    HOLD = "hold KEYS TIME", Role.INPUT
    START_HOLDING = "start holding KEYS", Role.INPUT
    RELEASE = "release KEYS", Role.INPUT
    TYPE = "type LETTERS", Role.INPUT
    WHEEL = "wheel NOTCH [TIME]", Role.INPUT
    MOVE_TO = "move to X Y", Role.INPUT
    MOVE_BY = "move by DX DY", Role.INPUT
    DRAG = "drag X Y to X2 Y2 [TIME]", Role.INPUT
    TAP_TEXT = "tap TEXT", Role.INPUT
    TAP = "tap X Y [TIME]", Role.INPUT
    SWIPE = "swipe TURN", Role.INPUT
    SWIPE_BETWEEN = "swipe X Y to X2 Y2 [TIME]", Role.INPUT

    WAIT = "wait TIME", Role.PAUSE
    SCREENSHOT = "screenshot [TEXT]", Role.PAUSE

    UNTIL_TEXT = "wait until text TEXT [TIME]", Role.EXPECTATION, Shows.TEXT
    UNTIL_NO_TEXT = "wait until no text TEXT [TIME]", Role.EXPECTATION, Shows.TEXT
    UNTIL_TREND = "wait until number TEXT TREND [AMOUNT] [TIME]", Role.EXPECTATION, Shows.TEXT
    UNTIL_IS = "wait until number TEXT is VALUE [TIME]", Role.EXPECTATION, Shows.TEXT
    UNTIL_BOUND = "wait until number TEXT at BOUND VALUE [TIME]", Role.EXPECTATION, Shows.TEXT
    MOVED = "expect moved [WAY] [NUMBER]", Role.EXPECTATION, Shows.MOTION
    TURNED = "expect turned [TURN] [NUMBER]", Role.EXPECTATION, Shows.MOTION
    JUMPED = "expect jumped", Role.EXPECTATION, Shows.MOTION
    BLOCK = "expect block EDIT", Role.EXPECTATION, Shows.WORLD
    TEXT = "expect text TEXT", Role.EXPECTATION, Shows.TEXT
    NO_TEXT = "expect no text TEXT", Role.EXPECTATION, Shows.TEXT
    TREND = "expect number TEXT TREND [AMOUNT]", Role.EXPECTATION, Shows.TEXT
    UNCHANGED = "expect number TEXT unchanged", Role.EXPECTATION, Shows.TEXT
    IS = "expect number TEXT is VALUE", Role.EXPECTATION, Shows.TEXT
    BOUND = "expect number TEXT at BOUND VALUE", Role.EXPECTATION, Shows.TEXT
    KEPT = "expect number TEXT kept", Role.EXPECTATION, Shows.TEXT
    THING_MOVED = "expect something [COLOUR] moved TURN [NUMBER]", Role.EXPECTATION, Shows.MOTION
    CHANGED = "expect picture changed [REGION]", Role.EXPECTATION, Shows.PICTURE
    CHANGED_IN_BOX = "expect picture changed X Y WIDTH HEIGHT", Role.EXPECTATION, Shows.PICTURE
    SAME = "expect picture unchanged [REGION]", Role.EXPECTATION, Shows.PICTURE
    SAME_IN_BOX = "expect picture unchanged X Y WIDTH HEIGHT", Role.EXPECTATION, Shows.PICTURE
    LIKE = "expect picture LIKENESS TEXT [REGION] [SHARE]", Role.EXPECTATION, Shows.PICTURE
    LIKE_IN_BOX = "expect picture LIKENESS TEXT X Y WIDTH HEIGHT [SHARE]", Role.EXPECTATION, Shows.PICTURE
    NO_ERRORS = "expect no errors", Role.EXPECTATION
    CHECK = "expect check CHECK", Role.EXPECTATION, Shows.CHECK

    def __init__(self, pattern: str, role: Role, shows: Shows | None = None) -> None:
        self.parts = tuple(pattern.split())
        self.role = role
        self.shows = shows

    @property
    def is_expectation(self) -> bool:
        return self.role is Role.EXPECTATION

    @property
    def is_action(self) -> bool:
        """Expectations are about what has happened since the last action began. `release` only ends an action."""
        return self.role in (Role.GOAL, Role.INPUT) and self is not Form.RELEASE


TOUCHES = (Form.TAP, Form.TAP_TEXT, Form.SWIPE, Form.SWIPE_BETWEEN)


class Mark(StrEnum):
    """What may stand before a line."""

    KEY = "key:"
    TRY = "try:"


# Left, top, width and height, as shares of the window.
REGIONS = {
    "centre": (0.35, 0.3, 0.3, 0.4),
    "center": (0.35, 0.3, 0.3, 0.4),
    "top": (0.0, 0.0, 1.0, 0.25),
    "bottom": (0.0, 0.75, 1.0, 0.25),
    "left": (0.0, 0.0, 0.25, 1.0),
    "right": (0.75, 0.0, 0.25, 1.0),
}

VOCABULARY = files(__package__).joinpath("vocabulary.txt").read_text(encoding="utf-8").strip()
"""The language, as it is told to a model."""


@dataclass(frozen=True)
class Step:
    line: int
    source: str
    form: Form
    values: dict[str, str]
    """By the names in the form. Each has been checked."""
    mark: Mark | None = None

    @property
    def bare(self) -> str:
        """As it was written, without its mark."""
        return self.source.partition(":")[2].strip() if self.mark else self.source

    @property
    def is_claim(self) -> bool:
        """An expectation that must hold, and that shows something when it does."""
        return self.form.shows is not None and self.mark is not Mark.TRY

    @property
    def expects_no_change(self) -> bool:
        return self.is_claim and ("unchanged" in self.form.parts or self.values.get("LIKENESS") == "like")

    @property
    def controls(self) -> frozenset[str]:
        """The keys or the button that an input uses, or else its kind of gesture. Other lines use none."""
        if self.form.role is not Role.INPUT or not self.form.is_action:
            return frozenset()
        if "KEYS" in self.values:
            return frozenset(self.values["KEYS"].split("+"))
        verb = self.form.parts[0]
        return frozenset([f"mouse-{self.values.get('BUTTON', 'left')}" if verb == "click" else verb])


@dataclass(frozen=True)
class Scenario:
    name: str
    steps: tuple[Step, ...]
    seed: int | None = None
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """The saved pictures that it names, as JPEG."""

    @property
    def text(self) -> str:
        return "".join(f"{step.source}\n" for step in self.steps)

    @property
    def shows(self) -> frozenset[Shows]:
        return frozenset(step.form.shows for step in self.steps if step.is_claim and step.form.shows)

    @cached_property
    def key_input(self) -> tuple[Step, ...]:
        """The lines marked `key:`, or else the last input before the last claim."""
        if marked := tuple(step for step in self.steps if step.mark is Mark.KEY):
            return marked
        end = max((index for index, step in enumerate(self.steps) if step.is_claim), default=0)
        return tuple(step for step in self.steps[:end] if step.form.role is Role.INPUT and step.form.is_action)[-1:]

    @property
    def same_as_key(self) -> tuple[Step, ...]:
        """The inputs before the key input that use one of its keys or buttons."""
        controls = {control for step in self.key_input for control in step.controls}
        return tuple(step for step in self.steps if step.controls & controls and step.line < self.key_input[0].line)

    def has(self, *forms: Form) -> bool:
        return any(step.form in forms for step in self.steps)

    def with_steps(self, steps: Iterable[Step]) -> "Scenario":
        """The same scenario with other steps, numbered as its text would be."""
        return replace(self, steps=tuple(replace(step, line=line) for line, step in enumerate(steps, 1)))

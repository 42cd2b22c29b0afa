"""The vocabulary of a scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum
from functools import cached_property
from importlib.resources import files


class EvidenceKind(StrEnum):
    """What kind of thing an expectation is evidence of."""

    TEXT = "text"
    """Words and numbers, which a game can print without doing what they say."""
    PICTURE = "picture"
    MOTION = "motion"
    WORLD = "world"
    CHECK = "check"


class StepRole(Enum):
    SETTING = "holds from before the page loads"
    GOAL = "the play-tester finds its own way there"
    INPUT = "one gesture of the player's"
    PAUSE = "no input"
    EXPECTATION = "holds or does not"


class Form(Enum):
    """Each form of line. A word in capitals is a value, and a part in brackets may be left out."""

    SEED = "seed COUNT", StepRole.SETTING
    STORAGE = "storage JSON", StepRole.SETTING
    ALLOW_ERRORS = "allow errors [TEXT]", StepRole.SETTING
    NAME = "name TEXT COLOUR", StepRole.SETTING
    BOARD = "board COLUMN ROW", StepRole.SETTING

    START = "start", StepRole.GOAL
    RELOAD = "reload", StepRole.GOAL
    WINDOW = "window SHAPE", StepRole.GOAL
    FPS = "fps RATE", StepRole.GOAL
    FIND_OPEN_GROUND = "find open ground", StepRole.GOAL
    AIM = "aim at a block", StepRole.GOAL
    FACE = "face ANGLE", StepRole.GOAL

    LOOK = "look TURN NUMBER", StepRole.INPUT
    CLICK_TEXT = "click TEXT", StepRole.INPUT
    CLICK_POINT = "click X Y [BUTTON]", StepRole.INPUT
    CLICK_CELL = "click cell COLUMN ROW [BUTTON]", StepRole.INPUT
    CLICK = "click [BUTTON]", StepRole.INPUT
    PRESS = "press KEYS", StepRole.INPUT
    PRESS_AGAIN = "press KEYS TIMES times", StepRole.INPUT
    HOLD = "hold KEYS TIME", StepRole.INPUT
    START_HOLDING = "start holding KEYS", StepRole.INPUT
    RELEASE = "release KEYS", StepRole.INPUT
    TYPE = "type LETTERS", StepRole.INPUT
    WHEEL = "wheel NOTCH [TIME]", StepRole.INPUT
    MOVE_TO = "move to X Y", StepRole.INPUT
    MOVE_TO_TEXT = "move to TEXT", StepRole.INPUT
    MOVE_BY = "move by DX DY", StepRole.INPUT
    SCROLL = "scroll to TOP", StepRole.INPUT
    DRAG = "drag X Y to X2 Y2 [TIME]", StepRole.INPUT
    DRAG_TEXT = "drag TEXT to TEXT2 [TIME]", StepRole.INPUT
    TAP_TEXT = "tap TEXT", StepRole.INPUT
    TAP = "tap X Y [TIME]", StepRole.INPUT
    SWIPE = "swipe TURN", StepRole.INPUT
    SWIPE_BETWEEN = "swipe X Y to X2 Y2 [TIME]", StepRole.INPUT

    WAIT = "wait TIME", StepRole.PAUSE
    SCREENSHOT = "screenshot [TEXT]", StepRole.PAUSE
    NAME_AT = "name TEXT at X Y", StepRole.PAUSE

    MOVED = "expect moved [WAY] [NUMBER]", StepRole.EXPECTATION, EvidenceKind.MOTION
    TURNED = "expect turned [TURN] [NUMBER]", StepRole.EXPECTATION, EvidenceKind.MOTION
    JUMPED = "expect jumped", StepRole.EXPECTATION, EvidenceKind.MOTION
    BLOCK = "expect block EDIT", StepRole.EXPECTATION, EvidenceKind.WORLD
    TEXT = "expect text TEXT [WHEN]", StepRole.EXPECTATION, EvidenceKind.TEXT
    NO_TEXT = "expect no text TEXT [WHEN]", StepRole.EXPECTATION, EvidenceKind.TEXT
    TREND = "expect number TEXT TREND [AMOUNT]", StepRole.EXPECTATION, EvidenceKind.TEXT
    UNCHANGED = "expect number TEXT unchanged", StepRole.EXPECTATION, EvidenceKind.TEXT
    IS = "expect number TEXT is VALUE [WHEN]", StepRole.EXPECTATION, EvidenceKind.TEXT
    BOUND = "expect number TEXT at BOUND VALUE", StepRole.EXPECTATION, EvidenceKind.TEXT
    KEPT = "expect number TEXT kept", StepRole.EXPECTATION, EvidenceKind.TEXT
    THING_MOVED = "expect something [COLOUR] moved TURN [NUMBER]", StepRole.EXPECTATION, EvidenceKind.MOTION
    WENT = "expect THING moved [TURN] [NUMBER]", StepRole.EXPECTATION, EvidenceKind.MOTION
    WENT_BETWEEN = "expect THING moved TURN NUMBER to MOST", StepRole.EXPECTATION, EvidenceKind.MOTION
    STAYED = "expect THING still", StepRole.EXPECTATION, EvidenceKind.MOTION
    LEAPT = "expect THING jumped [NUMBER]", StepRole.EXPECTATION, EvidenceKind.MOTION
    APPEARED = "expect THING appeared", StepRole.EXPECTATION, EvidenceKind.PICTURE
    GONE = "expect THING gone", StepRole.EXPECTATION, EvidenceKind.PICTURE
    IN_SIGHT = "expect THING in sight", StepRole.EXPECTATION, EvidenceKind.PICTURE
    AT = "expect THING at REGION", StepRole.EXPECTATION, EvidenceKind.PICTURE
    RELATED = "expect THING RELATION OTHER", StepRole.EXPECTATION, EvidenceKind.PICTURE
    BESIDE = "expect THING SIDE of OTHER", StepRole.EXPECTATION, EvidenceKind.PICTURE
    NEAR = "expect THING near OTHER [NUMBER]", StepRole.EXPECTATION, EvidenceKind.PICTURE
    CELL_IS = "expect cell COLUMN ROW is TEXT", StepRole.EXPECTATION, EvidenceKind.PICTURE
    CELL_SAYS = "expect cell COLUMN ROW says TEXT", StepRole.EXPECTATION, EvidenceKind.TEXT
    CHANGED = "expect picture changed [REGION]", StepRole.EXPECTATION, EvidenceKind.PICTURE
    CHANGED_IN_BOX = "expect picture changed X Y WIDTH HEIGHT", StepRole.EXPECTATION, EvidenceKind.PICTURE
    SAME = "expect picture unchanged [REGION]", StepRole.EXPECTATION, EvidenceKind.PICTURE
    SAME_IN_BOX = "expect picture unchanged X Y WIDTH HEIGHT", StepRole.EXPECTATION, EvidenceKind.PICTURE
    LIKE = "expect picture LIKENESS TEXT [REGION] [SHARE]", StepRole.EXPECTATION, EvidenceKind.PICTURE
    LIKE_IN_BOX = "expect picture LIKENESS TEXT X Y WIDTH HEIGHT [SHARE]", StepRole.EXPECTATION, EvidenceKind.PICTURE
    SOUND = "expect sound", StepRole.EXPECTATION
    NO_SOUND = "expect no sound", StepRole.EXPECTATION
    FITS = "expect game fits", StepRole.EXPECTATION
    NO_ERRORS = "expect no errors", StepRole.EXPECTATION
    CHECK = "expect check CHECK", StepRole.EXPECTATION, EvidenceKind.CHECK

    def __init__(self, pattern: str, role: StepRole, shows: EvidenceKind | None = None) -> None:
        self.parts = tuple(pattern.split())
        self.role = role
        self.shows = shows

    @property
    def is_expectation(self) -> bool:
        return self.role is StepRole.EXPECTATION

    @property
    def is_action(self) -> bool:
        """Expectations are about what has happened since the last action began. `release` only ends an action."""
        return self.role in (StepRole.GOAL, StepRole.INPUT) and self is not Form.RELEASE


PLAYER = "player"
"""The one name that needs no quotes. Unless a step defines it, it is the thing that the keys move."""
ABOUT_THINGS = frozenset(form for form in Form if "THING" in form.parts)
TOUCHES = (Form.TAP, Form.TAP_TEXT, Form.SWIPE, Form.SWIPE_BETWEEN)


class StepPrefix(StrEnum):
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
    """One line of a scenario, parsed."""

    line: int
    source: str
    form: Form
    values: dict[str, str]
    """By the names in the form. Each has been checked."""
    mark: StepPrefix | None = None

    @property
    def bare(self) -> str:
        """As it was written, without its mark."""
        return self.source.partition(":")[2].strip() if self.mark else self.source

    @property
    def patience(self) -> str | None:
        """For an expectation that is written with `wait until`, the time that it may take."""
        return self.values.get("PATIENCE")

    @property
    def is_claim(self) -> bool:
        """An expectation that must hold, and that shows something when it does."""
        return self.form.shows is not None and self.mark is not StepPrefix.TRY

    @property
    def expects_no_change(self) -> bool:
        return self.is_claim and (
            "unchanged" in self.form.parts or self.form is Form.STAYED or self.values.get("LIKENESS") == "like"
        )

    @property
    def controls(self) -> frozenset[str]:
        """The keys or the button that an input uses, or else its kind of gesture. Other lines use none."""
        if self.form.role is not StepRole.INPUT or not self.form.is_action:
            return frozenset()
        if "KEYS" in self.values:
            return frozenset(self.values["KEYS"].split("+"))
        verb = self.form.parts[0]
        return frozenset([f"mouse-{self.values.get('BUTTON', 'left')}" if verb == "click" else verb])


@dataclass(frozen=True)
class Scenario:
    """A list of steps to play on a fresh page."""

    name: str
    steps: tuple[Step, ...]
    seed: int | None = None
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """The saved pictures that it names, as JPEG."""

    @property
    def text(self) -> str:
        return "".join(f"{step.source}\n" for step in self.steps)

    @property
    def shows(self) -> frozenset[EvidenceKind]:
        return frozenset(step.form.shows for step in self.steps if step.is_claim and step.form.shows)

    @cached_property
    def key_input(self) -> tuple[Step, ...]:
        """The lines marked `key:`, or else the last input before the last claim."""
        if marked := tuple(step for step in self.steps if step.mark is StepPrefix.KEY):
            return marked
        end = max((index for index, step in enumerate(self.steps) if step.is_claim), default=0)
        return tuple(step for step in self.steps[:end] if step.form.role is StepRole.INPUT and step.form.is_action)[-1:]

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

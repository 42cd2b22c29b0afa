"""The settings of a judge run, which are all that is needed to resume it."""

from typing import Literal

from playproof.browser.session import InputMode
from playproof.judge.rubric import Rubric
from playproof.models.chat import Sampling
from playproof.runs.records import Conditions, Record
from playproof.suites.table import SuiteName

KIND = "judge"
SEATS = 5
VIEW_SEEDS = 3
TESTER_TURNS = 8


class ModelChoice(Record):
    """A model's name, and the address of its server where that is not the usual one."""

    model: str
    base_url: str | None = None

    def beside(self, given: str) -> "ModelChoice":
        """Another model, written NAME or NAME@URL. One of the same provider is at the same address unless it says."""
        model, at, url = given.partition("@http")
        same = model.partition("/")[0] == self.model.partition("/")[0]
        return ModelChoice(model=model, base_url=f"http{url}" if at else self.base_url if same else None)

    def moved_with(self, main: "ModelChoice", base_url: str | None) -> "ModelChoice":
        """This model once the server of `main` has a new address. It moves only if that was its server too."""
        same_provider = self.model.partition("/")[0] == main.model.partition("/")[0]
        shared = self.base_url == main.base_url and (bool(main.base_url) or same_provider)
        return self.model_copy(update={"base_url": base_url}) if base_url and shared else self


class Origin(Record):
    """The run whose game is judged. No judge is told of it."""

    run: str
    """Its id."""
    kind: str
    era: Conditions | None = None
    entrant: Conditions | None = None
    seed: int = 0


class JudgeRequest(Record):
    game: str | None
    """A folder, an HTML file or a URL. The run keeps a copy, and plays that. None for a build that left no game."""
    against: str | None = None
    """Another game. The two are then compared, and neither is scored."""
    judge: ModelChoice | None
    """Grades the looks, and play-tests. None in a run that holds only a person's grade."""
    panel: tuple[ModelChoice, ...] = ()
    """The models take the seats in turn. With none, `judge` takes them all."""
    seats: int = SEATS
    rubric: Rubric | Literal["auto"] | None = None
    """None gives no rubric score. "auto" drafts one from `prompt`, or else takes Minecraft's for a block game."""
    prompt: str | None = None
    """What the game was asked to be."""
    suite: SuiteName | None = None
    """None leaves it to the rubric, or else to the play-tester."""
    input: InputMode
    seed: int = 0
    seeds: int = VIEW_SEEDS
    """How many worlds, from `seed` on, are graded for their looks. 0 gives no visual grade."""
    turns: int = TESTER_TURNS
    """The play-tester's limit of requests."""
    sampling: Sampling = Sampling()
    label: str | None = None
    origin: Origin | None = None
    place: str | None = None
    """For a game that is no run's, what tells it from another in a folder of the same name."""

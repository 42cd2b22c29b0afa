"""The AI play-tester: a model writes scenarios, sees what real play made of them, and says which show what.

A turn is one request, which stands alone: it carries the model's notes and a line on each earlier play. So the
context does not grow with pictures, and a run that is resumed asks the very same questions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from types import MappingProxyType

from pydantic import BaseModel, Field

from playproof.errors import UsageError
from playproof.proofs.asking import BlindError, Judge
from playproof.proofs.evidence import Evidence, Proof, ScenarioRequest
from playproof.proofs.features import Feature, Shown
from playproof.proofs.leads import NO_LEADS, Leads, abridged
from playproof.proofs.result_summary import MOST_FRAMES, frame_sheet
from playproof.proofs.rules import refusal
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.source_search import SourceSearch
from playproof.proofs.wording import GUARD, PROMPTS
from playproof.runs.records import Record
from playproof.scenario.steps import VOCABULARY, Form, Step, StepPrefix
from playproof.suites.scenarios import read_text_scenario

OPENING = 'screenshot "The first screen"\nstart\nwait 1s\n'
MOST_ATTEMPTS = 12
MOST_SEARCHES = 12
NONE: Mapping[str, str] = MappingProxyType({})

Vet = Callable[[Feature, Proof], str | None]
"""Gives a further reason to refuse a proof."""


class TesterFindings(Record):
    """What the play-tester has shown, and what it could not."""

    evidence: tuple[Evidence, ...]
    absent: tuple[str, ...] = ()
    """Features that the play-tester looked for, and says are not there."""
    failed: dict[str, Proof] = Field(default_factory=dict)
    """The last attempt at each feature that has no evidence."""


class _Attempt(BaseModel):
    features: list[str] = []
    after: str | None = None
    drop: int = Field(default=0, ge=0)
    steps: list[str] = Field(min_length=1)


class _Turn(BaseModel):
    attempts: list[_Attempt]
    keep: dict[str, str] = {}
    absent: list[str] = []
    search: list[str] = []
    notes: str = ""


@dataclass(frozen=True)
class _Played:
    """A play, under the name by which the model knows it."""

    name: str
    proof: Proof
    objections: dict[str, str | None]
    """For each feature that it was played for, why it cannot be the evidence."""


@dataclass
class _TesterState:
    """The plays so far, and the features that they have settled."""

    runner: ScenarioRunner
    features: dict[str, Feature]
    seed: int
    strict: bool
    vet: Vet
    leads: Leads
    played: dict[str, _Played] = field(default_factory=dict)
    kept: dict[str, _Played] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)

    @property
    def open(self) -> list[Feature]:
        return [each for name, each in self.features.items() if name not in self.kept and name not in self.absent]

    def play(self, attempts: Sequence[tuple[Sequence[str], str]]) -> list[_Played]:
        """Each attempt is the features that it is for, and a scenario."""
        aims = [[self.features[name] for name in names if name in self.features] for names, _ in attempts]
        plays = [
            ScenarioRequest(scenario=text, seed=self.seed, contrast=any(map(self._needs_contrast, features)))
            for features, (_, text) in zip(aims, attempts, strict=True)
        ]
        latest = [
            _Played(f"T{number}", proof, {each.id: self._objection(each, proof) for each in features})
            for number, features, proof in zip(count(len(self.played) + 1), aims, self.runner.play(plays))
        ]
        self.played |= {each.name: each for each in latest}
        return latest

    def _needs_contrast(self, feature: Feature) -> bool:
        return feature.shown is Shown.SOUND or (self.strict and feature.shown.needs_input)

    def _objection(self, feature: Feature, proof: Proof) -> str | None:
        if self.strict:
            return refusal(feature, proof) or self.vet(feature, proof)
        return None if proof.trial.lines_held else proof.trial.detail

    def take_verdicts(self, turn: _Turn) -> None:
        """Where no proof is asked for, the frames of a play may show a feature although an expectation was wrong."""
        self.absent |= {name for name in turn.absent if name in self.features and name not in self.kept}
        for name, chosen in turn.keep.items():
            if name in self.features and (played := self.played.get(chosen)):
                played.objections[name] = self._objection(self.features[name], played.proof)
                if not played.objections[name] or (played.proof.trial.frames and not self.strict):
                    self.kept[name] = played
                    self.absent.discard(name)

    def scenario(self, attempt: _Attempt) -> str:
        before: list[str] = []
        if earlier := self.played.get(attempt.after or ""):
            before = _lead_in(earlier.proof.trial.scenario, earlier.proof.trial.failed_at)
        elif lead := self.leads.named.get(attempt.after or ""):
            before = _lead_in(lead.scenario, None)
        return "".join(f"{step}\n" for step in [*before[: max(len(before) - attempt.drop, 0)], *attempt.steps])

    def findings(self) -> TesterFindings:
        """A feature that the model had no turn left to settle takes its last attempt that held."""
        last: dict[str, Proof] = {}
        for played in reversed(self.played.values()):
            for name, objection in played.objections.items():
                last.setdefault(name, played.proof.model_copy(update={"refusal": objection}))
                if name not in self.kept and name not in self.absent and not objection:
                    self.kept[name] = played
        return TesterFindings(
            evidence=tuple(
                Evidence(feature=name, trial=played.proof.trial, without=played.proof.without)
                for name, played in self.kept.items()
            ),
            absent=tuple(name for name in self.features if name in self.absent),
            failed={name: proof for name, proof in last.items() if name not in self.kept},
        )


def _lead_in(scenario: str, failed: int | None) -> list[str]:
    """A scenario's steps as far as they went, as the way to something else."""
    try:
        steps = read_text_scenario(scenario).steps
    except UsageError:
        return []
    if failed is not None:
        # An expectation that failed still took its frames.
        steps = tuple(
            step for step in steps if step.line < failed or (step.line == failed and step.form.is_expectation)
        )
    return [_in_passing(step) for step in steps]


def _in_passing(step: Step) -> str:
    """A line that takes the same frames, and neither claims nor shows anything. A picture takes one frame."""
    if step.form in (Form.SCREENSHOT, Form.LIKE, Form.LIKE_IN_BOX):
        return "wait 1f"
    return f"{StepPrefix.TRY} {step.bare}" if step.form.is_expectation or step.mark is StepPrefix.TRY else step.bare


def playtest(
    judge: Judge,
    runner: ScenarioRunner,
    features: Sequence[Feature],
    *,
    about: str = "A browser game.",
    seed: int = 0,
    turns: int,
    strict: bool = False,
    known: Mapping[str, str] = NONE,
    hints: Mapping[str, str] = NONE,
    leads: Leads = NO_LEADS,
    vet: Vet = lambda *_: None,
) -> TesterFindings:
    """`known` scenarios that still hold are evidence at once. `hints` are shown to the model as what used to work.

    The model is shown `leads`, and can go on from them. With `strict`, what takes input is kept only as a proof.
    """
    state = _TesterState(runner, {each.id: each for each in features}, seed, strict, vet, leads)
    replays = {text: [name for name in state.features if known.get(name) == text] for text in known.values()}
    for played in state.play([(names, text) for text, names in replays.items() if names]):
        state.kept |= {name: played for name, objection in played.objections.items() if not objection}
    if not turns or not state.open:
        return state.findings()

    code = SourceSearch.read(runner.setup.game) if runner.setup.game.folder else None
    most = max(1, min(MOST_ATTEMPTS, judge.most_pictures // 2))
    system = PROMPTS.render(
        "tester",
        about=about,
        vocabulary=VOCABULARY,
        guard=GUARD,
        most=most,
        strict=strict,
        searches=MOST_SEARCHES if code else 0,
        screenshots=MOST_FRAMES - 1,
        leads=leads,
        steps=abridged,
    )
    latest, notes = state.play([((), OPENING)]), ""
    found = {"the keys that it listens to": code.keys()} if code else {}
    for left in reversed(range(turns)):
        turn = _ask(judge, system, state, latest, hints=hints, found=found, notes=notes, left=left)
        state.take_verdicts(turn)
        latest = state.play([(attempt.features, state.scenario(attempt)) for attempt in turn.attempts[:most]])
        found = {words: code.search(words) for words in turn.search[:MOST_SEARCHES] if words.strip()} if code else {}
        notes = turn.notes
        if not state.open or not (latest or found):
            break
    return state.findings()


def _ask(judge: Judge, system: str, state: _TesterState, latest: list[_Played], **values: object) -> _Turn:
    """A model that cannot see still has what was measured, and what the screen says."""

    def ask(pictures: list[tuple[str, str]]) -> _Turn:
        text = PROMPTS.render("tester-turn", state=state, latest=latest, pictures=pictures, steps=abridged, **values)
        return judge.ask("tester", _Turn, system=system, text=text, images=[path for _, path in pictures])

    pictures: dict[str, str] = {}
    for name, result in ((each.name, each.proof.trial) for each in latest if each.proof.trial.frames):
        pictures.setdefault(result.frames[-1].path, f"the end of {name}")
        pictures.setdefault(frame_sheet(judge.run, result) or "", f"the frames of {name}, at half size")
    try:
        return ask([(label, path) for path, label in pictures.items()])
    except BlindError:
        return ask([])

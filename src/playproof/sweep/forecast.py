"""What a sweep's jobs are likely to cost, from their models' prices and what like runs have used."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

from playproof.errors import UsageError
from playproof.judge.request import KIND as JUDGE
from playproof.judge.request import ModelChoice
from playproof.models.chat import Reply
from playproof.models.endpoint import locate
from playproof.models.prices import cost_of
from playproof.models.recording import ModelReplied
from playproof.models.spending import Spending
from playproof.runs.containment import with_children
from playproof.runs.folder import Run
from playproof.runs.listing import read_runs
from playproof.runs.records import Record
from playproof.sweep.jobs import Job
from playproof.sweep.options import MARATHON, ONE_SHOT, OURS

MOST_RUNS_READ = 5


class Basis(StrEnum):
    """What a forecast rests on, from the surest."""

    FREE = "free"
    SAME_MODEL = "this model's earlier runs"
    OTHER_MODELS = "other models' earlier runs"
    GUESS = "a guess at its tokens"
    NO_PRICE = "no known price"


class Forecast(Record):
    """The likely cost of one run, in US dollars."""

    cost: float | None
    basis: Basis


@dataclass(frozen=True)
class TokenUse:
    """A run's requests, and the mean tokens of one. Of those that are read, some are cached."""

    requests: float
    read: int
    cached: int
    written: int

    def cost(self, model: ModelChoice, most_requests: int | None) -> float | None:
        """One request is priced, since some prices rise with a request's size."""
        endpoint = locate(model.model, model.base_url)
        each = 0 if endpoint.free else cost_of(endpoint, read=self.read, cached=self.cached, written=self.written)
        return None if each is None else each * min(self.requests, most_requests or self.requests)


# Rough guesses, for a runs folder that has nothing like the job. Any other agent is taken to be like ours.
GUESSES = {
    ONE_SHOT: TokenUse(1, 1000, 0, 20_000),
    OURS: TokenUse(60, 50_000, 45_000, 1500),
    MARATHON: TokenUse(600, 50_000, 42_000, 1500),
    "play": TokenUse(100, 8000, 6000, 300),
    JUDGE: TokenUse(25, 12_000, 0, 1000),
}


class Forecaster:
    """Forecasts jobs from the runs in a folder."""

    def __init__(self, runs: Path) -> None:
        self._folder = runs
        self._made: dict[object, Forecast] = {}

    def of_job(self, job: Job) -> Forecast:
        """Without its judge."""
        if job.terms.free or not job.terms.models:
            return Forecast(cost=0, basis=Basis.FREE)
        options = job.options
        work, most = ("play", options.decisions) if options.level else (options.agent, options.max_turns)
        subject = Path(options.level or options.task or "").stem
        found = self._forecast(work, subject, job.terms.models[0], None if work == MARATHON else most)
        if found.cost is not None and job.terms.max_cost:
            return Forecast(cost=min(found.cost, job.terms.max_cost), basis=found.basis)
        return found

    def of_judge(self, job: Job) -> Forecast:
        """The judge that grades and play-tests is taken to read as much as all the seats of its panel."""
        if job.terms.judge_free or not job.judge:
            return Forecast(cost=0, basis=Basis.FREE)
        main, *panel = job.judge.models
        seats = [self._forecast(JUDGE, "", each, None) for each in islice(cycle(panel or [main]), job.judge.seats)]
        parts = [self._forecast(JUDGE, "", main, None)] * len(seats) + seats
        costs = [part.cost for part in parts if part.cost is not None]
        basis = max((part.basis for part in parts), key=list(Basis).index)
        return Forecast(cost=fmean(costs) if len(costs) == len(parts) else None, basis=basis)

    def _forecast(self, work: str, subject: str, model: ModelChoice, most: int | None) -> Forecast:
        if (key := (work, subject, model, most)) not in self._made:
            self._made[key] = self._work_out(*key)
        return self._made[key]

    def _work_out(self, work: str, subject: str, model: ModelChoice, most: int | None) -> Forecast:
        alike = [run for run in self._earlier[work] if run.header.subject == subject] or self._earlier[work]
        own = [run for run in alike if _model_of(run) == model.model]
        runs = (own or alike)[-MOST_RUNS_READ:]
        logged = list(filter(None, map(_replies, runs)))
        replies = [reply for each in logged for reply in each]
        use, basis = GUESSES.get(work, GUESSES[OURS]), Basis.GUESS
        if replies:
            requests = len(replies) / len(logged)
            if own and (paid := Spending.of(replies).cost) is not None:
                return Forecast(cost=paid / len(replies) * min(requests, most or requests), basis=Basis.SAME_MODEL)
            usages = [(it.usage.input_tokens, it.usage.cached_tokens, it.usage.output_tokens) for it in replies]
            read, cached, written = (round(fmean(counts)) for counts in zip(*usages, strict=True))
            use, basis = TokenUse(requests, read, cached, written), Basis.OTHER_MODELS
        cost = use.cost(model, most)
        return Forecast(cost=cost, basis=Basis.NO_PRICE if cost is None else basis)

    @cached_property
    def _earlier(self) -> defaultdict[str, list[Run]]:
        """The scored runs that asked a model, oldest first, by their agent or else their kind."""
        found = defaultdict(list)
        for stored in read_runs(self._folder)[0]:
            if stored.score and _model_of(stored.run):
                agent = stored.score.entrant.facts.get("agent")
                found[str(agent) if stored.run.header.kind == "build" else stored.run.header.kind].append(stored.run)
        return found


def _replies(run: Run) -> list[Reply]:
    """A damaged run has none."""
    try:
        return [event.reply for each in with_children(run) for event in each.events(ModelReplied)]
    except UsageError:
        return []


def _model_of(run: Run) -> object:
    """The model that does most of a run's work."""
    settings = run.header.settings
    inner = settings.get("judge" if run.header.kind == JUDGE else "build")
    return (inner if isinstance(inner, dict) else settings).get("model")

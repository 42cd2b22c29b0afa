"""A build in figures, read from its log."""

from collections import Counter, defaultdict
from statistics import median

from playproof.agent.events import CHANNEL, CallEnded, Compacted
from playproof.build.events import HandedOver, Purpose, Snapshot, SnapshotChecked
from playproof.decisions.log import DecisionMade
from playproof.decisions.questions import THINKING
from playproof.models.chat import Reply
from playproof.models.recording import ModelReplied
from playproof.models.spending import Spending
from playproof.runs.folder import Run
from playproof.runs.records import Event, Record

READ: tuple[type[Event], ...]
READ = (ModelReplied, CallEnded, Compacted, DecisionMade, Snapshot, SnapshotChecked, HandedOver)
BAND_TOKENS = 25_000
RAN = {"loads", "starts"}
# By the channel of a request. Any other is a judge's.
ROLES = {CHANNEL: "building", "requirements": "drafting", "decider": "deciding"}


class SpeedBand(Record):
    """The speed of writing, for prompts of about one size."""

    from_tokens: int
    to_tokens: int
    calls: int
    tokens_per_second: float
    """The median."""


class TimeSpent(Record):
    """Where the seconds went."""

    generating: float
    tools: float
    checks: float
    decisions: float
    other: float


class RoleUsage(Record):
    """What the requests of one role took."""

    calls: int
    tokens: int
    cost: float | None


class Statistics(Record):
    turns: int
    """The builder's replies."""
    calls: int
    """Like the tokens and the cost, those of every role."""
    by_role: dict[str, RoleUsage]
    """`building`, `drafting` (of requirements), `judging` (of proofs) and `deciding`, where there were any."""
    tool_calls: dict[str, int]
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    tokens_estimated: bool
    cost: float | None
    """None where a price is not known."""
    cache_hit_rate: float | None
    seconds: float
    time: TimeSpent
    speed: tuple[SpeedBand, ...]
    decisions: int
    decision_seconds: float | None
    """The median."""
    thinking_levels: dict[str, int]
    compactions: int
    first_ran_minute: float | None
    """When the first version that was found to load and start was written."""
    first_passed_minute: float | None
    game_lines: int | None
    test_lines: int | None


def build_statistics(run: Run) -> Statistics:
    timeline = list(run.timeline(*READ))
    events = [event for _, event in timeline]
    answers = [event for event in events if isinstance(event, ModelReplied)]
    replies = [answer.reply for answer in answers if answer.channel == CHANNEL]
    calls = [event for event in events if isinstance(event, CallEnded)]
    decisions = [event for event in events if isinstance(event, DecisionMade)]
    plays = [event for event in events if isinstance(event, SnapshotChecked)]
    written = {event.commit: entry.seconds / 60 for entry, event in timeline if isinstance(event, Snapshot)}
    handed = next((event for event in reversed(events) if isinstance(event, HandedOver)), None)
    usages = [answer.reply.usage for answer in answers]
    by_role = defaultdict(list)
    for answer in answers:
        by_role[ROLES.get(answer.channel.partition("#")[0], "judging")].append(answer.reply)
    sent, cached = sum(usage.input_tokens for usage in usages), sum(usage.cached_tokens for usage in usages)
    seconds = last.seconds if (last := run.last_entry()) else 0.0
    return Statistics(
        turns=len(replies),
        calls=len(usages),
        by_role={role: _role_usage(used) for role, used in by_role.items()},
        tool_calls=Counter(call.tool for call in calls),
        input_tokens=sent,
        cached_tokens=cached,
        output_tokens=sum(usage.output_tokens for usage in usages),
        tokens_estimated=any(usage.estimated for usage in usages),
        cost=Spending.of(answer.reply for answer in answers).cost,
        cache_hit_rate=cached / sent if sent else None,
        seconds=seconds,
        time=_time(seconds, replies, calls, plays, decisions),
        speed=_speed(replies),
        decisions=len(decisions),
        decision_seconds=median(decision.seconds for decision in decisions) if decisions else None,
        thinking_levels=Counter(decision.choice for decision in decisions if decision.question == THINKING.id),
        compactions=sum(isinstance(event, Compacted) for event in events),
        first_ran_minute=min((written[p.snapshot.commit] for p in plays if RAN.issubset(p.passed)), default=None),
        first_passed_minute=min((written[p.snapshot.commit] for p in plays if not p.failing), default=None),
        game_lines=handed.game_lines if handed else None,
        test_lines=handed.test_lines if handed else None,
    )


def _role_usage(replies: list[Reply]) -> RoleUsage:
    spending = Spending.of(replies)
    return RoleUsage(calls=len(replies), tokens=spending.tokens, cost=spending.cost)


def _time(
    seconds: float,
    replies: list[Reply],
    calls: list[CallEnded],
    plays: list[SnapshotChecked],
    decisions: list[DecisionMade],
) -> TimeSpent:
    parts = {
        "generating": sum(reply.seconds for reply in replies),
        "tools": sum(call.seconds for call in calls if call.tool != Purpose.PLAYTEST),
        "checks": sum(call.seconds for call in calls if call.tool == Purpose.PLAYTEST)
        + sum(play.seconds for play in plays if play.purpose is not Purpose.PLAYTEST),
        "decisions": sum(decision.seconds for decision in decisions),
    }
    parts["other"] = max(0.0, seconds - sum(parts.values()))
    return TimeSpent(**{name: round(value, 3) for name, value in parts.items()})


def _speed(replies: list[Reply]) -> tuple[SpeedBand, ...]:
    speeds = defaultdict(list)
    for reply in replies:
        if (writing := reply.seconds - (reply.first_token_seconds or 0.0)) > 0:
            speeds[reply.usage.input_tokens // BAND_TOKENS * BAND_TOKENS].append(reply.usage.output_tokens / writing)
    return tuple(
        SpeedBand(
            from_tokens=low, to_tokens=low + BAND_TOKENS, calls=len(each), tokens_per_second=round(median(each), 1)
        )
        for low, each in sorted(speeds.items())
    )

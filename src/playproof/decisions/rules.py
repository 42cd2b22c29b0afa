"""Answers each control question without a model."""

import math
import re
from collections import Counter
from collections.abc import Callable
from enum import StrEnum

from playproof.decisions import questions
from playproof.decisions.questions import AgentProgress, Recovery, ReplyEnding, RoundChoice, ThinkingLevel
from playproof.decisions.situation import Situation

# A slow model needs about this long for a few turns, so no change of course can pay off in less.
LAST_MINUTES = 4
# Long enough for any one bug. Unwatched, an agent has spent 85 minutes on one.
MINUTES_WITHOUT_GAIN = 30
SAME_FAILURE_TIMES = 4
# A round that overruns is lost, so it needs some slack.
ROUND_MARGIN = 1.25
USUAL_ROUND_MINUTES = 8

SLIP = re.compile(r"no such file|not found|nearest match|does not exist|syntax ?error|unknown (tool|argument)", re.I)
INTENT = re.compile(
    r"\b(let me(?! know)|let's|i'll|i will|i'm going to|i am going to|i (still )?need to|i should|we need to|next,? i"
    r"|next step|now to|shall i|should i|(want|like) me to (continue|proceed|go on))\b",
    re.I,
)
OFFER = re.compile(r"\b(if you|let me know)\b", re.I)
DONE = re.compile(r"\b(done|finished|completed?|ready|all .{0,30}pass(es|ed|ing)?)\b", re.I)
NOT_DONE = re.compile(r"(\bnot|n't) (yet |quite )?(done|finished|complete|ready)", re.I)


def thinking(now: Situation) -> ThinkingLevel:
    if _minutes_left(now) < LAST_MINUTES:
        return ThinkingLevel.MINIMAL
    if not now.steps:
        # Planning, but not at the most: a model given that designs the whole game in its head and never acts.
        return ThinkingLevel.HIGH
    last = now.steps[-1]
    if now.signals or (last.failed and sum(step.failed for step in now.steps[-6:]) >= 3):
        return ThinkingLevel.MAXIMUM
    if last.failed and SLIP.search(last.result[:400] + last.result[-400:]):
        return ThinkingLevel.LOW
    if now.failing:
        return ThinkingLevel.HIGH if last.failed or last.tool == "playtest" else ThinkingLevel.MEDIUM
    if last.failed or last.tool in ("read", "playtest"):
        return ThinkingLevel.MEDIUM
    return ThinkingLevel.LOW if now.todo or now.passed is None else ThinkingLevel.MINIMAL


def finished(now: Situation) -> ReplyEnding:
    reply = now.reply.strip().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    # What a reply means to do is in its last words. Earlier ones often tell what has been done.
    closing = [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n+", reply[-600:])[-2:] if not OFFER.search(sentence)]
    trails_off = not reply or reply.endswith((":", "...", "\N{HORIZONTAL ELLIPSIS}"))
    if trails_off or any(map(INTENT.search, closing)) or NOT_DONE.search(reply[-600:]):
        return ReplyEnding.MID_STEP
    return ReplyEnding.MID_STEP if now.todo and not DONE.search(reply[:300] + reply[-300:]) else ReplyEnding.FINISHED


def progress(now: Situation) -> AgentProgress:
    failures = Counter(re.sub(r"\d+", "", step.result[-200:]) for step in now.steps if step.failed)
    repeats = max(failures.values(), default=0) >= SAME_FAILURE_TIMES and now.steps[-1].failed
    stalled = now.failing and now.minutes_since_gain >= MINUTES_WITHOUT_GAIN
    return AgentProgress.STUCK if now.signals or repeats or stalled else AgentProgress.PROGRESSING


def recovery(now: Situation) -> Recovery:
    """Climbs from the cheapest remedy to the dearest."""
    tried = Counter(now.recoveries)
    can_regain = now.can_roll_back and (now.passed or 0) < (now.best_passed or 0) and not tried[Recovery.ROLL_BACK]
    if _minutes_left(now) < LAST_MINUTES:
        return Recovery.ROLL_BACK if can_regain else Recovery.CONTINUE
    if not tried[Recovery.REORIENT]:
        return Recovery.REORIENT
    if can_regain:
        return Recovery.ROLL_BACK
    return Recovery.STOP if tried[Recovery.FRESH_CONTEXT] else Recovery.FRESH_CONTEXT


def another_round(now: Situation) -> RoundChoice:
    needed = max(ROUND_MARGIN * (now.round_minutes or USUAL_ROUND_MINUTES), LAST_MINUTES)
    # Known work earns one more fruitless round than polish does.
    patience = 2 if now.failing or now.todo else 1
    worth_it = _minutes_left(now) >= needed and now.rounds_without_gain < patience
    return RoundChoice.ANOTHER if worth_it else RoundChoice.HAND_OVER


def _minutes_left(now: Situation) -> float:
    return math.inf if now.minutes_left is None else now.minutes_left


RULES: dict[str, Callable[[Situation], StrEnum]] = {
    questions.THINKING.id: thinking,
    questions.FINISHED.id: finished,
    questions.PROGRESS.id: progress,
    questions.RECOVERY.id: recovery,
    questions.ANOTHER_ROUND.id: another_round,
}

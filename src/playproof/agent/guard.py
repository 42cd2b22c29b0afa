"""Notices, without a model, that the agent is going round in circles."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from playproof.agent.events import one_line
from playproof.agent.memory import FinishedCall
from playproof.agent.tools.shell import STILL_RUNNING
from playproof.models.chat import AssistantMessage

SAME_CALL, SAME_CALL_WITHIN = 3, 8
ALTERNATIONS = 3
SAME_RESULT = 4
SAME_ERROR = 5
ALIKE_REPLIES, ALIKE_SHARE = 3, 0.9
PHRASE_WORDS, PHRASE_TIMES = 12, 8
# Shorter than this, a result ("exit status 0") or a reply ("Now the next file.") is the same by nature.
TELLING_LENGTH = 60


def signals(steps: Sequence[FinishedCall], replies: Sequence[AssistantMessage]) -> tuple[str, ...]:
    """A sentence for each sign of a loop in the latest steps and replies."""
    calls = [_call_and_result(step) for step in steps]
    if steps and steps[-1].call.name == "job" and calls.count(calls[-1]) == 1:
        replies = replies[-1:]  # The job has written something new, whatever was said while it ran.
    waits = [place for place, step in enumerate(steps) if STILL_RUNNING in step.result.text]
    if waits:
        # After a wait for a background job there is good reason to look again, and to say the same again.
        since = steps[waits[-1] + 1 :]
        earlier_failures = [step for step in steps[: waits[-1]] if step.result.failed]
        steps = [*earlier_failures, *since] if since else []
        replies = replies[-max(1, len(since)) :]
    found = (_same_call(steps), _alternation(steps), _same_result(steps), _same_error(steps))
    return tuple(filter(None, (*found, _alike_replies(replies), _repeated_phrase(replies))))


def _call_and_result(step: FinishedCall) -> Hashable:
    """A test that is run again after each edit is the same call, but no loop while its result changes."""
    return step.call.name, step.target, repr(step.call.arguments), step.result.text


def _same_call(steps: Sequence[FinishedCall]) -> str | None:
    calls = [_call_and_result(step) for step in steps[-SAME_CALL_WITHIN:]]
    if not calls or calls.count(calls[-1]) < SAME_CALL:
        return None
    # Nor is a check that keeps passing while the work between its runs differs.
    between = [each for each in calls[calls.index(calls[-1]) :] if each != calls[-1]]
    if not steps[-1].result.failed and len(set(between)) >= SAME_CALL - 1:
        return None
    call = f"{steps[-1].call.name} {one_line(steps[-1].target, 60)}".strip()
    return f"The same call ({call}) gave the same result {SAME_CALL} times."


def _alternation(steps: Sequence[FinishedCall]) -> str | None:
    calls = [(step.call.name, step.call.arguments) for step in steps[-2 * ALTERNATIONS :]]
    news = {step.result.text for step in steps[-2 * ALTERNATIONS :] if step.call.name == "job"}
    if len(news) >= ALTERNATIONS:  # A job that is being watched keeps writing something new.
        return None
    if len(calls) == 2 * ALTERNATIONS and calls[0] != calls[1] and calls == calls[:2] * ALTERNATIONS:
        return f"Two calls have alternated {ALTERNATIONS} times."
    return None


def _same_result(steps: Sequence[FinishedCall]) -> str | None:
    texts = [step.result.text for step in steps[-SAME_RESULT:]]
    if texts and len(texts[-1]) >= TELLING_LENGTH and texts.count(texts[-1]) == SAME_RESULT:
        return f"The last {SAME_RESULT} calls gave the same result."
    return None


def _same_error(steps: Sequence[FinishedCall]) -> str | None:
    errors = [re.sub(r"\d+", "N", step.result.text[-300:]) for step in steps if step.result.failed]
    if errors and steps[-1].result.failed and errors.count(errors[-1]) >= SAME_ERROR:
        return f"The same error has come back {SAME_ERROR} times: {one_line(steps[-1].result.text[-300:])}"
    return None


def _alike_replies(replies: Sequence[AssistantMessage]) -> str | None:
    texts = [reply.text for reply in replies[-ALIKE_REPLIES:] if len(reply.text) >= TELLING_LENGTH]
    words = [set(text.lower().split()) for text in texts]
    if len(words) == ALIKE_REPLIES and len(set.intersection(*words)) > ALIKE_SHARE * len(set.union(*words)):
        return f"The last {ALIKE_REPLIES} replies were nearly the same."
    return None


def _repeated_phrase(replies: Sequence[AssistantMessage]) -> str | None:
    if not replies:
        return None
    # Numbers and punctuation are left out, since tables and code repeat them for good reason.
    words = [word for word in f"{replies[-1].reasoning} {replies[-1].text}".split() if word.isalpha()]
    phrases = Counter(zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False))
    for phrase, times in phrases.most_common(1):
        if times >= PHRASE_TIMES:
            return f"The last reply said '{' '.join(phrase)}' {times} times."
    return None

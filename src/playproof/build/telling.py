"""Leaves a message for the agent of a build."""

from playproof.build.request import KIND, current_request
from playproof.errors import UsageError
from playproof.runs import inbox
from playproof.runs.folder import Run


def tell(run: Run, text: str) -> inbox.Letter:
    if run.header.kind != KIND:
        raise UsageError(f"{run.id} is a {run.header.kind}, not a build. `playproof runs` lists the runs.")
    request = current_request(run)
    if request.one_shot:
        raise UsageError(f"{run.id} is a one-shot, which reads no messages.")
    if request.agent:
        raise UsageError(f"{run.id} is built by {request.agent.name}, which reads no messages.")
    if not text.strip():
        raise UsageError("The message is empty. Say what the agent should know.")
    return inbox.leave(run, text)

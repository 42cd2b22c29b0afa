"""What a build supplies to `playproof export`."""

from collections.abc import Iterator

from playproof.agent.events import Briefed, Compacted, Speaker, Told
from playproof.build.ending import outcome_of
from playproof.build.report import transcript
from playproof.build.request import current_request
from playproof.models.recording import ModelReplied
from playproof.pages.atif import AtifStep, Trajectory, reply_step
from playproof.runs.folder import Run


def trajectory(run: Run) -> Trajectory:
    return Trajectory(list(_steps(run)), {"status": outcome_of(run)})


def _steps(run: Run) -> Iterator[AtifStep]:
    request, entries = current_request(run), transcript(run)
    if not any(isinstance(entry.event, Briefed) for entry in entries):
        yield {"source": "user", "message": request.task.prompt}
    for entry in entries:
        match entry.event:
            case Briefed(system=system, task=task):
                yield {"source": "system", "message": system}
                yield {"source": "user", "message": task}
            case Told(source=source, text=text):
                yield {"source": "user" if source is Speaker.USER else "system", "message": text}
            case Compacted(text=text):
                yield {"source": "system", "message": text}
            case ModelReplied(reply=reply):
                yield reply_step(reply, {id: ended.text for id, ended in entry.results.items()})

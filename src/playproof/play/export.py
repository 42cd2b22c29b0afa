"""What an episode supplies to `playproof export`."""

from playproof.models.recording import ModelReplied
from playproof.pages.atif import AtifStep, Trajectory, reply_step
from playproof.play.events import Decided
from playproof.runs.folder import Run


def trajectory(run: Run) -> Trajectory:
    steps: list[AtifStep] = []
    replies = iter(run.events(ModelReplied))
    for decided in run.events(Decided):
        steps.append({"source": "user", "message": decided.text})
        event = next(replies, None)
        step = reply_step(event.reply, {}) if event else {"source": "agent", "message": str(decided.step.action)}
        steps.append(step | {"observation": {"results": [{"content": decided.step.told}]}})
    return Trajectory(steps)


def needed_files(run: Run) -> list[str]:
    """A notice for each file that an exported episode lacks, and that `verify` needs."""
    settings = run.header.settings
    level = str(settings.get("level"))
    if not settings.get("mission") and level.lower().endswith(".toml"):
        return [f"Whoever verifies {run.id} needs {level}. Send it to them, or add --with-missions."]
    return [f"Whoever verifies {run.id} needs {settings['wad']}."] if settings.get("wad") else []

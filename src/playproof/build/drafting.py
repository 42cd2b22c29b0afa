"""Drafts a prompt's requirements into a file, for its user to edit before a build."""

from pathlib import Path

from playproof.build.task import choose_task
from playproof.config.outputs import require_new
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.judge.request import ModelChoice
from playproof.lifecycle.models import RunModels
from playproof.models.chat import Sampling
from playproof.proofs.asking import Judge
from playproof.proofs.features import Feature
from playproof.proofs.requirements import RequirementsFrozen, draft_requirements, format_requirements
from playproof.runs.writer import Watcher, start_run, write_whole


def draft_to_file(prompt: str, out: Path, settings: Settings, watcher: Watcher | None = None) -> tuple[Feature, ...]:
    task = choose_task(prompt, None)
    require_new(out)
    if not settings.model:
        raise UsageError("Say which model drafts: --model PROVIDER/NAME.")
    asked = ModelChoice(model=settings.model, base_url=settings.base_url)
    with RunModels(settings, watcher) as models:
        client = models.open(asked.model, asked.base_url)
        with start_run(settings.runs, "requirements", " ".join(prompt.split())[:60], asked, watcher) as run:
            requirements = draft_requirements(Judge(client, run, Sampling(effort=settings.effort)), task.prompt)
            run.log(RequirementsFrozen(requirements=requirements))
    write_whole(out, format_requirements(requirements).encode())
    return requirements

"""Small projects for `--workdir`."""

from contextlib import closing, contextmanager

from playproof.agent.limits import Limits
from playproof.build.request import BuildRequest
from playproof.build.task import choose_task
from playproof.build.workspace import open_snapshots
from playproof.runs.folder import Run
from playproof.runs.writer import reopen_run, start_run

LARGE = 51_000_000


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def modes(folder):
    return {path.relative_to(folder).as_posix(): oct(path.lstat().st_mode) for path in folder.rglob("*")}


@contextmanager
def open_project(folder, files):
    """Opened again, it is the same run."""
    put(project := folder / "project", files)
    task, limits = choose_task("A game.", None), Limits(minutes=1)
    request = BuildRequest(task=task, model="llamacpp/any", input="synthetic", limits=limits, workdir=project)
    earlier = next(folder.glob("runs/*"), None)
    writing = reopen_run(Run.open(earlier)) if earlier else start_run(folder / "runs", "build", "test", request)
    with writing as run, closing(open_snapshots(run, request, folder / "cache")) as snapshots:
        yield project, snapshots

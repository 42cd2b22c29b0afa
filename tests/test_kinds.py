"""A kind of run that is one value and one line of the table gets the whole life cycle."""

import subprocess
import sys

import pytest

from playproof import kinds
from playproof.check import report
from playproof.config.settings import Settings
from playproof.errors import HarnessError, UsageError
from playproof.lifecycle.kind import RunKind
from playproof.runs.folder import Run
from playproof.runs.records import Event, Record, RunStatus
from playproof.runs.writer import start_run


class Began(Event):
    TYPE = "toy.began"

    id: str


def play_toy(error, settings, watcher, run=None):
    with TOY.open_run("toy", Record(), settings, watcher, run) as writer:
        if error:
            raise error
    return writer.run


TOY = RunKind(
    "toy",
    start=play_toy,
    summary=lambda run: [run.id],
    page=report.page,
    resume=lambda run, flags, settings, watcher: play_toy(None, settings, watcher, run),
    began=Began,
)


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt, RunStatus.INTERRUPTED), (HarnessError, RunStatus.FAULT)]
)
def test_a_new_kind_that_is_stopped_leaves_a_report_and_resumes(tmp_path, monkeypatch, error, status):
    monkeypatch.setitem(kinds.KINDS, "toy", f"{__name__}:TOY")
    settings = Settings(runs=tmp_path / "runs")
    with pytest.raises(error) as stopped:
        kinds.kind_named("toy").start(error(), settings, None)
    [run] = map(Run.open, settings.runs.iterdir())
    assert stopped.value.__notes__ == [f"`playproof resume {run.id}` goes on from here."]
    assert (run.ending().status, (run.path / "report.html").is_file()) == (status, True)
    kinds.resume(run, Settings(), settings)
    assert [entry.type for entry in run.entries()] == ["toy.began", "run.ended", "toy.began", "run.ended"]
    assert run.ending().status is RunStatus.FINISHED


def test_a_run_of_an_unknown_kind_has_a_report_and_cannot_be_resumed(tmp_path):
    with start_run(tmp_path, "requirements", "a prompt", Record()) as writer:
        pass
    assert "a prompt" in kinds.write_report(writer.run).read_text()
    with pytest.raises(UsageError, match="is a requirements, which cannot be resumed"):
        kinds.resume(writer.run, Settings(), Settings())


def test_each_kind_is_listed_under_its_own_name():
    assert [kinds.kind_named(name).name for name in kinds.KINDS] == list(kinds.KINDS)


def test_the_table_and_the_command_line_import_no_kind_until_it_is_needed():
    script = "import sys, playproof.kinds, playproof.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {place.partition(":")[0] for place in kinds.KINDS.values()} & set(loaded)

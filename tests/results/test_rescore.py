import json
import os

import pytest

from playproof.config.settings import load_settings
from playproof.errors import HarnessError
from playproof.runs.records import RunStatus
from playproof.runs.writer import RunWriter, reopen_run
from tests.checking import playproof
from tests.stored import unpack


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


def logs(run):
    return {file: file.read_bytes() for file in run.path.rglob("*.jsonl")}


def test_a_rescore_that_fails_leaves_every_run_as_it_was_and_goes_on(tmp_path, runs):
    named = [runs[name] for name in ("check", "one-shot", "build", "judge", "marathon")]
    before = [logs(run) for run in named]
    broken = os.environ | {"PLAYPROOF_CHROMIUM": "/bin/false", "PLAYPROOF_TIMEOUT": "1"}
    judge = ("--model", "vllm/scripted", "--base-url", "not an address")
    done = playproof(tmp_path, "rescore", *(run.id for run in named), *judge, "--json", env=broken)
    assert [logs(run) for run in named] == before
    assert (done.returncode, [each["after"] for each in json.loads(done.stdout)]) == (3, [None] * 5)


def test_a_score_that_cannot_be_written_is_no_fault_of_the_run(runs, monkeypatch):
    from playproof.results.rescore import rescore

    def full_disk(*_):
        raise HarnessError("No space left on device.")

    run = runs["play"]
    scores = run.path / "scores.jsonl"
    scores.write_text(json.dumps(json.loads(scores.read_text()) | {"value": 1}) + "\n")
    monkeypatch.setattr(RunWriter, "score", full_disk)
    assert rescore(run, load_settings()).exit_code == 3
    assert run.ending().status is RunStatus.FINISHED


def test_a_run_that_an_earlier_rescore_left_as_a_fault_is_mended(tmp_path, runs):
    run = runs["check"]
    with pytest.raises(HarnessError), reopen_run(run) as writer, writer.child("check", "rescored", run.header):
        raise HarnessError("The browser did not start.")
    [result] = json.loads(playproof(tmp_path, "rescore", run.id, "--json").stdout)
    assert (result["after"], run.ending().status) == (100, RunStatus.FINISHED)

import json
import os
import re
import subprocess

import pytest

import playproof as library
from playproof.check.results import Verdict
from playproof.runs.folder import TAIL_BYTES, last_lines
from playproof.runs.listing import read_runs
from playproof.runs.records import Conditions, Record, Score
from playproof.runs.writer import start_run
from tests.checking import COMMAND, playproof, write_page


def scored_run(runs, scores=2):
    named = Conditions(name="a", facts={})
    with start_run(runs, "check", "rover", Record()) as writer:
        for value in range(scores):
            writer.log(Verdict(id="loads", status="pass", detail=""))
            writer.score(Score(value=value, value_max=value, era=named, entrant=named, seed=0))
    return writer.path


def test_scores_cut_at_any_byte_are_reported(tmp_path):
    log = scored_run(tmp_path) / "scores.jsonl"
    content = log.read_bytes()
    for cut in range(len(content) + 1):
        log.write_bytes(content[:cut])
        [_], problems = read_runs(tmp_path)
        assert len(problems) == (cut < len(content) - 1), cut


@pytest.mark.parametrize("kept", [0, 40])
def test_a_cut_in_a_run_of_the_first_release_is_reported_at_every_door(tmp_path, kept):
    run = scored_run(tmp_path / "runs", scores=1)
    (run / "events.jsonl").write_text(re.sub(r',"scores":\d+', "", (run / "events.jsonl").read_text()))
    assert read_runs(tmp_path / "runs")[1] == []
    os.truncate(run / "scores.jsonl", kept)
    done = playproof(tmp_path, "leaderboard", run.name, "--json")
    assert ("scores.jsonl is cut short" in done.stderr, len(json.loads(done.stdout)["problems"])) == (True, 1)
    with pytest.warns(UserWarning, match="cut short"):
        library.read_runs(tmp_path / "runs")


def test_a_run_that_never_had_a_score_is_not_called_damaged(tmp_path):
    scored_run(tmp_path, scores=0)
    assert read_runs(tmp_path)[1] == []


@pytest.mark.parametrize("command", [("check", "game"), ("sweep", "grid.toml"), ("resume", "RUN")])
def test_a_read_only_runs_folder_is_named_as_the_cause(tmp_path, command):
    write_page(tmp_path / "game", "<canvas></canvas>")
    (tmp_path / "grid.toml").write_text('level = "e1m1"\nplayer = "random"')
    with start_run(tmp_path / "runs", "play", "e1m1", Episode()) as writer:
        pass
    arguments = [writer.run.id if word == "RUN" else word for word in command]
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", tmp_path / "runs", tmp_path / "runs"]
    done = subprocess.run([*read_only, *COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "it is on a read-only file system" in done.stderr) == (2, True), done.stderr


class Episode(Record):
    level: str = "e1m1"
    player: str = "random"


@pytest.mark.parametrize("length", [0, 1, TAIL_BYTES - 1, TAIL_BYTES, 9 * TAIL_BYTES])
def test_a_log_is_read_backwards_whatever_the_length_of_its_lines(tmp_path, length):
    lines = [b"first", b"a" * length, b"", b"b" * length]
    (tmp_path / "log").write_bytes(b"\n".join(lines))
    assert list(last_lines(tmp_path / "log")) == lines[::-1]

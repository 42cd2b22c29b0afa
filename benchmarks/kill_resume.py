"""Kills a build at random moments, resumes it each time, and checks that nothing was lost or done twice.

python -m benchmarks.kill_resume [KILLS] [SEED]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from playproof.agent.events import CallBegan, CallEnded
from playproof.runs.folder import EVENTS, HEADER, Run, whole_lines
from tests.building import DONE, GOOD_PAGE, ROVER_TASK, call, survivors, write
from tests.model_server import Call, ModelServer, Say

LONGEST_LIFE_SECONDS = 1.5
# The model says that it has finished this many kills before the end, so that they fall in the gate and the scoring.
KILLS_WHILE_FINISHING = 2


def soak(folder: Path, kills: int, seed: int = 0) -> dict[str, object]:
    chance, landed = random.Random(seed), []

    def model(request):
        if len(landed) >= max(1, kills - KILLS_WHILE_FINISHING):
            return DONE
        if request.number % 25 == 0:
            return write("index.html", f"{GOOD_PAGE}<!-- {request.number} -->")
        if request.number % 100 == 99:
            return call("playtest")
        marks = (f"{request.number}{letter}" for letter in "ab")
        return Say(calls=[Call("shell", {"command": f"echo {mark} | tee -a ledger; sleep 0.02"}) for mark in marks])

    with ModelServer(model, context=8192, keep=False) as server:
        command = ["build", "--task", str(ROVER_TASK), "--model", "llamacpp/any", "--base-url", server.url]
        command += ["--without", "spot-check,proofs"]
        log = b""
        while True:
            with _playproof(folder, command) as process:
                _await_work(folder, process, len(log))
                if len(landed) < kills:
                    time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS))
                    process.kill()
                killed = process.wait() < 0
            run = Run.open(next(folder.glob(f"runs/*/{HEADER}")).parent)
            before, log = log, b"".join(whole_lines(run.path / EVENTS))
            assert log.startswith(before), "an event was lost"
            assert not survivors(folder), "a process outlived the run"
            if not killed:
                assert process.returncode == 0, (folder / "stderr").read_text()
                return _audit(run) | {"kills": len(landed), "killed_after": Counter(landed)}
            landed.append(run.last_entry().type)
            command = ["resume", run.id]


def _playproof(folder: Path, command: list[str]) -> subprocess.Popen:
    with (folder / "stderr").open("w") as stderr:
        words = [sys.executable, "-m", "playproof", *command]
        return subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=stderr)


def _await_work(folder: Path, process: subprocess.Popen, logged: int) -> None:
    while process.poll() is None and sum(log.stat().st_size for log in folder.glob(f"runs/*/{EVENTS}")) <= logged:
        time.sleep(0.005)


def _audit(run: Run) -> dict[str, object]:
    numbers = [entry.n for entry in run.entries()]
    assert numbers == list(range(1, len(numbers) + 1)), "the events are not numbered in order"
    began, ended = run.events(CallBegan), run.events(CallEnded)
    assert [call.call_id for call in began] == [call.call_id for call in ended], "a call has no result, or two"
    ledger = Counter((run.path / "workspace/ledger").read_text().split())
    assert set(ledger.values()) == {1}, "a call ran twice"
    assert all(call.text in ledger for call in ended if call.tool == "shell" and not call.failed), "work was lost"
    [score] = run.scores()
    interrupted = sum("has not run it again" in call.text for call in ended)
    return {"events": len(numbers), "calls": len(ended), "interrupted_calls": interrupted, "score": score.value}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(soak(Path(scratch), *map(int, sys.argv[1:] or [20])), indent=2))

"""Playproof's own time for a turn, and its memory, over a long build against a server that answers at once.

python -m benchmarks.agent_turns [CONTEXT_TOKENS]

The real `playproof build` runs with its default rules, but for `spot-check`: the time of a play is the play-tester's.
A turn is timed at the server, from one request to the next, so it includes the tool's work and the snapshot.
The CPU time is that of Playproof's process alone, and depends less on what else the machine is doing.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil

from playproof.decisions.log import DecisionMade
from playproof.runs.folder import Run
from tests.building import call, shell, write
from tests.model_server import ModelServer

TURNS = 1051
FILES = 12
WINDOW = 100
SAMPLE_EVERY = 50


def reply(number: int):
    """Writes, edits, reads and runs a command in turn, on a dozen files of 100 lines."""
    lap, step = divmod(number, 4)
    path = f"src/part{lap % FILES}.js"
    if step == 0:
        return write(path, "".join(f"export const block{line} = {lap} + {line}; // a line\n" for line in range(100)))
    if step == 1:
        return call("edit", path=path, old=f"block7 = {lap} ", new=f"block7 = -{lap} ")
    return call("read", path=path, limit=40) if step == 2 else shell(f"head -n 8 {path}")


def measure(folder: Path, context: int) -> dict[str, float]:
    arrivals, megabytes, cpu = [], [], []

    def model(request):
        arrivals.append(time.perf_counter())
        if request.number % SAMPLE_EVERY == 0:
            harness = psutil.Process(process.pid)
            megabytes.append(harness.memory_info().rss / 2**20)
            cpu.append(1000 * sum(harness.cpu_times()[:2]))
        return reply(request.number)

    with ModelServer(model, context=context, keep=False) as server:
        words = ["build", "a game", "--model", "llamacpp/any", "--base-url", server.url, "--max-turns", str(TURNS)]
        words = [sys.executable, "-m", "playproof", *words, "--without", "spot-check,proofs", "--json"]
        with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            result = json.load(process.stdout)
    turns = [1000 * (after - before) for before, after in pairwise(arrivals)]
    decisions = [1000 * made.seconds for made in Run.open(Path(result["run"])).events(DecisionMade)]
    figures = {
        "context_tokens": context,
        "turns": result["statistics"]["turns"],
        "compactions": result["statistics"]["compactions"],
        "mean_ms_first_100_turns": statistics.mean(turns[:WINDOW]),
        "mean_ms_around_turn_1000": statistics.mean(turns[-WINDOW:]),
        "mean_ms_all_turns": statistics.mean(turns),
        "cpu_ms_first_100_turns": (cpu[WINDOW // SAMPLE_EVERY] - cpu[0]) / WINDOW,
        "cpu_ms_around_turn_1000": (cpu[-1] - cpu[-1 - WINDOW // SAMPLE_EVERY]) / WINDOW,
        "most_resident_mb": max(megabytes),
        "median_rule_decision_ms": statistics.median(decisions),
    }
    return {name: round(value, 2) for name, value in figures.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 262_144), indent=2))

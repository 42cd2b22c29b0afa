"""Playproof's own time for a turn, and its memory, over a long build against a server that answers at once.

python -m benchmarks.agent_turns [CONTEXT_TOKENS]

The real `playproof build` runs with its default rules, but for `spot-check`: the time of a play is the play-tester's.
A turn is timed at the server, from one request to the next, so it includes the tool's work and the snapshot.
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

TURNS = 1050
FILES = 12
WINDOW = 100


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
    arrivals, megabytes = [], []

    def model(request):
        arrivals.append(time.perf_counter())
        if request.number % 50 == 49:
            megabytes.append(psutil.Process(process.pid).memory_info().rss / 2**20)
        return reply(request.number)

    with ModelServer(model, context=context, keep=False) as server:
        words = ["build", "a game", "--model", "llamacpp/any", "--base-url", server.url, "--max-turns", str(TURNS)]
        words = [sys.executable, "-m", "playproof", *words, "--without", "spot-check", "--json"]
        with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            result = json.load(process.stdout)
    turns = [1000 * (after - before) for before, after in pairwise(arrivals)]
    decisions = [1000 * made.seconds for made in Run.open(Path(result["run"])).events(DecisionMade)]
    figures = {
        "context_tokens": context,
        "turns": result["statistics"]["calls"],
        "compactions": result["statistics"]["compactions"],
        "mean_ms_first_100_turns": statistics.mean(turns[:WINDOW]),
        "mean_ms_around_turn_1000": statistics.mean(turns[-WINDOW:]),
        "mean_ms_all_turns": statistics.mean(turns),
        "most_resident_mb": max(megabytes),
        "median_rule_decision_ms": statistics.median(decisions),
    }
    return {name: round(value, 2) for name, value in figures.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 262_144), indent=2))

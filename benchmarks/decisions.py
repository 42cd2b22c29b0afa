"""How long a rule decision takes, with its line in the log. Run: python -m benchmarks.decisions"""

import sys
import time
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from playproof.decisions.deciders import RuleDecider
from playproof.decisions.log import Decisions
from playproof.decisions.questions import QUESTIONS
from playproof.decisions.situation import Situation, StepSummary
from playproof.runs.writer import start_run

TARGET_MS = 1.0
REPEATS = 2000

# As much as the loop ever hands over: a long reply, and twelve steps with long output.
BUSY = Situation(
    turn=400,
    minutes_left=40,
    reply="The mesher now culls hidden faces, and chunks load around the player. " * 100,
    steps=tuple(
        StepSummary(tool="shell", target="node test.js", failed=n % 5 == 1, result="at mesh (world.js:120:7)\n" * 400)
        for n in range(12)
    ),
    todo=("add caves", "add water"),
    failing=("place: no block appeared where the player aimed",),
    passed=12,
    best_passed=13,
)


def main() -> int:
    worst = 0.0
    with TemporaryDirectory() as folder, start_run(Path(folder), "benchmark", "decisions", BUSY) as run:
        decisions = Decisions(RuleDecider(), run)
        for question in QUESTIONS.values():
            times = []
            for _ in range(REPEATS):
                began = time.perf_counter()
                decisions.ask(question, BUSY)
                times.append(1000 * (time.perf_counter() - began))
            percentiles = quantiles(times, n=100)
            worst = max(worst, percentiles[49])
            print(f"{question.id:14} median {percentiles[49]:.3f} ms, 99th percentile {percentiles[98]:.3f} ms")
    return int(worst >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())

"""Checks one game ten times, five of them under load. Run: python -m benchmarks.repeatability [GAME]"""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.checking import timed_check
from playproof.checks.reference import write_game

RUNS = 10
BUSY_LOOP = "import time\nend = time.time() + 600\nwhile time.time() < end: pass"


def repeat(game: Path | None) -> int:
    """With no game, it checks the reference game. What a search covered is part of the result."""
    outcomes = set()
    with TemporaryDirectory() as folder:
        game = game or write_game(Path(folder, "game"))
        for number in range(RUNS):
            with ExitStack() as stack:
                for _ in range((os.cpu_count() or 1) * (number % 2)):
                    # A session each, or Linux would give all the loops together one share of the processor.
                    loop = subprocess.Popen([sys.executable, "-c", BUSY_LOOP], start_new_session=True)
                    stack.enter_context(loop)
                    stack.callback(loop.kill)
                timed = timed_check(game, Path(folder, "runs"), "--skip", "smooth")
            outcomes.add((*timed.statuses.items(), timed.result["fingerprint"], str(timed.result["explored"])))
            load = "loaded" if number % 2 else "quiet"
            print(f"{load:<7} {timed.seconds:>4.0f} s  {timed.result['score']}  {timed.result['fingerprint']}")
    print(f"{len(outcomes)} set of verdicts and fingerprint in {RUNS} runs")
    return int(len(outcomes) != 1)


if __name__ == "__main__":
    raise SystemExit(repeat(Path(sys.argv[1]) if len(sys.argv) > 1 else None))

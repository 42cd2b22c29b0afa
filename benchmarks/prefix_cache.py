"""The share of prompt tokens that a real server reports as cached, over thirty turns in a small context.

python -m benchmarks.prefix_cache RUNS_FOLDER --model llamacpp/NAME --base-url URL [more flags of `build`]

A model small enough to test with cannot keep itself busy, so it is sent a message with a chore at each turn.
"""

import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from playproof.agent.events import CallEnded, Compacted
from playproof.models.recording import ModelReplied, ModelRequested
from playproof.runs import inbox
from playproof.runs.folder import HEADER, Run

TURNS = 30


def drive(runs: Path, flags: list[str]) -> Run:
    words = ["build", "Do each chore that the user sends.", "--max-turns", str(TURNS), "--runs", str(runs), *flags]
    earlier, sent = set(runs.glob(f"*/{HEADER}")), 0
    with subprocess.Popen(
        [sys.executable, "-m", "playproof", *words, "--without", "proofs"], stdout=sys.stderr
    ) as process:
        while process.poll() is None:
            time.sleep(0.5)
            for header in set(runs.glob(f"*/{HEADER}")) - earlier:
                run = Run.open(header.parent)
                if len(run.events(ModelRequested)) > sent:
                    sent += 1
                    inbox.leave(run, f"Run this shell command: seq {sent} {sent + 9}")
    assert process.returncode == 0
    return run


def figures(run: Run) -> dict[str, float]:
    events = run.events(ModelReplied, Compacted)
    replies = [event.reply.usage for event in events if isinstance(event, ModelReplied)]
    # The first request of the run, and the first after each compaction, have a new history to read.
    between = [
        event.reply.usage
        for before, event in pairwise(events)
        if isinstance(before, ModelReplied) and isinstance(event, ModelReplied)
    ]

    def cached(usages):
        return round(
            100 * sum(usage.cached_tokens for usage in usages) / sum(usage.input_tokens for usage in usages), 1
        )

    return {
        "turns": len(replies),
        "tool_calls": len(run.events(CallEnded)),
        "compactions": len(events) - len(replies),
        "largest_prompt": max(usage.input_tokens for usage in replies),
        "percent_cached_between_compactions": cached(between),
        "percent_cached_in_the_worst_such_turn": min(cached([usage]) for usage in between),
        "percent_cached_in_all": cached(replies),
    }


if __name__ == "__main__":
    print(json.dumps(figures(drive(Path(sys.argv[1]), sys.argv[2:])), indent=2))

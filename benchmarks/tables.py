"""A leaderboard over many runs, and a long transcript in the viewer. Run: python -m benchmarks.tables"""

import json
import os
import random
import subprocess
import time
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playproof.agent.events import CHANNEL, CallEnded
from playproof.decisions.log import DecisionMade
from playproof.models.recording import ModelReplied
from playproof.runs.writer import reopen_run
from playproof.viewer.app import serving
from tests.checking import COMMAND
from tests.stored import unpack
from tests.viewer.test_site import browsing


def copies(run, folder, count):
    """Of a real build, as 20 entrants in 5 eras."""
    rng, score = random.Random(0), run.scores()[-1].model_dump(mode="json")
    header, ending = run.header.model_dump(mode="json"), run.last_entry().model_dump_json()
    for number in range(count):
        (path := folder / f"run-{number}").mkdir(parents=True)
        score["entrant"]["facts"]["model"], score["era"]["facts"]["prompt"] = str(number % 20), str(number // 20 % 5)
        value = rng.randrange(101)
        (path / "scores.jsonl").write_text(
            json.dumps(score | {"seed": number // 100, "value": value, "value_max": value}) + "\n"
        )
        header["created"] = (run.header.created + timedelta(seconds=number)).isoformat()
        header["settings"]["seed"] = number // 100
        (path / "run.json").write_text(json.dumps(header))
        (path / "events.jsonl").write_text(ending + "\n")


def timed(folder, flags):
    """The seconds, the seconds of CPU and the megabytes that the whole command takes."""
    began = time.perf_counter()
    process = subprocess.Popen([*COMMAND, "leaderboard", "--runs", folder, *flags], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    with TemporaryDirectory() as scratch:
        build = unpack(Path(scratch, "runs"))["build"]
        for count in (1000, 10_000):
            copies(build, folder := Path(scratch, str(count)), count)
            for flags in ([], ["--json"]):
                seconds, cpu, memory = map(median, zip(*(timed(folder, flags) for _ in range(3)), strict=True))
                name = " ".join(["leaderboard", *flags])
                print(f"{name} of {count} runs: {seconds:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB")
        reply = [event for event in build.events(ModelReplied) if event.channel == CHANNEL][1]
        result = CallEnded(call_id=reply.reply.message.calls[0].id, tool="shell", text="A line of output.\n" * 50)
        with reopen_run(build) as writer:
            for event in [build.events(DecisionMade)[0], reply, result] * 1000:
                writer.log(event)
        with serving(build.path.parent, Path(scratch, "cache")) as site, browsing() as browser:
            page = browser.new_page()
            page.goto(site)
            began = time.perf_counter()
            page.goto(f"{site}/runs/{build.id}/report.html")
            took = time.perf_counter() - began
            assert page.locator("#transcript li.model").count() > 1000
            print(f"a transcript of 1,000 turns: loaded in the browser in {took:.2f} s")


if __name__ == "__main__":
    main()

"""Does each kind of run with one mishap after another, and checks that nothing is lost, miscounted or left running.

    unshare --mount --map-root-user python -m benchmarks.mishaps [FAULTS] [SEED] [KIND...]

The namespace lets it keep runs on a small disk of its own, which it really fills.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from playproof.runs.folder import EVENTS, HEADER, SCORES, Run, whole_lines
from playproof.runs.records import RunStatus
from tests.building import DONE, GOOD_PAGE, shell, survivors, write
from tests.checking import COMMAND
from tests.flat import PROOFS, write_flat_game
from tests.judging import scripted_judge
from tests.model_server import MODEL, ModelServer, Raw, Say

RUBRIC = str(Path(__file__).parents[1] / "tests/marathon/rubric.toml")
KINDS = {
    "check": ["check", "game", "--suite", "basic", "--no-awkward"],
    "build": ["build", "a game", "--without", "proofs"],
    "play": ["play", "dam-road", "--decisions", "12", "--no-tools"],
    "judge": ["judge", "game", "--rubric", RUBRIC, "--seeds", "1", "--seats", "2"],
    "marathon": ["marathon", "start", "--from", "game", "--rubric", RUBRIC, "--rules", "none", "--rounds", "1"],
}
FAULTS = ("kill", "full disk", "torn line", "second writer", "child dies", "stall", "rubbish")
NEEDS_MODEL = {"stall", "rubbish", "second writer"}
RUBBISH = (
    Raw(200, {"content-type": "text/event-stream"}, b"data: {\xff\xfe\n\n"),
    Raw(200, {"content-type": "text/html"}, b"<h1>Sign in to the network</h1>"),
    Raw.json(200, ["nothing"]),
    Raw.events([{"choices": [{"delta": {"content": "ACTION: wa"}}]}], drop=True),
    Raw.json(502, {}),
)
TIMEOUT_SECONDS = 4
LONGEST_PAUSE_SECONDS = 2.5
LONGEST_RUN_SECONDS = 900


class Model:
    """Answers by the request alone, so that a run's score does not depend on where it was stopped."""

    def __init__(self):
        self.spoilt = []
        plan = {"campaign": "Polish.", "lanes": [{"title": "polish", "brief": "Do it.", "features": []}], "forecast": 5}
        self.judge = scripted_judge(
            {"run": PROOFS["platformer"]["run"]}, planner=lambda _: json.dumps(plan), builder=self.work
        )

    def __call__(self, request):
        return self.spoilt.pop() if self.spoilt else self.judge(request)

    def work(self, request):
        if not request.tools:
            return Say("ACTION: go w1", delay=0.3)
        said = [str(message["content"]) for message in request.messages if message["role"] == "tool"]
        if any("whole page" in text for text in said):
            return DONE
        if said and "no page" in said[-1]:
            return write("index.html", GOOD_PAGE)
        return shell("sleep 0.3; grep -q '</script>' index.html && echo whole page || echo no page")


class Trial:
    """One run, from its start to its score."""

    def __init__(self, folder, kind, server, model, chance):
        self.folder, self.kind, self.server, self.model, self.chance = folder, kind, server, model, chance
        self.runs = folder / f"disk/{kind}-{time.monotonic_ns()}"
        self.logs, self.process = {}, None

    @property
    def run(self):
        headers = sorted(self.runs.glob(f"*/{HEADER}"))
        return Run.open(headers[-1].parent) if headers else None

    def launch(self, **streams):
        model = ["--model", f"vllm/{MODEL}"] * (self.kind != "check")
        words = ["resume", self.run.id] if model and self.run else KINDS[self.kind] + model
        command = [*COMMAND, *words, *["--base-url", self.server.url] * bool(model), "--runs", self.runs]
        environment = os.environ | {"PLAYPROOF_TIMEOUT": str(TIMEOUT_SECONDS)}
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL, **streams)

    def go_on(self):
        """Starts or resumes the run, and waits until it is at work."""
        size = self.logged()
        with (self.folder / "stderr").open("w") as stderr:
            self.process = self.launch(stderr=stderr)
        self.until(lambda: self.logged() > size)

    def logged(self):
        return sum(log.stat().st_size for log in self.runs.rglob(EVENTS))

    def until(self, condition, seconds=LONGEST_RUN_SECONDS):
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, psutil.Error):
                if found := condition():
                    return found
            time.sleep(0.05)
        return None

    def suffer(self, fault):
        """Says whether the fault landed before the run ended."""
        self.until(lambda: False, self.chance.uniform(0, LONGEST_PAUSE_SECONDS))
        return self.process.poll() is None and getattr(self, fault.replace(" ", "_"))()

    def kill(self):
        self.process.kill()
        return self.process.wait() < 0

    def torn_line(self):
        if killed := self.kill():
            logs = sorted(self.runs.rglob(EVENTS), key=lambda log: log.stat().st_mtime)
            with logs[-1].open("ab") as log:
                log.write(b'{"n":9999,"at":"20')
        return killed

    def full_disk(self):
        with (ballast := self.folder / "disk/ballast").open("wb") as file:
            room = os.statvfs(ballast)
            with suppress(OSError):
                os.posix_fallocate(file.fileno(), 0, room.f_bavail * room.f_frsize)
        self.until(lambda: False)
        ballast.unlink()
        return self.process.returncode != 0

    def second_writer(self):
        (first := psutil.Process(self.process.pid)).suspend()
        if writing := self.run.ending().status is RunStatus.RUNNING:
            second = self.launch(stderr=subprocess.PIPE, text=True)
            said = second.communicate(timeout=LONGEST_RUN_SECONDS)[1]
            assert second.returncode == 2, f"a second writer was not refused: {said}"
        first.resume()
        return writing

    def child_dies(self):
        def victims():
            everyone = psutil.Process(self.process.pid).children(recursive=True)
            named = (each for each in everyone if each.name() in ("chromium", "vizdoom"))
            return [each for each in named if "--type=" not in " ".join(each.cmdline())]

        if found := self.until(victims):
            self.chance.choice(found).kill()
            self.until(lambda: False, 5)
        return bool(found)

    def stall(self):
        silence = 3 * TIMEOUT_SECONDS
        return self.spoil(self.chance.choice([Say("late", delay=silence), Say("half", stall=silence)]))

    def rubbish(self):
        return self.spoil(self.chance.choice(RUBBISH))

    def spoil(self, reply):
        self.model.spoilt.append(reply)
        self.until(lambda: not self.model.spoilt)
        landed, self.model.spoilt = not self.model.spoilt, []
        self.until(lambda: False, TIMEOUT_SECONDS + 1 if isinstance(reply, Say) else 1)
        return landed

    def audit(self):
        """After the process has ended. Gives the run's scores."""
        code, said = self.process.wait(LONGEST_RUN_SECONDS), (self.folder / "stderr").read_text()
        assert code <= 0 or code == 3, f"exit {code}: {said}"
        assert "Traceback" not in said and "PLAYPROOF_DEBUG" not in said, f"the message is not clear: {said}"
        assert not (left := survivors(self.runs)), f"processes outlived the run: {left}"
        for log in [*self.runs.rglob(EVENTS), *self.runs.rglob(SCORES)]:
            before, self.logs[log] = self.logs.get(log, b""), b"".join(whole_lines(log))
            assert self.logs[log].startswith(before), f"{log} lost a line"
        assert all(log.exists() for log in self.logs), "a log was removed"
        for header in self.runs.rglob(HEADER):
            numbers = [entry.n for entry in Run.open(header.parent).entries()]
            assert numbers == list(range(1, len(numbers) + 1)), f"{header.parent} is not numbered in order"
        return {score.value for header in self.runs.glob(f"*/{HEADER}") for score in Run.open(header.parent).scores()}

    def see_through(self, faults, most):
        """Gives the scores, and the faults that landed."""
        landed = []
        while True:
            self.go_on()
            while self.process.poll() is None and len(landed) < most:
                if self.suffer(fault := next(faults)):
                    landed.append(fault)
                    print(f"{self.kind}: {fault}", file=sys.stderr, flush=True)
            scores = self.audit()
            if self.process.returncode == 0:
                return scores, landed
            assert landed, (self.folder / "stderr").read_text()


def survive(folder, total, seed, kinds):
    chance, model, tally = random.Random(seed), Model(), {}
    write_flat_game(folder / "game", "platformer")
    with ModelServer(model, keep=False) as server:
        for kind in kinds:
            expected, _ = Trial(folder, kind, server, model, chance).see_through(iter(()), 0)
            faults = [fault for fault in FAULTS if kind != "check" or fault not in NEEDS_MODEL]
            tally[kind], turns = Counter(), cycle(chance.sample(faults, len(faults)))
            while left := total // len(kinds) - tally[kind].total():
                scores, landed = Trial(folder, kind, server, model, chance).see_through(turns, left)
                assert scores == expected, f"{kind} scored {scores} after {landed}, and {expected} undisturbed"
                tally[kind].update(landed)
    return tally


def main(total=200, seed=0, *kinds):
    with TemporaryDirectory() as scratch:
        (disk := Path(scratch, "disk")).mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
        try:
            print(json.dumps(survive(Path(scratch), int(total), int(seed), kinds or list(KINDS)), indent=2))
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

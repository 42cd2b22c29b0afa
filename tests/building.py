"""Runs builds against a scripted model, over real HTTP and in the real sandbox, and has small games to write."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil

from playproof.agent.events import CallEnded, Told
from playproof.agent.limits import Limits
from playproof.agent.rules import choose_rules
from playproof.browser.display import input_mode
from playproof.build.builder import build
from playproof.build.events import HandedOver
from playproof.build.request import BuildRequest
from playproof.build.task import SHIPPED, choose_task
from playproof.config.settings import Settings
from playproof.decisions.deciders import open_decider
from playproof.models.connect import open_model
from playproof.runs.folder import Run
from playproof.runs.writer import start_run
from tests.model_server import Call, ModelServer, Say

DONE = "I have finished."
GOOD_PAGE = (Path(__file__).parent / "build/pages/rover.html").read_text()
# A task that is scored by the quickest suite, for builds whose tests are not about the checks.
ROVER_TASK = Path(__file__).parent / "build/rover"
BROKEN_PAGE = GOOD_PAGE.replace("= begin;", "= startTheGame;")


def call(tool, /, **arguments):
    return Say(calls=[Call(tool, arguments)])


def shell(command, **more):
    return call("shell", command=command, **more)


def write(path, content):
    return call("write", path=path, content=content)


def with_basic_suite(task):
    return task.model_copy(update={"suite": "basic"})


def rover_held_to(task):
    """The flags for the requirements of a shipped task, with the quickest suite in place of its own."""
    return "--task", ROVER_TASK, "--requirements", SHIPPED / task / "requirements.md"


def then_done(script):
    replies = iter(script)
    return lambda request: next(replies, DONE)


@dataclass
class Built:
    run: Run
    requests: list
    workspace: Path

    @property
    def results(self):
        return [result.text for result in self.run.events(CallEnded)]

    @property
    def handed(self):
        return self.run.events(HandedOver)[-1]

    def told(self, source):
        return [told.text for told in self.run.events(Told) if told.source == source]


def run_build(folder, script, *rules, window=131072, minutes=60, turns=60, cost=None, cache=None, **asked):
    """With only the rules named. A script that writes no page starts no browser."""
    with ModelServer(script if callable(script) else then_done(script), context=window) as server:
        request = BuildRequest(
            **{"task": with_basic_suite(choose_task("Make a game.", None)), "model": "llamacpp/any", **asked},
            base_url=server.url,
            input=input_mode(None),
            limits=Limits(minutes=minutes, turns=turns, cost=cost),
            rules=choose_rules(rules, ()),
        )
        with (
            open_model(request.model, server.url) as client,
            closing(open_decider(request.decider)) as decider,
            start_run(folder / "runs", "build", "test", request) as writer,
        ):
            build(writer, Settings(cache=cache or folder / "cache"), client, decider)
    return Built(writer.run, server.requests, request.workspace(writer.run))


def survivors(folder):
    """The processes that still work in a folder, once they have had time to notice that their parent is gone."""
    deadline = time.monotonic() + 15
    while True:
        everyone = (process.info for process in psutil.process_iter(["cwd", "cmdline"]))
        found = [info for info in everyone if str(folder) in f"{info['cwd']} {info['cmdline']}"]
        if not found or time.monotonic() > deadline:
            return found
        time.sleep(0.05)

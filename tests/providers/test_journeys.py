"""Whole builds and episodes, by the real command, against the strict mock of each provider."""

import json
import os
import shutil
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, islice, pairwise
from pathlib import Path
from unittest.mock import patch

import pytest

from playproof.agent.events import CallBegan, CallEnded, Compacted, Recovered
from playproof.play.events import Decided
from playproof.runs.folder import Run
from tests import checking
from tests.building import DONE, GOOD_PAGE, ROVER_TASK
from tests.model_server import Call, Say
from tests.providers import templates
from tests.providers.anthropic import Anthropic, OlderAnthropic
from tests.providers.gemini import Gemini
from tests.providers.mock import pictures
from tests.providers.ollama import Ollama
from tests.providers.openai import OpenAI
from tests.providers.openrouter import OpenRouter
from tests.providers.self_hosted import Compatible, LlamaCpp, LmStudio, Vllm
from tests.providers.test_mocks import png

CONTEXT = 32_768
PICTURE_CAP = 4
PROVIDERS = {
    "anthropic": Anthropic,
    "openai": OpenAI,
    "gemini": Gemini,
    "openrouter": partial(OpenRouter, most_pictures=PICTURE_CAP),
    "ollama": Ollama,
    "llamacpp": LlamaCpp,
    "vllm": partial(Vllm, most_pictures=PICTURE_CAP),
    "lmstudio": LmStudio,
    "compatible": Compatible,
}
OTHER_MODELS = {
    "older-claude": OlderAnthropic,
    "llama": partial(Vllm, template=templates.LLAMA, most_pictures=PICTURE_CAP),
    "gpt-oss": partial(LmStudio, template=templates.GPT_OSS),
    "gemma": partial(LlamaCpp, template=templates.GEMMA),
}
# What no server says of itself, so that a client can only learn it from a refusal.
UNSTATED = {"picture_cap", "single_calls", "words_or_thinking", "no_system_role", "reasoning_comes_back"}
UNSTATED_CONTEXT = {"openai", "gemini", "compatible"}
# Gemma's template has no tools, and Llama's cannot take back a reply with several calls.
TOOLS_IN_THE_PROMPT = {"gemma", "llama"}
# These rules play the whole suite of checks, which is slow and is the same for every provider.
WITHOUT_THE_SUITE = [word for name in ("gate", "spot-check", "hand-over", "proofs") for word in ("--without", name)]
SECONDS_A_TURN = 60
FAILING_SCENARIO = 'screenshot "the menu"\nexpect text "You win"'


def reply(text, *calls):
    return Say(text, calls, reasoning="I should think about what comes next. " * 4)


def in_turn(replies):
    """A model that gives these replies. Where it is offered no tools, it writes its calls as text."""

    def model(body):
        say = next(replies, None) or reply(DONE)
        if body.get("tools"):
            return say
        written = (
            f'\n<tool_call>{{"name": "{call.name}", "arguments": {call.json}}}</tool_call>' for call in say.calls
        )
        return replace(say, text=say.text + "".join(written), calls=())

    return model


def playproof(folder, mock, *words):
    with patch.dict(os.environ, mock.environment):
        done = checking.playproof(folder, *words, "--json")
    assert done.returncode == 0, f"{done.stderr[-1500:]}\n{mock.faults[-1:]}"
    return json.loads(done.stdout)


def leave_as_if_killed(folder, mock, *words):
    """Runs the command until the model's shell has made `busy`, and leaves the run as a kill at that moment would.

    It is copied then, and what it writes as it is stopped is thrown away. So no provider waits for a cold browser.
    """
    ended = threading.Event()

    def copy_and_stop():
        while not ended.wait(0.02):
            if any(folder.glob("runs/*/*/busy")):
                shutil.copytree(folder / "runs", folder / "killed", symlinks=True)
                signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)
                break

    with ThreadPoolExecutor() as threads, patch.dict(os.environ, mock.environment):
        threads.submit(copy_and_stop)
        try:
            done = checking.playproof(folder, *words)
        finally:
            ended.set()
    assert done.returncode == 130, f"{done.stderr[-1500:]}\n{mock.faults[-1:]}"
    shutil.rmtree(folder / "runs")
    (folder / "killed").rename(folder / "runs")


def only_run(folder):
    [path] = (folder / "runs").iterdir()
    return Run.open(path)


def assert_nothing_was_refused(mock, processes=1):
    """Each process may be told once what the server does not state."""
    unstated = UNSTATED | {"context_size"} if mock.provider in UNSTATED_CONTEXT else UNSTATED
    times = Counter(fault.rule for fault in mock.faults)
    refused = [fault for fault in mock.faults if fault.rule not in unstated or times[fault.rule] > processes]
    assert not refused, str(refused[0])


def new_module(number, lines):
    code = "".join(f"export const level{number}Row{row} = [{row}, {row * number}, 'grass'];\n" for row in range(lines))
    return Call("write", {"path": f"levels/{number}.js", "content": code})


def look_at(*numbers):
    return [Call("read", {"path": f"art/{number}.png"}) for number in numbers]


def draw(*numbers):
    commands = (f"echo {png(64 + number)} | base64 -d > art/{number}.png" for number in numbers)
    return Call("shell", {"command": "mkdir -p art && " + " && ".join(commands)})


def long_build(folder, playtest):
    """A model's replies, with the habits that strict servers trip on."""
    numbers = count(1)

    def work_until(compactions):
        for number in islice(numbers, 30):
            if len(only_run(folder).events(Compacted)) >= compactions:
                return
            yield reply(f"Now level {number}.", new_module(number, 180), *look_at(number % 6))

    yield reply("First, the art.", draw(*range(6)))
    if playtest:
        yield reply("", Call("write", {"path": "index.html", "content": GOOD_PAGE}))
        yield reply("I will try it.", Call("playtest", {"scenario": FAILING_SCENARIO}))
        # With no page left, scoring needs no browser. The build of 30 turns below is scored in full.
        yield reply("I will start afresh.", Call("shell", {"command": "rm index.html"}))
    yield reply("", *look_at(0, 1, 2))
    yield Say()
    yield reply("", *look_at(3, 4, 5))
    yield reply("")
    yield reply("", Call("read file", {"path": "art/0.png"}))
    yield Say(calls=[Call("shell", {"command": "ls art"})])
    yield replace(reply("", Call("write", '{"path": "half.js", "content": "const')), cut_off=True)
    yield from work_until(1)
    yield reply("This takes a while.", Call("shell", {"command": "touch busy; sleep 300"}), *look_at(0))
    yield from work_until(2)
    yield reply("One more look.", *look_at(1))


@pytest.mark.parametrize("name", PROVIDERS | OTHER_MODELS)
def test_a_build_gets_through_pictures_a_failing_playtest_two_compactions_and_a_kill(tmp_path, name):
    # The other models meet nothing in a playtest that they do not meet in a picture, so they spare the browser.
    playtest = name in PROVIDERS
    with (PROVIDERS | OTHER_MODELS)[name](in_turn(long_build(tmp_path, playtest)), context=CONTEXT) as mock:
        words = ["a rover game", *WITHOUT_THE_SUITE, *mock.options]
        leave_as_if_killed(tmp_path, mock, "build", *words)
        run = only_run(tmp_path)
        assert run.last_entry().type == CallBegan.TYPE
        compactions_before, requests_before = len(run.events(Compacted)), len(mock.requests)
        result = playproof(tmp_path, mock, "resume", run.id)

    assert_nothing_was_refused(mock, processes=2)
    run = only_run(tmp_path)
    assert result["status"] == "finished" and Path(result["report"]).exists()
    assert 1 <= compactions_before < len(run.events(Compacted)) and run.events(Recovered) == []
    assert not Path(result["workspace"], "half.js").exists()
    playtests = [(it.failed, bool(it.images)) for it in run.events(CallEnded) if it.tool == "playtest"]
    assert playtests == ([(True, True)] if playtest else [])
    # A client that gave up pictures or tools altogether would be refused nothing, too.
    last = mock.requests[-1]
    assert len(mock.requests) > requests_before and pictures(last.messages)
    assert bool(last.body.get("tools")) == (name not in TOOLS_IN_THE_PROMPT)


@pytest.mark.parametrize("name", PROVIDERS | OTHER_MODELS)
def test_an_episode_gets_through_40_decisions(tmp_path, name):
    turns = count(1)

    def model(body):
        turn = next(turns)
        if turn == 7:
            return Say()
        if turn % 9 == 0 or not body.get("tools"):
            return reply(f"NOTES: nothing had come by decision {turn}\nACTION: wait 0.1")
        wait = Call("wait", {"seconds": 0.1})
        return reply("I will wait.", wait, wait) if turn == 5 else reply("", wait)

    with (PROVIDERS | OTHER_MODELS)[name](model, context=CONTEXT) as mock:
        level = ["e1m1", "--no-monsters", "--decisions", "40", "--observation", "2i,+picture"]
        result = playproof(tmp_path, mock, "play", *level, *mock.options)

    assert_nothing_was_refused(mock)
    assert (result["ending"], result["decisions"]) == ("out_of_decisions", 40)
    outcomes = Counter(decided.step.outcome for decided in only_run(tmp_path).events(Decided))
    assert outcomes["malformed"] <= 2 and pictures(mock.requests[-1].messages)


def ordinary_build():
    """Planning, writing, failing, looking and mending in turn, which is what makes a decider change the effort."""
    yield reply("A plan.", Call("todo", {"items": "[ ] levels\n[ ] art", "test_plan": "Run each level."}))
    yield reply("The art.", draw(*range(6)))
    for number in range(1, 6):
        path = f"levels/{number}.js"
        yield reply(f"Level {number}.", new_module(number, 120))
        yield reply("", Call("shell", {"command": f"head -40 {path}; grep water {path}"}))
        yield reply("", Call("read", {"path": path}), *look_at(number))
        yield reply("It needs water.", Call("shell", {"command": f"sed -i s/grass/water/ {path}"}))
        yield reply("", Call("shell", {"command": f"grep -c water {path}"}))
    yield reply("", Call("todo", {"items": "[x] levels\n[x] art"}))
    yield reply("", Call("write", {"path": "index.html", "content": GOOD_PAGE}))


def test_four_fifths_of_a_30_turn_builds_input_is_read_from_anthropics_cache(tmp_path):
    with Anthropic(in_turn(ordinary_build()), context=200_000) as mock:
        mock.cache.clock = count(step=SECONDS_A_TURN).__next__
        words = ["--task", ROVER_TASK, "--max-turns", "30", "--without", "proofs", *mock.options]
        result = playproof(tmp_path, mock, "build", *words)
    bills = mock.cache.bills
    assert (mock.faults, len(bills), result["score"] > 80) == ([], 30, True)
    assert mock.cache.share_read >= 0.8, bills
    # Each effort has a cache of its own, so switching between two can reach that share, and still write all twice.
    rewrites = [now for before, now in pairwise(bills) if now.read < before.read + before.written]
    assert len(rewrites) <= 1, "Only the first picture has to restart the cache."

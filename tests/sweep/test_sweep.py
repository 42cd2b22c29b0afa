import json
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.runs.listing import read_runs
from playproof.sweep.plan import SHIPPED, read_plan
from tests.building import survivors
from tests.checking import COMMAND, playproof
from tests.model_server import MODEL, ModelServer, Raw
from tests.sweeping import EPISODES, free_address, plan, server_command, sweep


def test_a_killed_sweep_ends_with_each_result_once_and_then_runs_only_what_is_named(tmp_path):
    text = EPISODES + 'seeds = 2\n[grid]\nplayer = ["reference", "random"]\n'
    (tmp_path / "grid.toml").write_text(text)
    with subprocess.Popen([*COMMAND, "sweep", "grid.toml", "--workers", "1"], cwd=tmp_path) as first:
        while first.poll() is None and not all(
            list(tmp_path.glob(f"runs/{at}*/run.json")) for at in ("2", ".sweeps/*/")
        ):
            time.sleep(0.02)
        first.kill()
    assert first.returncode == -signal.SIGKILL
    lines = json.loads(sweep(tmp_path, text).stdout)["jobs"]
    assert [(line["name"], line["score"]) for line in lines] == [
        (f"e1m1, player {player}, seed {seed}", score)
        for seed in (0, 1)
        for player, score in (("reference", 100), ("random", 0))
    ]
    assert len(read_runs(tmp_path / "runs")[0]) == 4
    assert json.loads(sweep(tmp_path, text, "--dry-run").stdout)["jobs"] == []
    assert len(json.loads(sweep(tmp_path, text, "--dry-run", "--again", "random").stdout)["jobs"]) == 2


def test_a_fault_is_retried_and_one_that_lasts_is_shown_as_missing(tmp_path):
    asked = Counter()

    def answer(request):
        asked[seed := request.body["seed"]] += 1
        return Raw.json(400, {"error": {"message": "broken"}}) if seed or asked[seed] == 1 else "ACTION: wait 1"

    with ModelServer(answer) as server:
        done = sweep(tmp_path, f'{EPISODES}seeds = 2\nretries = 1\nmodel = "vllm/{MODEL}"\nbase_url = "{server.url}"')
    assert (done.returncode, [line["status"] for line in json.loads(done.stdout)["jobs"]]) == (3, ["done", "failed"])
    [row] = json.loads(playproof(tmp_path, "leaderboard", "--json").stdout)["tables"][0]["rows"]
    assert (row["score"]["n"], row["missing"], asked) == (1, 1, {0: 2, 1: 2})


def test_two_entrants_that_are_one_served_model_are_refused(tmp_path):
    with ModelServer() as server:
        text = f'{EPISODES}model = "vllm/{MODEL}"\nbase_url = "{server.url}"\n[grid]\nlabel = ["q4", "q8"]'
        done = sweep(tmp_path, text)
    assert (done.returncode, "are both served" in done.stderr, server.requests) == (2, True, [])


def test_each_entrants_server_is_started_in_turn_and_none_is_left(tmp_path):
    url, port = free_address()
    entrants = "".join(
        f'[[entrants]]\nmodel = "vllm/{name}"\nstart = "{server_command(tmp_path, port, name)}"\n'
        f'stop = "echo {name} >> stopped"\n'
        for name in ("q4", "q8")
    )
    done = sweep(tmp_path, f'{EPISODES}seeds = 1\nbase_url = "{url}"\n{entrants}', "--until", "2020-01-01T07:00")
    assert (json.loads(done.stdout)["stopped"], (tmp_path / "stopped").exists()) == ("it is past 07:00", False)
    sweep(tmp_path, f'{EPISODES}seeds = 1\nretries = 0\ntimeout = 1\nbase_url = "{url}"\n{entrants}')
    assert (tmp_path / "stopped").read_text().split() == ["q4", "q8"]
    assert not survivors(f"server.py', '{port}")


def test_entrants_alternate_builds_are_blind_and_a_season_is_its_missions(tmp_path):
    jobs = plan(
        tmp_path,
        'model = "vllm/m"\nseeds = [5, 6]\n'
        '[grid]\nagent = ["one-shot", "playproof"]\ntask = ["minecraft", "platformer"]\n',
    ).jobs
    assert [(job.seed, job.options.task, job.options.agent[0]) for job in jobs[:5]] == [
        *((5, task, agent) for task in ("minecraft", "platformer") for agent in "op"),
        (6, "minecraft", "o"),
    ]
    assert all(job.options.blind for job in jobs)
    assert len(plan(tmp_path, 'level = "season-1"\nplayer = "rush"\nseeds = 2').jobs) == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('levle = "e1m1"', "unknown setting 'levle'. Did you mean 'level'"),
        (
            'level = "e1m1"\n[[entrants]]\nplayer = "rush"\n[[entrants]]\nplayer = "rsh"',
            "entrant 2: There is no player 'rsh'",
        ),
        ('task = "minecraft"\n[grid]\nminutes = [5, -1]', r"\[grid\]: 'minutes' cannot be -1"),
        ('level = "e1m1"\nplayer = "rush"\nseeds = 100001', "may have 100,000 jobs at most"),
        ('level = "e1m1"\nplayer = "rush"\nseeds = 0', "'seeds' cannot be 0. Give a count from 1"),
        ('level = "e1m1"\nplayer = "rush"\nseeds = "3"', "'seeds' cannot be '3'. Give a count from 1"),
        ("level = \u201ce1m1\u201d", "curly quotes"),
        ('model = "vllm/m"', "exactly one of 'task', 'prompt' and 'level'"),
        ('level = "e1m1"\nplayer = "rush"\nseeds = 100000\n[grid]\nmonsters = [true, false]', "The limit is 100,000"),
    ],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        plan(tmp_path, text)


def test_the_shipped_sweeps_read():
    counts = {file.stem: len(read_plan(file.stem, Settings(model="vllm/m")).jobs) for file in SHIPPED.iterdir()}
    assert counts == {"rules": 18, "observations": 135, "deciders": 9, "iteration": 9, "builds": 72, "season-2": 20}


def test_a_file_that_starts_a_program_needs_trust(tmp_path):
    (tmp_path / "grid.toml").write_text(f'{EPISODES}model = "vllm/m"\n[[entrants]]\nstart = "touch ran"')
    done = playproof(tmp_path, "sweep", "grid.toml")
    assert (done.returncode, "playproof trust" in done.stderr, (tmp_path / "ran").exists()) == (2, True, False)


def test_every_path_is_relative_to_the_file(tmp_path):
    for name in ("tools", "game"):
        (tmp_path / name).mkdir()
    (tmp_path / "game/index.html").write_text("<canvas></canvas>")
    shutil.copy(Path(__file__).parents[1] / "marathon/rubric.toml", tmp_path / "own.toml")
    text = (
        'model = "vllm/m"\nprompt = "A rover."\nagent = "marathon"\nmounts = ["tools"]\nseeds = 1\n'
        'marathon = { start_from = "game", rubric = "own.toml" }\n[judge]\nmodel = "vllm/j"\nrubric = "own.toml"'
    )
    [job] = plan(tmp_path, text).jobs
    options, judge = job.unpack(tmp_path / "node")
    assert (options.mounts, options.marathon["start_from"]) == ((tmp_path / "tools",), str(tmp_path / "game"))
    assert [Path(it).is_relative_to(tmp_path / "node") for it in (judge.rubric, options.marathon["rubric"])] == [
        True
    ] * 2

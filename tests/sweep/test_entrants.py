import re

import pytest

from playproof.errors import UsageError
from playproof.sweep.driver import Sweep
from tests.model_server import MODEL, ModelServer
from tests.sweeping import EPISODES, board, free_address, plan, server_command, statuses, sweep, swept

BUILDS = 'task = "platformer"\nmodel = "vllm/m"\nseeds = 1\n'
SCRIPTED = f'{EPISODES}player = "random"\nseeds = 1\n'


def test_entrants_that_differ_only_in_their_address_or_their_command_each_get_a_row(tmp_path):
    url, port = free_address()
    command = server_command(tmp_path, port, MODEL)
    with ModelServer(["ACTION: wait 0.1"]) as first, ModelServer(["ACTION: wait 0.1"]) as second:
        entrants = [f'base_url = "{first.url}"', f'base_url = "{second.url}"']
        entrants += [f'start = "{command} --api-key hunter{number}"' for number in (1, 2)]
        text = f'{EPISODES}seeds = 1\nmodel = "vllm/{MODEL}"\nbase_url = "{url}"\n'
        text += "".join(f"[[entrants]]\n{entrant}\n" for entrant in entrants)
        result = swept(tmp_path, text)
    assert (statuses(result), len(first.requests), len(second.requests)) == (["done"] * 4, 1, 1)
    rows = board(tmp_path)["tables"][0]["rows"]
    assert [row["score"]["n"] for row in rows] == [1] * 4
    assert re.findall(r"hunter|127\.0", str(rows)) + re.findall("hunter", str(result)) == []
    assert swept(tmp_path, text, "--dry-run")["jobs"] == []


def test_two_names_for_one_model_on_two_servers_are_refused(tmp_path):
    with ModelServer() as first, ModelServer() as second:
        entrants = [f'model = "llamacpp/{name}"\nbase_url = "{it.url}"' for name, it in (("a", first), ("b", second))]
        done = sweep(tmp_path, EPISODES + "".join(f"[[entrants]]\n{entrant}\n" for entrant in entrants))
    assert (done.returncode, "Give each a label" in done.stderr, first.requests) == (2, True, [])


def test_a_command_that_finds_its_address_taken_does_not_make_another_entrant(tmp_path):
    with ModelServer(["ACTION: wait 0.1"] * 2) as server:
        text = f'{EPISODES}seeds = 1\nmodel = "vllm/{MODEL}"\nbase_url = "{server.url}"\n'
        done = sweep(tmp_path, f'{text}[grid]\nstart = ["true", "true again"]')
    assert (done.returncode, "they would measure one model" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SCRIPTED}[grid]\ntemperature = [0, 1]", r"\[grid\]: 'temperature' does nothing here: the player 'random'"),
        (f"{SCRIPTED}minutes = 5", "'minutes' does nothing here: it is for builds"),
        (f"{SCRIPTED}seed = 5", "takes its seeds from 'seeds'"),
        (f'{SCRIPTED}[judge]\nmodel = "vllm/j"', r"\[judge\] does nothing here"),
        (f'{BUILDS}[grid]\nobservation = ["2", "2i"]', "'observation' does nothing here: it is for episodes"),
        (f'{BUILDS}[[entrants]]\n[[entrants]]\nagent = "one-shot"\nrules = ["none"]', "entrant 2: 'rules' does"),
        (f'{BUILDS}agent = "codex"\ndecider = "fixed:off"', "it is for Playproof's own agent"),
        (f"{BUILDS}marathon = {{ rounds = 2 }}", 'it needs agent = "marathon"'),
        (f'{BUILDS}stop = "true"', "it needs 'start'"),
        (f"{BUILDS}[grid]\ntimeout = [10, 20]", r"\[grid\]: timeout 20 adds no job"),
        (f'{BUILDS}[[entrants]]\nrules = ["all"]\n[[entrants]]', "entrant 2 adds no job"),
        (f'{EPISODES}model = "vllm/m"\n[grid]\nmax_cost = [1, 2]', "max_cost 2 adds no job"),
    ],
)
def test_an_option_that_does_nothing_is_refused(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        plan(tmp_path, text)


def test_an_entrant_runs_once_across_the_cells_that_it_does_not_use(tmp_path):
    text = f'{BUILDS}[grid]\ndecider = ["fixed:off", "fixed:high"]\nagent = ["one-shot", "playproof"]'
    names = [job.who for job in plan(tmp_path, text).jobs]
    assert names == ["agent one-shot", "decider fixed:off, agent playproof", "decider fixed:high, agent playproof"]


def test_a_difference_that_no_score_records_goes_into_the_label(tmp_path):
    jobs = plan(tmp_path, f'{BUILDS}label = "q4"\n[grid]\nsandbox_memory_mb = [512, 1024]').jobs
    assert [job.settings(tmp_path).label for job in jobs] == [f"q4, sandbox_memory_mb {mb}" for mb in (512, 1024)]


def test_a_setting_that_a_job_does_not_use_does_not_make_it_run_again(tmp_path):
    [line] = swept(tmp_path, SCRIPTED)["jobs"]
    unused = plan(tmp_path, SCRIPTED, model="vllm/m", minutes=5)
    assert Sweep(unused, tmp_path / "runs", []).waiting == []
    # This is the id that version 0.1 gave the job under those settings.
    (tmp_path / line["run"] / "job.txt").write_text("7f050993d5a8")
    assert Sweep(unused, tmp_path / "runs", []).waiting == []


def test_a_model_that_is_named_as_the_player_has_a_server(tmp_path):
    assert plan(tmp_path, f'{EPISODES}player = "model"\nmodel = "vllm/m"').jobs[0].server


def test_effort_reaches_the_model_and_makes_an_entrant(tmp_path):
    with ModelServer(["ACTION: wait 0.1"] * 2) as server:
        text = f'{EPISODES}seeds = 1\nmodel = "vllm/{MODEL}"\nbase_url = "{server.url}"\n'
        swept(tmp_path, f'{text}[grid]\neffort = ["low", "high"]')
    assert [request.body["thinking_token_budget"] for request in server.requests] == [2048, 8192]
    rows = board(tmp_path)["tables"][0]["rows"]
    assert sorted(row["entrant"]["facts"]["sampling"]["effort"] for row in rows) == ["high", "low"]
    jobs = plan(tmp_path, f'{BUILDS}[grid]\nagent = ["one-shot", "playproof", "marathon"]', effort="low").jobs
    assert [job.settings(tmp_path).effort for job in jobs] == ["low"] * 3

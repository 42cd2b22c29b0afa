import json

import pytest

from playproof.runs.listing import read_runs
from tests.model_server import Call, Raw
from tests.paid_model import PAID, UNPRICED, charged, paid_server
from tests.sweeping import board, free_address, server_command, statuses, sweep, swept


def episodes(server, decisions, seeds=1):
    model = f'model = "{PAID}"\nbase_url = "{server.url}"\n'
    return f'level = "e1m1"\nmonsters = false\ndecisions = {decisions}\nseeds = {seeds}\n{model}'


def test_an_episode_keeps_to_max_cost_and_goes_on_only_when_that_is_raised(tmp_path):
    with paid_server(dollars=1) as server:
        text = episodes(server, decisions=4)
        assert swept(tmp_path, f"{text}max_cost = 2", "--dry-run")["cost"] == 2
        for _ in range(2):
            result = swept(tmp_path, f"{text}max_cost = 2")
            assert (len(server.requests), result["cost"], statuses(result)) == (2, 2, ["capped"])
        assert (board(tmp_path)["tables"], len(board(tmp_path)["missing"])) == ([], 1)
        assert statuses(swept(tmp_path, f"{text}max_cost = 3")) == ["capped"]
        result = swept(tmp_path, text)
    assert (len(server.requests), result["cost"], statuses(result)) == (4, 4, ["done"])
    assert len(read_runs(tmp_path / "runs")[0]) == 1


def test_total_cost_holds_from_the_first_job_and_a_higher_one_goes_on(tmp_path):
    with paid_server(dollars=1) as server:
        text = f"{episodes(server, decisions=3, seeds=2)}per_server = 2\n"
        for _ in range(2):
            result = swept(tmp_path, f"{text}total_cost = 2.5", "--workers", 2)
            assert (len(server.requests), result["cost"], statuses(result)) == (2, 2, ["waiting", "waiting"])
            assert "$2.50" in result["stopped"]
        result = swept(tmp_path, f"{text}total_cost = 6", "--workers", 2)
    assert (len(server.requests), result["cost"], statuses(result), result["stopped"]) == (6, 6, ["done"] * 2, None)


def test_a_second_call_counts_what_the_failed_runs_cost(tmp_path):
    def answer(request):
        return charged(2) if request.number % 2 == 0 else Raw.json(400, {"error": {"message": "broken"}})

    with paid_server(answer) as server:
        text = f"{episodes(server, decisions=2)}retries = 0\ntotal_cost = 5"
        results = [json.loads(sweep(tmp_path, text).stdout) for _ in range(3)]
    assert [result["cost"] for result in results] == [2, 4, 4]
    assert [statuses(result) for result in results] == [["failed"], ["waiting"], ["waiting"]]


@pytest.mark.parametrize(
    "unpriced",
    [
        'max_cost = 1\n[[entrants]]\nplayer = "random"\nlevel = "e1m1"\n[[entrants]]\nlevel = "e1m1"\n{model}',
        'total_cost = 1\nlevel = "e1m1"\n{model}',
        'total_cost = 1\nprompt = "A rover."\n{paid}[judge]\n{model}',
        'max_cost = 1\nprompt = "A rover."\n{paid}decider = "{name}"\ndecider_url = "{url}"',
        'max_cost = 1\nlevel = "e1m1"\n[[entrants]]\n{paid}[[entrants]]\nlabel = "own"\n{started}',
    ],
)
def test_a_cap_that_cannot_be_kept_is_refused_before_any_job_runs(tmp_path, unpriced):
    url, port = free_address()
    started = f'model = "{UNPRICED}"\nbase_url = "{url}"\nstart = "{server_command(tmp_path, port, "scripted")}"'
    with paid_server() as server:
        paid, model = (f'model = "{name}"\nbase_url = "{server.url}"\n' for name in (PAID, UNPRICED))
        done = sweep(tmp_path, unpriced.format(model=model, paid=paid, name=UNPRICED, url=server.url, started=started))
    assert (done.returncode, f"No price is known for {UNPRICED}" in done.stderr) == (2, True), done.stderr
    assert (server.requests, list(tmp_path.glob("runs/**/run.json"))) == ([], [])


def test_total_cost_pauses_a_build_that_has_no_cap_of_its_own_and_a_higher_one_resumes_it(tmp_path):
    (tmp_path / "rover").mkdir()
    (tmp_path / "rover/prompt.md").write_text("A rover game.")

    def answer(request):
        return charged(1, "Looking.", [Call("shell", {"command": f"echo {request.number}"})])

    with paid_server(answer) as server:
        text = f'task = "./rover"\nrules = ["none"]\nmax_turns = 3\nseeds = 1\nmodel = "{PAID}"\n'
        text += f'base_url = "{server.url}"\n'
        paused = swept(tmp_path, f"{text}total_cost = 2")
        assert (len(server.requests), paused["cost"], statuses(paused)) == (2, 2, ["waiting"])
        ended = swept(tmp_path, f"{text}total_cost = 3")
    assert (len(server.requests), ended["cost"], statuses(ended)) == (3, 3, ["done"])

import json

import pytest

import playproof as library
from playproof.play.kind import replay
from playproof.runs.folder import Run
from tests.checking import playproof
from tests.paid_model import PAID, UNPRICED, paid_server

EPISODE = ("play", "e1m1", "--decisions", 4, "--no-monsters", "--no-tools", "--model", PAID)


def printed(folder, *arguments):
    done = playproof(folder, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_an_episode_stops_within_its_cap_with_no_score_and_a_higher_cap_finishes_it(tmp_path):
    with paid_server(dollars=1) as server:
        stopped = printed(tmp_path, *EPISODE, "--base-url", server.url, "--max-cost", 2.5)
        assert [stopped[name] for name in ("ending", "score", "cost", "decisions")] == ["cost_limit", None, 2, 2]
        board = printed(tmp_path, "leaderboard")
        assert (board["tables"], "cap of $2.50" in board["missing"][0]["detail"]) == ([], True)
        assert "--max-cost DOLLARS" in (tmp_path / stopped["report"]).read_text()
        assert "--max-cost N` goes on" in playproof(tmp_path, "resume", stopped["run"]).stdout
        assert len(server.requests) == 2
        ended = printed(tmp_path, "resume", stopped["run"], "--max-cost", 4)
    assert [ended[name] for name in ("ending", "score", "cost")] == ["out_of_decisions", 0, 4]
    assert (len(server.requests), replay(Run.open(tmp_path / ended["run"])).difference) == (4, None)


def test_a_seasons_cap_is_for_all_its_episodes_together(tmp_path):
    with paid_server(dollars=1) as server:
        asked = ("play", "--season", 1, "--decisions", 2, "--model", PAID, "--base-url", server.url)
        done = playproof(tmp_path, *asked, "--max-cost", 3)
    assert (done.returncode, len(server.requests)) == (0, 3), done.stderr
    assert (done.stdout.count("not played"), done.stdout.count("cost limit")) == (3, 1)
    assert "It has no score" in done.stdout


def test_the_python_api_keeps_a_cap_and_refuses_one_that_cannot_be_kept(tmp_path):
    with paid_server(dollars=0.1) as server:
        given = {"base_url": server.url, "max_cost": 0.3, "runs": tmp_path / "runs"}
        with pytest.raises(library.UsageError, match="No price is known"):
            library.play_level("e1m1", model=UNPRICED, **given)
        assert (server.requests, list(tmp_path.iterdir())) == ([], [])
        played = library.play_level("e1m1", model=PAID, **given)
    assert (played.score, played.cost, len(server.requests)) == (None, 0.3, 3)


def test_a_server_that_never_states_its_cost_is_not_asked_twice_under_a_cap(tmp_path):
    with paid_server(dollars=None) as server, pytest.raises(library.UsageError, match="no cap on cost can be kept"):
        library.play_level("e1m1", model=PAID, base_url=server.url, max_cost=1, runs=tmp_path)
    assert len(server.requests) == 1

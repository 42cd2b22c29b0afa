"""A game's excess is a verdict. A fault of ours never is."""

from dataclasses import replace

import pytest

from playproof.check.results import Status
from playproof.check.runner import LIMITS
from playproof.errors import HarnessError
from playproof.runs.folder import Run
from tests.checking import check, detail, failed, variant, with_status, write_page


def test_a_game_that_loops_for_ever_ends_with_a_verdict(tmp_path):
    game = variant(tmp_path, "catcher", ("  basket +=", "  while (true);\n  basket +="))
    result, _ = check(tmp_path, game, suite="basic", limits=replace(LIMITS, silence_seconds=4))
    assert failed(result) == {"starts", "no_errors"}
    assert with_status(result, Status.BLOCKED) == {"renders", "smooth", "controls"}
    assert "limit of 4 s" in detail(result, "starts")


def test_a_game_that_eats_memory_ends_with_a_verdict(tmp_path):
    glutton = "<script>const kept = []; setInterval(() => kept.push(new Uint8Array(2e7).fill(1)), 10)</script>"
    game = write_page(tmp_path / "game", glutton)
    result, _ = check(tmp_path, game, suite="basic", limits=replace(LIMITS, memory_bytes=2**30))
    assert "limit of 1 GB" in detail(result, "no_errors")
    assert result.score_max < 20


def test_a_library_that_we_cannot_fetch_is_our_fault_and_no_score(tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_registry", "http://127.0.0.1:9")
    game = write_page(tmp_path / "game", '<script src="https://unpkg.com/three@0.128.0/build/three.js"></script>')
    with pytest.raises(HarnessError, match="three"):
        check(tmp_path, game)
    run = Run.open(next((tmp_path / "runs").iterdir()))
    assert (run.ending().status, run.scores()) == ("fault", [])

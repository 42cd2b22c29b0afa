import sys

import pytest
from typer.main import get_command

from playproof.cli.app import app
from playproof.config.commands import LAUNCHER, as_typed, command


@pytest.mark.parametrize("flag", [["--runs", "my runs"], ["--runs=my runs"]])
def test_a_suggested_command_keeps_the_launcher_and_the_runs_folder(monkeypatch, tmp_path, flag):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(LAUNCHER, str(tmp_path / "run"))
    monkeypatch.setattr(sys, "argv", ["playproof", "play", *flag])
    assert as_typed("`playproof resume 7` or `playproof view`, not `playproof.toml`") == (
        "`./run resume 7 --runs 'my runs'` or `./run view --runs 'my runs'`, not `playproof.toml`"
    )
    assert as_typed("run this once: playproof trust a.toml") == "run this once: ./run trust a.toml --runs 'my runs'"
    assert command("resume", "/a b") == f"{tmp_path}/run resume '/a b'"
    monkeypatch.chdir(tmp_path.parent)
    assert as_typed("`playproof view`") == f"`{tmp_path}/run view --runs 'my runs'`"


def test_every_command_takes_the_runs_flag_that_is_added_to_it():
    waiting = [get_command(app)]
    for each in waiting:
        waiting += getattr(each, "commands", {}).values()
        assert hasattr(each, "commands") or any("--runs" in parameter.opts for parameter in each.params), each.name

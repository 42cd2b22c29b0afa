"""Where ViZDoom has no wheel, everything but the shooter works."""

import json
import os
import platform
import subprocess
import sys

import pytest

from playproof.errors import HarnessError
from playproof.play.doom.engine import definitions
from tests.checking import playproof
from tests.stored import unpack

EVERYTHING = """
import importlib, pkgutil, playproof
from pathlib import Path
from playproof.kinds import write_report
from playproof.runs.folder import Run

for module in pkgutil.walk_packages(playproof.__path__, "playproof."):
    if not module.name.endswith(("__main__", ".relay")):
        importlib.import_module(module.name)
for header in Path("runs").glob("*/run.json"):
    write_report(Run.open(header.parent))
print(*sorted({run.kind for run in playproof.read_runs()}))
"""
# Another test plays the demo's games through the whole suite. One check is enough to tell them apart.
SHORT_DEMO = """
from playproof.check import kind
from playproof.cli import demo
from playproof.cli.app import main
from playproof.suites.table import ALL_CHECK_IDS

whole, shorter = kind.check_game, {"skip": tuple(set(ALL_CHECK_IDS) - {"look"}), "query": None, "awkward": False}
kind.check_game = lambda request, *others: whole(request.model_copy(update=shorter), *others)
demo.search_night_owl = lambda *_: []
main()
"""


@pytest.fixture
def bare(tmp_path):
    """An environment in which no process can find ViZDoom."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text("import sys\nsys.modules['vizdoom'] = None")
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])}


def test_every_module_loads_and_stored_episodes_are_reported_ranked_and_viewed(tmp_path, bare):
    episode = unpack(tmp_path / "runs")["play"]
    done = subprocess.run([sys.executable, "-c", EVERYTHING], cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert "play" in done.stdout.split(), done.stderr
    assert "Playing the shooter, Freedoom" in playproof(tmp_path, "leaderboard", env=bare).stdout
    assert "e1m1" in playproof(tmp_path, "levels", env=bare).stdout
    published = playproof(tmp_path, "export", "site", "--out", "pages", env=bare)
    assert published.returncode == 0, published.stderr
    assert any(episode.id in str(page) for page in (tmp_path / "pages").rglob("*.html"))


def test_verify_passes_over_an_episode_and_says_why(tmp_path, bare):
    done = playproof(tmp_path, "verify", unpack(tmp_path / "runs")["play"].id, env=bare)
    assert (done.returncode, "needs ViZDoom" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("level", ["e1m1", "dam-road"])
def test_play_says_why_and_leaves_no_run(tmp_path, bare, level):
    done = playproof(tmp_path, "play", level, "--player", "explorer", env=bare)
    assert (done.returncode, "The shooter needs ViZDoom" in done.stderr, "Traceback" in done.stderr) == (3, True, False)
    assert not list(tmp_path.glob("runs/*/run.json"))


@pytest.mark.parametrize(
    ("machine", "macos", "why"), [("x86_64", "15.3", "Intel Macs"), ("arm64", "14.7", "macOS 14.7")]
)
def test_a_mac_is_told_that_there_is_no_wheel(monkeypatch, machine, macos, why):
    monkeypatch.setitem(sys.modules, "vizdoom", None)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos, ("", "", ""), machine))
    with pytest.raises(HarnessError, match=f"no wheel for {why}"):
        definitions.engine_folder()


def test_the_demo_checks_its_games_and_leaves_out_the_mission(tmp_path, bare):
    command = [sys.executable, "-c", SHORT_DEMO, "demo", "--json"]
    done = subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert (len(told["checks"]), told["play"], "needs ViZDoom" in done.stderr) == (2, None, True)


def test_doctor_only_warns(tmp_path, bare):
    without_browser = bare | {"PLAYPROOF_CHROMIUM": "false", "npm_config_registry": "http://127.0.0.1:9"}
    parts = json.loads(playproof(tmp_path, "doctor", "--json", env=without_browser).stdout)["parts"]
    assert [part["status"] for part in parts if "needs ViZDoom" in part["detail"]] == ["warning"]

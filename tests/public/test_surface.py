"""`surface.json` is what programs rely on. Add to it, and never take from it."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import playproof
from playproof.agent.rules import Rule
from playproof.judge.kind import JudgeResult
from playproof.judge.rubric import Rubric
from playproof.marathon.result import MarathonResult
from playproof.play.doom.missions.reading import read_mission
from playproof.play.observation.features import FEATURES
from playproof.play.season import SeasonResult
from playproof.results.leaderboard.tables import Board
from playproof.results.rescore import Rescored
from playproof.results.verify import Verification
from playproof.suites.table import SUITES
from playproof.sweep.driver import SweepResult
from playproof.sweep.options import JobOptions
from playproof.viewer.routes import ROUTES
from tests.building import GOOD_PAGE
from tests.checking import write_page
from tests.model_server import ModelServer
from tests.public.commands import SHARED, commands, flags, reference

DOCS = Path(__file__).parents[2] / "docs"
PINNED = Path(__file__).with_name("surface.json")


def fields(schema, within, prefix=""):
    if "$ref" in schema:
        yield from fields(within[schema["$ref"].rpartition("/")[2]], within, prefix)
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        yield from fields(inner, within, f"{prefix}{name}.")
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from fields(inner, within, prefix)


def surface():
    found = {f"playproof {name}": flags(command) for name, command in commands()}
    results = (playproof.CheckReport, playproof.BuildResult, playproof.PlayResult, playproof.RunSummary, SeasonResult)
    for model in (*results, JudgeResult, MarathonResult, SweepResult, Board, Verification, Rescored, JobOptions):
        schema = model.model_json_schema(mode="serialization")
        found[model.__name__] = list(fields(schema, schema.get("$defs")))
    names = {
        "python": playproof.__all__,
        "rules": Rule,
        "features": FEATURES,
        "routes": (route.path for route in ROUTES),
    }
    checks = {name: suite.check_ids for name, suite in SUITES.items()}
    return found | {name: list(values) for name, values in (names | checks).items()}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_nothing_public_has_gone():
    now = surface()
    pinned = json.loads(PINNED.read_text())
    assert [
        f"{name}: {each}" for name in pinned for each in pinned[name].split() if each not in now.get(name, ())
    ] == []


def test_every_command_takes_runs_and_json():
    assert [name for name, command in commands() if not set(SHARED) <= set(flags(command))] == []


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text() == reference(), "python -m tests.public.commands > docs/commands.md"


def test_the_manuals_mission_and_rubric_are_valid():
    assert read_mission(blocks("missions.md", "toml")[0], "missions.md").title == "Gatehouse"
    assert Rubric.model_validate(tomllib.loads(blocks("judge.md", "toml")[0])).score({"jump": 4}) == 50


def test_the_manuals_python_runs(tmp_path, monkeypatch):
    test, script = blocks("extend.md", "python")
    write_page(tmp_path / "my-game", GOOD_PAGE)
    (tmp_path / "test_game.py").write_text(test)
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
    with ModelServer([f"```html\n{GOOD_PAGE}\n```"]) as server:
        monkeypatch.setenv("PLAYPROOF_BASE_URL", server.url)
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == "100.0 100.0 ['build', 'play']\n"

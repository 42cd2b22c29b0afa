"""The explorer in a build: its gate, its stored checks, and what the AI play-tester is given."""

import json
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from playproof.agent.limits import Limits
from playproof.browser.display import input_mode
from playproof.browser.game import locate_game
from playproof.build.events import Purpose
from playproof.build.gate import describe
from playproof.build.request import BuildRequest
from playproof.build.task import choose_task
from playproof.build.verifier import Verifier, best_version
from playproof.build.workspace import open_snapshots
from playproof.check.baseline import Baseline
from playproof.check.kind import PassMark
from playproof.check.replaying import verify_checks
from playproof.check.results import CheckRequest, Status
from playproof.check.summary import CheckedGame
from playproof.config.settings import Settings
from playproof.kinds import write_report
from playproof.models.connect import open_model
from playproof.proofs.asking import Judge
from playproof.proofs.features import Feature
from playproof.proofs.proving import proofs_by_tester
from playproof.proofs.runner import ScenarioRunner
from playproof.results.job_summary import add_summary
from playproof.results.junit import write_junit
from playproof.runs.writer import start_run
from playproof.suites.scenarios import game_setup
from tests.checking import write_page
from tests.model_server import MODEL, ModelServer

VAULT = (Path(__file__).parent / "pages/vault.html").read_text()
CRASHING = VAULT.replace("won = true;", "won = prize.name;")
THE_WORD = 'wait 5f\ntype "sesame"\nexpect no errors\n'


def request_for(task, **more):
    return BuildRequest(task=task, model="llamacpp/any", input=input_mode(None), limits=Limits(minutes=9), **more)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A sound version meets the gate. Then the builder plays the word on one that throws when the vault opens."""
    folder = tmp_path_factory.mktemp("vault")
    request, settings = request_for(choose_task("Make a game.", None)), Settings(cache=folder / "cache")
    with (
        start_run(folder / "runs", "build", "vault", request) as run,
        closing(open_snapshots(run, request, settings.cache)) as snapshots,
    ):
        verifier = Verifier(run, request, settings, snapshots)
        verifier.shown = verifier.scoring = verifier.scoring.model_copy(update={"explore": 0.02})
        write_page(request.workspace(run.run), VAULT)
        first = snapshots.take(1)
        sound = verifier.verify(first, Purpose.GATE)
        write_page(request.workspace(run.run), CRASHING)
        verifier.play_scenario(snapshots.take(2), THE_WORD)
        faulty = verifier.verify(snapshots.take(2), Purpose.GATE)
        return SimpleNamespace(
            run=run.run,
            settings=settings,
            sound=sound,
            faulty=faulty,
            scored_at_gate=verifier.verify(first, Purpose.SCORE) is sound,
            hands_over_first=best_version(snapshots, verifier) == first,
            leads=verifier.leads(sound),
        )


def test_a_milestone_that_no_play_reached_is_told_and_passes_the_gate(built):
    told = describe(built.sound, Purpose.GATE, sees=False)
    assert told.passed and "COULD NOT TELL" not in told.text
    assert "NOT REACHED win: `You win!` (index.html:30)" in told.text
    assert built.scored_at_gate


def test_the_gate_searches_on_from_the_builders_scenario_and_tells_of_the_fault(built):
    told = describe(built.faulty, Purpose.GATE, sees=False)
    assert not told.passed
    assert "prize is not defined at win (index.html:12" in told.text
    assert "This play shows it" in told.text and len(told.text) < 2500
    assert built.hands_over_first


def test_a_check_is_verified_from_its_own_copy_of_its_starts(built, tmp_path):
    check = built.run.child(built.faulty.check)
    for start in check.header.settings["starts"]:
        shutil.move(start, tmp_path)
    assert verify_checks(check, built.settings, ()) == []


def test_ci_takes_a_milestone_that_no_play_reached_for_no_failure(built, tmp_path):
    check, result = built.run.child(built.sound.check), built.sound.result
    checked = CheckedGame(check, CheckRequest.model_validate(check.header.settings), result, check.path)
    write_junit(tmp_path / "out.xml", [checked])
    [suite] = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (suite.get("failures"), [each.get("name") for each in suite.findall("*[skipped]")]) == ("0", ["win"])
    add_summary(tmp_path / "out.md", [(checked, [])])
    assert "| not reached | ` win ` |" in (tmp_path / "out.md").read_text()
    assert Baseline(check, result)._worse(check, result, (), None) == []


def test_a_baseline_does_not_excuse_a_fault_in_a_milestone_that_it_never_reached(built):
    before = built.sound.result
    checks = [each.model_copy(update={"status": Status.FAIL}) if each.id == "win" else each for each in before.checks]
    assert PassMark(baseline=before).shortfalls(before.model_copy(update={"checks": checks})) == ["win is now fail"]


def test_the_report_shows_the_fault_and_what_was_not_seen(built):
    page = write_report(built.run.child(built.faulty.check)).read_text()
    assert "won = prize.name;" in page and "index.html:30" in page and "Where the player got to" in page
    assert "not reached" in page and "style=" not in page


def test_the_play_tester_spends_no_turn_on_what_the_search_has_proved(built, tmp_path):
    features = [
        Feature(id="coin", text="Taking the coin raises the score."),
        Feature(id="vault", text="The word opens the vault.", shown="text"),
    ]
    steps = ["key: type 'sesame'", "wait until text 'You win!' 3s"]
    turns = []

    def answer(request):
        if "You play-test" not in (asked := request.raw.decode()):
            return json.dumps({"shown": True})
        turns.append(asked)
        return json.dumps(
            {"attempts": [{"features": ["vault"], "after": "S1", "drop": 1, "steps": steps}][len(turns) - 1 :]}
        )

    setup = game_setup(locate_game(str(write_page(tmp_path / "game", VAULT))), built.settings)
    with (
        ModelServer(answer) as server,
        open_model(f"vllm/{MODEL}", server.url) as client,
        start_run(tmp_path / "runs", "judge", "leads", Settings()) as run,
        ScenarioRunner(run, setup, "game") as runner,
    ):
        proofs = proofs_by_tester(runner, Judge(client, run), features, 0, built.leads)
    assert "key: " in proofs["coin"] and "- coin:" not in turns[0]
    assert all(words in turns[0] for words in ("S1. 'Score' rose", "S2. The builder's", "in play: right, left"))
    assert "hold" in proofs["vault"] and "Score" not in proofs["vault"]


@pytest.mark.parametrize(("task", "scored"), [("platformer", "gameplay"), ("minecraft", "voxel")])
def test_a_blind_agent_is_not_held_to_the_suite_that_scores_it(tmp_path, task, scored):
    request = request_for(choose_task(None, task), blind=True)
    with start_run(tmp_path, "build", "blind", request) as run:
        verifier = Verifier(run, request, Settings(), None, starts=[THE_WORD])
    assert (verifier.scoring.suite, verifier.shown.suite, verifier.shown.starts) == (scored, "basic", ())

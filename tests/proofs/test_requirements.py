import json

import pytest

from playproof.browser.game import locate_game
from playproof.build.task import choose_task
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.models.connect import open_model
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import ScenarioRequest
from playproof.proofs.requirements import SAMPLE_REASON, format_requirements, parse_requirements
from playproof.proofs.rules import refusal
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.tester import playtest
from playproof.runs.writer import start_run
from playproof.suites.scenarios import game_setup
from tests.checking import playproof
from tests.flat import PROOFS, QUICK_PROOFS, write_flat_game
from tests.judging import scripted_judge
from tests.model_server import MODEL, ModelServer


def unproved(folder, name, *faults, only=None):
    venue = game_setup(
        locate_game(str(write_flat_game(folder / "game", name, *faults))), Settings(cache=folder / "cache")
    )
    features = [each for each in choose_task(None, name).requirements if not only or each.id in only]
    with start_run(folder / "runs", "judge", name, Settings()) as run, ScenarioRunner(run, venue, "game") as runner:
        proofs = runner.play(
            [ScenarioRequest(scenario=PROOFS[name][each.id], seed=0, contrast=True, seen=False) for each in features]
        )
    return {each.id: why for each, proof in zip(features, proofs, strict=True) if (why := refusal(each, proof))}


@pytest.mark.parametrize("name", PROOFS)
def test_a_whole_game_proves_every_requirement(tmp_path, name):
    assert unproved(tmp_path, name) == {}


@pytest.mark.parametrize(
    ("name", "fault", "lost"),
    [
        ("falling-blocks", "rows_never_clear", {"clear"}),
        ("platformer", "goal_unreachable", {"win"}),
        ("tower-defence", "towers_never_fire", {"shoot"}),
    ],
)
def test_a_fault_fails_its_own_requirement(tmp_path, name, fault, lost):
    assert unproved(tmp_path, name, fault, only={*lost, next(iter(PROOFS[name]))}).keys() == lost


def test_check_holds_a_game_made_elsewhere_to_a_list(tmp_path):
    game = write_flat_game(tmp_path / "game", "platformer", "dead_restart")
    (tmp_path / "list.md").write_bytes(b"\xef\xbb\xbf# Wanted\r\n- run: It runs.\r\n- restart: R starts again.\r\n")
    with ModelServer(scripted_judge(QUICK_PROOFS)) as server:
        model = ["--model", f"vllm/{MODEL}", "--base-url", server.url]
        asked = ["--suite", "basic", "--no-awkward", "--requirements", "list.md"]
        done = playproof(tmp_path, "check", game, *asked, *model, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["score"]) == (1, 100)
    assert [(each["id"], each["status"]) for each in result["requirements"]] == [
        ("run", "proved"),
        ("restart", "unproved"),
    ]
    assert (tmp_path / result["run"] / result["requirements"][0]["clip"]).read_bytes().startswith(b"RIFF")
    assert "1 of 2 proved by play" in (tmp_path / result["report"]).read_text()


def test_a_list_is_drafted_into_a_file_and_a_prompt_with_no_game_is_refused(tmp_path):
    drafted = {"game": True, "requirements": [{"id": "Eat it", "text": "The snake eats."}]}
    with ModelServer([json.dumps(drafted), json.dumps({"game": False, "reason": "It wants a poem."})]) as server:
        model = ["--model", f"vllm/{MODEL}", "--base-url", server.url]
        assert playproof(tmp_path, "requirements", "a snake game", *model).returncode == 0
        poem = playproof(tmp_path, "build", "write me a poem", *model)
    assert (tmp_path / "requirements.md").read_text() == "- eat-it: The snake eats.\n"
    assert (poem.returncode, "asks for no game" in poem.stderr, len(server.requests)) == (2, True, 2)


def test_a_copy_of_the_sample_refusal_is_asked_again(tmp_path):
    drafted = {"game": True, "requirements": [{"id": "eat", "text": "The snake eats."}]}
    with ModelServer([json.dumps({"game": False, "reason": SAMPLE_REASON}), json.dumps(drafted)]) as server:
        playproof(tmp_path, "requirements", "a snake game", "--model", f"vllm/{MODEL}", "--base-url", server.url)
    assert (tmp_path / "requirements.md").read_text() == "- eat: The snake eats.\n"


def test_a_list_reads_back_as_it_was_written():
    read = parse_requirements("Notes:\n1. The ball bounces\n   off walls.\n2. [x] music: It plays (sound)\n", "list")
    assert [(each.id, each.text, each.shown) for each in read] == [
        ("ball-bounces-off", "The ball bounces off walls.", "play"),
        ("music", "It plays", "sound"),
    ]
    assert parse_requirements(format_requirements(read), "again") == read
    with pytest.raises(UsageError, match="holds no requirements"):
        parse_requirements("# Only a heading\n", "list")


def test_an_attempt_after_another_begins_on_the_frame_where_that_ended(tmp_path):
    venue = game_setup(locate_game(str(write_flat_game(tmp_path / "game", "tower-defence"))), Settings(cache=tmp_path))
    first = ['click "Send wave"', 'screenshot "sent"', "expect picture changed", 'expect picture unlike "sent"']
    turns = [
        {"attempts": [{"features": ["wave"], "steps": [*first, "screenshot"]}]},
        {"keep": {"wave": "T2"}, "attempts": [{"features": ["build"], "after": "T2", "steps": ["screenshot"]}]},
    ]
    with (
        ModelServer([json.dumps(turn) for turn in turns]) as server,
        open_model(f"vllm/{MODEL}", server.url) as client,
        start_run(tmp_path / "runs", "judge", "after", Settings()) as run,
        ScenarioRunner(run, venue, "game") as runner,
    ):
        found = playtest(Judge(client, run), runner, choose_task(None, "tower-defence").requirements, turns=2)
    earlier, later = (each.trial for each in found.evidence)
    assert later.holds and earlier.frames[-2].path != earlier.frames[-1].path == later.frames[0].path

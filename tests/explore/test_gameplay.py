"""The gameplay suite from end to end. `benchmarks/gameplay_faults.py` plays each fault by itself, and more games."""

import io
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image, ImageSequence

from playproof.browser.limits import LIMITS
from playproof.check.results import CheckResult
from playproof.runs.listing import find_run
from playproof.suites.table import SUITES
from tests.checking import check, detail, failed, playproof
from tests.explore.games import line_of, write_game
from tests.explore.games.cases import FAULTY
from tests.explore.verdicts import mistakes, reached, replayed

MINUTES = 0.07


def command(folder, *flags, only=None, minutes=MINUTES):
    """Checks the game in a folder as a user would, and gives the exit code, the result and the run's folder."""
    skipped = [each for each in SUITES["gameplay"].check_ids if each == "smooth" or (only and each not in only)]
    flags = (*flags, *(word for each in skipped for word in ("--skip", each)), "--runs", "runs", "--json")
    done = playproof(folder, "check", "game", "--explore", minutes, "--no-awkward", *flags)
    run = find_run(json.loads(done.stdout)["run"], folder / "runs")
    return SimpleNamespace(code=done.returncode, result=CheckResult.read(run), run=run.path, folder=folder)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Orchard can be won only after 400 levels."""
    folder = tmp_path_factory.mktemp("sound")
    write_game(folder / "game", "orchard title")
    return command(folder)


def test_a_sound_game_passes_though_a_milestone_is_out_of_reach(sound):
    assert mistakes(sound.result, {}) == []
    assert (sound.code, sound.result.suite, sound.result.score_max) == (0, "gameplay", 100)
    assert sound.result.score < 100
    assert reached(sound.result) == ["score", "lose", "restart", "progress"]


def test_the_scenarios_of_its_milestones_pass_by_themselves(sound):
    proofs = [each for each in sound.result.checks if each.id in reached(sound.result)]
    again = replayed(sound.folder, sound.folder / "game", sound.run, proofs)
    assert again == dict.fromkeys(reached(sound.result), "pass")


def test_what_was_never_seen_is_given_with_its_file_and_line(sound):
    explored, win = sound.result.explored, line_of('"You win!"')
    assert [(each.name, each.place) for each in explored.unseen_texts] == [("You win!", win)]
    assert detail(sound.result, "win").startswith(f"`You win!` ({win}) was never reached in")
    unused = {each.name: each.place for each in explored.unused_functions}
    assert unused["celebrate"] == line_of("function celebrate")
    assert not unused.keys() & {"pick", "sting", "restart", "nextScreen", "newLevel"}


def test_a_clip_is_an_animation_of_many_different_frames(sound):
    [path] = [each.clip for each in sound.result.milestones if each.id == "progress"]
    clip = Image.open(io.BytesIO((sound.run / path).read_bytes()))
    assert clip.format == "WEBP"
    assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(clip)}) >= 20


def test_a_second_run_makes_the_same_search(sound):
    again = command(sound.folder, only=["score"])
    assert again.result.explored == sound.result.explored
    first, second = ((each.run / "scenarios/score.scenario").read_text() for each in (sound, again))
    assert first == second


def test_the_search_goes_on_from_a_users_scenario_and_from_a_baselines_proofs(tmp_path):
    write_game(tmp_path / "game", "orchard")
    (tmp_path / "password.scenario").write_text('type "core"\n')
    helped = command(tmp_path, "--scenario", "password.scenario", only=["win"], minutes=0.03)
    assert reached(helped.result) == ["win"]
    assert reached(command(tmp_path, "--baseline", helped.run, only=["win"], minutes=0.03).result) == ["win"]


def test_an_ending_whose_words_are_always_in_sight_is_proved_by_other_words(tmp_path):
    game = write_game(tmp_path / "game", "orchard ruled story")
    result, run = check(tmp_path, game, explore=MINUTES, only=["lose", "restart"])
    assert reached(result) == ["lose", "restart"]
    proofs = [each for each in result.checks if each.id in reached(result)]
    assert replayed(tmp_path, game, run, proofs) == {"lose": "pass", "restart": "pass"}
    assert replayed(tmp_path, write_game(game, "orchard story harmless"), run, proofs[:1]) == {"lose": "fail"}


def test_only_the_milestones_that_a_game_promises_are_listed(tmp_path):
    result, _ = check(tmp_path, write_game(tmp_path / "game", "moles"), explore=0.03, skip=("renders", "smooth"))
    assert [(each.id, each.reached) for each in result.milestones] == [("score", True)]
    assert result.score == 100


@pytest.mark.parametrize("faults", ["dead-left dead-score no-restart below-zero", "crash"])
def test_a_fault_fails_its_own_check_with_a_scenario_that_passes_once_it_is_mended(tmp_path, faults):
    expected = {name: words for each in faults.split() for name, words in FAULTY[f"orchard {each}"].items()}
    game = write_game(tmp_path / "game", f"orchard {faults}")
    result, run = check(tmp_path, game, explore=MINUTES, only=expected)
    assert mistakes(result, expected) == []
    assert replayed(tmp_path, game, run, result.checks) == dict.fromkeys(expected, "fail")
    assert replayed(tmp_path, write_game(game, "orchard"), run, result.checks) == dict.fromkeys(expected, "pass")


@pytest.mark.parametrize(("fault", "name"), [("hang-at-load", "loads"), ("hang", "no_errors")])
def test_a_game_that_never_yields_gets_a_verdict(tmp_path, fault, name):
    game, limits = write_game(tmp_path / "game", f"orchard {fault}"), replace(LIMITS, silence_seconds=3)
    result, _ = check(tmp_path, game, suite="gameplay", explore=MINUTES, only=["loads", "no_errors"], limits=limits)
    assert name in failed(result)
    assert "The game froze" in detail(result, name)


@pytest.mark.parametrize(
    ("switches", "limit"),
    [("reloads dialogs", "loads its page again"), ("unrepeatable", "plays differently each time")],
)
def test_a_game_that_holds_the_search_back_is_not_faulted_and_the_result_says_why(tmp_path, switches, limit):
    game = write_game(tmp_path / "game", f"orchard {switches}")
    result, _ = check(tmp_path, game, explore=0.02, only=["starts", "fair_start", "no_dead_end", "no_errors"])
    assert mistakes(result, {}) == []
    assert limit in " ".join(result.explored.limits)

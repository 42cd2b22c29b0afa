import pytest

from playproof.errors import UsageError
from playproof.play.assignment import Difficulty
from playproof.play.catalogue import open_level
from playproof.play.doom.missions.assignment import mission_score
from playproof.play.doom.missions.compiler import compile_mission
from playproof.play.doom.missions.library import SEASONS, source_of
from playproof.play.players.scripted import rehearse
from playproof.play.request import EpisodeSetup
from tests.playing import DEPOT, playing


@pytest.mark.parametrize(("name", "difficulty"), list(zip(SEASONS[1], [*Difficulty, "hard", "hard"], strict=True)))
def test_the_reference_wins(name, difficulty):
    setup = EpisodeSetup(level=name, seed=7, difficulty=difficulty, decisions=100)
    assert rehearse(open_level(setup), setup, "reference").ending == "completed"


def test_the_explorer_wins_from_the_text_and_rushing_does_not():
    setup = EpisodeSetup(level="bunker")
    assert rehearse(open_level(setup), setup, "explorer").score() > 80
    assert rehearse(open_level(setup), setup, "rush").score() < 40


def test_the_seed_changes_the_layout_and_nothing_else_does(tmp_path):
    wads = []
    for number, seed in enumerate((1, 1, 2)):
        compiled = compile_mission(source_of("bunker").mission(), seed, Difficulty.NORMAL, monsters=True)
        compiled.wad.to_file(str(path := tmp_path / f"{number}.wad"))
        wads.append(path.read_bytes())
    assert wads[0] == wads[1] != wads[2]
    levels = [open_level(EpisodeSetup(level="bunker", seed=seed)) for seed in (1, 1, 2)]
    assert [level.engine_files.pwad.read_bytes() for level in levels] == wads


@pytest.mark.parametrize(
    ("share", "anchor", "seconds", "score"), [(0.75, None, 90, 45), (1, 60, 120, 80), (1, 60, 30, 100), (0, None, 5, 0)]
)
def test_the_score(share, anchor, seconds, score):
    assert mission_score(share, anchor, seconds) == score


def test_difficulty_decides_which_objectives_count():
    with playing(difficulty="easy") as easy, playing() as normal:
        assert ("Apply the drive" in easy.text, "Apply the drive" in normal.text) == (False, True)


def test_killing_a_friend_fails_the_mission_and_says_why():
    with playing() as table:
        for command in ("use p1", "go {shutter}", "go {lift}", "attack {clerk}"):
            table.do(command)
        assert table.episode.ending == "failed"
        assert table.episode.detail == "You killed the clerk, which fails an objective: Keep the clerk alive."


def test_leaving_early_fails_the_mission_and_keeps_the_share_that_was_done():
    with playing() as table:
        for command in ("attack {padlock:}", "go {shed door}", "attack {tank}", "go {dock door}", "go {EXIT}"):
            table.do(command)
        assert (table.episode.ending, table.episode.score()) == ("failed", 12)
        assert "Reach the store" in table.episode.detail


def test_an_item_works_only_when_carried_and_on_its_target():
    with playing() as table:
        assert table.do("apply {truck}").outcome == "not_carried"
        table.do("walk {drive}")
        table.do("draw drive")
        assert table.do("apply {truck}").outcome == "no_effect"
        for command in ("use p1", "go {shutter}", "go {lift}", "use {clerk}", "go {office door}"):
            table.do(command)
        assert "Objective done: Apply the drive" in table.do("apply {console}").told


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('to = "cage"', 'to = "cave"', r"line 12, link 8 \(shed to cave\): there is no area 'cave'"),
        ('kind = "truck"', 'kind = "truk"', "thing 1: there is no kind 'truk'.*truck"),
        (
            'name = "clerk", in = "gallery"',
            'name = "clerk", in = "office"',
            "objective 'console'.*needs the yellow keycard",
        ),
        ('title = "Depot"', "title = ", "not valid TOML"),
    ],
)
def test_a_bad_mission_is_refused_with_the_file_the_place_and_the_cause(tmp_path, old, new, message):
    path = tmp_path / "bad.toml"
    path.write_text(DEPOT.read_text().replace(old, new))
    with pytest.raises(UsageError, match=f"bad.toml.*{message}"):
        open_level(EpisodeSetup(level=str(path)))

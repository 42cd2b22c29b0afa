import re

import pytest

from playproof.checks.reference import FAULTS, write_game
from playproof.errors import UsageError
from playproof.suites.table import SUITES
from tests.plain_browser import SITE, plain_page


def contents(folder):
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


def test_no_check_is_left_without_a_fault():
    assert set(SUITES["voxel"].check_ids) <= {fault.trips for fault in FAULTS.values()}


def test_no_fault_is_listed_that_the_game_ignores_or_read_that_cannot_be_switched_on(tmp_path):
    source = "".join(contents(write_game(tmp_path)).values())
    read = set(re.findall(r"faults\.(?!js)(\w+)", source))
    assert read == {name for name, fault in FAULTS.items() if not fault.omits}


def test_a_misspelt_fault_writes_nothing(tmp_path):
    with pytest.raises(UsageError, match="Did you mean no_jump"):
        write_game(tmp_path / "game", ["no_jmup"])
    assert not (tmp_path / "game").exists()


def test_nothing_of_an_earlier_copy_outlives_a_new_one(tmp_path):
    sound = contents(write_game(tmp_path))
    assert sound.keys() - contents(write_game(tmp_path, ["missing_script", "no_jump"])).keys() == {"terrain.js"}
    assert contents(write_game(tmp_path)) == sound


def test_the_games_own_suite_sees_rules_and_terrain_but_not_a_stuck_camera(tmp_path):
    with plain_page(tmp_path, tmp_path / "site") as page:
        page.add_init_script("Math.random = () => 0.25; requestAnimationFrame = () => 0;")

        def suite(*faults):
            folder = write_game(tmp_path / "site" / "-".join(["game", *faults]), faults)
            page.goto(f"{SITE}/{folder.name}/?test=1")
            return page.evaluate("window.__suiteResult")

        sound = suite()
        assert (sound["pass"], sound["fail"]) == (sound["total"], 0)
        assert suite("camera_stuck_down") == sound
        broken = suite("no_break", "buried_block")
        assert broken["failures"] == ["a broken block stays gone"]
        assert broken["world_hash"] != sound["world_hash"]

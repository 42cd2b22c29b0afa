from dataclasses import replace

import pytest

from playproof.check.results import CheckRequest
from playproof.config.datafiles import validate
from playproof.errors import UsageError
from playproof.judge.rubric import shipped_rubrics
from playproof.judge.wording import PROMPTS
from playproof.player.genre import read_genre
from playproof.suites.suite import Check
from playproof.suites.table import SUITES, choose_suite, find_check


@pytest.mark.parametrize("name", SUITES)
def test_each_suite_is_whole(name):
    suite = SUITES[name]
    played = [check.id for check in suite.checks]
    assert suite.name == name
    assert played[:2] == ["loads", "starts"]
    assert sorted(played) == sorted(suite.check_ids)
    for place, check in enumerate(suite.checks):
        assert set(check.needs) <= set(played[:place])
    assert "start" in PROMPTS.render(suite.tour, view="View", heading=0)
    assert suite.rubric in (None, *shipped_rubrics())


def test_a_suite_made_from_another_lists_its_own_checks():
    basic = SUITES["basic"]
    toy = replace(basic, checks=(*basic.checks[:2], Check("title", print), basic.checks[2]))
    assert toy.check_ids == ("loads", "starts", "renders", "title")


def test_a_suite_keeps_its_own_form_of_a_check_and_borrows_the_rest():
    basic, voxel = SUITES["basic"], SUITES["voxel"]
    assert find_check(basic, "renders") in set(basic.checks) - set(voxel.checks)
    assert find_check(basic, "jump") in voxel.checks


def test_the_code_chooses_the_suite():
    suite, reason = choose_suite(read_genre("webgl hotbar chunk_size"))
    assert (suite.name, reason) == ("voxel", "its code draws in 3D and has a hotbar, chunks")
    assert choose_suite(read_genre("snake"))[0].name == "gameplay"


def test_an_unknown_suite_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"'suite' cannot be 'flat'.*'voxel'.*'basic'"):
        validate({"game": "", "suite": "flat"}, CheckRequest, "check")

"""Every shipped family, briefly. `playproof family test` and benchmarks/families.py play all of their trials."""

import re
from dataclasses import replace

import pytest

from playproof.config.canary import CANARY
from playproof.errors import UsageError
from playproof.families.family import TIERS, read_family, shipped_families
from playproof.families.instance import draw_instance
from playproof.families.reference import write_reference
from playproof.families.task import choose_family_task
from tests.checking import playproof
from tests.families.games import broken_rules


@pytest.mark.parametrize("name", shipped_families())
def test_each_tier_states_more_rules_and_the_reference_game_keeps_some_under_real_input(tmp_path, name):
    tiers = [choose_family_task(f"{name}-{tier}").draw(0) for tier in TIERS]
    assert len(tiers[0].rules) < len(tiers[1].rules) < len(tiers[2].rules)
    for drawn in tiers:
        assert CANARY in drawn.prompt and not re.search(r"\{\{|\{%|undefined|\[object|NaN", drawn.prompt)
        plain = drawn.prompt.replace("**", "")
        assert all(f"\n{number}. {words}\n" in plain for number, words in enumerate(drawn.rules.values(), 1))
    instance = tiers[1].instance
    assert broken_rules(instance, write_reference(instance, tmp_path), only=instance.layout.rules[-2:]) == {}


def test_towers_whose_numbers_allow_no_level_are_drawn_again():
    assert choose_family_task("towers-1").draw(3).instance.draws > 1


def test_gems_whose_maps_always_have_a_match_give_no_instance_and_do_not_overflow_the_stack():
    family = read_family(shipped_families()["gems"])
    hopeless = replace(family, scripts=(*family.scripts, ("hopeless.js", "family.isMatched = () => true;")))
    with pytest.raises(UsageError, match="gave no instance"):
        draw_instance(hopeless, 1, 0)


@pytest.mark.parametrize("name", ["gems", "towers"])
def test_a_game_that_takes_input_after_its_end_loses_a_rule(tmp_path, name):
    instance = choose_family_task(f"{name}-1").draw(0).instance
    assert "stop" in broken_rules(instance, write_reference(instance, tmp_path, fault="stop"), only=["stop"])


@pytest.mark.parametrize("name", shipped_families())
def test_a_copy_has_all_of_a_family_and_is_private(tmp_path, name):
    assert playproof(tmp_path, "family", "copy", name, name).returncode == 0
    copy = choose_family_task(f"{tmp_path / name}-3")
    assert (copy.source, copy.facts["season"]) == (read_family(shipped_families()[name]), "private")

import asyncio
from dataclasses import replace
from unittest.mock import patch

import pytest

from playproof.config.canary import CANARY
from playproof.errors import UsageError
from playproof.families import scoring
from playproof.families.instance import draw_instance
from playproof.families.prompt import write_prompt
from playproof.families.reference import write_reference
from tests.families.games import WALK, broken_rules, write_still_page


def changed(old, new):
    assert any(old in code for _, code in WALK.scripts)
    return replace(WALK, scripts=tuple((name, code.replace(old, new)) for name, code in WALK.scripts))


def test_a_seed_always_draws_the_same_instance_and_another_seed_another():
    first, again, other = (draw_instance.__wrapped__(WALK, 3, seed) for seed in (4, 4, 5))
    assert (first.values, first.trials) == (again.values, again.trials)
    assert first.values["levels"] != other.values["levels"] and first.layout.colours != other.layout.colours


def test_an_instance_is_drawn_while_an_event_loop_runs_as_in_a_notebook():
    async def draw():
        return draw_instance.__wrapped__(WALK, 1, 0)

    assert asyncio.run(draw()) == draw_instance(WALK, 1, 0)


def test_the_prompt_numbers_the_rules_of_its_tier_alone_and_carries_the_canary():
    instance = draw_instance(WALK, 1, 0)
    prompt = write_prompt(instance)
    assert list(prompt.rules) == ["walk", "walls", "coins", "win"]
    assert f"3. A coin that the walker enters is gone, and adds {instance.values['worth']} to" in prompt.text
    assert "builds a wall" not in prompt.text and CANARY in prompt.text


@pytest.mark.parametrize(("tier", "lateness"), [(1, 0), (3, -45), (3, 45)])
def test_the_reference_game_keeps_every_rule_even_with_its_beats_early_or_late(tmp_path, tier, lateness):
    instance = draw_instance(WALK, tier, 0)
    with patch.object(scoring, "PlaybackRequest", wraps=scoring.PlaybackRequest) as pages:
        assert broken_rules(instance, write_reference(instance, tmp_path, lateness_ms=lateness)) == {}
    assert pages.call_count < len(instance.trials)
    assert tier == 1 or pages.call_count == 2


@pytest.mark.parametrize("spoil", ["document.body.remove()", "for (;;);"])
def test_a_trial_that_fails_or_freezes_only_after_another_is_played_on_a_fresh_page(tmp_path, monkeypatch, spoil):
    monkeypatch.setattr("playproof.families.self_test.TRIAL_LIMITS", replace(scoring.TRIAL_LIMITS, silence_seconds=3))
    instance = draw_instance(WALK, 2, 0)
    with (write_reference(instance, tmp_path) / "game.js").open("a") as script:
        script.write(f";let starts = 0; onkeydown = (event) => {{ if (+event.key && starts++) {spoil} }};")
    with patch.object(scoring, "PlaybackRequest", wraps=scoring.PlaybackRequest) as pages:
        assert broken_rules(instance, tmp_path, only=["walk", "walls"]) == {}
    assert pages.call_count > 2


def test_twists_come_with_all_that_they_need_and_up_to_the_most_rules():
    needs = '{ walls: ["walk"], win: ["coins"], coins: ["win"], build: ["count", "more", "still more"] }'
    call = f'random.rules({{ always: ["walls"], pool: ["build", "win"], needs: {needs}, most: 4 }})'
    family = changed('["walk", "walls", "coins", "win", ...tier > 2 ? ["build", "count"] : []]', call)
    assert set(draw_instance(family, 1, 0).layout.rules) == {"walk", "walls", "coins", "win"}


@pytest.mark.parametrize("rule", ["walls", "coins", "win", "build", "count"])
def test_a_planted_fault_fails_its_own_rule(tmp_path, rule):
    instance = draw_instance(WALK, 3, 0)
    assert rule in broken_rules(instance, write_reference(instance, tmp_path, fault=rule), only=[rule])


def test_a_page_that_only_draws_the_level_and_the_right_words_keeps_no_rule(tmp_path):
    instance = draw_instance(WALK, 1, 0)
    assert set(broken_rules(instance, write_still_page(instance, tmp_path))) == set(instance.layout.rules)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('broken("coins") ? 1', "false ? 1", "No play showed these rules, in so many: coins"),
        ("steps = 0,", "steps = nothing,", "nothing is not defined.*rules.js"),
        ("random.whole(2, 9)", "Math.random()", "takes chance from `random`"),
        ("cell: 60", "cell: 200", "The board must be from"),
    ],
)
def test_a_faulty_family_is_refused_with_the_cause(monkeypatch, old, new, message):
    monkeypatch.setattr("playproof.families.instance.MOST_DRAWS", 1 if "coins" in old else 30)
    with pytest.raises(UsageError, match=f"(?s){message}"):
        draw_instance(changed(old, new), 1, 0)


def test_a_rule_that_the_prompt_does_not_state_is_refused():
    silent = replace(WALK, prompt=WALK.prompt.replace('rule("walls")', 'rule("other")'))
    with pytest.raises(UsageError, match="does not state these rules: walls"):
        write_prompt(draw_instance(silent, 1, 0))

"""Chooses how to play each leg of a play, and learns which ways pay."""

from collections import Counter as Tally
from random import Random
from typing import NamedTuple

from playproof.explore.controls import TRIAL_FRAMES, Controls
from playproof.explore.inputs import MOUSE
from playproof.explore.plays import Moment, Play
from playproof.explore.scenes import SCENE_FRAMES, Scene
from playproof.explore.words import Counter
from playproof.player.menus import says

# How often a tactic that has done well is played again, in place of a new one.
REUSE = 0.6
BEST_KEPT = 3
# Frames between a thing's vanishing and the rise in the score that it is credited with.
CREDIT_FRAMES = 24


class Tactic(NamedTuple):
    """A policy of `policies.js`, and the seed of its habits."""

    policy: str
    style: int = 0


class Tactics:
    """The tactics that suit a game's controls, with what each has earned."""

    def __init__(self, controls: Controls, first: Scene, chance: Random) -> None:
        self._controls, self._first, self._chance = controls, first, chance
        self.prizes = Tally[int]()
        """The looks of things that vanished as the score rose, or at the player's touch."""
        self._beside_gains, self._beside_losses = Tally[int](), Tally[int]()
        self._earned: dict[Tactic, list[float]] = {}
        with_keys = controls.working or not (controls.clicks or controls.drags or controls.points)
        with_pointer = (
            controls.drags or controls.touches or (controls.clicks and (controls.points or not controls.player))
        )
        self._policies = [
            *(["wander"] * 2 if with_keys else []),
            *(["collect", "collect", "follow"] if controls.player or controls.points else []),
            *(["point"] * 2 if with_pointer else []),
        ]

    def choose(self, play: Play) -> Tactic:
        chance = self._chance
        if play.idle:
            return Tactic("idle")
        if play.reckless:
            policies = ["idle", *self._policies, *(each for each in self._policies if each == "follow")]
            return Tactic(chance.choice(policies), chance.getrandbits(31))
        merits = {tactic: sum(earned) / (len(earned) + 0.5) for tactic, earned in self._earned.items()}
        best = sorted((tactic for tactic in merits if merits[tactic] > 0), key=lambda each: -merits[each])[:BEST_KEPT]
        if best and len(merits) > 2 * BEST_KEPT and chance.random() < REUSE:
            return chance.choice(best)
        return Tactic(chance.choice(self._policies), chance.getrandbits(31))

    def reward(self, tactic: Tactic, play: Play, moments: list[Moment], new_places: int) -> None:
        rises, falls = _changes(moments, Counter.SCORE, 1), _changes(moments, Counter.LIVES, -1)
        for each in play.vanishings:
            credited = each.touched or any(0 <= rise - each.frame < CREDIT_FRAMES for rise in rises)
            if each.frame >= moments[0].frame and credited:
                self.prizes[each.look] += 1
        ends = [play.ending.frame] if play.ending and play.is_lost else []
        for tally, frames in ((self._beside_gains, rises), (self._beside_losses, falls or ends)):
            for frame in frames:
                tally.update(
                    {each.beside for each in moments if each.beside and 0 < frame - each.frame <= CREDIT_FRAMES}
                )
        losses = min(len(falls), 2) + play.is_lost
        seconds = len(moments) / 10 + 3
        self._earned.setdefault(tactic, []).append((len(rises) + new_places) / seconds / (1 + 2 * losses))

    def plan(self, tactic: Tactic) -> dict[str, object]:
        """What the page needs to play it."""
        controls = self._controls
        buttons = (each.item for each in self._first.texts if len(each.item.text) < 24)
        avoided = [each for each in buttons if says("avoid", each.text) or says("again", each.text)]
        shifts, gains, losses = controls.shifts.values(), self._beside_gains, self._beside_losses
        return {
            **tactic._asdict(),
            "seed": self._chance.getrandbits(31),
            "ways": controls.ways,
            "pace": {
                name: max((abs(shift[axis]) for shift in shifts), default=0) * SCENE_FRAMES / TRIAL_FRAMES
                for axis, name in enumerate("xy")
            },
            "actions": [*controls.actions, *([MOUSE] if controls.clicks and controls.working else [])],
            "rare": controls.rare,
            "prizes": [look for look, _ in (self.prizes + gains - losses).most_common(6)],
            "hazards": list(losses + losses - gains - self.prizes),
            "avoid": [
                (each.x - each.width / 2 - 30, each.y - 24, each.x + each.width / 2 + 30, each.y + 24)
                for each in avoided
            ],
            **{name: getattr(controls, name) for name in ("clicks", "drags", "points", "touches", "stepwise")},
        }


def _changes(moments: list[Moment], counter: Counter, sign: int) -> list[int]:
    """The frames at which a counter went one way."""
    values = [(moment.frame, value) for moment in moments if (value := moment.value(counter)) is not None]
    return [frame for (frame, now), (_, then) in zip(values[1:], values, strict=False) if (now - then) * sign > 0]

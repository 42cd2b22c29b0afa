"""Holds the named things of a 2D game to an expectation."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from playproof.browser.screen import Sprite
from playproof.browser.tab import Tab
from playproof.player.findings import Finding, Shot
from playproof.player.gauge import TURNS
from playproof.scenario.following import Restless, Shift, restless_after, scrolls
from playproof.scenario.naming import Names
from playproof.scenario.steps import PLAYER, REGIONS, Form, Step
from playproof.scenario.watching import Trail, Watch

LEAST_PIXELS, LEAST_JUMP, NEAR = 4, 10, 100
# Pixels by which boxes may miss or overlap, and still meet.
SLACK = 3
RESTING_FRAMES = 6
RELATIONS: dict[str, Callable[[Sprite, Sprite], bool]] = {
    "above": lambda one, other: one.bottom <= other.top + SLACK,
    "below": lambda one, other: one.top >= other.bottom - SLACK,
    "left": lambda one, other: one.right <= other.left + SLACK,
    "right": lambda one, other: one.left >= other.right - SLACK,
    "touches": lambda one, other: one.gap_to(other) <= SLACK,
    "on": lambda one, other: (
        abs(one.bottom - other.top) <= SLACK + 0.1 * one.height and one.left < other.right and one.right > other.left
    ),
}


class ThingChecker:
    """The checker of what named things have done since a watch began."""

    def __init__(self, tab: Tab, names: Names, watch: Watch) -> None:
        self._tab, self._names, self._watch = tab, names, watch
        self._scrolled: tuple[int, dict[int, Shift]] = (0, {})
        names.learn(watch, watch.opening_glimpse)

    def check(self, step: Step) -> Finding:
        """It takes a frame if something new has come into view, to see its colour."""
        watch = self._watch
        watch.catch_up()
        if self._names.has_new_looks(watch):
            self._names.learn(watch, watch.glimpse())
        names = [step.values[slot] for slot in ("THING", "OTHER") if slot in step.values]
        found = [self._names.trails(name, watch) for name in names]
        if missing := next((name for name, trails in zip(names, found, strict=True) if not trails), None):
            return Finding(False, self._unseen(missing))
        holds, said = self._judge(step, *found)
        only_words = all(trail.first.is_writing for trail in found[0])
        return Finding(
            holds, f"{'The player' if names[0] == PLAYER else repr(names[0])} {said}.", only_words=only_words
        )

    def illustrated(self, finding: Finding) -> Finding:
        before, after = self._watch.opening_glimpse.picture, self._tab.view.picture()
        return Finding(finding.holds, finding.detail, (Shot("Before the action", before), Shot("After it", after)))

    def _unseen(self, name: str) -> str:
        if name in self._names:
            return f"Nothing called '{name}' has been in sight since the action began."
        if name == PLAYER:
            return (
                'Nothing moves with the arrows, WASD, Space or the mouse. To name the player, write: name "player" red'
            )
        return f"No thing has the text, id or class '{name}'. To name one by its colour, write: name \"{name}\" red"

    def _judge(self, step: Step, trails: list[Trail], others: list[Trail] | None = None) -> tuple[bool, str]:
        values, watch = step.values, self._watch
        live = [trail for trail in trails if trail in watch.live]
        match step.form:
            case Form.WENT | Form.WENT_BETWEEN:
                return self._moved(
                    trails,
                    values.get("TURN"),
                    float(values.get("NUMBER", LEAST_PIXELS)),
                    float(values.get("MOST", math.inf)),
                )
            case Form.STAYED:
                farthest = max(math.hypot(*shift) for trail in trails for shift in self._path(trail))
                return bool(live) and farthest < LEAST_PIXELS, f"moved {farthest:.0f} pixels" if live else "is gone"
            case Form.LEAPT:
                rise, fall = max(map(self._jump, trails))
                least = float(values.get("NUMBER", LEAST_JUMP))
                return (
                    rise >= least and fall >= SLACK,
                    f"rose {rise:.0f} pixels and {'came' if fall >= SLACK else 'did not come'} down",
                )
            case Form.APPEARED:
                count = sum(_is_replaced(trail) or self._came(trail) for trail in trails)
                return count > 0, f"appeared {count} times" if count != 1 else "appeared"
            case Form.GONE:
                count = sum(_is_replaced(trail) or (trail not in live and self._went(trail)) for trail in trails)
                return count > 0, f"{'is' if count else 'is not'} gone, and {len(live)} of that name can be seen"
        if not live:
            return False, "is no longer in sight"
        where = f"is {_place(live[0])}"
        if others is not None:
            pairs = [(one, other) for one in live for other in others if other is not one and other in watch.live]
            held = [one for one, other in pairs if _relates(step, one, other)]
            if not pairs:
                return False, f"{where}, and '{values['OTHER']}' is no longer in sight"
            one, other = min(
                (pair for pair in pairs if pair[0] in held or not held),
                key=lambda pair: pair[0].last.gap_to(pair[1].last),
            )
            return (
                bool(held),
                f"is {_place(one)}, and the nearest '{values['OTHER']}' {_place(other)}",
            )
        left, top, width, height = REGIONS.get(values.get("REGION", ""), (-1, -1, 3, 3))
        shares = (
            ((trail.last.x - watch.stage[0]) / watch.stage[2], (trail.last.y - watch.stage[1]) / watch.stage[3])
            for trail in live
        )
        return any(left <= x <= left + width and top <= y <= top + height for x, y in shares), where

    def _moved(self, trails: list[Trail], way: str | None, least: float, most: float) -> tuple[bool, str]:
        def along(shift: Shift) -> float:
            return shift[0] * TURNS[way][0] - shift[1] * TURNS[way][1] if way else math.hypot(*shift)

        shifts = [list(self._path(trail))[-1] for trail in trails]
        right, down = max(shifts, key=lambda shift: (least <= along(shift) <= most, along(shift)))
        across, upright = "left" if right < 0 else "right", "up" if down < 0 else "down"
        said = f"moved {abs(right):.0f} pixels {across} and {abs(down):.0f} {upright}"
        return least <= along((right, down)) <= most, said

    def _jump(self, trail: Trail) -> tuple[float, float]:
        """Its greatest rise, and how far it then fell. To be put back at the start is no jump."""
        depths = [down for _, down in self._path(trail, leaps=False)]
        rises = [max(depths[: index + 1]) - depth for index, depth in enumerate(depths)]
        top = rises.index(max(rises))
        return rises[top], max(depths[top:]) - depths[top]

    def _came(self, trail: Trail) -> bool:
        """What the camera brings into view was there all along."""
        first = trail.first_frame
        return first > self._watch.frames[0] and not self._crosses_edge(trail.first, first)

    def _went(self, trail: Trail) -> bool:
        return not self._crosses_edge(trail.last, self._watch.frames[self._watch.frames.index(trail.last_frame) + 1])

    def _crosses_edge(self, sprite: Sprite, frame: int) -> bool:
        scroll = max(map(abs, self._scrolls().get(frame, (0, 0)))) if self._watch.is_at_edge(sprite, NEAR) else 0
        left, top, width, height = self._watch.stage
        showing = min(sprite.right - left, left + width - sprite.left, sprite.bottom - top, top + height - sprite.top)
        return scroll > 0 and (
            showing <= 2 * scroll + SLACK or (not self._watch.is_drawn and self._watch.is_at_edge(sprite, 2 * scroll))
        )

    def _path(self, trail: Trail, *, leaps: bool = True) -> Iterator[Shift]:
        """How far it had gone through the game's world by each of its frames."""
        right = down = 0.0
        yield right, down
        for (_, before), (frame, after) in pairwise(trail.seen.items()):
            if leaps or frame not in trail.leaps:
                scroll = self._scrolls().get(frame, (0, 0))
                right, down = right + after.x - before.x - scroll[0], down + after.y - before.y - scroll[1]
            yield right, down

    def _scrolls(self) -> dict[int, Shift]:
        if (since := self._scrolled[0]) < self._watch.frames[-1]:
            self._scrolled = (
                self._watch.frames[-1],
                self._scrolled[1] | scrolls(self._watch, since, lambda: self._restless),
            )
        return self._scrolled[1]

    @cached_property
    def _restless(self) -> Restless:
        return restless_after(self._tab, self._watch.opening)


def _place(trail: Trail) -> str:
    return f"at {trail.last.x:.0f} {trail.last.y:.0f}"


def _relates(step: Step, one: Trail, other: Trail) -> bool:
    if step.form is Form.NEAR:
        return one.last.gap_to(other.last) <= float(step.values.get("NUMBER", NEAR))
    relation = step.values.get("RELATION") or step.values["SIDE"]
    return RELATIONS[relation](one.last, other.last) and (relation != "on" or _rests(one, other))


def _rests(one: Trail, other: Trail) -> bool:
    """Whether it has kept its height over the other for a while, and is not just passing."""
    frames = [frame for frame in list(one.seen)[-RESTING_FRAMES:] if frame in other.seen]
    heights = [one.seen[frame].bottom - other.seen[frame].top for frame in frames]
    return len(heights) == RESTING_FRAMES and max(heights) - min(heights) <= 1.5


def _is_replaced(trail: Trail) -> bool:
    """A coin that lay still and is now elsewhere is a new coin. A text or an element is still itself."""
    if not trail.leaps or trail.first.text or trail.first.names:
        return False
    before = [sprite for frame, sprite in trail.seen.items() if frame < min(trail.leaps)]
    return all(math.dist((each.x, each.y), (before[0].x, before[0].y)) < LEAST_PIXELS for each in before)

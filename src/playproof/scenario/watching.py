"""Follows each thing on the screen from frame to frame: by what the game draws, or else by patches of its picture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from playproof.browser.screen import Sprite
from playproof.browser.tab import Tab
from playproof.player.pictures import decode
from playproof.scenario.motion import patches
from playproof.scenario.views import Screenshot

# A game that draws fewer things paints its picture in one piece, or only now and then.
FEWEST_DRAWN = 3
FRAMES_AT_ONCE, FRAMES_TO_A_PICTURE = 60, 3
# Pixels a frame, and a thing's own sizes. A longer step is a leap: the thing was put somewhere else.
FASTEST, LONGEST_STEP = 50, 1.6
# The share by which a sprite's size may change as it is animated.
SIZE_SLACK = 0.35
STILL = 0.25


@dataclass(eq=False)
class Trail:
    """One thing, as it was in each frame that showed it."""

    seen: dict[int, Sprite]
    last: Sprite
    looks: set[int]
    leaps: set[int] = field(default_factory=set)
    """The frames in which it was put somewhere else."""
    step: tuple[float, float] = (0, 0)
    """Its latest movement."""

    @property
    def first_frame(self) -> int:
        return next(iter(self.seen))

    @property
    def last_frame(self) -> int:
        return next(reversed(self.seen))

    @property
    def first(self) -> Sprite:
        return self.seen[self.first_frame]

    def extend(self, frame: int, sprite: Sprite) -> None:
        self.step = (sprite.x - self.last.x, sprite.y - self.last.y)
        self.seen[frame] = self.last = sprite
        self.looks.add(sprite.look)


@dataclass(frozen=True)
class Glimpse:
    """A picture, with the things that were in it."""

    picture: bytes
    sprites: Sequence[Sprite]


class Watch:
    """The trails of all things since it was made, which takes one frame."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.opening = list(tab.tape)
        self.frames: list[int] = []
        self.trails: list[Trail] = []
        self.live: list[Trail] = []
        """Those of the latest frame."""
        tab.view.watch_things(False)
        tab.view.watch_things(True)
        self.opening_view = Screenshot.take(tab)
        picture = self.opening_view.jpeg
        drawn = tab.view.watch_things(True)[-1:]
        self.is_drawn = (
            bool(drawn) and sum(not sprite.text or bool(sprite.names) for sprite in drawn[0][1]) >= FEWEST_DRAWN
        )
        """Whether the things come from the game's drawing."""
        tab.view.watch_things(self.is_drawn)
        screen = tab.view.screen()
        self.stage = screen.stage or (0, 0, *screen.window)
        self._add(tab.clock.frame, drawn[0][1] if self.is_drawn else self._patches(picture))
        self.opening_glimpse = Glimpse(picture, [trail.last for trail in self.live])

    def close(self) -> None:
        self._tab.view.watch_things(False)

    def wait(self, frames: int) -> None:
        self.catch_up()
        most = FRAMES_AT_ONCE if self.is_drawn else FRAMES_TO_A_PICTURE
        for done in range(0, frames, most):
            self._tab.clock.step(min(most, frames - done) - (not self.is_drawn))
            if self.is_drawn:
                self.catch_up()
            else:
                self.glimpse()

    def glimpse(self) -> Glimpse:
        """Takes a frame."""
        self.catch_up()
        picture = self._tab.view.picture()
        if self.is_drawn:
            self.catch_up()
        else:
            self._add(self._tab.clock.frame, self._patches(picture))
        return Glimpse(picture, [trail.last for trail in self.live])

    def catch_up(self) -> None:
        """Takes in the frames that have run meanwhile. It also wakes a page that has been loaded again."""
        for frame, sprites in self._tab.view.watch_things(self.is_drawn):
            self._add(frame, sprites)

    def is_at_edge(self, sprite: Sprite, margin: float = 0) -> bool:
        left, top, width, height = self.stage
        inside = (sprite.left - left, sprite.top - top, left + width - sprite.right, top + height - sprite.bottom)
        return min(inside) < margin

    def _patches(self, picture: bytes) -> list[Sprite]:
        found = patches(picture, np.zeros(decode(picture).shape[:2], bool), None)
        looks = (found.colours // 32).astype(int) @ (64, 8, 1)
        drawn = [
            Sprite(int(look), *place, *size)
            for look, place, size in zip(looks, found.places.tolist(), found.sizes.tolist(), strict=True)
        ]
        texts = (item for item in self._tab.view.words() if item.width)
        return drawn + [
            Sprite(sum(map(ord, item.text)) + 512, item.x, item.y, item.width, item.height, item.text) for item in texts
        ]

    def _add(self, frame: int, sprites: Sequence[Sprite]) -> None:
        if self.frames and frame <= self.frames[-1]:
            return
        reach = FASTEST * (frame - self.frames[-1]) ** 0.5 if self.frames else 0
        groups: dict[int, tuple[list[Trail], list[int]]] = defaultdict(lambda: ([], []))
        for trail in self.live:
            groups[trail.last.look][0].append(trail)
        for index, sprite in enumerate(sprites):
            groups[sprite.look][1].append(index)
        found: dict[int, Trail] = {}
        for trails, indices in groups.values():
            found |= _pairs(trails, indices, sprites, reach)
        # What is left may have changed its look, as in an animation, or have been put somewhere else.
        taken = set(found.values())
        found |= _pairs(
            [t for t in self.live if t not in taken],
            [i for i in range(len(sprites)) if i not in found],
            sprites,
            reach / 2,
            0,
        )
        taken = set(found.values())
        for trails, indices in groups.values():
            alone = len(trails) == len(indices) == 1
            lost = [
                t
                for t in trails
                if t not in taken
                and (
                    not self.is_at_edge(t.last, 2 * max(map(abs, t.step)))
                    or (alone and not self.is_at_edge(sprites[indices[0]]))
                )
            ]
            for index, trail in _pairs(
                lost, [i for i in indices if i not in found], sprites, sum(self.stage[2:])
            ).items():
                found[index] = trail
                trail.leaps.add(frame)
        for index, sprite in enumerate(sprites):
            if index in found:
                found[index].extend(frame, sprite)
            else:
                found[index] = Trail({frame: sprite}, sprite, {sprite.look})
                self.trails.append(found[index])
        self.live = [found[index] for index in range(len(sprites))]
        self.frames.append(frame)

    def steps(self, since: int) -> Iterator[tuple[int, list[tuple[Sprite, float, float]]]]:
        """For each frame after `since`, each thing that stayed in sight, with how far it went right and down."""
        by_frame = defaultdict(list)
        for trail in self.trails:
            for frame, before in pairwise(reversed(trail.seen)):
                if frame <= since:
                    break
                now, then = trail.seen[frame], trail.seen[before]
                by_frame[frame].append((now, now.x - then.x, now.y - then.y))
        return iter(by_frame.items())


def _pairs(
    trails: list[Trail], indices: list[int], sprites: Sequence[Sprite], reach: float, sizes: float = LONGEST_STEP
) -> dict[int, Trail]:
    """The trail that each of these sprites goes on, where it has one.

    The least sum of squared steps moves a row of like things along as one, and does not send its last to the front.
    """
    if not trails or not indices:
        return {}
    if len(trails) == len(indices) and all(
        trail.last == sprites[index] for trail, index in zip(trails, indices, strict=True)
    ):
        return dict(zip(indices, trails, strict=True))
    from scipy.optimize import linear_sum_assignment  # It takes a third of a second to import.

    old, new = _boxes([trail.last for trail in trails])[:, None], _boxes([sprites[index] for index in indices])[None]
    shifts, steps = new[..., :2] - old[..., :2], np.array([trail.step for trail in trails])[:, None]
    squares = np.minimum((shifts**2).sum(axis=2), ((shifts - steps) ** 2).sum(axis=2) + 1)
    larger = np.maximum(new[..., 2:], old[..., 2:])
    growth = (abs(new[..., 2:] - old[..., 2:]) - 2) / np.maximum(larger, 1)
    limits = np.maximum(reach, sizes * np.minimum(larger.min(axis=2), 2 * FASTEST)) ** 2
    # A thing of one look may be stretched as it likes, but should not be mistaken for a neighbour of another size.
    gains = limits - squares - (abs(new[..., 2:] - old[..., 2:]) ** 2).sum(axis=2) / 4
    gains[(gains < 0) | ((growth.max(axis=2) > SIZE_SLACK) & (not sizes))] = 0
    rows, columns = linear_sum_assignment(gains, maximize=True)
    return {indices[column]: trails[row] for row, column in zip(rows, columns, strict=True) if gains[row, column]}


def _boxes(sprites: Sequence[Sprite]) -> NDArray[np.float64]:
    return np.array([(sprite.x, sprite.y, sprite.width, sprite.height) for sprite in sprites], float)

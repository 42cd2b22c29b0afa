"""Finds the things that a scenario's names stand for."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from playproof.browser.screen import Sprite
from playproof.browser.tab import Tab
from playproof.player.pictures import decode
from playproof.scenario.following import player_after
from playproof.scenario.motion import has_colour
from playproof.scenario.passages import has_phrase
from playproof.scenario.steps import PLAYER, Form, Step
from playproof.scenario.watching import Glimpse, Trail, Watch

# A thing is of a colour if a patch of that takes up this share of its box, or if nearly all of its box has that colour.
PATCH_SHARE, FILLED = 0.12, 0.85
# Of the picture. Anything larger is a background.
LARGEST_SHARE = 0.4


class Names:
    """The names of one scenario's things, with the looks that each has been seen to have."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._colours: dict[str, str] = {}
        self._looks: dict[str, set[int]] = {}
        self._glimpses: list[Glimpse] = []
        self._glimpsed: set[int] = set()
        self._player: tuple[Watch, Trail | None] | None = None

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._looks

    def define(self, steps: Iterable[Step]) -> None:
        for step in (step for step in steps if step.form is Form.NAME):
            name, colour = step.values["TEXT"].casefold(), step.values["COLOUR"]
            self._colours[name] = colour
            self._looks[name] = {look for glimpse in self._glimpses for look in looks_of_colour(glimpse, colour)}

    def define_at(self, name: str, watch: Watch, x: int, y: int) -> bool:
        """Names the smallest thing at a point, and says whether there is one."""
        under = [trail.last for trail in watch.live if trail.last.gap_to(Sprite(0, x, y, 0, 0)) <= 0]
        self._looks[name.casefold()] = {min(under, key=lambda each: each.width * each.height).look} if under else set()
        return bool(under)

    def learn(self, watch: Watch, glimpse: Glimpse) -> None:
        for name, colour in self._colours.items():
            self._looks[name] |= looks_of_colour(glimpse, colour)
        self._glimpses = [*self._glimpses[-3:], glimpse]
        self._glimpsed |= {
            each.look
            for each in glimpse.sprites
            if not watch.is_at_edge(each, -1) or min(each.width, each.height) > 200
        }

    def has_new_looks(self, watch: Watch) -> bool:
        """Whether something is in full view whose colour is not known."""
        unknown = (trail.last for trail in watch.live if trail.looks.isdisjoint(self._glimpsed))
        return bool(self._colours) and any(not each.text and not watch.is_at_edge(each, -1) for each in unknown)

    def trails(self, name: str, watch: Watch) -> list[Trail]:
        """A name that no step has defined is a text, or an element's id, class or `alt`."""
        if name in self:
            looks = self._looks[name.casefold()]
            found = [trail for trail in watch.trails if not trail.looks.isdisjoint(looks)]
            looks.update(*(trail.looks for trail in found if watch.is_drawn and len(found) == 1))
            return found
        called = [trail for trail in watch.trails if name.casefold() in map(str.casefold, trail.first.names)]
        if name == PLAYER and not called:
            return self._players(watch)
        return called or [trail for trail in watch.trails if has_phrase({trail.first.text, trail.last.text}, name)]

    def _players(self, watch: Watch) -> list[Trail]:
        before, known = self._player or (None, None)
        alike = [trail for trail in watch.trails if known and not trail.looks.isdisjoint(known.looks)]
        if before is not watch and len(alike) != 1:
            known = player_after(self._tab, watch.opening) or player_after(self._tab, list(self._tab.tape))
            alike = [trail for trail in watch.trails if known and not trail.looks.isdisjoint(known.looks)]
        self._player = (watch, known)
        if not known or not alike:
            return []
        first = known.first
        places = {trail: trail.seen.get(known.first_frame, trail.last) for trail in alike}
        player = min(alike, key=lambda trail: math.dist((places[trail].x, places[trail].y), (first.x, first.y)))
        known.looks |= player.looks
        return [player]


def looks_of_colour(glimpse: Glimpse, colour: str) -> set[int]:
    mask = has_colour(decode(glimpse.picture), colour)
    sprites = [
        each
        for each in glimpse.sprites
        if 0 < each.width * each.height <= LARGEST_SHARE * mask.size and not each.is_writing
    ]
    if not sprites:
        return set()
    boxes = np.array([(each.left, each.top, each.right, each.bottom) for each in sprites])
    areas, looks = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1), set()
    for sprite, (left, top, right, bottom) in zip(sprites, np.rint(boxes).astype(int).clip(0), strict=True):
        if (within := mask[top:bottom, left:right]).size and within.mean() >= FILLED:
            looks.add(sprite.look)
    joined = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:]:
        shared = (
            (np.minimum(boxes[:, 2:], (left + width, top + height)) - np.maximum(boxes[:, :2], (left, top)))
            .clip(0)
            .prod(axis=1)
        )
        fits = np.where(shared >= 0.7 * width * height, shared / (areas + width * height - shared), 0)
        if fits.max() >= PATCH_SHARE:
            looks.add(sprites[int(fits.argmax())].look)
    return looks

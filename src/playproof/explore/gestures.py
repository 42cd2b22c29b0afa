"""The gestures that are worth trying on a screen, in groups, the likeliest first."""

from collections.abc import Iterable
from dataclasses import dataclass

from playproof.browser.screen import Item, ItemKind, Screen
from playproof.explore.inputs import MOUSE, Inputs, Point, click, drag, move, press, touch
from playproof.explore.scenes import Scene, Thing
from playproof.explore.search_page import KEY_EVENTS, SearchPage
from playproof.player.menus import LAST_RESORT, MenuMove, moves_on, says

WAYS = ("right", "left", "up", "down", "d", "a", "w", "s")
OTHER_KEYS = ("z", "x", "c", "e", "f", "q", "j", "k", "shift", "ctrl", "1", "2", "3")
HOLD_FRAMES = 12
# Between two gestures, so that the effect of one is not put down to the next.
REST_FRAMES = 6
MOST_TARGETS = 24
# Places on the stage, as shares of its size, for a game whose buttons cannot be told apart from its picture.
GRID = [(0.5, y / 20) for y in (12, 14, 8, 11, 13, 15, 16, 17, 9, 6, 18)] + [
    (x / 10, y / 10) for y in (5, 7, 3, 9) for x in (3, 7, 1, 9)
]


@dataclass(frozen=True)
class Gesture:
    """One thing that a player might do."""

    name: str
    """In words, such as "pressing Enter"."""
    inputs: Inputs
    is_play: bool = False
    """It is a way of playing, and not of choosing from a menu."""
    rest: int = REST_FRAMES

    @property
    def paced(self) -> Inputs:
        return (*self.inputs, self.rest)


def menu_gesture(offer: MenuMove, page: SearchPage) -> Gesture:
    """As `MenuMove.make` does it. A control that is below the window's edge is scrolled to."""
    if not (target := offer.target):
        return Gesture(offer.name, press(offer.key or "enter"))
    inputs, height = click((target.x, target.y)), page.tab.window.shape.height
    if not 0 < target.y < height:
        top = max(round(target.y + target.height / 2 - height), 0)
        inputs = (("scroll", top), *click((target.x, target.y - top)), ("scroll", 0))
    if target.kind is ItemKind.FIELD:
        inputs += tuple(entry for letter in "player" for entry in press(letter, frames=1))
    return Gesture(offer.name, inputs)


def held(key: str) -> Gesture:
    return Gesture(f"pressing {key_name(key)}", press(key, frames=HOLD_FRAMES), is_play=True, rest=2)


def key_name(key: str) -> str:
    return "the mouse button" if key == MOUSE else key.title()


class Gestures:
    """The gestures for one screen."""

    def __init__(self, page: SearchPage, screen: Screen, scene: Scene) -> None:
        self._page, self._screen = page, screen
        self._hears_keys = bool(page.heard & KEY_EVENTS)
        self._hears_pointer = bool(page.heard - KEY_EVENTS) or any(
            item.kind is ItemKind.CONTROL for item in screen.items
        )
        shape = page.tab.window.shape
        left, top, width, height = scene.stage
        left, top = max(left, 0), max(top, 0)
        self._stage = (left, top, min(width, shape.width - left), min(height, shape.height - top))
        self._middle = self._at(0.5, 0.5)
        avoided = [item for item in screen.items if len(item.text) < 30 and says("avoid", item.text)]
        small = (each for each in scene.things if 10 < each.width < width / 2 and 10 < each.height < height / 2)
        self._things = [
            thing
            for thing in sorted(small, key=lambda each: (not each.handle, self._off_centre(each)))
            if 0 < thing.y < shape.height and not any(_covers(item, thing) for item in avoided)
        ]

    def ways(self) -> list[Gesture]:
        """Twice over, to outlast a countdown."""
        return [held(key) for key in WAYS * 2] if self._hears_keys else []

    def starts(self) -> list[Gesture]:
        """They begin many games, and the last two are all the controls of many others."""
        clicking = Gesture("clicking the game", click(self._middle), rest=30)
        space = Gesture("pressing Space", press("space", frames=HOLD_FRAMES), rest=30)
        return [Gesture("pressing Enter", press("enter"), rest=30), space, clicking, *[space, clicking] * 3]

    def clicks(self) -> list[Gesture]:
        if not self._hears_pointer:
            return []
        offers = [offer for offer in moves_on(self._screen) if offer.target and offer.promise > LAST_RESORT + 1]
        named = [menu_gesture(offer, self._page) for offer in offers[:MOST_TARGETS]]
        texts = [item for item in self._screen.items if item.kind is ItemKind.PAINTED and not says("avoid", item.text)]
        places = [(item.x, item.y) for item in sorted(texts, key=self._off_centre)[:8]]
        places += [(thing.x, thing.y) for thing in self._things[:MOST_TARGETS]]
        places += [self._at(*share) for share in GRID]
        return [*named, *(Gesture(f"clicking at {x:.0f}, {y:.0f}", click((x, y)), rest=12) for x, y in _apart(places))]

    def drags(self) -> list[Gesture]:
        pairs = [(self._middle, self._at(*share)) for share in ((0.3, 0.6), (0.7, 0.5), (0.5, 0.2))]
        for thing in self._things[:6]:
            others = [each for each in self._things if each.look != thing.look][:4]
            pairs += [((thing.x, thing.y), (other.x, other.y)) for other in others]
            pairs.append(((thing.x, thing.y), (thing.x + thing.width, thing.y)))
        return (
            [Gesture("dragging", drag(*pair), is_play=True) for pair in pairs] if self._page.heard - KEY_EVENTS else []
        )

    def other_keys(self) -> list[Gesture]:
        right_click = Gesture("right-clicking", click(self._middle, "mouse-right"), is_play=True)
        return [*map(held, OTHER_KEYS), right_click] if self._page.heard else []

    def touches(self) -> list[Gesture]:
        if not self._page.heard & {"touchstart", "touchend"}:
            return []
        places = [self._middle, *((thing.x, thing.y) for thing in self._things[:8])]
        swipes = [touch(self._middle, self._at(*share)) for share in ((0.8, 0.5), (0.5, 0.2), (0.2, 0.5), (0.5, 0.8))]
        taps = [Gesture("tapping", touch(place)) for place in places]
        return [*taps, *(Gesture("swiping", swipe, is_play=True) for swipe in swipes)]

    def pointing(self) -> list[Gesture]:
        """Only on a canvas. An element that lights up under the pointer is no play."""
        shares = ((0.2, 0.3), (0.8, 0.7), (0.3, 0.8), (0.7, 0.2)) if self._screen.stage and self._hears_pointer else ()
        return [Gesture("moving the mouse", (move(self._at(*each)), HOLD_FRAMES), is_play=True) for each in shares]

    def _at(self, across: float, down: float) -> Point:
        left, top, width, height = self._stage
        return left + across * width, top + down * height

    def _off_centre(self, each: Thing | Item) -> float:
        return 2 * abs(each.x - self._middle[0]) + abs(each.y - self._middle[1])


def _covers(item: Item, thing: Thing) -> bool:
    return abs(item.x - thing.x) < max(item.width, thing.width) / 2 and abs(item.y - thing.y) < thing.height / 2


def _apart(places: Iterable[Point]) -> list[Point]:
    return list({(x // 16, y // 16): (x, y) for x, y in places}.values())

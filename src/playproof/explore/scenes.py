"""What the search sees of a game: scenes of things and texts, and traces of frames that can be compared."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from playproof.browser.screen import Item
from playproof.explore.inputs import Inputs

SCENE_FRAMES = 6
# A scene that keeps less than this share of the kinds of thing before it is another screen.
SAME_SCREEN = 0.4


class Thing(NamedTuple):
    """Something drawn, with its middle and size in the window."""

    look: int
    """The same for things that are drawn alike."""
    x: int
    y: int
    width: int
    height: int
    handle: bool
    """It is an element that asks to be clicked or dragged."""


@dataclass(frozen=True, eq=False)
class Text:
    """A text that was on the screen. Each is made once for a page, however many scenes have it."""

    item: Item
    phrase: str
    """Its words without its numbers and icons, which stay the same as a counter runs."""


Texts = tuple[Text, ...]


def phrases_of(texts: Texts) -> frozenset[str]:
    return frozenset(text.phrase for text in texts if sum(map(str.isalpha, text.phrase)) > 1)


@dataclass(frozen=True)
class Scene:
    """What one frame shows."""

    texts: Texts = ()
    things: tuple[Thing, ...] = ()
    stage: tuple[float, float, float, float] = (0, 0, 0, 0)
    """Left, top, width and height of the largest canvas, or of the window in a game that has none."""
    eye: tuple[float, float, float] | None = None
    """Where the camera is, in a 3D game."""

    @cached_property
    def phrases(self) -> frozenset[str]:
        return phrases_of(self.texts)

    @cached_property
    def looks(self) -> frozenset[int]:
        return frozenset(thing.look for thing in self.things)


@dataclass(frozen=True)
class Trace:
    """A stretch of play, seen frame by frame."""

    digests: tuple[int, ...]
    """For each frame, a number that is the same whenever the picture is."""
    scenes: tuple[Scene, ...]
    """One for each `SCENE_FRAMES` frames."""
    locked: bool = False
    """Whether the game had captured the mouse by the end."""
    left: Inputs | None = None
    """If the game went to another page, which ended the trace: all the input up to that page."""
    busy: bool = False
    """Whether it began a download, or other such work."""

    def first(self, frames: int) -> "Trace":
        if frames >= len(self.digests):
            return self
        return replace(self, digests=self.digests[:frames], scenes=self.scenes[: frames // SCENE_FRAMES], left=None)

    def parts_from(self, twin: "Trace") -> int | None:
        """How many frames the two have in common. None if they never differ."""
        pairs = enumerate(zip(self.digests, twin.digests, strict=False))
        parted = next((frame for frame, (one, other) in pairs if one != other), None)
        return len(self.digests) if parted is None and self.left and not twin.left else parted

    def scene_at(self, frame: int) -> Scene:
        return self.scenes[min(frame // SCENE_FRAMES, len(self.scenes) - 1)] if self.scenes else Scene()

    def between(self, first: int, last: int) -> Scene:
        """Every phrase and every kind of thing of these frames, as one scene. What blinks is in it."""
        scenes = self.scenes[first // SCENE_FRAMES : last // SCENE_FRAMES + 1] or (self.scene_at(last),)
        texts = {text.phrase: text for scene in scenes for text in scene.texts}
        things = {thing.look: thing for scene in scenes for thing in scene.things}
        return Scene(tuple(texts.values()), tuple(things.values()), scenes[-1].stage, scenes[-1].eye)


def is_other_screen(scene: Scene, before: Scene) -> bool:
    """Whether a scene is another screen than the one before: it has lost words, or most kinds of thing have changed."""
    if (scene.eye is None) != (before.eye is None):
        return True
    gone, come = before.phrases - scene.phrases, scene.phrases - before.phrases
    # A menu rewrites two lines as its mark moves, and a board game rewrites its one line of status.
    rewritten = {_letters(each) for each in gone} == {_letters(each) for each in come}
    if gone and not rewritten and (len(gone) > 1 or len(gone) != len(come) or len(before.phrases) == 1):
        return True
    if len(gone) == len(come) == 1 and scene.looks == before.looks and _is_next_page(*gone, *come):
        return True
    kept = len(scene.looks & before.looks)
    return len(scene.looks | before.looks) > 2 and kept < SAME_SCREEN * max(len(before.looks), 1)


def _is_next_page(old: str, new: str) -> bool:
    """Whether one sentence has given way to quite another, as in a tutorial."""
    first, second = set(old.lower().split()), set(new.lower().split())
    return min(len(first), len(second)) > max(3, 2 * len(first & second))


def _letters(phrase: str) -> str:
    return "".join(filter(str.isalpha, phrase))

"""One play of the search: its input, and what was seen at each moment of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playproof.browser.clock import FPS
from playproof.explore.inputs import Inputs, up_to
from playproof.explore.scenes import SCENE_FRAMES, Text, Texts
from playproof.explore.search_page import SearchPage
from playproof.explore.words import Counter, Hud, News, news_in, quoted, read_hud
from playproof.scenario.passages import has_phrase

STILL_FRAMES = 8 * FPS


class Moment(NamedTuple):
    """What the search saw in one scene."""

    frame: int
    player: tuple[int, int] | None
    """Where the player is in the window."""
    view: tuple[int, int]
    """How far the view has scrolled since play began."""
    digest: int
    beside: int | None
    """The look of a thing that the player is all but touching."""
    texts: Texts
    hud: Hud

    def value(self, counter: Counter) -> float | None:
        return self.hud[counter].value if counter in self.hud else None

    @property
    def place(self) -> tuple[int, int]:
        """Where the player is in the world."""
        x, y = self.player or (0, 0)
        return x + self.view[0], y + self.view[1]


class Vanishing(NamedTuple):
    """A thing that had been there for a while was gone from the middle of the stage."""

    frame: int
    look: int
    remaining: int
    touched: bool
    """It had been standing still, and the player was on it."""


class Announcement(NamedTuple):
    """A text that came on to the screen with news."""

    news: News
    text: Text
    frame: int
    cue: Text
    """What a scenario can tell it by. That is another new text, if the words of this one are always on the screen."""

    @property
    def sign(self) -> str:
        """The part of a step that names the cue."""
        return f"text {quoted(self.cue.item.text)}"

    @property
    def awaited(self) -> str:
        return f"wait until {self.sign} 2s"


@dataclass(eq=False)
class Play:
    """A stretch of play from one return to a state. Its inputs begin where the game was opened."""

    inputs: Inputs
    origin: "tuple[Play, int] | None" = None
    """The play, and the frame of it, that this one goes on from."""
    idle: bool = False
    reckless: bool = False
    """It is played to lose."""
    restarted: bool = False
    """It is, or follows on from, a second game on one page."""
    moments: list[Moment] = field(default_factory=list)
    vanishings: list[Vanishing] = field(default_factory=list)
    announcements: list[Announcement] = field(default_factory=list)
    ending: Announcement | None = None
    last_looks: frozenset[int] = frozenset()
    """The kinds of thing in its last scene."""
    last_movers: frozenset[int] = frozenset()
    """Those of them that were moving."""
    collisions: int = 0
    """How often the player ran into something that moves."""

    @property
    def is_lost(self) -> bool:
        return self.ending is not None and self.ending.news is News.LOSS

    @property
    def stands_still(self) -> bool:
        """Whether the picture has not changed for so long that more of the same is wasted."""
        recent = self.moments[-STILL_FRAMES // SCENE_FRAMES - 1 :]
        return recent[-1].frame - recent[0].frame >= STILL_FRAMES and len({each.digest for each in recent}) == 1

    def until(self, frame: int) -> Inputs:
        return up_to(self.inputs, frame)

    def on_from(self, moment: Moment) -> "Play":
        """A new play that begins at one of this one's moments."""
        return Play(self.until(moment.frame), (self, moment.frame), restarted=self.restarted)

    def history(self) -> Iterator[Moment]:
        """Its moments, after those of the plays that it goes on from."""
        if self.origin:
            earlier, frame = self.origin
            yield from (moment for moment in earlier.history() if moment.frame <= frame)
        yield from self.moments

    def absorb(self, page: SearchPage, answer: Mapping[str, Any]) -> Sequence[Moment]:
        """Takes in the page's answer to an order to play, and gives the new moments."""
        began, first = answer.get("began", 0), len(self.moments)
        texts, hud = (self.moments[-1].texts, self.moments[-1].hud) if self.moments else ((), {})
        for frame, x, y, across, down, digest, beside, numbers in answer.get("moments", ()):
            if numbers is not None:
                texts = page.texts(numbers)
                hud = read_hud(texts)
            self.moments.append(
                Moment(began + frame, None if x is None else (x, y), (across, down), digest, beside, texts, hud)
            )
        self.vanishings += [Vanishing(**each | {"frame": began + each["frame"]}) for each in answer.get("vanished", ())]
        self.last_looks = frozenset(answer.get("looks", self.last_looks))
        self.last_movers = frozenset(answer.get("movers", self.last_movers))
        self.collisions += answer.get("collisions", 0)
        self.inputs = answer.get("inputs", self.inputs)
        return self.moments[first:]


def announced(moment: Moment, usual: frozenset[str]) -> Announcement | None:
    """The weightiest news on the screen, apart from the phrases that are usually there."""
    found = [(news, text) for text in moment.texts if text.phrase not in usual and (news := news_in(text.item.text))]
    order = (News.LOSS, News.ADVANCE, News.WIN, News.AGAIN)
    best = min(found, key=lambda pair: order.index(pair[0]), default=None)
    if not best:
        return None
    fresh = sorted(
        (each for each in moment.texts if each.phrase not in usual and len(each.phrase) > 3),
        key=lambda each: (each is not best[1], any(map(str.isdigit, each.item.text))),
    )
    cue = next((each for each in fresh if not has_phrase(usual, quoted(each.item.text)[1:-1] or "#")), best[1])
    return Announcement(*best, moment.frame, cue)

"""What a search covered, and what it did not see."""

import re

from playproof.browser.clock import FPS
from playproof.explore.coverage import Coverage
from playproof.explore.inputs import NEW_PAGE
from playproof.explore.promises import Promises
from playproof.explore.search import Search
from playproof.explore.source import Source
from playproof.explore.words import Counter, News
from playproof.runs.records import Event, Record

MOST_PLACES = 1500
MOST_LISTED = 40
MOST_SAID = 6
PLACE_PIXELS = 16


class Unseen(Record):
    """A text that was never on the screen, or a function that never ran."""

    name: str
    place: str
    """The file and line, such as `game.js:212`."""

    def __str__(self) -> str:
        return f"`{self.name}` ({self.place})"


class Explored(Event):
    """The extent of a search."""

    TYPE = "check.explored"

    minutes: float
    """Of game time."""
    plays: int
    controls: tuple[str, ...]
    """The keys and gestures that were seen to do something."""
    most: dict[str, float]
    """The highest score and level that any play reached, by their labels."""
    places: tuple[tuple[int, int, int], ...]
    """Where the player got to, in pixels from the window's corner as play began, and how often."""
    unseen_texts: tuple[Unseen, ...]
    unused_functions: tuple[Unseen, ...]
    limits: tuple[str, ...]
    """Sentences on what held the search back."""

    def summary(self) -> str:
        lines = [f"{'explored':<12} {self.minutes:g} minutes of game time, in {self.plays} plays"]
        lines += [f"{'limited':<12} {limit}" for limit in self.limits]
        for title, unseen in (("never shown", self.unseen_texts), ("never ran", self.unused_functions)):
            more = f", and {len(unseen) - MOST_SAID} more" if len(unseen) > MOST_SAID else ""
            lines += [f"{title:<12} {', '.join(map(str, unseen[:MOST_SAID]))}{more}"] if unseen else []
        return "\n".join(lines)


def minutes_of(search: Search) -> float:
    return round(search.frames / FPS / 60, 1)


def unseen_texts(search: Search, promises: Promises, source: Source, *kinds: News) -> list[Unseen]:
    """The source's texts with these kinds of news that no play brought on to the screen."""
    seen = [_words(phrase) for phrase in search.seen]
    unseen: dict[str, Unseen] = {}
    for literal in (each for kind in kinds for each in promises.texts.get(kind, ())):
        words, place = _words(literal.text), source.locate(literal.url, literal.offset)
        if not any(words in phrase for phrase in seen) and not place.is_library:
            unseen.setdefault(literal.text, Unseen(name=literal.text, place=f"{place.file}:{place.line}"))
    return list(unseen.values())


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", text.casefold()))


def summarise(search: Search, promises: Promises, source: Source, coverage: Coverage, *, repeatable: bool) -> Explored:
    controls, moments = search.controls, [moment for play in search.plays for moment in play.moments]
    gestures = {
        "clicks": controls.clicks,
        "drags": controls.drags,
        "the pointer": controls.points,
        "touch": controls.touches,
    }
    most: dict[str, float] = {}
    for reading in (
        moment.hud[each] for moment in moments for each in (Counter.SCORE, Counter.LEVEL) if each in moment.hud
    ):
        most[reading.label] = max(most.get(reading.label, reading.value), reading.value)
    limits = {
        "The game plays differently each time, so no two plays could be compared.": not repeatable,
        "No text could be read, so the search could not tell a score or an ending.": not search.seen,
        "The player was not found on the screen, so the search could not steer.": controls.working
        and not controls.player,
        "The game reads its own pixels, so every frame had to be painted.": search.page.paints,
        "The game is much slower than its work was counted to be, so the search stopped early.": search.out_of_time,
        "The game loads its page again in the midst of play, which cut plays short.": any(
            play.inputs[-1:] == (NEW_PAGE,) and not play.ending for play in search.plays
        ),
        "A frame did not end, so the search stopped there.": search.page.frozen_by,
        "The game's code is bundled with no source map, so its functions are not listed.": not coverage.is_telling,
    }
    return Explored(
        minutes=minutes_of(search),
        plays=len(search.plays),
        controls=(*controls.working, *(name for name, works in gestures.items() if works)),
        most=most,
        places=_places(search),
        unseen_texts=tuple(unseen_texts(search, promises, source, News.WIN, News.ADVANCE, News.LOSS)[:MOST_LISTED]),
        unused_functions=tuple(
            Unseen(name=name, place=f"{place.file}:{place.line}") for name, place in coverage.never_ran()[:MOST_LISTED]
        ),
        limits=tuple(limit for limit, applies in limits.items() if applies),
    )


def _places(search: Search) -> tuple[tuple[int, int, int], ...]:
    fixed, size = search.single_screen, PLACE_PIXELS
    moments = [moment for play in search.plays for moment in play.moments if moment.player or search.first.eye]
    places = [moment.player if fixed and moment.player else moment.place for moment in moments]
    while True:
        counts: dict[tuple[int, int], int] = {}
        for x, y in places:
            counts[x // size * size, y // size * size] = counts.get((x // size * size, y // size * size), 0) + 1
        if len(counts) <= MOST_PLACES:
            return tuple((x, y, count) for (x, y), count in sorted(counts.items()))
        size *= 2

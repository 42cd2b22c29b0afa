"""The milestones `score`, `lose`, `progress` and `win`: each is proved, shown to be out of reach, or left open."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from playproof.browser.clock import FPS
from playproof.explore.explorer import Explorer
from playproof.explore.inputs import Inputs, effort, frames_of, released
from playproof.explore.plays import Announcement, Moment, Play, Vanishing
from playproof.explore.scenes import Scene
from playproof.explore.shrinking import shrink
from playproof.explore.summary import minutes_of, unseen_texts
from playproof.explore.words import Counter, News, Reading, quoted, read_hud
from playproof.player.findings import Finding

NOT_PROMISED = Finding(None, "The game does not promise it.", applies=False)
MOST_TRIES = 2
TALL_WINDOW = 1200
SHRINKING_SECONDS = 0.4
FEW_ACTIONS = 20
FEWEST_TICKS = 20
SAME_VIEW = 40
FEWEST_COLLECTED, FEWEST_DESTROYED = 3, 8
# Nothing is said never to hurt on less play than this.
LEAST_MINUTES, LEAST_RECKLESS_FRAMES, FEWEST_COLLISIONS = 3, 75 * FPS, 25


@dataclass(frozen=True)
class Sighting:
    """A moment at which the search saw a milestone."""

    inputs: Inputs
    line: str
    """The expectation that should hold there."""
    detail: str
    shows: Callable[[Scene], bool]


def prove(explorer: Explorer, sightings: Iterable[Sighting]) -> Finding | None:
    """The first of the plainest sightings that real input shows too."""
    page, start, unconfirmed = explorer.page, explorer.controls.start, None
    for each in sorted(sightings, key=lambda each: effort(each.inputs))[:MOST_TRIES]:

        def shows(inputs: Inputs, each: Sighting = each) -> Inputs | None:
            return inputs if each.shows(page.trace(released(inputs), (6,)).scene_at(0)) else None

        inputs = each.inputs
        if len(inputs) > len(start) + FEW_ACTIONS:
            with page.lent():
                inputs = shrink(page, start, inputs, shows, SHRINKING_SECONDS)
        evidence = explorer.prover.play(inputs, [*_bringing_into_view(explorer), each.line])
        if evidence.holds:
            explorer.proved[each.line] = released(inputs)
            seconds = (frames_of(inputs) - frames_of(start)) / FPS
            return evidence.finding(True, f"{each.detail} after {seconds:.0f} s of play.")
        unconfirmed = Finding(
            None, f"{each.detail} in the search, and real play did not show it: {evidence.outcomes[-1]}"
        )
    return unconfirmed


def _bringing_into_view(explorer: Explorer) -> list[str]:
    """The lines that bring the game's counters into the window. Keys scroll a tall page, and some do not fit."""
    shape = explorer.page.tab.window.shape
    scroll = ["scroll to 0"] if explorer.page.scrolls else []
    if all(0 < text.item.y < shape.height for text in explorer.search.first.texts) or shape.phone:
        return scroll
    return [f"window {shape.width}x{TALL_WINDOW}", *scroll]


def not_reached(explorer: Explorer, name: str, what: str, *kinds: News) -> Finding:
    """`what` names the milestone, for a game whose source has no text for it."""
    if name not in explorer.promises.ids:
        return NOT_PROMISED
    search = explorer.search
    unseen = unseen_texts(search, explorer.promises, explorer.source, *kinds)
    return Finding(
        None, f"{unseen[0] if unseen else what} was never reached in {minutes_of(search):g} minutes of play."
    )


def announcements(explorer: Explorer, news: News) -> Iterator[Sighting]:
    for play in explorer.search.plays:
        for each in [each for each in play.announcements if each.news is news][:1]:
            yield _sighting(play, each, "The game said")


def _sighting(play: Play, each: Announcement, verb: str) -> Sighting:
    detail = f"{verb} {quoted(each.text.item.text)}"
    return Sighting(play.until(each.frame), each.awaited, detail, lambda scene: each.cue.phrase in scene.phrases)


def rises(explorer: Explorer, counter: Counter) -> Iterator[Sighting]:
    """For each play, the first moment at which a counter stands above where it began."""
    first = read_hud(explorer.search.first.texts).get(counter)
    was = first.value if first else float(counter is Counter.LEVEL)
    for play in explorer.search.plays:
        moment = next((each for each in play.history() if (each.value(counter) or 0) > was), None)
        if moment and moment.hud[counter].is_number:
            now = moment.hud[counter]
            yield Sighting(
                play.until(moment.frame),
                now.expect("at least", now.value),
                f"'{now.label}' rose from {was:.12g} to {now.value:.12g}",
                lambda scene, now=now: _count(scene, counter) >= now.value,  # type: ignore[misc]
            )


def score(explorer: Explorer) -> Finding:
    if "score" not in explorer.promises.ids:
        return NOT_PROMISED
    sightings = list(rises(explorer, Counter.SCORE))
    found = prove(explorer, sightings) if sightings else _dead_score(explorer)
    return found or not_reached(explorer, "score", "A higher score")


def lose(explorer: Explorer) -> Finding:
    sightings = [*announcements(explorer, News.LOSS)] or [*_last_lives(explorer)]
    found = prove(explorer, sightings) if sightings else _nothing_hurts(explorer)
    return found or not_reached(explorer, "lose", "A lost game", News.LOSS)


def progress(explorer: Explorer) -> Finding:
    found = prove(explorer, [*rises(explorer, Counter.LEVEL), *announcements(explorer, News.ADVANCE)])
    return found or not_reached(explorer, "progress", "The next level", News.ADVANCE)


def win(explorer: Explorer) -> Finding:
    return prove(explorer, announcements(explorer, News.WIN)) or not_reached(explorer, "win", "A win", News.WIN)


def _count(scene: Scene, counter: Counter) -> float:
    reading = read_hud(scene.texts).get(counter)
    return reading.value if reading else 0


def _last_lives(explorer: Explorer) -> Iterator[Sighting]:
    """A loss in unknown words: another game is offered to a player who has done nothing, or has no life left."""
    for play in explorer.search.plays:
        lives = [count for moment in play.moments if (count := moment.value(Counter.LIVES)) is not None]
        if play.ending and play.ending.news is News.AGAIN and (play.idle or (lives and lives[-1] <= 0)):
            yield _sighting(play, play.ending, "The game ended with")


def _dead_score(explorer: Explorer) -> Finding | None:
    search = explorer.search
    first = read_hud(search.first.texts).get(Counter.SCORE)
    if not first or any(_differs(moment, Counter.SCORE, first) for play in search.plays for moment in play.moments):
        return None
    fleeting = {each.look for play in search.plays if play.idle for each in play.vanishings}
    for play in sorted(search.plays, key=lambda play: frames_of(play.inputs)):
        if gone := _taken(play, fleeting):
            frame, deed = gone
            evidence = explorer.prover.play(play.until(frame + 30), [first.expect("at least", first.value + 1)])
            if evidence.fails_at_end and f"is {first.value:.12g}." in evidence.outcomes[-1].detail:
                detail = f"A dead score: {deed}, and '{first.label}' stayed at {first.value:.12g}."
                return evidence.finding(False, f"{detail} It never rose in {minutes_of(search):g} minutes of play.")
            return None
    return None


def _taken(play: Play, fleeting: set[int]) -> tuple[int, str] | None:
    """The frame by which enough things of one kind were collected or destroyed, and that in words."""
    won = play.ending is not None and play.ending.news is News.WIN
    views = {each.frame: each.view for each in play.moments}
    for look in dict.fromkeys(each.look for each in play.vanishings if each.look not in fleeting):
        gone = [each for each in play.vanishings if each.look == look]
        touched = [each for each in gone if each.touched and not _comes_back(each, gone, views)]
        if len(touched) >= FEWEST_COLLECTED:
            return touched[FEWEST_COLLECTED - 1].frame, f"the player collected {FEWEST_COLLECTED} things"
        # Each leaves fewer than ever before, so these are not shots, or pieces that come and go.
        lows = [each for index, each in enumerate(gone) if all(each.remaining < old.remaining for old in gone[:index])]
        if len(lows) >= (FEWEST_COLLECTED if won else FEWEST_DESTROYED):
            counted = lows[:FEWEST_DESTROYED]
            return counted[-1].frame, f"{len(counted)} things were destroyed or put away"
    return None


def _comes_back(one: Vanishing, alike: list[Vanishing], views: dict[int, tuple[int, int]]) -> bool:
    """Whether as many were in sight again before the view had moved on, as when the player only hid one."""
    later = (each for each in alike if each.frame > one.frame and each.remaining >= one.remaining)
    return any(math.dist(views[each.frame], views[one.frame]) < SAME_VIEW for each in later)


def _differs(moment: Moment, counter: Counter, first: Reading) -> bool:
    return counter in moment.hud and moment.hud[counter].value != first.value


def _counts_down(play: Play) -> bool:
    """Whether a clock on the screen is running down, so that the game may be lost later than any play has lasted."""
    readings: dict[str, list[tuple[int, ...]]] = {}
    for text in dict.fromkeys(text for moment in play.moments for text in moment.texts):
        readings.setdefault(text.phrase, []).append(tuple(map(int, re.findall(r"\d+", text.item.text))))
    falls = (
        sum(any(now < then for then, now in zip(first, second, strict=False)) for first, second in pairwise(each))
        for each in readings.values()
    )
    return max(falls, default=0) >= FEWEST_TICKS


def _nothing_hurts(explorer: Explorer) -> Finding | None:
    """Only where the search can have met whatever is there: on one screen, or in a game that it has won."""
    search = explorer.search
    lives = read_hud(search.first.texts).get(Counter.LIVES)
    texts = unseen_texts(search, explorer.promises, explorer.source, News.LOSS)
    if not (lives or texts) or minutes_of(search) < LEAST_MINUTES or explorer.page.thrown:
        return None
    if any(play.ending and play.ending.news is not News.WIN for play in search.plays):
        return None
    if lives and any(_differs(moment, Counter.LIVES, lives) for play in search.plays for moment in play.moments):
        return None
    collisions, won = sum(play.collisions for play in search.plays), any(play.ending for play in search.plays)
    exposed = [play for play in search.plays if play.reckless or play.idle]
    longest = max(exposed, key=lambda play: frames_of(play.inputs), default=None)
    if lives and collisions >= FEWEST_COLLISIONS and (search.single_screen or won):
        play, deed = max(search.plays, key=lambda play: play.collisions), f"ran into moving things {collisions} times"
    elif not longest or (_counts_down(longest) and not lives):
        return None
    elif search.fixed_view and frames_of(longest.inputs) >= LEAST_RECKLESS_FRAMES and not longest.stands_still:
        play, deed = longest, f"sought harm for {frames_of(longest.inputs) / FPS:.0f} s"
    else:
        return None
    line = lives.expect("at most", lives.value - 1) if lives and lives.is_number else None
    if not (line or texts):
        return None
    evidence = explorer.prover.play(play.inputs, [line or f"expect text {quoted(texts[0].name)}"])
    effect = f"'{lives.label}' never fell" if lives else f"{texts[0]} was never shown"
    detail = f"Nothing hurts: the player {deed}, and {effect} in {minutes_of(search):g} minutes of play."
    return evidence.finding(False, detail) if evidence.fails_at_end else None

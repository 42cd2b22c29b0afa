"""The faults of no milestone: a crash or a freeze, a dead end, nonsense on the screen, and an unfair start."""

from collections.abc import Iterator

from playproof.browser.clock import FPS
from playproof.explore.dead_controls import change_lines
from playproof.explore.explorer import Explorer
from playproof.explore.gestures import Gesture, Gestures
from playproof.explore.inputs import Inputs, frames_of, press, released, without_presses
from playproof.explore.plays import Play
from playproof.explore.scenes import phrases_of
from playproof.explore.search import LINGER_FRAMES
from playproof.explore.search_page import Thrown
from playproof.explore.shrinking import shrink
from playproof.explore.summary import minutes_of
from playproof.explore.words import LONGEST_LINE, NONSENSE, Counter, News, news_in, quoted
from playproof.player.findings import Finding
from playproof.player.menus import says
from playproof.player.reading import pictured_texts

SHRINKING_SECONDS = 2
MOST_TRIES = 2
# A cutscene is over by then.
PATIENCE_FRAMES = 15 * FPS
GONE_FRAMES = 6 * FPS
STALLED_FRAMES = 25 * FPS
# A game that every play loses so soon, and at so nearly the same moment, gives the player no chance.
MOMENTS_FRAMES, SAME_MOMENT = 5 * FPS, 0.2
FEWEST_PLAYS = 5


def _seconds_in(explorer: Explorer, inputs: Inputs) -> str:
    frames = frames_of(inputs) - frames_of(explorer.opening.inputs)
    return f"after {frames / FPS:.0f} s of play" if frames > FPS else "at the start"


def crash(explorer: Explorer) -> Finding | None:
    """A freeze is played last, and if it is real the play-tester's limit on a frame gives the verdict."""
    page = explorer.page
    for kind in sorted(page.thrown, key=lambda each: frames_of(page.thrown[each].inputs))[:MOST_TRIES]:
        found = page.thrown[kind]

        def throws(inputs: Inputs, kind: str = kind) -> Inputs | None:
            page.thrown.pop(kind, None)
            page.at = None
            page.go(inputs)
            return page.thrown[kind].inputs if kind in page.thrown else None

        with page.lent():
            inputs = shrink(page, explorer.opening.inputs, found.inputs, throws, SHRINKING_SECONDS)
        page.thrown[kind] = Thrown(found.message, inputs)
        evidence = explorer.prover.play(inputs, ["wait 6f", "expect no errors"], allow_errors=False)
        if threw := next((each.threw for each in evidence.outcomes if each.threw), None):
            return evidence.finding(False, f"The game threw {_seconds_in(explorer, inputs)}: {threw}.")
    if page.frozen_by:
        explorer.prover.play(page.frozen_by, ["wait 6f", "expect no errors"], film=False)
    return None


def dead_end(explorer: Explorer) -> Finding:
    search = explorer.search
    if explorer.repeatable and explorer.opening.response and not explorer.page.thrown:
        for inputs, what in sorted(_suspected_ends(explorer), key=lambda each: frames_of(each[0]))[:MOST_TRIES]:
            if found := _nothing_answers(explorer, inputs, what):
                return found
        if found := _stalled(explorer):
            return found
    return Finding(True, f"No play came to a dead end in {minutes_of(search):g} minutes.")


def _suspected_ends(explorer: Explorer) -> Iterator[tuple[Inputs, str]]:
    """Words that came with the standstill may be an ending, in terms that are not known."""
    search = explorer.search
    for play in search.plays:
        last = play.moments[-1]
        if play.ending or phrases_of(last.texts) - search.usual or (play.idle and explorer.controls.stepwise):
            continue
        seen = next((each.frame for each in reversed(play.moments) if each.player), None)
        moved = next((each.frame for each in reversed(play.moments) if each.digest != last.digest), None)
        if play.stands_still and moved:
            yield play.until(moved + 6), "the picture stops"
        elif seen and last.frame - seen > GONE_FRAMES:
            yield play.until(seen + FPS), "the player is out of sight for good"


def _nothing_answers(explorer: Explorer, inputs: Inputs, what: str) -> Finding | None:
    page, response = explorer.page, explorer.opening.response
    assert response
    start = (*released(inputs), PATIENCE_FRAMES)
    with page.lent():
        scene = page.trace(start, (6,)).scene_at(0)
        each = Gestures(page, page.screen(start, scene), scene)
        keys = [Gesture(key, press(key)) for key in (*explorer.controls.actions, "escape", "p", "r")]
        gestures = [*each.ways(), *each.starts()[:3], *keys, *each.clicks()[:20], *each.drags()[:8], *each.touches()]
        # A player who has only walked out of sight can walk back.
        back = [entry for key in explorer.controls.ways.values() for entry in press(key, frames=4 * FPS)]
        tries = (*(entry for gesture in gestures for entry in gesture.paced), *back)
        twin = page.trace(start, without_presses(tries))
        if scene.phrases - explorer.search.usual or page.trace(start, tries, twin).parts_from(twin) is not None:
            return None
    lines = [f"wait {PATIENCE_FRAMES}f", *change_lines(response.gesture.inputs)]
    evidence = explorer.prover.play(inputs, lines)
    # The search reads no writing that is only a picture, and an ending may be announced so.
    if any(news_in(item.text) for item in pictured_texts(evidence.shots[-1].jpeg, [text.item for text in scene.texts])):
        return None
    when = _seconds_in(explorer, inputs)
    detail = f"A dead end: {when} {what}, the game has not ended, and no key or click changes anything."
    return evidence.finding(False, detail) if evidence.fails_at_end else None


def _stalled(explorer: Explorer) -> Finding | None:
    """A player who keeps to one line cannot go and look for more, once all that gave points is gone."""
    search = explorer.search
    for play in search.plays if search.fixed_view else ():
        history = list(play.history())
        counts = [tuple(each.value(counter) for counter in Counter) for each in history]
        changed = next(
            (each for each, count in zip(reversed(history), reversed(counts), strict=True) if count != counts[-1]), None
        )
        score = history[-1].hud.get(Counter.SCORE)
        if play.ending or not changed or not score or history[-1].frame - changed.frame < STALLED_FRAMES:
            continue
        if _has_cleared(play, {look for look, times in search.tactics.prizes.items() if times > 2}, search.plays[0]):
            evidence = explorer.prover.play(play.inputs, [score.expect("at least", score.value + 1)])
            detail = (
                f"A dead end: {_seconds_in(explorer, play.until(changed.frame))} all that gave points is gone, at "
                f"'{score.label}' {score.value:.12g}, and then the game neither ends nor brings anything new."
            )
            return evidence.finding(False, detail) if evidence.fails_at_end else None
    return None


def _has_cleared(play: Play, prizes: set[int], first: Play) -> bool:
    """Shields lose pieces as points are scored too. So where some prizes move, only those need be gone."""
    wanted = prizes & first.last_movers or prizes
    return bool(wanted) and not wanted & play.last_looks and not prizes & play.last_movers


def nonsense(explorer: Explorer) -> Finding:
    search = explorer.search
    sightings: dict[str, tuple[Inputs, str]] = {}
    # Where a game ends at no lives, two blows in its last frame may leave one less. That is no wrong rule.
    ends_at_none = any(play.is_lost and play.moments[-1].value(Counter.LIVES) == 0 for play in search.plays)
    for play in sorted(search.plays, key=lambda each: frames_of(each.inputs)):
        for moment in {id(each.texts): each for each in reversed(play.moments)}.values():
            for text in moment.texts:
                if len(text.item.text) <= LONGEST_LINE and (found := NONSENSE.search(text.item.text)):
                    sightings.setdefault(f'expect no text "{found[0]}"', (play.until(moment.frame), text.item.text))
            lives = moment.hud.get(Counter.LIVES)
            is_over = play.ending and moment.frame >= play.ending.frame - LINGER_FRAMES
            if (
                lives
                and lives.value < 0
                and not (is_over and ends_at_none)
                and says("lives", lives.label)
                and f"-{-lives.value:.0f}" in "".join(text.item.text for text in moment.texts)
            ):
                sightings.setdefault(lives.expect("at least", 0), (play.until(moment.frame), lives.text))
    for line, (inputs, shown) in list(sightings.items())[:MOST_TRIES]:
        evidence = explorer.prover.play(inputs, [line])
        if evidence.fails_at_end and "No number" not in evidence.outcomes[-1].detail:
            return evidence.finding(
                False, f"Nonsense on the screen: {_seconds_in(explorer, inputs)} it says {quoted(shown)}."
            )
    return Finding(True, "No play brought NaN, undefined or lives below zero on to the screen.")


def unfair_start(explorer: Explorer) -> Finding:
    search, start = explorer.search, frames_of(explorer.opening.inputs)
    # The budget may have ended the last play.
    plays = [play for play in search.plays if not play.restarted and (play.ending or play is not search.plays[-1])]
    losses = [play.ending.frame - start for play in plays if play.ending and play.ending.news is News.LOSS]
    longest = max((play.moments[-1].frame - play.moments[0].frame for play in search.plays), default=0)
    all_lost = len(losses) == len(plays) > 1 and sum(play.is_lost for play in search.plays) >= FEWEST_PLAYS
    doomed = all_lost and max(losses) <= MOMENTS_FRAMES and longest <= MOMENTS_FRAMES + FPS
    if doomed and max(losses) - min(losses) <= SAME_MOMENT * max(losses) + 12:
        play = max(plays, key=lambda each: each.ending.frame if each.ending else 0)
        assert play.ending
        text = quoted(play.ending.text.item.text)
        evidence = explorer.prover.play(play.until(play.ending.frame), [f"expect no {play.ending.sign}"])
        if evidence.fails_at_end:
            ended = f"all {len(search.plays)} plays ended with {text} within {max(losses) / FPS:.1f} s"
            detail = f"An unfair start: {ended}, whatever was pressed."
            return evidence.finding(False, detail)
    return Finding(True, f"The longest play went on for {longest / FPS:.0f} s.")

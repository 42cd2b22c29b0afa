"""Searches for the way into play, which has begun when input changes the frames from what they are without it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from playproof.browser.clock import FPS
from playproof.browser.screen import ItemKind, Screen
from playproof.explore.gestures import Gesture, Gestures, menu_gesture
from playproof.explore.inputs import Inputs, click, frames_of, joined, press, up_to, without_presses
from playproof.explore.scenes import SCENE_FRAMES, Scene, Texts, Trace, is_other_screen, phrases_of
from playproof.explore.search_page import SearchPage
from playproof.explore.words import News, fresh_news, news_in
from playproof.player.menus import LIKELY, is_loading, moves_on, says
from playproof.player.starting import GLANCE_FRAMES, LOADING_FRAMES, STALLED_FRAMES

MOST_STEPS = 14
# Long enough for a countdown to end. A splash screen or a story gets the second.
WATCH_FRAMES, LONG_WAIT_FRAMES = 4 * FPS + 24, 12 * FPS
# A screen is judged by these frames after an input, since a fade takes the first.
SETTLED = (24, 66)
# Seconds of work. A game that takes long to load cannot be opened often.
MOST_WORK = 40
MOST_CLICKS_IN_PLAY = 3
HURRY_FRAMES = 60
FOCUSING = "clicking in the game's frame"


@dataclass(frozen=True)
class Response:
    """An input that changed the picture, and left the game on the same screen."""

    gesture: Gesture
    start: Inputs
    """All that was done before the gesture."""
    frame: int
    """The first frame that differed, counted from the gesture's start."""


@dataclass(frozen=True)
class Opening:
    """A screen of the game, and the way to it."""

    inputs: Inputs
    moves: tuple[str, ...] = ()
    """The moves that led here, in words."""
    texts: Texts = ()
    """All that the screens on the way have said."""
    response: Response | None = None
    """What shows that this screen is play."""
    spent: frozenset[str] = frozenset()
    """The prompts that have been followed. Some stay in sight during play."""
    refused: tuple[Gesture, ...] = ()
    """What this screen asks for, and does not answer."""
    has_ended: bool = False
    """Whether this screen says that the game is lost."""
    earlier: frozenset[str] = frozenset()
    """The phrases of the screens before this one."""
    is_cut_short: bool = False
    """Whether the work ran out before every input had been tried on it."""


class OpeningSearch:
    """Goes from screen to screen. Words only choose what to try first."""

    def __init__(self, page: SearchPage) -> None:
        self._page = page
        self._until = page.work.seconds + MOST_WORK

    def find(
        self, start: Inputs, *, settled: bool = False, resuming: bool = False, spent: frozenset[str] = frozenset()
    ) -> Opening:
        """The last screen that answers to input, or else the farthest that was reached.

        With `settled`, the screen at `start` has already been waited for.
        """
        self._resuming = resuming
        way = [Opening(start, spent=spent)]
        seen: list[Scene] = []
        while len(way) <= MOST_STEPS:
            way[-1], scene = self._arrive(way[-1], settled=settled and len(way) == 1)
            if len(way) > 2 and way[-3].response and not is_other_screen(scene, seen[-2]):
                del way[-2:]  # The last two steps paused the game and went on with it.
                break
            seen.append(scene)
            way[-1], onward = self._examine(way[-1], scene)
            if not onward:
                break
            way.append(onward)
        last = replace(way[-1], is_cut_short=self._page.work.seconds > self._until)
        return next((each for each in reversed(way) if each.response), last)

    def _arrive(self, at: Opening, *, settled: bool) -> tuple[Opening, Scene]:
        """Waits as `await_screen` does, until a screen has stopped loading."""
        inputs, waited, progressed, last = at.inputs, 0, 0, None
        while True:
            frames = GLANCE_FRAMES * (1 + waited // (5 * FPS))
            is_first = settled and not waited and frames_of(inputs[-1:]) >= frames
            trace = self._page.trace(up_to(inputs, frames_of(inputs) - frames) if is_first else inputs, (frames,))
            scene = trace.between(frames // 2 if is_first else 0, frames)
            if trace.left and waited < STALLED_FRAMES:
                inputs, waited = trace.left, waited + frames
                continue
            screen = Screen(tuple(text.item for text in trace.scene_at(frames).texts))
            if not at.moves and not waited and not is_loading(screen):
                break
            inputs, waited = (*inputs, frames), waited + frames
            if trace.busy or screen.texts != last:
                progressed, last = waited, screen.texts
            loading = is_loading(screen) and not any(move.promise >= LIKELY for move in moves_on(screen))
            busy = trace.busy and waited > frames and waited < 5 * FPS
            if not (loading or busy) or waited - progressed > STALLED_FRAMES or waited > LOADING_FRAMES:
                break
        return replace(at, inputs=joined(inputs), texts=(*at.texts, *scene.texts)), scene

    def _examine(self, at: Opening, scene: Scene) -> tuple[Opening, Opening | None]:
        """The screen with its response, if it has one, and the screen that it leads on to."""
        at = replace(at, has_ended=News.LOSS in fresh_news(scene.texts, at.earlier))
        if at.moves and at.has_ended:
            return self._in_a_hurry(at) or at, None
        self._refused: list[Gesture] = []
        if onward := self._follow_prompts(at, at.inputs, scene):
            return at, onward
        at = replace(at, refused=tuple(self._refused))
        idle = self._page.trace(at.inputs, (WATCH_FRAMES,))
        lasts = _until_ending(idle, scene)
        if at.moves and lasts < HURRY_FRAMES and (hurried := self._in_a_hurry(at)):
            return hurried, None
        later = idle.between(0, lasts)
        at = replace(at, texts=(*at.texts, *later.texts))
        if self._page.unfocused and FOCUSING not in at.moves:
            return at, self._step(at, FOCUSING, (*at.inputs, *click(self._page.unfocused)))
        if not at.moves and (fresh := later.phrases - scene.phrases):  # A prompt may blink, or fade in.
            shown = next(frame for frame in range(0, WATCH_FRAMES, 6) if idle.scene_at(frame).phrases & fresh) + 6
            if onward := self._follow_prompts(at, (*at.inputs, shown), later):
                return at, onward
        for start in (at.inputs, (*at.inputs, LONG_WAIT_FRAMES)):
            if start != at.inputs:
                idle = self._page.trace(start, (WATCH_FRAMES,))
                scene = idle.between(0, SETTLED[1])
                if is_other_screen(scene, later):
                    ended = fresh_news(scene.texts, later.phrases)
                    return at, None if ended else self._step(at, "waiting", start)
            at, onward = self._try_inputs(at, start, idle.scene_at(0))
            if at.response or onward:
                return replace(at, inputs=joined(start)), onward
            if not self._page.heard:
                break
        return at, None

    def _in_a_hurry(self, at: Opening) -> Opening | None:
        """A game that is lost within moments leaves time for one gesture, straight after the move that began it."""
        start = up_to(at.inputs, frames_of(at.inputs) - GLANCE_FRAMES + 2)
        scene = self._page.trace(start, (SCENE_FRAMES,)).scene_at(0)
        if News.LOSS in fresh_news(scene.texts, at.earlier):
            return None
        each = Gestures(self._page, self._page.screen(start, scene), scene)
        for gesture in (*each.starts()[1:3], *each.ways()[:4]):
            played, twin = self._twins(start, (*gesture.inputs, SETTLED[0]))
            if (parted := played.parts_from(twin)) is not None:
                texts = tuple(text for text in at.texts if news_in(text.item.text) is None)
                return replace(
                    at, inputs=start, texts=texts, response=Response(gesture, start, parted), has_ended=False
                )
        return None

    def _follow_prompts(self, at: Opening, start: Inputs, scene: Scene) -> Opening | None:
        """Takes the first move whose words say that it leads into play, and that does something."""
        screen = self._page.screen(start, scene)
        offers = [move for move in moves_on(screen, resuming=self._resuming) if move.promise >= LIKELY]
        fields = [move for move in moves_on(screen) if move.target and move.target.kind is ItemKind.FIELD]
        filled = tuple(entry for move in fields for entry in menu_gesture(move, self._page).inputs)
        for move in [each for each in offers if each.prompt not in at.spent][:4]:
            inputs = (*filled, *menu_gesture(move, self._page).inputs)
            onward = self._step(at, move.name, (*start, *inputs), move.prompt, fields[0].name if fields else None)
            played = self._page.trace(start, inputs)
            if played.left:
                return replace(onward, inputs=played.left)
            # A prompt that has gone at once needs no twin, and the page can play on.
            glance = self._page.trace(onward.inputs, (GLANCE_FRAMES,))
            # An offer that is still there on another screen is part of the page round the game.
            elsewhere = replace(onward, spent=onward.spent | {each.prompt for each in offers})
            if glance.left or len(scene.phrases - glance.between(6, GLANCE_FRAMES).phrases) > 1:
                return elsewhere
            played, twin = self._twins(start, (*inputs, SETTLED[1]))
            if self._leads_on(played, twin, frames_of(inputs)):
                return elsewhere
            if played.parts_from(twin) is not None and not says("afresh", move.prompt):
                return onward
            self._refused.append(Gesture(move.name, inputs))
        return None

    def _try_inputs(self, at: Opening, start: Inputs, scene: Scene) -> tuple[Opening, Opening | None]:
        gestures = Gestures(self._page, self._page.screen(start, scene), scene)
        enter = Gesture("pressing Enter", press("enter"))
        at, onward = self._try(at, start, gestures.ways())
        if at.response and not onward:
            # Arrows also move the mark in a menu.
            is_menu = "pressing Enter" not in at.moves or any(says("onward", text.item.text) for text in scene.texts)
            return at, self._try(at, start, [enter])[1] if is_menu else None
        groups = (gestures.starts(), gestures.clicks(), gestures.drags(), gestures.other_keys(), gestures.touches())
        for number, group in enumerate(groups):
            if onward or (at.response and (number > 1 or at.moves)):
                break
            at, onward = self._try(at, start, group, clicks=MOST_CLICKS_IN_PLAY if not at.moves else 1)
        if not at.response and not onward:
            at, onward = self._try(at, start, gestures.pointing(), with_pointer=False)
        return at, onward

    def _try(
        self, at: Opening, start: Inputs, gestures: Sequence[Gesture], *, clicks: int = 1, with_pointer: bool = True
    ) -> tuple[Opening, Opening | None]:
        """Makes all the gestures in one play. The first frame that differs from its twin tells which one worked."""
        for _ in range(clicks):
            if not gestures or self._page.work.seconds > self._until:
                break
            inputs = (*(entry for gesture in gestures for entry in gesture.paced), SETTLED[0])
            played, twin = self._twins(start, inputs, with_pointer=with_pointer)
            if (parted := played.parts_from(twin)) is None:
                break
            index, began = next((i, at) for i, at in reversed(list(enumerate(_starts(gestures)))) if at <= parted)
            gesture = gestures[index]
            before = (*start, *(up_to(inputs, began) if began else ()))
            first, then = twin.between(0, SETTLED[0]), twin.scene_at(parted)
            if parted > FPS and is_other_screen(then, first) and _until_ending(twin, first) > parted:
                return at, self._step(at, "waiting", (*start, parted))  # A splash screen has given way meanwhile.
            if not gesture.is_play and _sets_going(played, twin, parted):
                return at, self._step(at, gesture.name, (*before, *gesture.inputs))
            if self._might_lead_on(played, twin, parted):
                # Alone, since the gestures after it may have done as much.
                for lead in dict.fromkeys([start, before]):
                    alone, idle = self._twins(lead, (*gesture.inputs, SETTLED[1]))
                    if self._leads_on(alone, idle, frames_of(gesture.inputs)):
                        onward = self._step(at, gesture.name, alone.left or (*lead, *gesture.inputs))
                        if gesture.is_play and not alone.left:
                            at = replace(at, response=at.response or Response(gesture, before, parted - began))
                        return at, onward
                    if alone.parts_from(idle) is not None:
                        break
            at = replace(at, response=at.response or Response(gesture, before, parted - began))
            gestures = gestures[index + 1 :]
        return at, None

    def _twins(self, start: Inputs, inputs: Inputs, *, with_pointer: bool = True) -> tuple[Trace, Trace]:
        twin = self._page.trace(start, without_presses(inputs) if with_pointer else (frames_of(inputs),))
        return self._page.trace(start, inputs, twin), twin

    def _might_lead_on(self, played: Trace, twin: Trace, frame: int) -> bool:
        return is_other_screen(
            played.scene_at(frame + SETTLED[0]), twin.scene_at(frame + SETTLED[0])
        ) or self._leads_on(played, twin, frame)

    def _leads_on(self, played: Trace, twin: Trace, frame: int) -> bool:
        """Whether an input that ended at this frame brought another screen, and not just the end of a game."""
        if played.left:
            return True
        first, last = (frame + each for each in SETTLED)
        before = twin.between(0, last)
        now = played.between(first, last)
        if fresh_news(now.texts, before.phrases):
            now = played.between(frame, frame + 6)
            if fresh_news(now.texts, before.phrases) & {News.LOSS, News.WIN}:
                return False
        return is_other_screen(now, twin.between(first, last)) or (played.locked and not twin.locked)

    def _step(self, at: Opening, name: str, inputs: Inputs, prompt: str = "", first: str | None = None) -> Opening:
        moves = (*at.moves, *([first] if first else []), name)
        return Opening(joined(inputs), moves, at.texts, spent=at.spent | {prompt}, earlier=phrases_of(at.texts))


def _sets_going(played: Trace, twin: Trace, frame: int) -> bool:
    """Whether a still picture has lost a thing, such as a button with no words, and has begun to move by itself."""
    frames = slice(frame + SETTLED[0], frame + SETTLED[1])
    lost = twin.scene_at(frame + SETTLED[0]).looks - played.between(frames.start, frames.stop).looks
    return bool(lost) and len(set(twin.digests[frames])) == 1 and len(set(played.digests[frames])) > SETTLED[0]


def _starts(gestures: Iterable[Gesture]) -> Iterator[int]:
    frame = 0
    for gesture in gestures:
        yield frame
        frame += frames_of(gesture.paced)


def _until_ending(idle: Trace, first: Scene) -> int:
    """The frames before a game that is left alone ends."""
    for frame in range(0, len(idle.digests), 6):
        if fresh_news(idle.scene_at(frame).texts, first.phrases):
            return max(frame - 6, 0)
    return len(idle.digests)

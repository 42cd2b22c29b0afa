"""The search: return to a state, play on from it in many ways, and keep what is new."""

import math
import time
from collections.abc import Iterable
from random import Random

from playproof.browser.clock import FPS
from playproof.explore.archive import Archive, State
from playproof.explore.controls import SELDOM, Controls
from playproof.explore.gestures import menu_gesture
from playproof.explore.inputs import Inputs, effort, frames_of, press, released
from playproof.explore.opening import Opening
from playproof.explore.plays import Moment, Play, announced
from playproof.explore.restarting import Restart, find_restart
from playproof.explore.scenes import Scene, phrases_of
from playproof.explore.search_page import SearchPage
from playproof.explore.tactics import Tactic, Tactics
from playproof.explore.words import Counter, News, news_in, read_hud
from playproof.player.menus import LIKELY, moves_on, says

PLAY_FRAMES = 50 * FPS
IDLE_FRAMES = 20 * FPS
RECKLESS_FRAMES = 6 * 60 * FPS
# The share of the budget that goes to a play that tries to lose, if no other has lost.
LOSING_SHARE, LOSING_PLAYS = 0.3, 4
# A page plays game after game for this long, since a fresh page costs as much, and begins with its code cold.
PAGE_FRAMES, MOST_GAMES = 45 * FPS, 10
LEG_FRAMES = (90, 180, 360, 720)
# News that is still there after so long has stopped the game.
LINGER_FRAMES = 36
# The search ends early after so many plays in a row that showed nothing new.
DULL_PLAYS = 8
# However its work is counted, a search takes no more than this many times its budget.
SLOWEST = 12
# The rest of the limit on a whole check is for the proofs.
LONGEST_SECONDS = 22 * 60


class Search:
    """All the plays of one game."""

    def __init__(self, page: SearchPage, opening: Opening, controls: Controls, seed: int, *, can_lose: bool) -> None:
        self.page, self.opening, self.controls = page, opening, controls
        self.plays: list[Play] = []
        self.archive = Archive()
        self.restart: Restart | None = None
        """What came of trying to play again, after the first game that was lost or else won."""
        self.out_of_time = False
        self._until = 0.0
        idle = page.trace(controls.start, (LINGER_FRAMES,))
        self.first = idle.scene_at(0)
        menus = tuple(text for text in opening.texts if news_in(text.item.text) not in (News.LOSS, News.WIN))
        self.usual = self.first.phrases | phrases_of(menus)
        """The phrases of the menus, and of the first moment of play."""
        self.seen = {*self.usual, *phrases_of(opening.texts)}
        self._chance = Random(seed)
        self._can_lose = can_lose or Counter.LIVES in read_hud(self.first.texts)
        self._known = set(self.usual)
        self.tactics = Tactics(controls, self.first, self._chance)

    def run(self, budget_seconds: float, starts: Iterable[Inputs] = ()) -> None:
        """`starts` are plays of the user's, or of an earlier search, to go on from."""
        self._until = self.page.work.seconds + budget_seconds
        deadline = time.monotonic() + min(SLOWEST * budget_seconds + 60, LONGEST_SECONDS)
        self._play(Play(self.controls.start, idle=True), None, IDLE_FRAMES, self._until - budget_seconds * 0.85)
        for inputs in starts:
            self._play(Play(released(inputs)), None, PLAY_FRAMES // 4, math.inf)
        self._press_every_key()
        turn = dull = 0
        losing_due = self._can_lose
        while self.page.work.seconds < self._until and not self.page.frozen_by:
            self.out_of_time = time.monotonic() > deadline
            is_dull = dull >= DULL_PLAYS * max(1, budget_seconds / 20)
            if losing_due and (is_dull or self._until - self.page.work.seconds < budget_seconds * LOSING_SHARE):
                losing_due = False
                self._play_to_lose(budget_seconds * LOSING_SHARE)
            elif is_dull or self.out_of_time:
                break
            else:
                state = self.archive.choose(turn, self._chance) if turn > 1 else None
                play = state.play.on_from(state.moment) if state else Play(self.controls.start)
                is_new = self._play_games(play, state)
                has_crashed = bool(self.page.thrown and play.moments and play.stands_still)
                dull = 0 if is_new else dull + (DULL_PLAYS // 2 if has_crashed else 1)
                turn += 1
        if losing_due and not self.page.frozen_by:
            self._play_to_lose(budget_seconds * LOSING_SHARE)
        self._try_restart()

    @property
    def frames(self) -> int:
        """How many frames of play were looked at."""
        return sum(play.moments[-1].frame - play.moments[0].frame for play in self.plays if play.moments)

    @property
    def fixed_view(self) -> bool:
        """Whether the player keeps to one line of the window, as in a game of one screen with a bat or a gun."""
        narrow, wide = sorted(self._spans)
        return narrow < 0.03 and wide > 0.4

    @property
    def single_screen(self) -> bool:
        """Whether the player roams over the stage, so that the view cannot be following it."""
        return self.fixed_view or min(self._spans) > 0.65

    @property
    def _spans(self) -> list[float]:
        """The shares of the stage's width and height that the player ranged over in the first plays."""
        places = [moment.player for play in self.plays[1:8] for moment in play.moments[::3] if moment.player]
        return [_spread([each[axis] for each in places] or [0]) / max(self.first.stage[2 + axis], 1) for axis in (0, 1)]

    def _play_games(self, play: Play, state: State | None) -> bool:
        """A game that is soon over is followed by another on the same page, which is cheaper than a new page."""
        end = frames_of(play.inputs) + PAGE_FRAMES
        news = self._play(play, state, PLAY_FRAMES, self._until)
        if state and play.ending and play.ending.news is not News.WIN:
            self.archive.note_loss(state, play.ending.frame)
        for _ in range(MOST_GAMES):
            if not play.ending or frames_of(play.inputs) > end or self.page.work.seconds > self._until:
                break
            self._try_restart()
            if not (self.restart and self.restart.works and play.ending.news is self.restart.ending.news):
                break
            play = Play((*released(play.inputs), *self.restart.inputs), restarted=True)
            news |= self._play(play, None, PLAY_FRAMES, self._until)
        return news

    def _play_to_lose(self, seconds: float) -> None:
        """From the moment with the fewest lives. A play that is losing lives may go on a few times as long."""
        if any(play.is_lost for play in self.plays):
            return
        going_on = [play for play in self.plays if not play.ending]
        known = [
            (lives, each.frame, number)
            for number, play in enumerate(going_on)
            for each in play.moments
            if (lives := each.value(Counter.LIVES))
        ]
        play = Play(self.controls.start)
        if known:
            _, frame, number = min(known)
            play = going_on[number].on_from(next(each for each in going_on[number].moments if each.frame == frame))
        for _ in range(LOSING_PLAYS):
            play.reckless = True
            self.page.go(play.inputs)
            self._play(play, None, RECKLESS_FRAMES, self.page.work.seconds + seconds)
            counts = {moment.value(Counter.LIVES) for moment in play.history()}
            if play.ending or not play.moments or play.stands_still or self.page.at is None:
                return
            if (len(counts) < 2 and not self.fixed_view) or frames_of(play.inputs) > RECKLESS_FRAMES:
                return
            play = play.on_from(play.moments[-1])

    def _try_restart(self) -> None:
        """After the shortest game that was lost, or else won. Its work is not taken from the search's budget."""
        ended = [play for play in self.plays if play.is_lost] or [play for play in self.plays if play.ending]
        play = min(ended, key=lambda each: effort(each.inputs), default=None)
        if play and (not self.restart or (play.is_lost and self.restart.ending.news is not News.LOSS)):
            began = self.page.work.seconds
            self.restart = find_restart(self.page, play, self.opening, self.controls, self.usual, self.first.phrases)
            self._until += self.page.work.seconds - began

    def _press_every_key(self) -> None:
        """Menus that open over the game have faults too, and the search would seldom open them."""
        keys = dict.fromkeys([*self.controls.actions, *self.controls.rare, *SELDOM])
        turn = (*press("down"), 4, *press("right"), 4)
        inputs = tuple(entry for key in keys for entry in (*press(key), 12, *turn, *press(key), 12))
        self.page.go((*self.controls.start, *inputs))
        self.page.new_code()

    def _play(self, play: Play, state: State | None, frames: int, until: float) -> bool:
        """Says whether it showed anything new."""
        page, phrases, errors = self.page, len(self.seen), len(self.page.thrown)
        page.go(play.inputs)
        end = frames_of(play.inputs) + frames
        last = play.origin and next(each for each in play.origin[0].moments if each.frame == play.origin[1])
        home = self.controls.home
        where = {"view": last.view if last else (0, 0), "home": home, "last": last.player if last else home}
        view: dict[str, object] = {"tracking": {"looks": self.controls.player, **where}}
        hurtful = None
        while page.at is not None and frames_of(page.at) < end and not play.ending and page.work.seconds < until:
            tactic = hurtful or self.tactics.choose(play)
            length = self._chance.choice(LEG_FRAMES[-1:] if play.idle else LEG_FRAMES)
            moments = self._leg(play, self._plan(tactic, play, state), length, view)
            view = {}
            if not moments or play.stands_still:
                break
            if play.reckless:
                hurtful = (
                    tactic if (moments[-1].value(Counter.LIVES) or 0) < (moments[0].value(Counter.LIVES) or 0) else None
                )
            elif not play.idle:
                self.tactics.reward(tactic, play, moments, self.archive.new_places(moments))
        if not play.moments:
            return False
        self.plays.append(play)
        is_novel = page.new_code() > 0 or len(self.seen) > phrases or len(page.thrown) > errors
        cells = self.archive.add(play, fixed_view=self.single_screen, is_novel=is_novel)
        return is_novel or cells > 0

    def _plan(self, tactic: Tactic, play: Play, state: State | None) -> dict[str, object]:
        lean = self.archive.heading_from(state) if state and not self.single_screen else None
        return self.tactics.plan(tactic) | {"reckless": play.reckless, "lean": lean, "keepsToLine": self.fixed_view}

    def _leg(self, play: Play, plan: dict[str, object], frames: int, tracking: dict[str, object]) -> list[Moment]:
        """Plays by one policy. The page stops at each phrase that it has not met, and is told what to make of it."""
        moments: list[Moment] = []
        given: dict[str, object] = {"plan": plan, **tracking}
        while frames > 0 and not play.ending:
            new = self._order(play, frames, given)
            if not new or self.page.left_page:
                return moments
            given, frames = {}, frames - (new[-1].frame - new[0].frame + 6)
            moments += new
            self._hear(play, new[-1])
        return moments

    def _order(self, play: Play, frames: int, given: dict[str, object]) -> list[Moment]:
        answer = self.page.order("play", (), frames=frames, known=sorted(self._known), **given)
        self.page.work.add({"scenes": len(answer.get("moments", ()))})
        moments = list(play.absorb(self.page, answer))
        for texts in {id(moment.texts): moment.texts for moment in moments}.values():
            self.seen.update(phrases_of(texts))
        if moments and answer["left"]:  # A game may end with a dialog, and load its page again.
            play.ending = announced(moments[-1], self.usual)
            play.announcements += filter(None, [play.ending])
        return moments

    def _hear(self, play: Play, moment: Moment) -> None:
        fresh = [text for text in moment.texts if text.phrase not in self._known]
        news = announced(moment, frozenset(self._known))
        asks = any(
            says("asks", text.item.text) or says("onward", text.item.text) or says("resume", text.item.text)
            for text in fresh
        )
        if not news and not asks:
            self._known.update(text.phrase for text in fresh)
            return
        # The keys are let go, since one of them may dismiss the news before it has been read.
        known, self._known = self._known, self._known | {text.phrase for text in fresh}
        later = self._order(play, LINGER_FRAMES, {"plan": {"policy": "idle"}})
        self._known = known
        lasting = later and announced(later[-1], frozenset(known))
        if news:
            is_weightier = lasting and news.news is News.AGAIN
            play.announcements.append(news := lasting if lasting and is_weightier else news)
        if news and news.news is not News.ADVANCE and (lasting or news.news is not News.AGAIN):
            play.ending = play.ending or news
        elif later and not self._obey(play, later[-1]):
            self._known.update(text.phrase for text in fresh)
        if not play.ending:
            self._order(play, 6, {"plan": self._plan(self.tactics.choose(play), play, None)})

    def _obey(self, play: Play, moment: Moment) -> bool:
        """Does what a prompt asks, and says whether that put it away."""
        fresh = tuple(text for text in moment.texts if text.phrase not in self._known)
        if not fresh or self.page.at is None:
            return True
        screen = self.page.screen(self.page.at, Scene(fresh))
        words = {text.item.text for text in fresh}
        offers = [each for each in moves_on(screen, resuming=True) if each.promise >= LIKELY and each.prompt in words]
        known, self._known = self._known, self._known | {text.phrase for text in fresh}
        gone = False
        for inputs in [
            *(menu_gesture(offer, self.page).inputs for offer in offers[:2]),
            press("enter"),
            press("space"),
            (3 * FPS,),
        ]:
            if not gone and self.page.at is not None:
                self.page.go((*self.page.at, *inputs))
                later = self._order(play, 30, {})
                gone = bool(later) and not phrases_of(fresh) & phrases_of(later[-1].texts)
        self._known = known
        return gone


def _spread(values: list[int]) -> int:
    """The range of all but the odd ones out."""
    ordered = sorted(values)
    return ordered[len(ordered) * 19 // 20] - ordered[len(ordered) // 20]

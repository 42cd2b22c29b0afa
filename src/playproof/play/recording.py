"""An episode that is written to a run as it is played, and can be taken up again from there."""

from collections.abc import Iterator
from typing import Any

import cv2

from playproof.errors import HarnessError
from playproof.models.recording import ModelReplied
from playproof.models.spending import Spending, dollars
from playproof.play.commands import read_action
from playproof.play.doom.level.scene import WayKind
from playproof.play.episode import GIVING_UP, Episode
from playproof.play.events import (
    CapReached,
    Decided,
    Ended,
    Ending,
    EpisodeBegan,
    EpisodeState,
    EpisodeStep,
    MapMark,
    MapPlan,
)
from playproof.play.player import Decision, Player, RefusedError, Turn
from playproof.play.request import PlayRequest
from playproof.play.scoring import episode_score
from playproof.runs.folder import Run
from playproof.runs.writer import RunWriter

JPEG_QUALITY = 80
MARKED = (WayKind.DOOR, WayKind.LIFT, WayKind.TELEPORTER, WayKind.EXIT)


class DivergedError(HarnessError):
    """The recorded actions did not lead to the recorded state."""


def reenact(run: Run, episode: Episode) -> Iterator[Decided]:
    """Plays a run's actions in a fresh episode. Each decision is yielded just before it is carried out."""
    for began in run.events(EpisodeBegan):
        _compare(began.state, episode.state, "At the start")
    for decided in run.events(Decided):
        step = decided.step
        if episode.ending:
            raise DivergedError(f"The replay ended ({episode.ending}) before decision {step.number}.")
        yield decided
        _compare(step.state, episode.step(step.action).state, f"After decision {step.number} ({step.action})")
    for ended in run.events(Ended):
        if not episode.ending and ended.ending in GIVING_UP:
            episode.give_up(ended.ending)


def _compare(recorded: EpisodeState, replayed: EpisodeState, when: str) -> None:
    for name in EpisodeState.model_fields:
        if (was := getattr(recorded, name)) != (now := getattr(replayed, name)):
            raise DivergedError(f"{when}, the replay's {name} is {now} and the record's is {was}.")


class RecordedEpisode:
    def __init__(self, writer: RunWriter, request: PlayRequest, episode: Episode) -> None:
        self.run = writer.run
        self.episode = episode
        self._writer = writer
        self._request = request
        self._view: str | None = None

    @property
    def ending(self) -> Ending | None:
        return self.episode.ending

    def begin(self, player: Player | None = None) -> None:
        """Catches up with the log. The player goes through its earlier decisions too, and so regains its memory."""
        episode = self.episode
        if not self.run.events(EpisodeBegan):
            began = EpisodeBegan(
                level=episode.assignment.id,
                budget=episode.budget,
                plan=_draw_plan(episode),
                state=episode.state,
                objectives=episode.status.objectives,
            )
            self._writer.log(began)
        try:
            for decided in reenact(self.run, episode):
                self._writer.doing(f"replaying decision {decided.step.number}")
                if player:
                    player.decide(self._turn(decided.text, decided.view))
        except DivergedError as error:
            raise HarnessError(f"{self.run.id} cannot be resumed. {error} Play the level afresh.") from None
        self._conclude()

    def play(self, player: Player, cap: float | None) -> None:
        """Plays to the end, or until another decision could take the cost past `cap` dollars."""
        episode = self.episode
        while not self.ending and not (cap and self._stops_at(cap)):
            self._writer.doing(f"decision {episode.decisions + 1} of {episode.budget}")
            try:
                decision = player.decide(self._turn(episode.observe(), self.view()))
            except RefusedError:
                self.give_up(Ending.REFUSED)
                return
            if decision:
                self.take(decision)
            else:
                self.give_up()

    def act(self, command: str) -> EpisodeStep:
        return self.take(Decision(read_action(command, self.episode.profile)))

    def take(self, decision: Decision) -> EpisodeStep:
        text, view = self.episode.observe(), self.view()
        step = self.episode.step(decision.action)
        self._view = None
        self._writer.log(Decided(text=text, view=view, said=decision.said, notes=decision.notes, step=step))
        self._conclude()
        return step

    def give_up(self, ending: Ending = Ending.GAVE_UP) -> None:
        self.episode.give_up(ending)
        self._conclude()

    def view(self) -> str:
        """A JPEG of what the player faces, relative to the run."""
        if not self._view:
            picture = cv2.cvtColor(self.episode.view(), cv2.COLOR_RGB2BGR)
            _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
            self._view = self._writer.keep(jpeg.tobytes(), ".jpg")
        return self._view

    def _turn(self, text: str, view: str | None) -> Turn:
        return Turn(self.episode.decisions + 1, text, view if self.episode.profile.picture else None)

    def _stops_at(self, cap: float) -> bool:
        """Whether the cap ends play here. The run then has no score: running out of money says nothing of a player."""
        replies = [event.reply for event in self._writer.recall_all(ModelReplied)]
        spending = Spending.of(replies)
        # A resumed run may hold a reply that is paid for, and was not yet acted on.
        if len(replies) > self.episode.decisions or spending.has_room(cap):
            return False
        detail = f"It has cost {dollars(spending.estimate)}, and another decision could pass its cap of {dollars(cap)}."
        self._writer.log(CapReached(detail=detail, **self._standing()))
        self._writer.leave_unfinished(detail)
        return True

    def _standing(self) -> dict[str, Any]:
        now = self.episode
        return {"decisions": now.decisions, "game_seconds": now.game_seconds, "objectives": now.status.objectives}

    def _conclude(self) -> None:
        episode = self.episode
        if not episode.ending:
            return
        if not self.run.events(Ended):
            ending, detail, score = episode.ending, episode.detail, episode.score()
            self._writer.log(Ended(ending=ending, detail=detail, score=score, view=self.view(), **self._standing()))
        if not self.run.scores():
            self._writer.score(episode_score(self.run, self._request, episode))


def _draw_plan(episode: Episode) -> MapPlan:
    """The level from above, for the report."""
    level = episode.game.level
    marks: dict[int, MapMark] = {}
    ways = [way for area in level.areas for way in episode.game.survey.ways_of(area.number) if way.kind in MARKED]
    for way in ways:
        locked = way.kind is WayKind.DOOR and way.lock is not None
        if locked or way.number not in marks:
            label = f"w{way.number} {episode.names.doors.get(way.number, way.kind)}"
            kind = "locked" if locked else way.kind
            marks[way.number] = MapMark(kind=kind, x=round(way.at.x), y=round(way.at.y), label=label)
    return MapPlan(walls=level.walls.round().tolist(), steps=level.steps.round().tolist(), marks=tuple(marks.values()))

"""Plays many scenarios on one game, each from a fresh page, with a browser on each core."""

import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Self

from playproof.check.playback.attendant import Attendant
from playproof.check.playback.booth import Booth, GameStoppedError
from playproof.check.playback.proof import contrast
from playproof.check.playback.takes import GameSetup, Playback, PlaybackRequest
from playproof.player.findings import Shot
from playproof.processes.capacity import browsers_at_once
from playproof.scenario.film import film
from playproof.scenario.performance import Performer, StepOutcome, conclude
from playproof.scenario.sight import look_at
from playproof.scenario.steps import Step


@dataclass(frozen=True)
class PlayTake:
    take: PlaybackRequest
    seed: int

    def carry_out(self, attendant: Attendant) -> Playback:
        take, scenario = self.take, self.take.scenario
        performer = attendant.open(self.seed, scenario)
        outcomes = performer.perform(scenario.steps)
        playback = self._look_back(attendant, performer, outcomes)
        if take.story or take.clip:
            story, clip = film(performer.player.tab, scenario, outcomes, story=take.story, clip=take.clip)
            later = [shot for shot in playback.shots if shot not in story]
            playback = replace(playback, shots=(*story, *later), clip=clip)

        def play_without(left_out: Collection[Step]) -> Playback:
            again = attendant.open(self.seed, scenario)
            return self._look_back(attendant, again, again.perform_without(left_out, outcomes))

        if take.contrast and playback.holds and scenario.key_input:
            return contrast(scenario, playback, play_without)
        return playback

    def _look_back(self, attendant: Attendant, performer: Performer, outcomes: tuple[StepOutcome, ...]) -> Playback:
        finding, take = conclude(outcomes), self.take
        if take.picture or take.story or take.clip:
            performer.come_back()
        sight = look_at(performer.player.tab, picture=take.picture)
        shots = (*finding.shots, Shot("The end", sight.picture)) if sight.picture else finding.shots
        return Playback(self.seed, finding.holds, finding.detail, outcomes, shots, sight, suite=attendant.suite)


class Pool:
    """Browsers that stay warm from one batch to the next. Each starts only when there is work for it."""

    def __init__(self, venue: GameSetup, size: int | None = None) -> None:
        self.venue = venue
        self.size = size or browsers_at_once()
        self._booths = [Booth(venue) for _ in range(self.size)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for booth in self._booths:
            booth.close()

    def play(
        self, takes: Sequence[PlaybackRequest], played: Callable[[int, Playback], None] = lambda *_: None
    ) -> list[Playback]:
        """In the order given. `played` hears of each as it ends, by its index, from one thread at a time."""
        waiting = iter(enumerate(takes))
        results: dict[int, Playback] = {}
        lock = threading.Lock()

        def work(booth: Booth) -> None:
            while not booth.abandoned:
                with lock:
                    index, take = next(waiting, (0, None))
                if take is None:
                    return
                order = PlayTake(take, take.seed_at(self.venue))
                try:
                    results[index] = booth.ask(order)
                except GameStoppedError as stop:
                    results[index] = Playback(order.seed, False, str(stop), stopped=True)
                with lock:
                    played(index, results[index])

        booths = self._booths[: len(takes)]
        for booth in booths:
            booth.abandoned = False
        with ThreadPoolExecutor(self.size) as threads:
            try:
                for done in wait([threads.submit(work, booth) for booth in booths], None, FIRST_EXCEPTION).done:
                    done.result()
            finally:
                for booth in booths:
                    booth.abandoned = True
        return [results[index] for index in range(len(takes))]


def play_all(venue: GameSetup, takes: Sequence[PlaybackRequest]) -> list[Playback]:
    with Pool(venue) as pool:
        return pool.play(takes)

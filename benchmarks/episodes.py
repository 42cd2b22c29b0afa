"""Plays scripted episodes, each in a fresh process, and measures what they cost."""

import time
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

from playproof.play.catalogue import open_level
from playproof.play.episode import Episode
from playproof.play.player import Turn
from playproof.play.players.scripted import scripted


@dataclass
class Played:
    level: str
    seed: int
    ending: str = ""
    decisions: int = 0
    score: float | None = None
    game_seconds: float = 0
    seconds: float = 0
    ready: float = 0
    megabytes: float = 0
    observations: list[float] = field(default_factory=list)
    """Milliseconds from the end of each action to its text."""
    texts: list[str] = field(default_factory=list)
    outcomes: Counter = field(default_factory=Counter)


def each(work, jobs, processes, fresh=True):
    with get_context("spawn").Pool(processes, maxtasksperchild=1 if fresh else None) as pool:
        return pool.map(work, jobs, chunksize=1)


def peak_megabytes():
    """Of this process and its children, the engine among them."""
    children = [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in ["self", *children])
    return sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses if "VmHWM:" in status) / 1024


def play(job):
    setup, name, scored = job
    played, began = Played(setup.level, setup.seed), time.perf_counter()
    with Episode(open_level(setup), setup, name) as episode:
        played.ready, began = time.perf_counter() - began, time.perf_counter()
        player, perform, acted = scripted(name, episode), episode.game.perform, began

        def timed(action):
            nonlocal acted
            outcome = perform(action)
            acted = time.perf_counter()
            return outcome

        episode.game.perform = timed
        text = episode.observe()
        while not episode.ending:
            if decision := player.decide(Turn(episode.decisions + 1, text)):
                acted = time.perf_counter()
                played.outcomes[str(episode.step(decision.action).outcome)] += 1
                played.texts.append(text := episode.observe())
                played.observations.append(1000 * (time.perf_counter() - acted))
            else:
                episode.give_up()
        played.seconds, played.megabytes = time.perf_counter() - began, peak_megabytes()
    played.ending, played.decisions, played.game_seconds = str(episode.ending), episode.decisions, episode.game_seconds
    played.score = episode.score() if scored else None
    return played

"""Season 2's missions, proved on paper and played by scripts. Run: python -m benchmarks.generated_missions

The missions are numbered so that any run of numbers mixes the five recipes and the difficulties. The first 500 are
`--count 500`, and `--first` takes them in parts. With no `--player`, they are only drawn and proved.
"""

import os
import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import chain
from statistics import fmean, median

from benchmarks.episodes import each
from playproof.play.catalogue import open_level
from playproof.play.doom.missions.library import SEASONS
from playproof.play.generated.text import briefing
from playproof.play.players.scripted import rehearse
from playproof.play.request import EpisodeSetup


def setup_of(number, difficulties):
    rest, level = divmod(number, len(SEASONS[2]))
    seed, difficulty = divmod(rest, len(difficulties))
    return EpisodeSetup(level=SEASONS[2][level], seed=seed, difficulty=difficulties[difficulty])


def core_seconds():
    """Of this process, and of the engines that it has closed."""
    return sum(os.times()[:4])


def measure(job):
    setup, players = job
    began, assignment = core_seconds(), open_level(setup)
    steps, mission = assignment.proof.steps, assignment.mission
    sizes = {
        "seconds to draw and prove": core_seconds() - began,
        "thousands of characters": len("".join(map(str, chain(briefing(mission), *mission.records.values())))) / 1000,
        "budget": mission.budget,
        "health": mission.start.health,
        "rounds": mission.start.rounds,
        "guards": sum(feature.kind == "guard" for feature in mission.site.features),
        "guards killed": sum(step.action.do == "attack" for step in steps),
    }
    episodes = {}
    for name in players:
        began = core_seconds()
        episodes[name] = rehearse(assignment, setup, name)
        sizes[f"seconds of {name}"] = core_seconds() - began
    played = {name: (episode.score(), str(episode.ending)) for name, episode in episodes.items()}
    print(f"{setup.level}, seed {setup.seed}, {setup.difficulty}: proved", played or "", file=sys.stderr, flush=True)
    return sizes, played


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--player", nargs="+", default=[])
    parser.add_argument("--difficulty", nargs="+", default=["easy", "normal", "hard"])
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=15)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    setups = [setup_of(number, options.difficulty) for number in range(options.first, options.first + options.count)]
    results = defaultdict(list)
    jobs = [(setup, options.player) for setup in setups]
    for setup, (sizes, played) in zip(setups, each(measure, jobs, options.jobs, fresh=False), strict=True):
        results[setup.difficulty].append((sizes, played))
        if played.get("reference", (100,))[0] < 100:
            print(f"reference lost {setup.level} at seed {setup.seed} on {setup.difficulty}")
    for difficulty, rows in results.items():
        print(f"{difficulty}: {len(rows)} proved")
        for name in rows[0][0]:
            values = [sizes[name] for sizes, _ in rows]
            print(f"  {name:<26} median {median(values):.3g}, from {min(values):.3g} to {max(values):.3g}")
        for name in options.player:
            scores, endings = zip(*(played[name] for _, played in rows), strict=True)
            print(f"  {name:<26} mean {fmean(scores):.1f}, best {max(scores):g}, {dict(Counter(endings))}")


if __name__ == "__main__":
    main()

"""Seeded walks to random places on every Freedoom map. Run: python -m benchmarks.walks"""

import math
from argparse import ArgumentParser
from collections import Counter

import numpy as np

from benchmarks.episodes import each
from playproof.play.actions import Walk
from playproof.play.catalogue import open_level
from playproof.play.doom.level.wads import stock_maps
from playproof.play.doom.walker.marks import ARRIVAL, SAME_STOREY
from playproof.play.episode import Episode
from playproof.play.request import EpisodeSetup


def walk_map(job):
    """Targets are places that the level model calls reachable. Arrival is checked against the engine's own position."""
    name, walks = job
    setup = EpisodeSetup(level=name, monsters=False, decisions=10_000)
    rng = np.random.default_rng(stock_maps().index(name))
    found = {"results": Counter(), "missed": [], "false": 0}
    while (done := found["results"].total()) < walks:
        with Episode(open_level(setup), setup) as episode:
            world = episode.game.world
            while not episode.ending and done < walks:
                reach = world.reach()
                cell = rng.choice(np.flatnonzero(np.isfinite(reach.cost)[world.ground.patch]))
                (x, y), z = world.ground.xy[cell].round(), reach.moves.floors[world.ground.patch[cell]]
                start = [round(value) for value in world.body.at]
                while (outcome := episode.game.perform(Walk(x=x, y=y))).result == "interrupted":
                    pass
                found["results"][outcome.result] += 1
                done += 1
                if outcome.result in ("died", "exited"):
                    found["missed"].append(f"{name} {outcome.result}")
                    break
                pose = world.engine.pose()
                lowest = reach.moves.lows[world.ground.patch[cell]]
                moved = world.floors[world.ground.patch[cell]]
                level = min(lowest, moved) - SAME_STOREY <= pose.z <= max(z, moved) + SAME_STOREY
                there = math.dist(pose[:2], (x, y)) <= ARRIVAL and level
                found["false"] += outcome.result == "arrived" and not there
                if outcome.result != "arrived":
                    found["missed"].append(f"{name} walk {done} {outcome.result}: from {start} to {x} {y}")
    return found


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=stock_maps())
    parser.add_argument("--walks", type=int, default=15, help="on each map")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    maps = each(walk_map, [(name, options.walks) for name in options.maps], options.jobs)
    results = sum((it["results"] for it in maps), Counter())
    print(*(line for it in maps for line in it["missed"]), sep="\n")
    print(f"reached {results['arrived']} of {results.total()}:", {str(key): count for key, count in results.items()})
    print("false arrivals:", sum(it["false"] for it in maps))


if __name__ == "__main__":
    main()

"""Seeded walks to random places on every Freedoom map, with the cost of play. Run: python -m benchmarks.walks"""

import math
import statistics
import time
from argparse import ArgumentParser
from collections import Counter
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from playproof.play.actions import Walk
from playproof.play.catalogue import open_level
from playproof.play.episode import Episode
from playproof.play.level.wads import stock_maps
from playproof.play.observation.text import Observation
from playproof.play.observation.viewpoint import Viewpoint
from playproof.play.request import Setup
from playproof.play.walker.marks import ARRIVAL, SAME_STOREY

# Measured with the tokenisers of Qwen and GPT-2 on these texts, which are dense with numbers.
CHARACTERS_PER_TOKEN = 2.4


def megabytes(pid="self"):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def engine_megabytes():
    children = (pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split())
    return sum(megabytes(pid) for pid in children)


def walk_map(job):
    """Targets are places that the level model calls reachable. Arrival is checked against the engine's own position."""
    name, walks, monsters = job
    setup = Setup(level=name, monsters=monsters, decisions=10_000)
    rng = np.random.default_rng(stock_maps().index(name))
    found = {"map": name, "results": Counter(), "missed": [], "false": 0, "looks": [], "sizes": [], "game": 0, "wall": 0}
    while (done := found["results"].total()) < walks:
        began = time.perf_counter()
        with Episode(open_level(setup), setup) as episode:
            found.setdefault("ready", time.perf_counter() - began)
            world = episode.game.world
            while not episode.ending and done < walks:
                reach = world.reach()
                cell = rng.choice(np.flatnonzero(np.isfinite(reach.cost)[world.ground.patch]))
                (x, y), z = world.ground.xy[cell].round(), reach.moves.floors[world.ground.patch[cell]]
                start, tic, began = world.body.at, episode.game.tic, time.perf_counter()
                while (outcome := episode.game.perform(Walk(x=x, y=y))).result == "interrupted":
                    pass
                found["wall"] += time.perf_counter() - began
                found["game"] += (episode.game.tic - tic) / 35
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
                    found["missed"].append(f"{name} walk {done} {outcome.result}: {start[:2]} to {x, y}, at {pose[:2]}")
                began = time.perf_counter()
                view = Viewpoint(episode.game, episode.game.scene(), episode.standing, episode.profile, episode.names)
                text = "\n".join(Observation(view, episode.assignment.lore).lines)
                found["looks"].append(1000 * (time.perf_counter() - began))
                found["sizes"].append(len(text) / CHARACTERS_PER_TOKEN)
            found["megabytes"] = megabytes() + engine_megabytes()
    return found


def spread(values, unit):
    low, middle, high, top = np.percentile(values, [0, 50, 95, 100])
    return f"least {low:.1f}, median {middle:.1f}, 95th percentile {high:.1f}, most {top:.1f} {unit}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=stock_maps())
    parser.add_argument("--walks", type=int, default=15, help="on each map")
    parser.add_argument("--monsters", action="store_true")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with get_context("spawn").Pool(options.jobs, maxtasksperchild=1) as pool:
        maps = pool.map(walk_map, [(name, options.walks, options.monsters) for name in options.maps], chunksize=1)
    results = sum((it["results"] for it in maps), Counter())
    print(*(line for it in maps for line in it["missed"]), sep="\n")
    print(f"reached {results['arrived']} of {results.total()}:", {str(key): count for key, count in results.items()})
    print("false arrivals:", sum(it["false"] for it in maps))
    print(f"speed: {sum(it['game'] for it in maps) / sum(it['wall'] for it in maps):.1f} times real time in all")
    print("speed by map:", spread([it["game"] / it["wall"] for it in maps], "times"))
    print("observation:", spread([ms for it in maps for ms in it["looks"]], "ms"))
    sizes = [size for it in maps for size in it["sizes"]]
    print("observation:", spread(sizes, "tokens"), f"({statistics.mean(size < 600 for size in sizes):.0%} under 600)")
    print("ready:", spread([it["ready"] for it in maps], "s"))
    print("memory, with the engine:", spread([it["megabytes"] for it in maps], "MB"))


if __name__ == "__main__":
    main()

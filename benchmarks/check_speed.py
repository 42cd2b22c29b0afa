"""How fast checks are, here and in an earlier checkout, side by side.

Run: python -m benchmarks.check_speed OTHER_CHECKOUT GAMES_FOLDER
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.flat import write_flat_game
from tests.heavy import HEAVY, write_heavy_game

HERE = Path(__file__).parent.parent
PARTS = ("second", "voxel", "heavy")
SECOND_TARGET, VOXEL_TARGET, MOST_SECONDS = 2.5, 1.6, 180
# Runs the command again and again in one process. After the JSON of each, it prints the seconds that it took.
IN_ONE_PROCESS = """
import json, sys, time
from playproof.cli.app import app
for words in json.loads(sys.argv[1]):
    began = time.monotonic()
    app(words, standalone_mode=False)
    print(time.monotonic() - began, flush=True)
"""


@dataclass(frozen=True)
class Checked:
    seconds: float
    result: dict

    @property
    def verdicts(self):
        """`smooth` is the one check that depends on the machine."""
        statuses = {check["id"]: check["status"] for check in self.result["checks"] if check["id"] != "smooth"}
        return statuses | {advisory["id"]: "advised" for advisory in self.result["advisories"]}


@dataclass(frozen=True)
class Checkout:
    folder: Path
    python: Path

    def command(self, scratch, game, *flags):
        """One whole command, from the start of Python to its end."""
        began = time.monotonic()
        [result] = self._run(scratch, "-m", "playproof", "check", str(game), "--json", *flags)
        return Checked(time.monotonic() - began, result)

    def in_one_process(self, scratch, games, *flags):
        commands = [["check", str(game), "--json", *flags] for game in games]
        printed = self._run(scratch, "-c", IN_ONE_PROCESS, json.dumps(commands))
        return [Checked(seconds, result) for result, seconds in zip(printed[::2], printed[1::2], strict=True)]

    def _run(self, scratch, *words):
        environment = os.environ | {"PYTHONPATH": str(self.folder / "src"), "PYTHONDONTWRITEBYTECODE": ""}
        environment["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        done = subprocess.run([self.python, *words], cwd=scratch, env=environment, capture_output=True, text=True)
        values, rest = [], done.stdout.strip()
        while rest:
            value, end = json.JSONDecoder().raw_decode(rest)
            values.append(value)
            rest = rest[end:].lstrip()
        if not values:
            sys.exit(f"The check failed in {self.folder}: {done.stderr[-1000:]}")
        return values


def compare(name, before, now):
    """Prints a row, and gives how many times as fast it is now and whether the verdicts are the same."""
    changes = [
        f"{check} was {before.verdicts.get(check)}, and is {now.verdicts.get(check)}"
        for check in before.verdicts | now.verdicts
        if before.verdicts.get(check) != now.verdicts.get(check)
    ]
    ratio = before.seconds / now.seconds
    said = "; ".join(changes) or "same verdicts"
    print(f"{name:<24} {before.seconds:>6.1f} s {now.seconds:>6.1f} s {ratio:>5.2f}x  {said}", flush=True)
    return ratio, not changes


def second_checks(sides, scratch, games):
    print("A later check of a 2D game in one process, with --suite basic")
    own = {name: write_flat_game(scratch / name, name) for name in ("platformer", "falling-blocks", "tower-defence")}
    games = own | games
    before, now = (
        side.in_one_process(scratch, [own["platformer"], *games.values()], "--suite", "basic")[1:] for side in sides
    )
    ratios, same = zip(*map(compare, games, before, now), strict=True)
    print(f"median {median(ratios):.2f} times as fast (target {SECOND_TARGET})\n")
    return median(ratios) >= SECOND_TARGET and all(same)


def voxel_checks(sides, scratch, games):
    print("A whole command for a voxel game")
    for side in sides:  # This compiles its Python.
        side.command(scratch, write_flat_game(scratch / "platformer", "platformer"), "--no-awkward", "--suite", "basic")
    rows, same = [], True
    for name, game in games.items():
        before, now = (side.command(scratch, game, "--suite", "voxel") for side in sides)
        rows.append((before.seconds, now.seconds))
        same &= compare(name, before, now)[1]
    ratio, slowest = median(before / now for before, now in rows), max(now for _, now in rows)
    before, now = (median(column) for column in zip(*rows, strict=True))
    print(f"median {ratio:.2f} times as fast (target {VOXEL_TARGET}); median time {before:.1f} s and {now:.1f} s")
    print(f"slowest {slowest:.0f} s (at most {MOST_SECONDS})\n")
    return ratio >= VOXEL_TARGET and slowest <= MOST_SECONDS and same


def heavy_checks(here, scratch, kinds):
    print("The reference game, made heavy. Only this checkout plays it.")
    slowest = 0
    for kind in kinds:
        checked = here.command(scratch, write_heavy_game(scratch / kind, kind), "--suite", "voxel")
        statuses = ", ".join(f"{check['id']} {check['status']}" for check in checked.result["checks"])
        print(f"{kind:<24} {checked.seconds:>6.1f} s  {statuses}", flush=True)
        slowest = max(slowest, checked.seconds)
    return slowest <= MOST_SECONDS


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the earlier checkout")
    parser.add_argument("games", type=Path, help="the folder that the pages of labels.json are in")
    parser.add_argument("--python", type=Path, help="a Python with its dependencies, if not that of its .venv")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="labelled games, and kinds of heavy game")
    options = parser.parse_args()
    other = options.other.resolve()
    here = Checkout(HERE, Path(sys.executable))
    sides = (Checkout(other, (options.python or other / ".venv/bin/python").absolute()), here)
    games = {"basic": {}, "voxel": {}}
    for game in json.loads(Path(__file__).with_name("labels.json").read_bytes())["games"]:
        if not options.only or game["name"] in options.only:
            games[game["suite"]][game["name"]] = options.games.resolve() / game["page"]
    met = []
    with tempfile.TemporaryDirectory() as folder:
        if "second" in options.parts:
            met.append(second_checks(sides, Path(folder), games["basic"]))
        if "voxel" in options.parts and games["voxel"]:
            met.append(voxel_checks(sides, Path(folder), games["voxel"]))
        if "heavy" in options.parts:
            kinds = [kind for kind in HEAVY if not options.only or kind in options.only]
            met.append(heavy_checks(here, Path(folder), kinds))
    return int(not all(met))


if __name__ == "__main__":
    raise SystemExit(main())

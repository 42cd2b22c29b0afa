"""How well the gameplay suite tells sound games from faulty ones. Run: python -m benchmarks.gameplay LIST GAMES

LIST is a JSON list of games, each with its `name`, its `entry` page, whether it is `sound`, and its `faults`. GAMES has
a folder for each name. Every third game of the list is set aside, and is reported apart. Each result is kept, and a
game that has one is not checked again, so a run can be shared between processes or taken up later.
"""

import json
import time
from argparse import ArgumentParser, Namespace
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.checking import timed_check
from playproof.check.kind import check_game
from playproof.check.results import CheckRequest
from playproof.config.settings import load_settings
from playproof.suites.table import ALL_CHECK_IDS

PARTS = ("tuned", "aside")
BAD = ("fail", "blocked")


def check(game: dict, options: Namespace) -> dict:
    page, runs = options.games / game["name"] / game["entry"], options.results / "runs"
    if options.cold:
        timed = timed_check(page, runs, *(["--explore", str(options.explore)] if options.explore else []))
        return timed.result | {"seconds": timed.seconds, "peak_mb": timed.peak_mb}
    began, settings = time.monotonic(), load_settings(runs=runs)
    checked = check_game(CheckRequest(game=str(page), explore=options.explore, awkward=False), settings, None)
    return checked.result.model_dump(mode="json") | {"run": str(checked.run.path), "seconds": time.monotonic() - began}


def replay(game: dict, result: dict, options: Namespace) -> dict[str, bool]:
    """For each scenario that the explorer saved, whether a check of that file alone gives the same verdict."""
    saved = {each["id"]: each for each in result["checks"] if each["scenario"]}
    files = {name: Path(result["run"], each["scenario"]) for name, each in saved.items()}
    files = {name: file for name, file in files.items() if "expect check" not in file.read_text(encoding="utf-8")}
    if not files:
        return {}
    page, skip = options.games / game["name"] / game["entry"], tuple(ALL_CHECK_IDS)
    request = CheckRequest(game=str(page), skip=skip, scenarios=tuple(map(str, files.values())))
    again = check_game(request, load_settings(runs=options.results / "runs"), None).result
    return {each.id: each.status == saved[each.id]["status"] for each in again.scenarios}


def failures(result: dict) -> list[dict]:
    return [each for each in result["checks"] if each["status"] in BAD]


def share(name: str, flags: list[bool]) -> None:
    print(f"  {name}: {sum(flags)} of {len(flags)}" + (f" ({sum(flags) / len(flags):.0%})" if flags else ""))


def report(games: list[dict]) -> None:
    sound = [game["result"] for game in games if game["sound"]]
    faulty = [game["result"] for game in games if not game["sound"]]
    findable = [game["result"] for game in games if not game["sound"] and game["faults"] != ["unwinnable"]]
    share("sound games with a failed or blocked check", [bool(failures(each)) for each in sound])
    share("faulty games with a failed check", [bool(failures(each)) for each in findable])
    share("pairs in which the sound game scores more", [a["score"] > b["score"] for a, b in product(sound, faulty)])
    reached = [{each["id"]: each["reached"] for each in result["milestones"]} for result in sound]
    for name in ("score", "lose", "restart"):
        share(f"`{name}` reached", [each[name] for each in reached if name in each])
    deep = [[each[name] for name in ("progress", "win") if name in each] for each in reached]
    share("`progress` or `win` reached", [any(each) for each in deep if each])
    share("scenarios that replay", [same for game in games for same in game["result"].get("replays", {}).values()])
    explored = [each for each in sound if each["explored"]]
    if explored:
        seconds, minutes = (
            median(each["seconds"] for each in explored),
            median(each["explored"]["minutes"] for each in explored),
        )
        peak = max(each.get("peak_mb", 0) for each in explored)
        print(
            f"  sound games: median {seconds:.0f} s and {minutes:g} minutes of game time"
            + (f"; most {peak:.0f} MB" if peak else "")
        )


def describe(game: dict) -> None:
    result = game["result"]
    marks = " ".join(f"{'+' if each['reached'] else '-'}{each['id']}" for each in result["milestones"])
    minutes = result["explored"]["minutes"] if result["explored"] else 0
    agrees = "ok  " if game["sound"] != bool(failures(result)) else "MISS"
    label, took = ",".join(game["faults"]) or "sound", f"{result['seconds']:.0f}s {minutes:g}min"
    print(f"{agrees} {game['name'][:52]:<52} {label} {result['score']:g} {took} {marks}", flush=True)
    for each in (each for each in failures(result) if each["status"] == "fail"):
        print(f"       {each['id']}: {each['detail'][:200]}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("games", type=Path)
    parser.add_argument("--part", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--explore", type=float, metavar="MINUTES")
    parser.add_argument("--cold", action="store_true", help="run the whole command for each game, and weigh it")
    parser.add_argument("--replay", action="store_true", help="also play each saved scenario by itself")
    parser.add_argument("--results", type=Path, default=Path("runs/gameplay"))
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    listed = json.loads(options.list.read_bytes())
    for part in options.part:
        games = [game for index, game in enumerate(listed) if (index % 3 == 2) == (part == "aside")]
        games = [game for game in games if not options.only or game["name"] in options.only]
        for game in games:
            kept = options.results / f"{game['name']}.json"
            game["result"] = json.loads(kept.read_bytes()) if kept.exists() else check(game, options)
            if options.replay and "replays" not in game["result"]:
                game["result"]["replays"] = replay(game, game["result"], options)
            kept.write_text(json.dumps(game["result"]), encoding="utf-8")
            describe(game)
        if games:
            print(part)
            report(games)


if __name__ == "__main__":
    main()

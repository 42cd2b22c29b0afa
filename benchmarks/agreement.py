"""How often `check` agrees with labelled games, and how long it takes. Run: python -m benchmarks.agreement GAMES"""

import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.checking import timed_check

TARGET = 0.95
AGREES = {"works": ("pass",), "broken": ("fail", "blocked")}


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="the folder that the labels' pages are in")
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("labels.json"))
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--runs", type=Path, default=Path("runs/agreement"))
    options = parser.parse_args()
    labelled, agreed, checks = Counter(), Counter(), []
    for game in json.loads(options.labels.read_bytes())["games"]:
        if options.only and game["name"] not in options.only:
            continue
        checks.append(timed := timed_check(options.games / game["page"], options.runs, "--suite", game["suite"]))
        print(f"{game['name']:<26} {timed.result['score']:>5} {timed.seconds:>5.0f} s {timed.peak_mb:>5.0f} MB")
        for label, statuses in AGREES.items():
            for name in game[label]:
                labelled[label] += 1
                agreed[label] += timed.statuses[name] in statuses
                if timed.statuses[name] not in statuses:
                    print(f"    miss: {name} is labelled {label}, got {timed.statuses[name]}: {timed.detail(name)}")
    for label, total in labelled.items():
        print(f"{label}: {agreed[label]} of {total} agree ({agreed[label] / total:.1%})")
    print(f"median {median(each.seconds for each in checks):.1f} s; most {max(each.peak_mb for each in checks):.0f} MB")
    if dead := [each.seconds for each in checks if each.statuses["starts"] != "pass"]:
        print(f"dead pages: median {median(dead):.1f} s")
    return int(any(agreed[label] < TARGET * total for label, total in labelled.items()))


if __name__ == "__main__":
    raise SystemExit(main())

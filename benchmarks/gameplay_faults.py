"""Holds the gameplay suite to games whose faults are known. Run: python -m benchmarks.gameplay_faults

Each faulty game must fail its own check for the right reason, with a scenario that fails by itself and passes once the
game is mended. No sound game may fail any check. `--cases FOLDER` plays the builds of two larger projects instead, and
`--repeat GAME` checks one game ten times, five of them under load.
"""

import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import repeatability
from tests.checking import check, failed
from tests.explore.games import write_game
from tests.explore.games.cases import FAULTY, SOUND
from tests.explore.verdicts import mistakes, reached, replayed

# The folders of the builds, each with the check that fails and words of its reason.
PROJECTS = {
    "platformer-whole": {},
    "platformer-score": {"score": "A dead score"},
    "platformer-restart": {"restart": "A bad restart"},
    "platformer-lastcoin": {"no_errors": "The game threw"},
    "platformer-nofloor": {"fair_start": "An unfair start"},
    "platformer-nomove": {"controls": "A dead control"},
    "cards-whole": {},
    "cards-nodrop": {"controls": "A dead control"},
}


def judge(folder: Path, name: str, game: Path, expected: dict[str, str], explore: float | None) -> bool:
    began = time.monotonic()
    result, run = check(folder, game, suite="gameplay", explore=explore, skip=("smooth",))
    seconds, wrong = time.monotonic() - began, mistakes(result, expected)
    wrong += [f"`{each}` was not reached" for each in SOUND.get(name, "").split() if each not in reached(result)]
    if name != "orchard unrepeatable":
        saved = [each for each in result.checks if each.scenario]
        again = replayed(folder, game, run, saved)
        wrong += [
            f"the scenario of `{each.id}` gave {again[each.id]}" for each in saved if again[each.id] != each.status
        ]
    if name in FAULTY:
        mended = write_game(folder / "mended", name.rpartition(" ")[0])
        faults = [each for each in result.checks if each.id in failed(result)]
        again = replayed(folder, mended, run, faults)
        wrong += [f"the scenario of `{each}` fails on the mended game" for each in again if again[each] != "pass"]
    minutes = result.explored.minutes if result.explored else 0
    print(f"{'MISS' if wrong else 'ok':<5}{name:<26}{seconds:>4.0f} s {minutes:>5g} min  {' '.join(reached(result))}")
    for line in (*wrong, *(result.explored.limits if result.explored else ())):
        print(f"       {line}", flush=True)
    return not wrong


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="play the games that have one of these switches")
    parser.add_argument("--explore", type=float, metavar="MINUTES")
    parser.add_argument("--cases", type=Path, metavar="FOLDER")
    parser.add_argument("--repeat", metavar="GAME", help='a folder, or one of the small games, such as "orchard nan"')
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the games and their runs here")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if game := options.repeat:
            return repeatability.repeat(Path(game) if Path(game).exists() else write_game(folder / "game", game))
        games = PROJECTS if options.cases else FAULTY | {name: {} for name in SOUND}
        right = []
        for name, expected in games.items():
            if not options.only or name.split()[-1] in options.only:
                own = folder / name.replace(" ", "-")
                game = options.cases / name if options.cases else write_game(own / "game", name)
                right.append(judge(own, name, game, expected, options.explore))
    print(f"{sum(right)} of {len(right)} games were judged rightly")
    return int(not all(right))


if __name__ == "__main__":
    raise SystemExit(main())

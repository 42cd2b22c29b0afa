"""Whether scenarios with no pixel coordinates catch planted faults. Run: python -m benchmarks.cases FOLDER [GAME ...]

The folder holds builds of a Phaser platformer and a React card game, named as in `platformer-nojump`. The scenarios are
in `cases/`. All of them are played on each sound build, and on a faulty one the scenario that should catch it.
"""

import sys
from pathlib import Path

from playproof.browser.game import locate_game
from playproof.config.settings import Settings
from playproof.scenario.parser import read_scenario
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.suites.scenarios import game_setup

SCENARIOS = Path(__file__).with_name("cases")
# For each build, the scenario that should fail on it. The others are sound.
CATCHES = {
    "platformer": {
        **{"whole": None, "canvas": None, "nomove": "runs", "nojump": "jumps", "nofloor": "stands", "hole": "no-holes"},
        **{"score": "scores", "mute": "sounds", "lastcoin": "wins", "restart": "restarts", "save": "saves"},
        "fps": "fast-screen",
    },
    "cards": {
        **{"whole": None, "pointer": None, "nodrop": "drops", "pointer-nodrop": "drops", "score": "scores"},
        **{"save": "saves", "wide": "phone"},
    },
}


def main(folder, *only):
    wrong = 0
    for game, builds in CATCHES.items():
        scenarios = {file.stem: read_scenario(file, ()) for file in sorted((SCENARIOS / game).glob("*.scenario"))}
        assert not any("X" in step.values for each in scenarios.values() for step in each.steps)
        for build, catcher in builds.items():
            if only and not {game, f"{game}-{build}"} & set(only):
                continue
            names = [catcher] if catcher else list(scenarios)
            with GameRunner(game_setup(locate_game(str(Path(folder, f"{game}-{build}"))), Settings()), 1) as runner:
                played = runner.play([PlaybackRequest(scenarios[name], picture=False) for name in names])
            for name, each in zip(names, played, strict=True):
                right = each.holds is (catcher is None)
                wrong += not right
                print("right" if right else "WRONG", f"{game}-{build}", name, each.holds, each.detail, flush=True)
    print(f"{wrong} wrong verdicts")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

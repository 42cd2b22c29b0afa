"""A scripted player on Freedoom's maps, and what play costs. Run: python -m benchmarks.maps"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from benchmarks.episodes import each, play
from playproof.play.doom.level.wads import stock_maps
from playproof.play.request import EpisodeSetup

EARLY = [f"e1m{number}" for number in range(1, 9)] + [f"map{number:02}" for number in range(1, 13)]


def spread(values, unit):
    low, middle, high, top = np.percentile(values, [0, 50, 95, 100])
    return f"least {low:.1f}, median {middle:.1f}, 95th percentile {high:.1f}, most {top:.1f} {unit}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", help="all 68 for the reference player, and the first 20 for the others")
    parser.add_argument("--player", default="reference")
    parser.add_argument("--observation", default="2i")
    parser.add_argument("--monsters", action="store_true")
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, to count tokens with; needs tokenizers 1.0")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    knows = options.player == "reference"
    given = {"monsters": options.monsters, "observation": options.observation, "decisions": 2000 if knows else 300}
    maps = options.maps or (stock_maps() if knows else EARLY)
    played = each(play, [(EpisodeSetup(level=name, **given), options.player, False) for name in maps], options.jobs)
    for it in played:
        print(f"{it.level:<6} {it.ending:<17} {it.decisions:>4} decisions {it.game_seconds:>5.0f} s", dict(it.outcomes))
    print(f"finished {sum(it.ending == 'completed' for it in played)} of {len(played)}")
    print(f"speed: {sum(it.game_seconds for it in played) / sum(it.seconds for it in played):.1f} times real time")
    print("speed by map:", spread([it.game_seconds / it.seconds for it in played], "times"))
    print("observation:", spread([ms for it in played for ms in it.observations], "ms"))
    print("ready:", spread([it.ready for it in played], "s"))
    print("memory, with the engine:", spread([it.megabytes for it in played], "MB"))
    if options.tokenizer:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(options.tokenizer)).compile()
        encoded = tokenizer.encode_batch([text for it in played for text in it.texts])
        sizes = np.array([len(it.ids) for it in encoded])
        print("observation:", spread(sizes, "tokens"), f"({np.mean(sizes < 600):.0%} under 600)")


if __name__ == "__main__":
    main()

"""Scripted players on season 1, by difficulty or by profile. Run: python -m benchmarks.season"""

from argparse import ArgumentParser
from itertools import product
from statistics import fmean

from benchmarks.episodes import each, play
from playproof.play.doom.missions.library import SEASONS
from playproof.play.request import EpisodeSetup


def play_seed(job):
    """All the episodes of one mission and seed share a process, so that its anchor time is found once."""
    level, seed, rows = job
    setups = (
        (
            EpisodeSetup(
                level=level, seed=seed, difficulty=difficulty, observation=profile, decisions=300 if knows else None
            ),
            name,
        )
        for name, difficulty, profile in rows
        for knows in [name == "reference"]
    )
    return [play((setup, name, name != "reference")) for setup, name in setups]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--player", nargs="+", default=["reference"])
    parser.add_argument("--difficulty", nargs="+", default=["normal"])
    parser.add_argument("--observation", nargs="+", default=["2i"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    rows = list(product(options.player, options.difficulty, options.observation))
    jobs = [(level, seed, rows) for level in SEASONS[1] for seed in range(options.seeds)]
    results = each(play_seed, jobs, options.jobs, fresh=False)
    print(f"{'':<24}", *(f"{level:>15}" for level in SEASONS[1]), "   mean   won")
    for row, played in zip(rows, zip(*results, strict=True), strict=True):
        scores = {it.level: [] for it in played}
        for it in played:
            scores[it.level].append(100 * (it.ending == "completed") if it.score is None else it.score)
        means = [fmean(of_level) for of_level in scores.values()]
        won = f"{sum(it.ending == 'completed' for it in played)}/{len(played)}"
        print(f"{' '.join(row):<24}", *(f"{mean:>15.1f}" for mean in means), f"{fmean(means):>7.1f} {won:>7}")
        for it in played if row[0] == "reference" else ():
            if it.ending != "completed":
                print(f"  lost {it.level} at seed {it.seed}: {it.ending}")


if __name__ == "__main__":
    main()

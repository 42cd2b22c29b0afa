"""How often the leaderboard's intervals hold, how wide they are, and what its ranks can tell apart.

Run: python -m benchmarks.intervals
"""

from itertools import combinations, product

import numpy as np

from playproof.results.leaderboard.ranking import rank
from playproof.results.leaderboard.ratings import AVERAGE, POINTS, Ratings
from playproof.results.leaderboard.statistics import difference, estimate, with_pairing
from playproof.results.leaderboard.votes import Choice, Vote

RUNS = (3, 5, 10)


def lumps(values, chances):
    return lambda rng, n: rng.choice(values, n, p=chances), np.dot(values, chances)


def beta(a, b):
    return lambda rng, n: 100 * rng.beta(a, b, n), 100 * a / (a + b)


def around(mean, deviation=10):
    size = mean * (100 - mean) / deviation**2 - 1
    return beta(size * mean / 100, size * (1 - mean / 100))


# Each is a way to draw n scores, and their true mean.
SHAPES = {
    "0 or 100, evenly": lumps([0, 100], [0.5, 0.5]),
    "0 or 100, 100 four times in five": lumps([0, 100], [0.2, 0.8]),
    "0 or 100, 100 once in ten": lumps([0, 100], [0.9, 0.1]),
    "skewed": beta(0.5, 3),
    "near the top": lumps([100, 92.9, 85.7, 0], [0.7, 0.15, 0.1, 0.05]),
    "bell-shaped": around(60),
}
SEASON = [SHAPES[name] for name in list(SHAPES)[:5]]


def play(rng, missions, runs):
    """`runs` is a count, or one for each mission."""
    counts = np.broadcast_to(runs, len(missions))
    drawn = (draw(rng, count).tolist() for (draw, _), count in zip(missions, counts, strict=True))
    return {(str(case), seed): value for case, values in enumerate(drawn) for seed, value in enumerate(values)}


def mean_of(cells):
    return estimate(((case, value) for (case, _), value in cells.items()), 0, 100)


def coverage(missions, runs, trials):
    """The share of intervals that hold the truth, and their mean width."""
    rng, truth = np.random.default_rng(0), np.mean([mean for _, mean in missions])
    bounds = np.array([(it.low(), it.high()) for it in (mean_of(play(rng, missions, runs)) for _ in range(trials))])
    return np.mean((bounds[:, 0] <= truth) & (truth <= bounds[:, 1])), np.mean(bounds[:, 1] - bounds[:, 0])


def ranges(entrants):
    entrants = {str(id): cells for id, cells in enumerate(entrants)}
    means = {id: mean_of(cells) for id, cells in entrants.items()}

    def less(one, other):
        return with_pairing(difference(means[one], means[other]), entrants[one], entrants[other], 100)

    return rank(sorted(means, key=lambda id: -means[id].mean), less, 100).ranges


def winners(entrants, runs, trials):
    """The share of tables in which any entrant is clearly better than another, and that in which the first is best."""
    rng = np.random.default_rng(0)
    tables = [ranges([play(rng, missions, runs) for missions in entrants]) for _ in range(trials)]
    beaten = [any(best > 1 for best, _ in table.values()) for table in tables]
    return np.mean(beaten), np.mean([table["0"] == (1, 1) for table in tables])


def voting(strengths, builds, votes, trials):
    """The ratings' coverage and width, and the share of tables with any winner. Strengths are in log odds."""
    rng, held, widths, won = np.random.default_rng(0), [], [], []
    strengths = {str(id): strength for id, strength in enumerate(strengths)}
    entrants = {f"{entrant} {build}": entrant for entrant in strengths for build in range(builds)}
    pairs = [pair for pair in combinations(entrants, 2) if entrants[pair[0]] != entrants[pair[1]]]
    for _ in range(trials):
        worth, cast = {run: rng.normal(strengths[entrant]) for run, entrant in entrants.items()}, []
        for left, right in (pairs[each] for each in rng.integers(len(pairs), size=votes)):
            choice = Choice.LEFT if rng.logistic() < worth[left] - worth[right] else Choice.RIGHT
            cast.append(Vote(ballot="", left=left, right=right, choice=choice))
        ratings = Ratings(cast, entrants)
        rated = {entrant: ratings.rating(entrant) for entrant in ratings.counts}
        average = np.mean([strengths[entrant] for entrant in rated])
        held += [it.low() <= AVERAGE + POINTS * (strengths[id] - average) <= it.high() for id, it in rated.items()]
        widths += [it.high() - it.low() for it in rated.values()]
        order = sorted(rated, key=lambda id: -rated[id].mean)
        won.append(any(best > 1 for best, _ in rank(order, ratings.difference, None).ranges.values()))
    return np.mean(held), np.mean(widths), np.mean(won)


def main():
    print(f"Coverage (and width) of 4,000 intervals, with {RUNS} runs")
    for name, missions in {**{name: [shape] for name, shape in SHAPES.items()}, "a season": SEASON}.items():
        print(f"  {name}:", *("{:.1%} ({:.0f})".format(*coverage(missions, runs, 4000)) for runs in RUNS))
    print("  a season, played unevenly: {:.1%} ({:.0f})".format(*coverage(SEASON, (1, 10, 3, 2, 5), 4000)))
    tasks = (SEASON * 5)[:24]
    print(
        "  24 tasks, with 1 and 3 runs:", *("{:.1%} ({:.0f})".format(*coverage(tasks, runs, 4000)) for runs in (1, 3))
    )
    print(f"False winners in 400 tables of ten equal entrants, with {RUNS} runs")
    alike = {name: [[shape]] * 10 for name, shape in SHAPES.items()}
    alike["always 80, or 100 four times in five"] = [[lumps([80], [1])], [lumps([0, 100], [0.2, 0.8])]] * 5
    for name, entrants in {**alike, "a season": [SEASON] * 10}.items():
        print(f"  {name}:", *(f"{winners(entrants, runs, 400)[0]:.1%}" for runs in RUNS))
    print("  0 or 100, evenly, with 50 runs: {:.1%}".format(winners(alike["0 or 100, evenly"], 50, 400)[0]))
    print("The best entrant is named in 200 tables, with 5, 10, 20 and 50 runs, of scores that deviate by 10")
    for (best, others), count in product([(90, 20), (80, 40), (70, 50)], (2, 10)):
        entrants = [[around(best)], *[[around(others)]] * (count - 1)]
        shares = (f"{winners(entrants, runs, 200)[1]:.0%}" for runs in (5, 10, 20, 50))
        print(f"  {best} against {count - 1} at {others}:", *shares)
    print("Ratings of ten entrants with five builds each, in 200 tables: coverage (width), and tables with a winner")
    for (name, strengths), votes in product({"equal": [0] * 10, "spread": np.linspace(-2, 2, 10)}.items(), (30, 300)):
        print("  {}, {} votes: {:.1%} ({:.0f}), {:.1%}".format(name, votes, *voting(strengths, 5, votes, 200)))


if __name__ == "__main__":
    main()

"""Generated missions on paper: what a seed draws, and that it is fair."""

import re
from dataclasses import replace
from itertools import permutations, product
from random import Random

import pytest

from playproof.config.canary import CANARY
from playproof.errors import UsageError
from playproof.play.assignment import Difficulty
from playproof.play.catalogue import list_levels, open_level
from playproof.play.doom.missions.library import SEASONS, source_of
from playproof.play.generated.proof import MissionProof, UnfairMissionError
from playproof.play.generated.puzzles.lockers import LockersPuzzle
from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.roster import RosterPuzzle
from playproof.play.generated.puzzles.valves import ValvesPuzzle
from playproof.play.generated.records import AmendmentCondition, RecordEntry, solve_entries, standing
from playproof.play.generated.site import FeatureKind, SiteFeature
from playproof.play.generated.text import briefing
from playproof.play.request import EpisodeSetup
from tests.playing import DEPOT


def drawn(level="mint", seed=0, difficulty="hard"):
    return open_level(EpisodeSetup(level=str(level), seed=seed, difficulty=difficulty)).mission


def test_season_2_is_listed_and_carries_the_canary():
    assert [level.id for level in list_levels() if level.season == 2] == list(SEASONS[2])
    assert all(CANARY in source_of(level).text for level in SEASONS[2])
    assert CANARY in briefing(drawn())


def test_the_seed_draws_the_doors_the_objectives_and_where_the_keys_are():
    missions = [drawn(seed=seed, difficulty="normal") for seed in range(6)]
    assert len({frozenset(mission.site.doors) for mission in missions}) == 6
    assert len({tuple(puzzle.topic for puzzle in mission.puzzles) for mission in missions}) > 3
    assert len({feature.kind for mission in missions for feature in mission.site.features if feature.card}) > 1


@pytest.mark.parametrize("difficulty", Difficulty)
def test_the_proof_wins_and_there_are_too_few_rounds_to_kill_every_guard_on_hard(difficulty):
    mission = drawn(difficulty=difficulty)
    proof = MissionProof(mission)
    for number, puzzle in enumerate(mission.puzzles):
        assert [proof.solutions[number]] == puzzle.solve([line.meaning for line in puzzle.lines])
    if difficulty is Difficulty.HARD:
        assert mission.start.rounds + sum(feature.rounds for feature in mission.site.features) < 0
        assert mission.budget - len(proof.steps) == 1


def test_the_proof_fails_a_mission_that_is_short_of_anything():
    mission = drawn()
    steps = len(MissionProof(mission).steps)
    record = next(it for it in mission.route if isinstance(it, SiteFeature) and it.kind is FeatureKind.RECORD)
    placing = next(number for number, puzzle in enumerate(mission.puzzles) if puzzle.topic == "valves")
    valves = {it.number for it in mission.site.features if it.puzzle == placing}
    with_three_lines = {
        number: [entry for entry in entries if number not in valves or entry.number <= 3]
        for number, entries in mission.records.items()
    }
    for change, cause in [
        ({"budget": steps - 1}, "decisions run out"),
        ({"start": mission.start._replace(health=mission.start.health - 3)}, "player dies"),
        ({"start": mission.start._replace(rounds=mission.start.rounds - 1)}, "rounds run out"),
        ({"route": tuple(step for step in mission.route if step is not record)}, "is unread"),
        ({"records": with_three_lines}, "exactly one solution"),
    ]:
        with pytest.raises(UnfairMissionError, match=cause):
            MissionProof(replace(mission, **change))


def test_lines_as_first_written_do_not_give_the_answer_and_later_puzzles_turn_on_earlier_ones():
    mission = drawn()
    proof = MissionProof(mission)
    for number, puzzle in enumerate(mission.puzzles):
        records = [it.number for it in mission.site.features if it.puzzle == number and it.kind is FeatureKind.RECORD]
        entries = [entry for record in records for entry in mission.records[record]]
        careless = solve_entries(puzzle, standing([entry for entry in entries if not entry.day], {}))
        assert proof.answers[number] not in map(puzzle.answer, careless)
        assert bool(number) == any(entry.condition for entry in entries)


def test_the_latest_valid_amendment_stands():
    def entry(day, shift=None):
        return RecordEntry(1, PuzzleLine("", None), day, shift and AmendmentCondition(0, "Ito", shift, ""))

    entries = [entry(9, shift=1), entry(0), entry(5, shift=2), entry(3)]
    assert [standing(entries, {0: {"Ito": shift}})[0].day for shift in (1, 2, 3)] == [9, 5, 3]


# What the English says, written apart from the solver's own tests.
CLAUSES = {
    r"(.+) (?:comes somewhere before|has an earlier shift than) (.+)": lambda a, b: a < b,
    r"(.+) (?:comes immediately before|has the shift just before that of) (.+)": lambda a, b: b - a == 1,
    r"(.+) and (.+) are not neighbours": lambda a, b: b - a not in (1, -1),
    r"(.+) and (.+) (?:are neighbours|have consecutive shifts, in either order)": lambda a, b: b - a in (1, -1),
    r"exactly one \w+ lies between (?:those of )?(.+) and (.+)": lambda a, b: b - a in (2, -2),
    r"(.+) has an odd-numbered \w+": lambda a: a in (1, 3, 5),
    r"(.+) is not (.+)": lambda a, b: a != b,
    r"(.+) is (.+)": lambda a, b: a == b,
}


def reading_of(text):
    if found := re.fullmatch(r"if (.+), then (.+)", text):
        one, other = map(reading_of, found.groups())
        return lambda places: other(places) or not one(places)
    if found := re.fullmatch(r"either (.+), or (.+), or both", text):
        one, other = map(reading_of, found.groups())
        return lambda places: one(places) or other(places)
    names, test = next((found.groups(), test) for form, test in CLAUSES.items() if (found := re.fullmatch(form, text)))
    return lambda places: test(*(places[name] for name in names))


@pytest.mark.parametrize(("kind", "seed"), list(product((RosterPuzzle, ValvesPuzzle), range(4))))
def test_trying_every_arrangement_against_the_english_finds_the_solvers_solution_alone(kind, seed):
    puzzle = kind(Random(seed), PuzzleSize.MEDIUM)
    [solution] = puzzle.solve([line.meaning for line in puzzle.lines])
    size, readings = len(puzzle.candidates), [reading_of(line.text.lower()[:-1]) for line in puzzle.lines]
    orders = product(permutations(range(1, size + 1)), repeat=len(solution) // size)
    worlds = (dict(zip(map(str.lower, solution), sum(order, ()), strict=True)) for order in orders)
    fitting = [list(world.values()) for world in worlds if all(holds(world) for holds in readings)]
    assert fitting == [list(solution.values())]


def test_each_move_of_the_lockers_does_what_it_says():
    puzzle = LockersPuzzle(Random(0), PuzzleSize.LARGE)
    [first] = puzzle.solve([])
    for line in puzzle.lines:
        row, text = [None, *sorted(first, key=first.get)], line.text
        numbers = list(map(int, re.findall(r"\d+", text)))
        places = [first[word] for word in re.findall(r"\w+", text) if word in first]
        if "reverse" in text:
            row[numbers[0] : numbers[1] + 1] = reversed(row[numbers[0] : numbers[1] + 1])
        elif "everything" in text:
            row[1:] = [row[9], *row[1:9]] if places[0] % 2 else [*row[2:], row[1]]
        elif "All at once" in text:
            a, b, _, c, *_ = numbers
            row[b], row[c], row[a] = row[a], row[b], row[c]
        else:
            a, b = numbers[:2] or places
            if "lower-numbered" in text and places[0] > places[1]:
                a, b = numbers[2:]
            elif "locker after" in text:
                a, b = places[0], 1 if places[1] == 9 else places[1] + 1
            row[a], row[b] = row[b], row[a]
        assert line.meaning(first) == {name: row.index(name) for name in first}, text


def test_a_secret_changes_the_mission_and_private_missions_share_their_season(tmp_path):
    recipe = 'format = 2\ntitle = "Mine"\nbrief = "Get out."\nseason = "ours"\npuzzles = ["lockers"]\n'
    texts = [f'{recipe}secret = "a"', f'{recipe}secret = "b"', f'season = "ours"\n{DEPOT.read_text()}']
    levels = []
    for number, text in enumerate(texts):
        (path := tmp_path / f"{number}.toml").write_text(text)
        levels.append(open_level(EpisodeSetup(level=str(path), difficulty="easy")))
    assert levels[0].mission.site != levels[1].mission.site
    assert [puzzle.topic for puzzle in levels[0].mission.puzzles] == ["lockers"]
    assert {level.facts()["season"] for level in levels} == {"ours"}
    assert len({level.facts()["mission"] for level in levels}) == 3


@pytest.mark.parametrize("line", ['puzzles = ["sudoku"]', "guards = 2", 'season = "2"', 'start = "yard"'])
def test_a_bad_recipe_is_refused_with_its_file_and_key(tmp_path, line):
    (path := tmp_path / "bad.toml").write_text(f'format = 2\ntitle = "Mine"\nbrief = "Get out."\n{line}')
    with pytest.raises(UsageError, match=f"bad.toml.*{line.split()[0]}"):
        open_level(EpisodeSetup(level=str(path)))

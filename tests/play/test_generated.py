"""Generated missions on paper: what a seed draws, and that it is fair."""

import re
from dataclasses import replace
from itertools import chain, combinations, permutations, product
from random import Random

import pytest

from playproof.config.canary import CANARY
from playproof.errors import UsageError
from playproof.play.assignment import Difficulty
from playproof.play.catalogue import list_levels, open_level
from playproof.play.doom.missions.library import SEASONS, source_of
from playproof.play.generated.drawing import PUZZLES
from playproof.play.generated.features import FeaturePlacer
from playproof.play.generated.floor_plan import draw_floor_plan
from playproof.play.generated.proof import MissionProof, UnfairMissionError
from playproof.play.generated.puzzles import breakers, roster, valves, witnesses
from playproof.play.generated.puzzles.lockers import LockersPuzzle
from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.roster import RosterPuzzle
from playproof.play.generated.puzzles.valves import ValvesPuzzle
from playproof.play.generated.recipe import TIERS
from playproof.play.generated.records import AmendmentCondition, RecordEntry, solve_entries, standing, write_records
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
    sites = [drawn(seed=seed, difficulty="easy").site for seed in range(15)]
    holders = {feature.kind for site in sites for feature in site.features if feature.card}
    assert holders == {FeatureKind.KEY_BOX, FeatureKind.GUARD, FeatureKind.CHOICE}


@pytest.mark.parametrize("difficulty", Difficulty)
def test_the_proof_wins_and_there_are_too_few_rounds_to_kill_every_guard_on_hard(difficulty):
    mission = drawn(difficulty=difficulty)
    proof = MissionProof(mission)
    for number, puzzle in enumerate(mission.puzzles):
        assert [proof.solutions[number]] == puzzle.solve([line.meaning for line in puzzle.lines])
    if difficulty is Difficulty.HARD:
        assert mission.start.rounds + sum(feature.rounds for feature in mission.site.features) < 0
        assert mission.budget == len(proof.steps)


def test_the_proof_fails_a_mission_that_is_short_of_anything():
    mission = drawn()
    steps = len(MissionProof(mission).steps)
    record = next(it for it in mission.route if isinstance(it, SiteFeature) and it.kind is FeatureKind.RECORD)
    placing = next(number for number, puzzle in enumerate(mission.puzzles) if puzzle.topic == "valves")
    its_own = {it.number for it in mission.site.features if it.puzzle == placing}
    with_three_lines = {
        number: [entry for entry in entries if number not in its_own or entry.number <= 3]
        for number, entries in mission.records.items()
    }
    for change, cause in [
        ({"budget": steps - 1}, "decisions run out"),
        ({"start": mission.start._replace(health=mission.start.health - 1)}, "player dies"),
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
    if found := re.fullmatch(r"at least one of these is true: (.+)", text):
        readings = list(map(reading_of, found[1].split("; ")))
        return lambda places: any(holds(places) for holds in readings)
    if found := re.fullmatch(r"if (.+), then (.+)", text):
        one, other = map(reading_of, found.groups())
        return lambda places: other(places) or not one(places)
    if found := re.fullmatch(r"either (.+), or (.+), or both", text):
        one, other = map(reading_of, found.groups())
        return lambda places: one(places) or other(places)
    names, test = next((found.groups(), test) for form, test in CLAUSES.items() if (found := re.fullmatch(form, text)))
    return lambda places: test(*(places[name] for name in names))


@pytest.fixture
def shrunk(monkeypatch):
    """Puzzles of the huge size get the hardest kinds of line, and few enough candidates to try every answer."""
    for module, smaller in ((roster, (4, 2)), (valves, (6, 3)), (breakers, (11, 5, 5)), (witnesses, (11, 5))):
        monkeypatch.setattr(module, "SIZES", [*module.SIZES[: PuzzleSize.HUGE], (*smaller, module.SIZES[-1][-1])])


@pytest.mark.usefixtures("shrunk")
@pytest.mark.parametrize("size", [PuzzleSize.MEDIUM, PuzzleSize.HUGE])
@pytest.mark.parametrize(("kind", "seed"), list(product((RosterPuzzle, ValvesPuzzle), range(4))))
def test_trying_every_arrangement_against_the_english_finds_the_solvers_solution_alone(kind, seed, size):
    puzzle = kind(Random(seed), size)
    [solution] = puzzle.solve([line.meaning for line in puzzle.lines])
    size, readings = len(puzzle.candidates), [reading_of(line.text.lower()[:-1]) for line in puzzle.lines]
    orders = product(permutations(range(1, size + 1)), repeat=len(solution) // size)
    worlds = (dict(zip(map(str.lower, solution), sum(order, ()), strict=True)) for order in orders)
    fitting = [list(world.values()) for world in worlds if all(holds(world) for holds in readings)]
    assert fitting == [list(solution.values())]


@pytest.mark.usefixtures("shrunk")
@pytest.mark.parametrize(("size", "seed"), list(product((PuzzleSize.MEDIUM, PuzzleSize.HUGE), range(3))))
def test_only_the_right_breakers_leave_the_lamps_as_the_goal_says(size, seed):
    puzzle = breakers.BreakersPuzzle(Random(seed), size)
    cycle = re.findall(r"from (\w+) to", puzzle.premise) or ["dark", "lit"]
    groups = re.findall(r"lamps ([\d, and]+) (lit|green|amber|red|blue)", puzzle.goal)
    wanted = {lamp: state for lamps, state in groups for lamp in re.findall(r"\d+", lamps)}

    def shining(thrown):
        lamps = re.findall(r"\d+", " ".join(line.text for line in puzzle.lines for name in thrown if name in line.text))
        return {lamp: state for lamp in lamps if (state := cycle[lamps.count(lamp) % len(cycle)]) != "dark"}

    fitting = [thrown for thrown in combinations(puzzle.candidates, puzzle.picks) if shining(thrown) == wanted]
    assert fitting == [puzzle.answer(puzzle.solution)]


# Whether each saying is true, given how many of the people in it are honest.
SAYINGS = {
    r"\w+ is a liar": lambda honest: not honest,
    r"\w+ is honest": bool,
    r".* both honest or both liars": lambda honest: honest != 1,
    r"At least one of \w+ and \w+ is a liar": lambda honest: honest < 2,
    r"Exactly one .* honest": lambda honest: honest == 1,
    r"Exactly two .* honest": lambda honest: honest == 2,
    r"An odd number .* honest": lambda honest: honest % 2 == 1,
    r"At least three .* honest": lambda honest: honest >= 3,
    r"Either two or three .* honest": lambda honest: 2 <= honest <= 3,
    r"Either one or three .* honest": lambda honest: honest in (1, 3),
}


@pytest.mark.usefixtures("shrunk")
@pytest.mark.parametrize("size", [PuzzleSize.SMALL, PuzzleSize.MEDIUM, PuzzleSize.LARGE, PuzzleSize.HUGE])
def test_only_the_right_witnesses_can_be_the_honest_ones(size):
    def agrees(line, honest):
        speaker, said = re.fullmatch(r'(\w+) says: "(.+)\."', line.text).groups()
        [test] = (test for form, test in SAYINGS.items() if re.fullmatch(form, said))
        return test(len(set(honest) & set(re.findall(r"\w+", said)))) == (speaker in honest)

    for seed in range(3):
        puzzle = witnesses.WitnessesPuzzle(Random(seed), size)
        sets = combinations(puzzle.candidates, puzzle.picks)
        fitting = [honest for honest in sets if all(agrees(line, honest) for line in puzzle.lines)]
        assert fitting == [puzzle.answer(puzzle.solution)]


@pytest.mark.parametrize("kind", [breakers.BreakersPuzzle, witnesses.WitnessesPuzzle])
def test_a_puzzle_too_large_for_a_room_names_its_candidates_and_asks_only_for_those(kind):
    puzzle = kind(Random(0), PuzzleSize.EXTREME)
    named = re.split(", | and ", re.search(r"on this site are (.+?)\.", puzzle.premise)[1])
    assert named == [name.split()[-1] for name in puzzle.candidates]
    assert len(puzzle.answer(puzzle.solution)) == puzzle.picks < len(named) <= 16 < len(puzzle.lines)


def test_an_extreme_puzzle_with_two_breakers_alike_is_solved():
    """Half of the breakers then leave the same patterns again and again."""
    puzzle = breakers.BreakersPuzzle(Random(0), PuzzleSize.EXTREME)
    meanings = [line.meaning for line in puzzle.lines]
    one, other, *_ = (number for number, name in enumerate(puzzle.names) if not puzzle.solution[name])
    meanings[other] = meanings[one]
    assert puzzle.solution in puzzle.solve(meanings)


def test_a_player_who_leaves_the_extreme_puzzles_unsolved_needs_nothing_of_them():
    mission = drawn()
    assert {puzzle.topic for puzzle in mission.puzzles[3:]} < {"lockers", "breakers", "witnesses"}
    assert max(chain(*mission.turns_on)) < 3
    recipe, tier = mission.recipe, TIERS[Difficulty.HARD]
    rewarding = set()
    for random in map(Random, range(40)):
        placer = FeaturePlacer(random, draw_floor_plan(random, recipe, tier), recipe, tier)
        rewarding |= {it.puzzle for it in placer.place(mission.puzzles, mission.turns_on, 3).features if it.card}
    assert rewarding == {None, 0, 1, 2}


def test_the_lockers_moves_are_made_on_as_many_nights_as_the_briefing_says():
    puzzle = LockersPuzzle(Random(0), PuzzleSize.EXTREME)
    [contents] = puzzle.solve([])
    for _, line in product(range(int(re.search(r"each of (\d+) nights", puzzle.premise)[1])), puzzle.lines):
        contents = line.meaning(contents)
    assert contents == puzzle.solution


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
            row[1:] = [row[-1], *row[1:-1]] if places[0] % 2 else [*row[2:], row[1]]
        elif "All at once" in text:
            a, b, _, c, *_ = numbers
            row[b], row[c], row[a] = row[a], row[b], row[c]
        else:
            a, b = numbers[:2] or places
            if "lower-numbered" in text and places[0] > places[1]:
                a, b = numbers[2:]
            elif "locker after" in text:
                a, b = places[0], 1 if places[1] == len(first) else places[1] + 1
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


@pytest.mark.parametrize("kind", [RosterPuzzle, ValvesPuzzle])
def test_no_line_says_the_same_thing_twice(kind):
    random = Random(0)
    puzzle = kind(random, PuzzleSize.LARGE)
    for _ in range(1500):
        text = puzzle.other_line(random, 0).text.lower()[:-1]
        clauses = re.split(r", or |, then |; ", re.sub(r"^(if|either|at least one of these is true:) ", "", text))
        assert len({frozenset(clause.split()) for clause in clauses}) == len(clauses), text


@pytest.mark.parametrize("kind", PUZZLES.values())
def test_no_amendment_repeats_another_form_of_its_line(kind):
    random = Random(0)
    puzzle = kind(random, PuzzleSize.MEDIUM)
    for _ in range(10):
        entries = list(chain(*write_records(random, puzzle, {}, TIERS[Difficulty.HARD])))
        assert len({(entry.number, entry.line.text) for entry in entries}) == len(entries)

"""Says in words what a table is about, and what it shows."""

from collections.abc import Iterator, Mapping, Sequence

from playproof.pages.wording import plural
from playproof.results.leaderboard.tables import TableRow
from playproof.runs.records import Conditions

INPUTS = {"os": "real mouse and keyboard", "synthetic": "synthetic input"}
MARKS = {"blind": "blind to the checks", "network": "with a network", "steered": "steered by a person"}
MOST_NAMED = 3
# The suite in the era of a score that a task's hidden trials gave.
TRIALS = "trials"


def era_words(kind: str, era: Conditions, subject: str = "") -> tuple[str, str]:
    """An era's title, and the rest of its conditions. `kind` and `subject` are of a run that was scored in it."""
    first, _, rest = era.name.partition(", ")
    if kind == "play":
        return f"Playing the shooter, {first}", rest
    standing = "final scores" if era.facts.get("standing") == "final" else "scores so far"
    if "season" in era.facts and not era.season:
        return f"{'Checking' if kind == 'check' else 'Building'} games, {first}", ", ".join(_conditions(era))
    titles = {
        "build": "Building from a free prompt" if first == "free prompt" else f"Building {first}",
        "marathon": f"Marathons on {subject}, {standing}" if subject else f"Marathons, {standing}",
        "check": f"Checking {era.facts.get('family')}-{era.facts.get('tier')}" if era.season else "Checking games",
        "judge": "Judging games",
    }
    return titles.get(kind, era.name), ", ".join(_conditions(era))


def case_noun(facts: Mapping[str, object]) -> str:
    """What the cases of an era with these facts are called."""
    return "task" if facts.get("suite") == TRIALS else "level"


def case_words(cases: Sequence[str], era: Conditions) -> str:
    """What the entrants of a table were scored on."""
    if era.season:
        return f"on another version of {listed(cases)} than the one in its season's table"
    return f"on {plural(len(cases), case_noun(era.facts)) if len(cases) > MOST_NAMED + 1 else listed(cases)}"


def _conditions(era: Conditions) -> Iterator[str]:
    facts = era.facts
    if rubric := facts.get("rubric"):
        yield f"the rubric {str(rubric).rsplit(' ', 2)[0]}"
    if isinstance(limits := facts.get("limits"), dict):
        units = {"minutes": "minutes", "turns": "turns", "cost": "dollars"}
        yield from (f"up to {limits[name]:g} {unit}" for name, unit in units.items() if limits.get(name))
    if isinstance(stop := facts.get("stop"), dict) and stop.get("rounds"):
        yield f"up to {stop['rounds']} rounds"
    yield from (words for mark, words in MARKS.items() if facts.get(mark))
    if suite := facts.get("suite"):
        yield f"the {'hidden trials' if suite == TRIALS else f'{suite} checks'} of scorer {facts.get('scorer')}"
        yield INPUTS.get(str(facts.get("input")), "unknown input")
    if isinstance(skipped := facts.get("skip"), list):
        yield f"{plural(len(skipped), 'check')} left out"


def measure_name(metric: str, era: Conditions) -> str:
    """`era` is that of the scores, which for a grade names its judges."""
    panel = era.facts.get("panel")
    judges = listed(list(dict.fromkeys(map(str, panel)))) if isinstance(panel, list) else era.facts.get("judge")
    names = {
        "behaviour": "rules that hold" if era.facts.get("suite") == TRIALS else "checks passed",
        "mission": "score",
        "requirements": "requirements proved",
        "rubric": f"rubric by {judges}",
        "visual": f"looks by {judges}",
        "human": "looks by a person" if era.facts.get("of") == "visual" else "rubric by a person",
        "votes": "rating from blind votes",
    }
    return names.get(metric, metric)


def finding(ranked: Sequence[TableRow]) -> str:
    """Which entrant is best, and how sure that is."""
    if len(ranked) < 2:
        return f"Only {ranked[0].entrant.name} has a complete entry." if ranked else "No entry is complete."
    leaders = [row.entrant.name for row in ranked if row.place == 1]
    rivals = [row.entrant.name for row in ranked if row.rank == 1 and row.place != 1]
    if ranked[0].rank_worst == 1:
        return f"{leaders[0]} is best, and is clearly ahead of every other entrant."
    ahead = f"{listed(leaders)} {'is ahead' if len(leaders) == 1 else 'are level at the top'}"
    if len(leaders) == 1 and not rivals:
        return f"{ahead}, but is not yet clearly ahead of every other entrant."
    others = f"any of {len(rivals)} others" if len(rivals) > MOST_NAMED else listed(rivals)
    return f"{ahead}, but {others} may still be best." if rivals else f"{ahead}."


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)

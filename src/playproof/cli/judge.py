"""`playproof judge` and `playproof grade`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from playproof.cli import options
from playproof.suites import SUITE_NAMES

Judged = Annotated[str, Argument(metavar="GAME|RUN", help="A folder, page or URL; or a check, build or marathon.")]
RubricName = Annotated[str | None, Option("--rubric", metavar="NAME|FILE", help="minecraft, or your own TOML file.")]
Requirements = Annotated[Path | None, Option("--requirements", metavar="FILE", help="Make the rubric from this list.")]
Panel = Annotated[
    list[str] | None,
    Option("--panel", metavar="MODEL[@URL]", help="A model for the panel. Several take seats in turn."),
]
Seats = Annotated[int, Option("--seats", help="The size of the panel, from 1 to 5.")]
TesterTurns = Annotated[int, Option("--tester-turns", help="The AI play-tester's limit of requests.")]
By = Annotated[str | None, Option("--by", metavar="NAME", help="Who played it.")]


def judge(
    game: Judged,
    model: options.ModelName = None,
    against: Annotated[str | None, Option(metavar="GAME|RUN", help="Compare its looks with this one's, blind.")] = None,
    rubric: Annotated[
        str | None, Option(metavar="NAME|FILE|none", help="minecraft, your own TOML file, or none for the looks alone.")
    ] = None,
    requirements: Requirements = None,
    prompt: Annotated[str | None, Option(metavar="TEXT", help="Draft the rubric from what was asked for.")] = None,
    panel: Panel = None,
    seats: Seats = 5,
    seeds: Annotated[int, Option(help="How many worlds are graded for their looks; 0 for none.")] = 3,
    tester_turns: TesterTurns = 8,
    suite: Annotated[Literal[SUITE_NAMES] | None, Option(help="The kind of game, if no rubric says.")] = None,  # type: ignore[valid-type]
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    timeout: options.Timeout = None,
    seed: options.Seed = None,
    label: options.Label = None,
    input: options.Input = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Have models play a game, grade its looks from 0 to 10, and score it on a rubric from 0 to 100."""
    from playproof.cli.output import progress, show
    from playproof.config.settings import load_settings

    settings = load_settings(
        model=model, base_url=base_url, effort=effort, timeout=timeout, seed=seed, label=label, input=input, runs=runs
    )
    with progress() as watcher:
        from playproof.judge.kind import JUDGE, JudgeOptions, start_judge
        from playproof.results.subjects import find_subject

        subject, other = find_subject(game, settings.runs), find_subject(against, settings.runs) if against else None
        asked = JudgeOptions(
            subject, other, rubric, requirements, prompt, tuple(panel or ()), seats, seeds, tester_turns, suite
        )
        result = start_judge(asked, settings, watcher)
    show(JUDGE, result, as_json=as_json)


def grade(
    game: Judged,
    visual: Annotated[float | None, Option(help="Your grade of its looks, from 0 to 10.")] = None,
    score: Annotated[float | None, Option(help="Your score on the rubric, from 0 to 100.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Why.", show_default=False)] = "",
    by: By = None,
    label: options.Label = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Record your own grade of a game that you have played. It outranks a judge's."""
    from playproof.cli.output import show
    from playproof.config.settings import load_settings
    from playproof.judge.kind import JUDGE, record_grades
    from playproof.judge.results import HumanGrade
    from playproof.results.subjects import find_graded

    grades = [HumanGrade(of="visual", value=visual, by=by, note=note)] if visual is not None else []
    grades += [HumanGrade(of="rubric", value=score, by=by, note=note)] if score is not None else []
    settings = load_settings(runs=runs, label=label)
    show(JUDGE, record_grades(find_graded(game, settings.runs), grades, settings), as_json=as_json)

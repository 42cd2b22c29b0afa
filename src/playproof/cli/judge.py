"""`playproof judge` and `playproof grade`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from playproof.cli import options
from playproof.cli.build import Timeout

if TYPE_CHECKING:
    from playproof.judge.kind import JudgeResult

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
    suite: Annotated[Literal["voxel", "basic"] | None, Option(help="The kind of game, if no rubric says.")] = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    timeout: Timeout = None,
    seed: options.Seed = None,
    label: options.Label = None,
    input: options.Input = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Have models play a game, grade its looks from 0 to 10, and score it on a rubric from 0 to 100."""
    from playproof.check.results import Suite
    from playproof.cli.output import progress
    from playproof.config.settings import load_settings

    settings = load_settings(
        model=model, base_url=base_url, effort=effort, timeout=timeout, seed=seed, label=label, input=input, runs=runs
    )
    with progress() as watcher:
        from playproof.judge.kind import JudgeOptions, start_judge

        chosen = Suite(suite) if suite else None
        order = JudgeOptions(
            game, against, rubric, requirements, prompt, tuple(panel or ()), seats, seeds, tester_turns, chosen
        )
        result = start_judge(order, settings, watcher)
    show_judge(result, as_json=as_json)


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
    from playproof.config.settings import load_settings
    from playproof.judge.kind import record_grades
    from playproof.judge.results import HumanGrade

    grades = [HumanGrade(of="visual", value=visual, by=by, note=note)] if visual is not None else []
    grades += [HumanGrade(of="rubric", value=score, by=by, note=note)] if score is not None else []
    show_judge(record_grades(game, grades, load_settings(runs=runs, label=label)), as_json=as_json)


def show_judge(result: "JudgeResult", *, as_json: bool) -> None:
    from playproof.cli.output import print_json, say

    if as_json:
        print_json(result)
        return
    if result.winner:
        game, against, tie = result.wins.values()
        verdict = {"game": "the first looks better", "against": "the second looks better", "tie": "a tie"}[
            result.winner
        ]
        say(f"winner  {verdict}: {game} worlds to {against}, with {tie} tied")
    by_person = {each.of for each in result.human}
    for name, of, value, spread, scale in (
        ("visual", "visual", result.visual, result.visual_spread, "of 10"),
        ("score", "rubric", result.score, result.score_spread, "of 100"),
    ):
        if value is not None:
            judged = f"{result.judged[of]:g}, from {spread[0]:g} to {spread[1]:g}" if spread else None
            if of in by_person:
                say(f"{name:<8}{value:g} {scale}, by a person" + (f" (the judges gave {judged})" if judged else ""))
            elif spread:
                single = "views" if of == "visual" else "seats"
                say(f"{name:<8}{value:g} {scale} (single {single} run from {spread[0]:g} to {spread[1]:g})")
    if result.gate:
        say(f"gate    {result.gate}")
    if result.used.requests and result.score is None and not result.winner:
        say("No rubric was scored. --rubric, --requirements or --prompt gives one.")
    say(f"report  {result.report}")

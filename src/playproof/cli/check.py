"""`playproof check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from playproof.cli import options
from playproof.suites import SUITE_NAMES

if TYPE_CHECKING:
    from playproof.check.summary import CheckedGame


def check(
    games: Annotated[list[str], Argument(metavar="GAME...", help="A folder, an HTML file or a URL.")],
    suite: Annotated[
        str | None, Option(metavar="|".join([*SUITE_NAMES, "none"]), help="Left out, it is chosen by the code.")
    ] = None,
    scenario: Annotated[list[Path] | None, Option(metavar="FILE|DIR", help="Also play these scenarios.")] = None,
    shrink: Annotated[bool, Option("--shrink", help="Cut each failing scenario down to its fewest steps.")] = False,
    awkward: Annotated[bool, Option(help="Try other frame rates, small windows and a lost focus.")] = True,
    requirements: options.Requirements = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    seed: options.Seed = None,
    seeds: Annotated[int, Option(min=1, max=100, help="Check this many worlds, from --seed up.")] = 1,
    input: options.Input = None,
    skip: Annotated[list[str] | None, Option(metavar="ID,...", help="Leave these checks out.")] = None,
    query: Annotated[str | None, Option(help="The query string that runs the game's own suite.")] = None,
    allow_host: Annotated[list[str] | None, Option(metavar="HOST[:PORT]", help="Let the game reach it.")] = None,
    min_score: Annotated[float | None, Option(min=0, max=100, help="Exit 0 at this score or above.")] = None,
    baseline: Annotated[str | None, Option(metavar="RUN", help="Exit 1 only for what has got worse.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    label: options.Label = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play-test games with a real mouse and keyboard."""
    from playproof.check.kind import PassMark, check_games, check_request, read_baseline
    from playproof.check.summary import headline, summary
    from playproof.cli.output import print_json, print_lines, progress, say
    from playproof.config.settings import load_settings
    from playproof.results.junit import write_junit

    settings = load_settings(
        runs=runs, seed=seed, input=input, label=label, model=model, base_url=base_url, effort=effort
    )
    asked = {
        "suite": suite,
        "skip": [name.strip() for names in skip or () for name in names.split(",")],
        "scenarios": scenario or (),
        "query": query,
        "awkward": awkward,
        "allow_hosts": allow_host or (),
    }
    worlds = [asked | {"game": game, "seed": settings.seed + n} for game in games for n in range(seeds)]
    requests = [check_request(world, settings, "The command line") for world in worlds]
    pass_mark = PassMark(min_score, read_baseline(baseline, settings) if baseline else None)
    checks = []
    with progress() as watcher:
        for checked in check_games(requests, settings, watcher, requirements, shrinking=shrink):
            checks.append(checked)
            if len(requests) > 1:
                say(headline(checked), stderr=True)
    if as_json:
        print_json([as_value(checked) for checked in checks] if len(checks) > 1 else as_value(checks[0]))
    else:
        for checked in checks:
            print_lines(summary(checked, pass_mark.shortfalls(checked.result) + checked.unproved))
    if junit:
        write_junit(junit, checks)
    raise Exit(int(any(pass_mark.shortfalls(checked.result) or checked.unproved for checked in checks)))


def as_value(checked: "CheckedGame") -> dict[str, object]:
    asked = {"game": checked.request.game, "seed": checked.request.seed, "report": checked.report}
    return {
        "run": checked.run.path,
        **asked,
        **checked.result.model_dump(),
        "requirements": checked.requirements,
        "shrunk": checked.shrunk,
    }

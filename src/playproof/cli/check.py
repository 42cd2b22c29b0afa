"""`playproof check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from playproof.cli import options
from playproof.errors import UsageError
from playproof.suites import SUITE_NAMES

if TYPE_CHECKING:
    from playproof.check.results import CheckRequest
    from playproof.check.summary import CheckedGame


def check(
    games: Annotated[list[str], Argument(metavar="GAME...", help="A folder, an HTML file, a ZIP or a URL.")],
    suite: Annotated[
        str | None, Option(metavar="|".join([*SUITE_NAMES, "none"]), help="Left out, it is chosen by the code.")
    ] = None,
    task: Annotated[
        str | None, Option(metavar="ID", help="Score it by the trials of this task at --seed, such as crates-3.")
    ] = None,
    scenario: Annotated[list[Path] | None, Option(metavar="FILE|DIR", help="Also play these scenarios.")] = None,
    explore: Annotated[
        float | None, Option(metavar="MINUTES", min=0.01, max=20, help="Let the search work for this long.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Check again whenever a file of the project changes.")] = False,
    update_pictures: Annotated[
        bool, Option("--update-pictures", help="Make or renew the pictures that the scenarios expect.")
    ] = False,
    window: Annotated[
        str | None, Option(metavar="WxH|phone|phone-landscape", help="The window.", show_default="1280x720")
    ] = None,
    fps: Annotated[int | None, Option(metavar="N", help="The screen's frames a second.", show_default="60")] = None,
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
    baseline: Annotated[
        str | None, Option(metavar="RUN", help="Exit 1 only for what has got worse, and show the first changed frame.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    summary_file: Annotated[
        Path | None, Option("--summary", metavar="FILE", help="Also add Markdown to this, such as a CI job's summary.")
    ] = None,
    label: options.Label = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play-test games with a real mouse and keyboard."""
    from playproof.processes.pool import start_early

    start_early("playproof.check.worker")
    from playproof.check.baseline import Baseline
    from playproof.check.kind import PassMark, check_games, check_request
    from playproof.check.preparing import renew_pictures, screen_options
    from playproof.check.summary import headline, summary
    from playproof.check.watching import FileWatcher, places_of
    from playproof.cli.output import print_json, print_lines, progress, say
    from playproof.cli.watch import keep_checking
    from playproof.config.settings import load_settings
    from playproof.results.job_summary import add_summary
    from playproof.results.junit import write_junit

    if update_pictures and (watch or len(games) * seeds > 1 or not scenario):
        raise UsageError("--update-pictures needs --scenario, and takes one game and one seed, without --watch.")
    if task is not None and (seeds > 1 or baseline):
        raise UsageError("--task scores a game against one instance. Leave out --seeds and --baseline.")
    settings = load_settings(
        runs=runs, seed=seed, input=input, label=label, model=model, base_url=base_url, effort=effort
    )
    earlier = Baseline.read(baseline, settings) if baseline else None
    asked = {
        "suite": suite,
        "task": task,
        "skip": [name.strip() for names in skip or () for name in names.split(",")],
        "scenarios": scenario or (),
        "query": query,
        "awkward": awkward,
        "explore": explore,
        "clips": not watch,
        "starts": earlier.proofs if earlier else (),
        "allow_hosts": allow_host or (),
        **screen_options(window, fps),
    }
    worlds = [asked | {"game": game, "seed": settings.seed + n} for game in games for n in range(seeds)]
    pass_mark = PassMark(min_score, earlier.result if earlier else None)

    def read_requests() -> "list[CheckRequest]":
        return [check_request(world, settings, "The command line") for world in worlds]

    def check_all() -> tuple[int, list[Path]]:
        """Gives the exit code and the runs."""
        requests, checks = read_requests(), []
        after = [earlier.compare] if earlier else []
        with progress() as watcher:
            for checked in check_games(requests, settings, watcher, requirements, shrinking=shrink, after=after):
                checks.append(checked)
                if len(requests) > 1:
                    say(headline(checked), stderr=True)
        judged = [(checked, pass_mark.shortfalls(checked.result) + checked.unproved) for checked in checks]
        if as_json:
            print_json([as_value(checked) for checked in checks] if len(checks) > 1 else as_value(checks[0]))
        else:
            print_lines(line for checked, shortfalls in judged for line in summary(checked, shortfalls))
        if junit:
            write_junit(junit, checks)
        if summary_file:
            add_summary(summary_file, judged)
        return int(any(shortfalls for _, shortfalls in judged)), [checked.run.path for checked in checks]

    first = read_requests()[0]  # A mistake in the flags ends even a watch.
    if update_pictures:
        written = renew_pictures(first, settings)
        say("\n".join(f"{'updated':<12} {path}" for path in written) or "No picture was updated.", stderr=True)
    if not watch:
        raise Exit(check_all()[0])
    places = [place for game in games for place in places_of(game)]
    places += filter(None, [*(scenario or ()), requirements])
    raise Exit(keep_checking(FileWatcher(places, filter(None, [settings.runs, junit, summary_file])), check_all))


def as_value(checked: "CheckedGame") -> dict[str, object]:
    from playproof.check.results import FirstDifference

    request = checked.request
    asked = {"game": request.game, "task": request.task and request.task.id, "seed": request.seed}
    return {
        "run": checked.run.path,
        **asked,
        "report": checked.report,
        **checked.result.model_dump(),
        "requirements": checked.requirements,
        "shrunk": checked.shrunk,
        "differences": checked.run.events(FirstDifference),
    }

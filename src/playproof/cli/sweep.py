"""`playproof sweep`."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from playproof.cli import options
from playproof.errors import HarnessError, require_extra

if TYPE_CHECKING:
    from playproof.sweep.estimate import SweepEstimate
    from playproof.sweep.working import Workers


def sweep(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="A TOML file, or builds, season-2, rules, observations, deciders or iteration."),
    ],
    dry_run: Annotated[bool, Option("--dry-run", help="List the jobs, and what they will cost.")] = False,
    workers: Annotated[int | None, Option(min=1, help="Jobs at once.", show_default="one a core")] = None,
    until: Annotated[
        datetime | None,
        Option(formats=["%H:%M", "%Y-%m-%dT%H:%M"], metavar="TIME", help="Begin no job after this, such as 07:00."),
    ] = None,
    again: Annotated[list[str] | None, Option(metavar="JOB", help="Run these again: an id, or part of a name.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Ray cluster.")] = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    label: options.Label = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Run a grid of builds or episodes. Called again, it runs only what is missing."""
    from playproof.cli.output import print_json, progress, say
    from playproof.config.settings import load_settings
    from playproof.sweep.driver import Sweep
    from playproof.sweep.estimate import SweepEstimate
    from playproof.sweep.plan import read_plan
    from playproof.sweep.progress import JobStatus

    settings = load_settings(runs=runs, model=model, base_url=base_url, effort=effort, label=label)
    plan = read_plan(file, settings)
    driver = Sweep(plan, settings.runs, again or [])
    estimate = SweepEstimate.of(driver.waiting, driver.budget.left, settings.runs)
    for warning in estimate.warnings:
        say(f"warning: {warning}", stderr=True)
    if dry_run:
        _show_estimate(estimate, len(plan.jobs), as_json=as_json)
        return
    for line in estimate.cost_lines():
        say(line, stderr=True)
    with progress() as watcher:
        result = driver.run(_workers(ray, workers), _next_time(until) if until else None, watcher)
    counts = {state: sum(line.status is state for line in result.jobs) for state in JobStatus}
    if as_json:
        print_json(result)
    else:
        spent = "Its cost is not known." if estimate.unpriced and not result.cost else f"${result.cost:,.2f} spent."
        say(f"{', '.join(f'{count} {state}' for state, count in counts.items() if count)}. {spent}")
        if incomplete := sum(line.incomplete for line in result.jobs):
            say(f"Builds with a requirement that was not proved, and so incomplete: {incomplete}.")
        if counts[JobStatus.CAPPED]:
            say("A capped episode has no score. Raise `max_cost`, and the same command goes on with it.")
        if result.stopped:
            say(f"It stopped because {result.stopped}. Given more room, the same command goes on from here.")
        for score in result.seasons:
            say(str(score))
        say("`playproof leaderboard` and `playproof view` compare the results.")
    raise Exit(HarnessError.exit_code if counts[JobStatus.FAILED] else 0)


def _workers(ray: str | None, count: int | None) -> "Workers":
    from playproof.processes.capacity import browsers_at_once
    from playproof.sweep.working import Processes

    if not ray:
        return Processes(count or browsers_at_once())
    require_extra("ray")
    from playproof.sweep.cluster import Cluster

    return Cluster(ray, count)


def _next_time(given: datetime) -> datetime:
    """A bare time of day is the next one to come."""
    if given.year != 1900:
        return given
    today = datetime.combine(datetime.now(), given.time())
    return today if today > datetime.now() else today + timedelta(days=1)


def _show_estimate(estimate: "SweepEstimate", total: int, *, as_json: bool) -> None:
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table
    from playproof.pages.wording import dollars

    if as_json:
        print_json(estimate)
        return
    rows = [
        [
            *(job.id, job.name, dollars(job.likely.cost), dollars(job.judge.cost)),
            *("no limit" if most is None else f"{most:g}" for most in (job.minutes, job.cost)),
        ]
        for job in estimate.jobs
    ]
    print_table(("job", "name", "likely cost", "its judge", "most minutes", "most dollars"), rows)
    say(f"{len(estimate.jobs)} of {total} jobs are to run.")
    if estimate.hours:
        say(f"One after another, those with a limit of time take {estimate.hours:g} hours at most.")
    for line in list(estimate.cost_lines()) or ["It costs nothing."]:
        say(line)

"""`playproof verify` and `playproof rescore`."""

from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

from playproof.cli import options
from playproof.errors import UsageError

if TYPE_CHECKING:
    from playproof.runs.folder import Run

WORDS = {True: "ok", False: "fail", None: "skipped"}


def verify(
    names: options.RunNames = None,
    allow_host: options.AllowHosts = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Check runs or a bundle against their own logs, play them again with no model, and say if each score holds."""
    from tempfile import TemporaryDirectory

    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.results import verify as operation

    settings, results = load_settings(runs=runs), []
    with TemporaryDirectory() as scratch:
        bundles = [name for name in names or () if Path(name).is_file()]
        for number, bundle in enumerate(bundles):
            operation.unpack(Path(bundle), Path(scratch, str(number)))
        named = [name for name in names or () if name not in bundles]
        found, problems = _find(Path(scratch), []) if bundles else _find(settings.runs, named)
        found += _find(settings.runs, named)[0] if bundles and named else []
        for result in operation.verify_all(found, settings, allow_host or ()):
            results.append(result)
            say(f"{WORDS[result.holds]:<8} {result.run.name}: {result.detail}", stderr=as_json)
    if as_json:
        print_json(results)
    raise Exit(int(bool(problems) or any(result.holds is False for result in results)))


def rescore(
    names: options.RunNames = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Score old runs with today's scorer, and show what moved. With --model, judge judged runs again."""
    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.results import rescore as operation

    settings, results = load_settings(runs=runs, model=model, base_url=base_url, effort=effort), []
    for run in _find(settings.runs, names or [])[0]:
        results.append(result := operation.rescore(run, settings, judges=bool(model)))
        change = "" if result.after is None else f"{result.before:g} -> {result.after:g}."
        say(" ".join(filter(None, [f"{run.id}:", change, "; ".join(result.moved), result.detail])), stderr=as_json)
    if as_json:
        print_json(results)
    raise Exit(max(result.exit_code for result in results))


def _find(folder: Path, names: list[str]) -> tuple[list["Run"], list[str]]:
    from playproof.cli.output import say
    from playproof.runs.listing import read_runs

    stored, problems = read_runs(folder, names)
    for problem in problems:
        say(f"warning: {problem}", stderr=True)
    if not stored:
        raise UsageError("There are no runs there. Name a run or a bundle, or give --runs.")
    return [each.run for each in stored], problems

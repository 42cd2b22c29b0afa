"""`playproof decisions`."""

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from playproof.cli import options

decisions = Typer(no_args_is_help=True, rich_markup_mode=None, help="Export control decisions, or compare deciders.")

RunNames = Annotated[list[str] | None, Argument(metavar="[RUN]...", help="Ids or folders.", show_default="all runs")]
Deciders = Annotated[
    list[str] | None,
    Option("--decider", metavar="DECIDER", help="fixed:LEVEL, server:MODEL or provider/name. May be repeated."),
]
Cases = Annotated[list[Path] | None, Option("--cases", metavar="FILE", help="Your own cases. May be repeated.")]
Timeout = Annotated[float | None, Option("--timeout", metavar="SECONDS", help="For each answer.", show_default="10")]


@decisions.command("export")
def export(names: RunNames = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Print the logged decisions as training data, one JSON object a line."""
    from pydantic_core import to_json

    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.results.decisions import export_decisions

    examples, problems = export_decisions(names or (), load_settings(runs=runs).runs)
    for problem in problems:
        say(f"warning: {problem}", stderr=True)
    if as_json:
        print_json(examples)
    else:
        sys.stdout.buffer.writelines(to_json(example) + b"\n" for example in examples)


@decisions.command("eval")
def compare(
    deciders: Deciders = None,
    decider_url: options.DeciderUrl = None,
    cases: Cases = None,
    timeout: Timeout = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Compare deciders with the rules, on model-labelled cases."""
    from playproof.cli.output import print_json, progress, say
    from playproof.config.settings import load_settings
    from playproof.decisions.deciders import DECISION_SECONDS, open_decider
    from playproof.decisions.evaluation import BUILT_IN, evaluate, read_cases

    settings = load_settings(runs=runs, decider_url=decider_url, timeout=timeout)
    parts = [(path.stem, read_cases(path)) for path in cases or BUILT_IN]
    # The rules are always measured, as the mark to beat.
    names = dict.fromkeys(["rules", *(deciders or [settings.decider])])
    with progress() as shown, ExitStack() as stack:
        opened = [stack.enter_context(closing(open_decider(name, settings.decider_url))) for name in names]
        seconds = settings.timeout or DECISION_SECONDS
        results = [evaluate(decider, part, own, seconds, shown.doing) for decider in opened for part, own in parts]
    if as_json:
        print_json(results)
        return
    for result in results:
        say(
            f"{result.decider} on {result.part}: {result.right} of {result.cases} right ({result.accuracy:.0%}), "
            f"median {1000 * result.median_seconds:,.2f} ms"
        )
        say("  " + ", ".join(f"{name} {tally.right}/{tally.cases}" for name, tally in result.questions.items()))
        if result.unanswered:
            say(f"  warning: {result.unanswered} unanswered. The first: {result.first_failure}")

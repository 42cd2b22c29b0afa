"""`playproof marathon`, and its commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from playproof.cli import options
from playproof.cli.judge import By, Panel, Requirements, RubricName, Seats, TesterTurns

if TYPE_CHECKING:
    from playproof.runs.folder import Run

marathon = Typer(no_args_is_help=True, help="Improve one game round by round, until a stop rule fires.")

Marathon = Annotated[
    str | None, Argument(metavar="[RUN]", help="A marathon's id or folder.", show_default="the latest")
]
Rounds = Annotated[int | None, Option("--rounds", help="Stop after this many rounds, not counting round 0.")]
Target = Annotated[float | None, Option("--target", help="Stop at this score.", show_default="100")]
Minutes = Annotated[float | None, Option("--minutes", help="The ceiling of the whole marathon's active time.")]
MaxCost = Annotated[float | None, Option("--max-cost", metavar="DOLLARS", help="The ceiling of its cost.")]
TotalTokens = Annotated[int | None, Option("--total-tokens", help="The ceiling of its tokens, in and out.")]
PerPoint = Annotated[
    float | None, Option("--max-cost-per-point", metavar="DOLLARS", help="Of the next round's forecast.")
]
MinGain = Annotated[float | None, Option("--min-gain", help="A smaller gain counts to the plateau.", show_default="1")]
Plateau = Annotated[
    int | None, Option("--plateau-rounds", help="Stop after so many of those running.", show_default="3")
]
MinForecast = Annotated[float | None, Option("--min-forecast", help="Stop at a smaller forecast.", show_default="1")]
Attended = Annotated[bool | None, Option("--attended/--unattended", help="Stop whenever a review is owed.")]


@marathon.command()
def start(
    prompt: Annotated[str | None, Argument(help="What to build, unless --task says.")] = None,
    model: options.ModelName = None,
    task: Annotated[str | None, Option(metavar="NAME|DIR", help="Such as minecraft-full, or a task's folder.")] = None,
    start_from: Annotated[str | None, Option("--from", metavar="GAME", help="Begin with a copy of your game.")] = None,
    rubric: RubricName = None,
    requirements: Requirements = None,
    judge: Annotated[str | None, Option(metavar="PROVIDER/NAME", help="It must see.", show_default="--model")] = None,
    judge_url: Annotated[str | None, Option(metavar="URL", help="The address of the judge's server.")] = None,
    panel: Panel = None,
    seats: Seats = 5,
    panel_every: Annotated[int, Option(metavar="ROUNDS", help="How often the full panel sits.")] = 3,
    tester_turns: TesterTurns = 8,
    lanes: Annotated[int, Option(help="The most lanes in a round.")] = 3,
    lane_minutes: Annotated[float | None, Option(help="Each lane's limit of time.", show_default="the task's")] = None,
    max_turns: Annotated[int | None, Option(help="Each lane's limit of requests.")] = None,
    review_every: Annotated[int, Option(metavar="ROUNDS", help="How often a person's review is owed.")] = 3,
    attended: Attended = None,
    rounds: Rounds = None,
    target: Target = None,
    minutes: Minutes = None,
    max_cost: MaxCost = None,
    total_tokens: TotalTokens = None,
    max_cost_per_point: PerPoint = None,
    min_gain: MinGain = None,
    plateau_rounds: Plateau = None,
    min_forecast: MinForecast = None,
    rules: options.Rules = None,
    without: options.Without = None,
    decider: options.Decider = None,
    decider_url: options.DeciderUrl = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_tokens: options.MaxTokens = None,
    temperature: options.Temperature = None,
    top_p: options.TopP = None,
    allow_network: options.AllowNetwork = False,
    mounts: options.Mounts = None,
    unconfined: options.Unconfined = False,
    seed: options.Seed = None,
    label: options.Label = None,
    input: options.Input = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Build a game in one shot, or take yours; then plan, build and verify round after round."""
    flags = {name: value for name, value in locals().items() if value is not None}
    from playproof.cli.output import progress, show
    from playproof.config.datafiles import validate
    from playproof.config.settings import Settings, load_settings

    settings = load_settings(**{name: flags[name] for name in flags.keys() & Settings.model_fields.keys()})
    with progress() as watcher:
        from playproof.marathon.kind import MARATHON, start_marathon
        from playproof.marathon.request import MarathonOrder

        given = {name: flags[name] for name in flags.keys() & MarathonOrder.model_fields.keys()}
        result = start_marathon(validate(given, MarathonOrder, "The command line"), settings, watcher)
    show(MARATHON, result, as_json=as_json)


@marathon.command()
def resume(
    run: Marathon = None,
    attended: Attended = None,
    rounds: Rounds = None,
    target: Target = None,
    minutes: Minutes = None,
    max_cost: MaxCost = None,
    total_tokens: TotalTokens = None,
    max_cost_per_point: PerPoint = None,
    min_gain: MinGain = None,
    plateau_rounds: Plateau = None,
    min_forecast: MinForecast = None,
    base_url: options.BaseUrl = None,
    max_tokens: options.MaxTokens = None,
    timeout: options.Timeout = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Go on with a marathon, under other stop rules if you give them. Ceilings count what is already spent."""
    flags = dict(locals())
    from playproof.cli.output import progress, show
    from playproof.config.datafiles import validate
    from playproof.config.settings import Settings, load_settings
    from playproof.marathon.kind import MARATHON, resume_marathon
    from playproof.marathon.stopping import StopRules

    changes = {name: flags[name] for name in (*StopRules.model_fields, "attended")}
    limits = {name: flags[name] for name in ("minutes", "max_cost", "base_url", "max_tokens")}
    given = validate(limits, Settings, "The command line")
    with progress() as watcher:
        result = resume_marathon(_find(run, runs), given, load_settings(runs=runs, timeout=timeout), watcher, changes)
    show(MARATHON, result, as_json=as_json)


@marathon.command()
def status(run: Marathon = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Show the ledger, the open findings and the reviews that are owed."""
    from playproof.cli.output import show
    from playproof.marathon.kind import MARATHON, marathon_status

    show(MARATHON, marathon_status(_find(run, runs)), as_json=as_json)


@marathon.command()
def review(
    run: Marathon = None,
    port: options.Port = 0,
    open_browser: options.OpenBrowser = True,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play the build in your browser, beside a list of what machines could not verify, and say what you find."""
    from urllib.parse import quote

    from playproof.cli.view import show_site

    found = _find(run, runs)
    show_site(found.path.parent, f"/review/{quote(found.id)}", port=port, open_browser=open_browser, as_json=as_json)


@marathon.command()
def note(
    run: Marathon = None,
    finding: Annotated[str | None, Option(metavar="TEXT", help="A fault. It stays open until you close it.")] = None,
    feature: Annotated[str | None, Option(metavar="ID", help="The feature that the finding spoils.")] = None,
    mark: Annotated[int | None, Option(help="The most that it earns meanwhile, from 0 to 4.", show_default="0")] = None,
    scenario: Annotated[Path | None, Option(metavar="FILE", help="Play that passes once it is mended.")] = None,
    adjust: Annotated[float | None, Option(metavar="POINTS", help="Add to the score, or take from it.")] = None,
    steer: Annotated[str | None, Option(metavar="TEXT", help="A note for every later plan.")] = None,
    sign_off: Annotated[bool, Option("--sign-off", help="The review is done.")] = False,
    confirm: Annotated[list[str] | None, Option(metavar="ID", help="You have verified this yourself.")] = None,
    close: Annotated[list[int] | None, Option(metavar="NUMBER", help="Close a finding.")] = None,
    retire: Annotated[str | None, Option(metavar="ID", help="Take a scenario out of the ratchet.")] = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why it is taken out.")] = None,
    round: Annotated[int | None, Option(help="Whose build you played.", show_default="the one kept")] = None,
    by: By = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Say what you found at the controls. It outranks the judges."""
    flags = {name: value for name, value in locals().items() if value is not None and name != "scenario"}
    from playproof.cli.output import show
    from playproof.config.datafiles import validate
    from playproof.marathon.kind import MARATHON, marathon_status
    from playproof.marathon.note_taking import leave_note
    from playproof.marathon.notes import Note

    given = validate({name: flags[name] for name in flags.keys() & Note.model_fields.keys()}, Note, "The command line")
    leave_note(found := _find(run, runs), given, scenario)
    show(MARATHON, marathon_status(found), as_json=as_json)


@marathon.command()
def pause(run: Marathon = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Stop a running marathon when its round ends. Ctrl-C stops it at once, and loses nothing either."""
    from playproof.cli.output import print_json, say
    from playproof.marathon.note_taking import ask_pause

    running = ask_pause(found := _find(run, runs))
    if as_json:
        print_json({"run": found.path, "running": running})
    else:
        say("It will stop when this round ends." if running else f"{found.id} is not running.")


@marathon.command()
def finish(
    run: Marathon = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Have a fresh panel give the final score. No round can follow."""
    from playproof.cli.output import progress, show
    from playproof.config.settings import load_settings
    from playproof.marathon.kind import MARATHON, finish_marathon

    with progress() as watcher:
        result = finish_marathon(_find(run, runs), load_settings(runs=runs, timeout=timeout), watcher, base_url)
    show(MARATHON, result, as_json=as_json)


def _find(name: str | None, runs: Path | None) -> "Run":
    from playproof.config.settings import load_settings
    from playproof.errors import UsageError
    from playproof.marathon.ledger import Ledger
    from playproof.marathon.request import KIND
    from playproof.runs.listing import find_run, read_runs

    folder = load_settings(runs=runs).runs
    if name:
        return Ledger.read(find_run(name, folder)).run
    for stored in reversed(read_runs(folder)[0]):
        if stored.run.header.kind == KIND:
            return stored.run
    raise UsageError(f"There is no marathon in {folder}. `playproof marathon start` begins one.")

"""`playproof build`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options
from playproof.errors import UsageError

Minutes = Annotated[float | None, Option("--minutes", help="The limit of active time.", show_default="the task's")]
MaxTurns = Annotated[int | None, Option("--max-turns", help="The limit of requests to the model.")]
MaxCost = Annotated[float | None, Option("--max-cost", metavar="DOLLARS", help="The limit of cost.")]
Timeout = Annotated[
    float | None,
    Option("--timeout", metavar="SECONDS", help="How long the model's server may be silent.", show_default="1800"),
]


def build(
    prompt: Annotated[str | None, Argument(help="What to build, unless --task says.")] = None,
    model: options.ModelName = None,
    task: Annotated[str | None, Option("--task", metavar="NAME|DIR", help="A shipped task, or a folder.")] = None,
    one_shot: Annotated[bool, Option("--one-shot", help="One request and no tools.")] = False,
    agent: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="claude-code, codex, opencode, mini-swe-agent, or an adapter's file."),
    ] = None,
    workdir: Annotated[
        Path | None, Option("--workdir", metavar="DIR", help="Improve this project, of up to 20,000 files, in place.")
    ] = None,
    requirements: options.Requirements = None,
    judge: Annotated[
        str | None,
        Option(
            metavar="MODEL[@URL]",
            help="It confirms proofs, and writes them where the builder cannot.",
            show_default="--model",
        ),
    ] = None,
    minutes: Minutes = None,
    max_turns: MaxTurns = None,
    max_cost: MaxCost = None,
    blind: Annotated[bool, Option("--blind", help="Never show the agent the checks that score it.")] = False,
    rules: Annotated[list[str] | None, Option("--rules", metavar="NAMES", help="all, none, or only these.")] = None,
    without: Annotated[list[str] | None, Option("--without", metavar="NAME", help="Switch a rule off.")] = None,
    decider: Annotated[str | None, Option(help="rules, fixed:LEVEL, PROVIDER/NAME or server:NAME.")] = None,
    decider_url: Annotated[str | None, Option(metavar="URL", help="The address of the decider's server.")] = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    timeout: Timeout = None,
    context: Annotated[int | None, Option(metavar="TOKENS", help="The context, if not all of the server's.")] = None,
    max_tokens: Annotated[int | None, Option(help="The longest reply.")] = None,
    temperature: Annotated[float | None, Option(help="For sampling; the server's own unless given.")] = None,
    top_p: Annotated[float | None, Option(help="For sampling; the server's own unless given.")] = None,
    allow_network: Annotated[bool, Option("--allow-network", help="Let commands reach the network.")] = False,
    mount: Annotated[list[Path] | None, Option(metavar="DIR", help="Let commands read and run this too.")] = None,
    unconfined: Annotated[bool, Option("--unconfined", help="Run the model's commands with no sandbox.")] = False,
    seed: options.Seed = None,
    label: options.Label = None,
    input: options.Input = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Have a model build a game, then score it by playing it."""
    flags = dict(locals())
    from playproof.cli.output import progress, show
    from playproof.config.settings import Settings, load_settings

    if (one_shot or agent not in (None, "playproof")) and (decider or decider_url):
        raise UsageError(
            "--decider steers only Playproof's own agent. To say how hard the model thinks, give --effort."
        )
    settings = load_settings(**{name: flags[name] for name in flags.keys() & Settings.model_fields.keys()})
    with progress() as watcher:
        from playproof.build.kind import BUILD, BuildOptions, start_build

        asked = BuildOptions(
            prompt,
            task,
            one_shot,
            blind,
            workdir,
            allow_network,
            unconfined,
            tuple(mount or ()),
            agent,
            requirements,
            judge,
        )
        result = start_build(asked, settings, watcher)
    show(BUILD, result, as_json=as_json)

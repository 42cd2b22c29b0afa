"""`playproof build`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options
from playproof.errors import UsageError


def build(
    prompt: Annotated[str | None, Argument(help="What to build, unless --task says.")] = None,
    model: options.ModelName = None,
    task: Annotated[
        str | None, Option("--task", metavar="ID|DIR", help="One that `tasks` lists, or a folder of your own.")
    ] = None,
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
    minutes: options.Minutes = None,
    max_turns: options.MaxTurns = None,
    max_cost: options.MaxCost = None,
    blind: Annotated[bool, Option("--blind", help="Never show the agent the checks that score it.")] = False,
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

        flags["mounts"] = tuple(mounts or ())
        asked = BuildOptions(**{field.name: flags[field.name] for field in fields(BuildOptions)})
        result = start_build(asked, settings, watcher)
    show(BUILD, result, as_json=as_json)

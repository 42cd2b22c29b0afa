"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Runs = Annotated[Path | None, Option("--runs", metavar="DIR", help="Where runs are kept.", show_default="./runs")]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout.")]
Seed = Annotated[int | None, Option("--seed", help="Fixes the game's world, and a model's sampling.", show_default="0")]
InstanceSeed = Annotated[int | None, Option("--seed", help="Draws the instance.", show_default="0")]
Label = Annotated[str | None, Option("--label", help="Your name for the entrant, such as its quantisation.")]
Input = Annotated[str | None, Option("--input", metavar="os|synthetic", help="Force a kind of mouse and keyboard.")]
ModelName = Annotated[str | None, Option("--model", metavar="PROVIDER/NAME", help="Such as llamacpp/qwen.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="Another address for the model's server.")]
Context = Annotated[int | None, Option("--context", metavar="TOKENS", help="The context, if not all of the server's.")]
MaxTokens = Annotated[int | None, Option("--max-tokens", help="The longest reply.")]
Effort = Annotated[
    str | None,
    Option(
        "--effort", metavar="LEVEL", help="How hard the model thinks: none, minimal, low, medium, high, xhigh or max."
    ),
]
Temperature = Annotated[float | None, Option("--temperature", help="For sampling; the server's own unless given.")]
TopP = Annotated[float | None, Option("--top-p", help="For sampling; the server's own unless given.")]

Minutes = Annotated[float | None, Option("--minutes", help="The limit of active time.", show_default="the task's")]
MaxTurns = Annotated[int | None, Option("--max-turns", help="The limit of requests to the model.")]
MaxCost = Annotated[float | None, Option("--max-cost", metavar="DOLLARS", help="The limit of cost.")]
Timeout = Annotated[
    float | None,
    Option("--timeout", metavar="SECONDS", help="How long the model's server may be silent.", show_default="1800"),
]

Rules = Annotated[list[str] | None, Option("--rules", metavar="NAMES", help="all, none, or only these.")]
Without = Annotated[list[str] | None, Option("--without", metavar="NAME", help="Switch a rule off.")]
Decider = Annotated[str | None, Option("--decider", help="rules, fixed:LEVEL, PROVIDER/NAME or server:NAME.")]
DeciderUrl = Annotated[str | None, Option("--decider-url", metavar="URL", help="The address of the decider's server.")]
AllowNetwork = Annotated[bool, Option("--allow-network", help="Let commands reach the network.")]
Mounts = Annotated[list[Path] | None, Option("--mount", metavar="DIR", help="Let commands read and run this too.")]
Unconfined = Annotated[bool, Option("--unconfined", help="Run the model's commands with no sandbox.")]

RunNames = Annotated[list[str] | None, Argument(metavar="[RUN]...", help="Ids or paths.", show_default="all runs")]
Era = Annotated[str | None, Option("--era", metavar="ID|NAME", help="Only this era: its id, or part of its name.")]
AllowHosts = Annotated[
    list[str] | None, Option("--allow-host", metavar="HOST[:PORT]", help="Let the game reach this host.")
]
Port = Annotated[int, Option("--port", min=0, max=65535, help="0 takes any free port.")]
OpenBrowser = Annotated[bool, Option("--open/--no-open", help="Open the page in your browser.")]
Requirements = Annotated[
    Path | None, Option("--requirements", metavar="FILE", help="What a player must see happen, one thing a line.")
]

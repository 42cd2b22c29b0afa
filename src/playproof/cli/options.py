"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Runs = Annotated[Path | None, Option("--runs", metavar="DIR", help="Where runs are kept.", show_default="./runs")]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout.")]
Seed = Annotated[int | None, Option("--seed", help="Fixes the game's world, and a model's sampling.", show_default="0")]
Label = Annotated[str | None, Option("--label", help="Your name for the entrant, such as its quantisation.")]
Input = Annotated[str | None, Option("--input", metavar="os|synthetic", help="Force a kind of mouse and keyboard.")]
ModelName = Annotated[str | None, Option("--model", metavar="PROVIDER/NAME", help="Such as llamacpp/qwen.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="Another address for the model's server.")]

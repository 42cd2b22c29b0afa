"""How another agent program is started. An adapter is a TOML file whose strings are Jinja templates."""

import hashlib
import shlex
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import Field, StringConstraints

from playproof.config.datafiles import Strict, read_toml, suggest
from playproof.config.providers import Wire
from playproof.errors import UsageError
from playproof.models.endpoint import Endpoint
from playproof.runs.records import Record

SHIPPED = Path(__file__).with_name("adapters")
OUR_AGENT = "playproof"
TEMPLATES = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)

Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


@dataclass(frozen=True)
class AdapterValues:
    """What an adapter's templates may use."""

    prompt: str = ""
    model: str = ""
    wire: str = ""
    url: str = ""
    """The proxy, without /v1."""
    key: str = ""
    """The proxy's own, which is worth nothing after the run."""
    context: int | None = None
    workspace: str = ""
    home: str = ""


class Adapter(Strict):
    command: tuple[str, ...] = Field(min_length=1)
    """The program, then its arguments. One that comes out empty is left out."""
    stdin: str = ""
    version_arguments: tuple[str, ...] = ("--version",)
    wires: tuple[Wire, ...] = Field(default=tuple(Wire), min_length=1)
    env: dict[Variable, str] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    """By their paths within the program's empty home folder."""
    install: str | None = None
    """The command that installs it, to show when it is missing."""

    @property
    def id(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={"install"}).encode()).hexdigest()[:8]

    def script(
        self, program: Path, arguments: Iterable[str], values: AdapterValues, stdin: Path, path: Iterable[Path]
    ) -> str:
        """A shell script in which every value is quoted."""
        words = [str(program), *filter(None, (fill(word, values) for word in arguments))]
        variables = {
            "OPENAI_BASE_URL": f"{values.url}/v1",
            "OPENAI_API_KEY": values.key,
            "ANTHROPIC_BASE_URL": values.url,
            "ANTHROPIC_API_KEY": values.key,
            "DO_NOT_TRACK": "1",
        } | {name: fill(template, values) for name, template in self.env.items()}
        exports = [f"export {name}={shlex.quote(value)}" for name, value in variables.items() if value]
        exports += [f'PATH={shlex.quote(str(folder))}:"$PATH"' for folder in path]
        return "\n".join([*exports, f"exec {shlex.join(words)} < {shlex.quote(str(stdin))}"])


class OtherAgent(Record):
    """An adapter as a run stores it, with the version of the program that was found."""

    name: str
    adapter: Adapter
    version: str | None = None

    def wire_for(self, endpoint: Endpoint) -> Wire:
        """Local servers and gateways speak several formats. OpenAI and Anthropic do not speak each other's."""
        wires, own = self.adapter.wires, endpoint.provider.wire
        if own in wires:
            return own
        speaks_own_only = endpoint.official and own is not Wire.CHAT_COMPLETIONS
        if speaks_own_only and Wire.CHAT_COMPLETIONS not in wires:
            raise UsageError(
                f"{self.name} speaks only /v1/{wires[0]}, which {endpoint.provider.name}/ does not serve. "
                "Choose another model, or give --base-url a gateway that translates."
            )
        return Wire.CHAT_COMPLETIONS if speaks_own_only else wires[0]


def fill(template: str, values: AdapterValues) -> str:
    return TEMPLATES.from_string(template).render(asdict(values))


def shipped_agents() -> dict[str, Path]:
    return {path.stem: path for path in SHIPPED.glob("*.toml")}


def choose_agent(name: str | None) -> OtherAgent | None:
    """From a shipped name or the path of an adapter. None is Playproof's own agent."""
    if name in (None, OUR_AGENT):
        return None
    shipped = shipped_agents()
    path = shipped.get(name) or Path(name).expanduser()
    if not path.is_file():
        hint = suggest(name, [OUR_AGENT, *shipped])
        raise UsageError(f"There is no agent '{name}'. {hint} Your own is a TOML file with a `command`.")
    adapter = read_toml(path, Adapter)
    _try_templates(adapter, path)
    program, *arguments = adapter.command
    if "/" in program:
        program = str(path.parent.resolve() / Path(program).expanduser())
    return OtherAgent(name=path.stem, adapter=adapter.model_copy(update={"command": (program, *arguments)}))


def _try_templates(adapter: Adapter, path: Path) -> None:
    templates = [("command", word) for word in adapter.command[1:]] + [("stdin", adapter.stdin)]
    templates += [("version_arguments", word) for word in adapter.version_arguments]
    templates += [(f"env.{name}", template) for name, template in adapter.env.items()]
    templates += [(f"files.{name}", template) for name, template in adapter.files.items()]
    for key, template in templates:
        try:
            fill(template, AdapterValues(wire=adapter.wires[0], context=1))
        except TemplateError as error:
            known = ", ".join(asdict(AdapterValues()))
            raise UsageError(f"{path}: '{key}' cannot be filled in: {error}. It may use {known}.") from None
    for name in map(PurePosixPath, adapter.files):
        if name.is_absolute() or ".." in name.parts or not name.name:
            raise UsageError(f"{path}: 'files.{name}' must be a path within the program's home folder.")

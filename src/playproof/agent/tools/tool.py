"""What a tool is, and how a call reaches one. Whatever the model gets wrong comes back as a result."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from playproof.config.datafiles import suggest
from playproof.models.chat import Image, ToolCall, ToolSpec

A = TypeVar("A", bound=BaseModel)


@dataclass(frozen=True)
class ToolResult:
    text: str
    images: tuple[Image, ...] = ()
    failed: bool = False


@dataclass(frozen=True)
class ToolLimits:
    """What a call may use."""

    seconds: float
    characters: int
    compactions: int
    """When this changes, the model has forgotten earlier results."""


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    arguments: type[A]
    """Its docstring describes the tool to the model."""
    use: Callable[[A, ToolLimits], ToolResult]
    more: str = ""
    """More description, for what is known only once a run starts."""

    def spec(self) -> ToolSpec:
        schema = self.arguments.model_json_schema(schema_generator=_Terse)
        description = f"{' '.join(inspect.cleandoc(schema.pop('description')).split())}\n{self.more}".strip()
        schema.pop("title")
        return ToolSpec(name=self.name, description=description, parameters=schema)


class _Terse(GenerateJsonSchema):
    """Titles and nulls cost tokens in every request, and some servers' grammars choke on `anyOf`."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


class Toolbox:
    def __init__(self, tools: Iterable[Tool[Any]], afterwards: Callable[[], str] | None = None) -> None:
        """What `afterwards` says is added to the result of any call."""
        self._tools = {tool.name: tool for tool in tools}
        self._afterwards = afterwards
        self.specs = tuple(tool.spec() for tool in self._tools.values())

    def use(self, call: ToolCall, limits: ToolLimits) -> ToolResult:
        result = self._attempt(call, limits)
        remark = self._afterwards() if self._afterwards else ""
        text = f"{result.text}\n\n{remark}" if remark else result.text
        return ToolResult(readable(text), result.images, result.failed)

    def _attempt(self, call: ToolCall, limits: ToolLimits) -> ToolResult:
        if call.problem:
            return ToolResult(call.problem, failed=True)
        if call.name not in self._tools:
            return ToolResult(f"There is no tool named '{call.name}'. {suggest(call.name, self._tools)}", failed=True)
        tool = self._tools[call.name]
        try:
            arguments = tool.arguments.model_validate(call.arguments)
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors())
            takes = ", ".join(tool.arguments.model_fields)
            return ToolResult(f"Nothing was done. {problems}. {call.name} takes: {takes}.", failed=True)
        try:
            return tool.use(arguments, limits)
        except OSError as error:
            return ToolResult(f"Cannot {call.name} {target(call)[:200]}: {error.strerror or error}.", failed=True)


def readable(text: str) -> str:
    """A file's name need not be UTF-8, but whatever is logged or sent must be."""
    return text.encode(errors="replace").decode()


def target(call: ToolCall) -> str:
    """What a call is about, such as its command or its path."""
    named = map(call.arguments.get, ("command", "cmd", "path", "file_path", "name", "job"))
    return str(next(filter(None, named), ""))[:500]

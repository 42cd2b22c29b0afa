"""Finds out what a server really supports, by three short requests."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from playproof.config.effort import Effort
from playproof.models.chat import Image, Reply, Request, Sampling, ToolSpec, UserMessage
from playproof.models.client import Client
from playproof.models.connect import open_model
from playproof.models.text_calls import PROMPTS

# A server that counts its budget in tokens takes a small one, which spares a slow machine minutes.
SMALL_THINKING_TOKENS = 100
USUAL_THINKING_TOKENS = 1024
# An answer full of numbers.
LEAST_CHARACTERS_PER_TOKEN = 2

WRITE_FILE = ToolSpec(
    name="write_file",
    description="Write text to a file.",
    parameters={
        "type": "object",
        "properties": {"path": {"type": "string"}, "content": {"type": "string"}},
        "required": ["path", "content"],
    },
)


@dataclass(frozen=True)
class Capability:
    topic: Literal["model", "context", "tools", "images", "thinking"]
    ok: bool
    """False is a warning: a build still runs."""
    detail: str


def probe(
    spec: str, base_url: str | None = None, timeout: float | None = None, effort: Effort | None = None
) -> list[Capability]:
    """Fails as `open_model` does when the model cannot be reached."""
    with open_model(spec, base_url, timeout) as client:
        budget = SMALL_THINKING_TOKENS if client.dialect.thinking_keeps_cache else USUAL_THINKING_TOKENS
        budget = max(budget, effort.tokens) if effort else budget
        sampling = Sampling(max_tokens=4 * budget, thinking_tokens=budget, effort=effort)

        def ask(topic: str, tools: tuple[ToolSpec, ...] = (), images: tuple[Image, ...] = ()) -> Reply:
            message = UserMessage(text=PROMPTS.render(f"probe_{topic}"), images=images)
            return client.complete(Request(messages=(message,), tools=tools, sampling=sampling))

        called = ask("tools", tools=(WRITE_FILE,))
        with TemporaryDirectory() as folder:
            seen = ask("images", images=(_green_square(Path(folder)),)) if client.sees else None
        thought = ask("thinking")
        return [
            Capability("model", True, f"{client.endpoint.url} serves {called.served_model}."),
            _context(client),
            _tools(client, called),
            _images(seen if client.sees else None),
            _thinking(client, thought, budget),
        ]


def _green_square(folder: Path) -> Image:
    import cv2
    import numpy as np

    path = folder / "square.png"
    path.write_bytes(cv2.imencode(".png", np.full((224, 224, 3), (0, 200, 0), np.uint8))[1].tobytes())
    return Image(path=str(path))


def _context(client: Client) -> Capability:
    size = client.context_tokens
    if size is None:
        return Capability("context", False, "The server does not state its context size. An overflow will reveal it.")
    if problem := client.context_problem:
        return Capability("context", False, problem)
    return Capability("context", True, f"{size:,} tokens.")


def _tools(client: Client, reply: Reply) -> Capability:
    called = any(call.name == WRITE_FILE.name and not call.problem for call in reply.message.calls)
    result = f"The model {'made' if called else 'did not make'} the call it was asked for."
    if client.dialect.prompted_tools:
        cause = "The server passes on no tools, so the prompt describes them."
        return Capability("tools", False, f"{cause} {result} A chat template with tools works better.")
    return Capability("tools", called, result)


def _images(reply: Reply | None) -> Capability:
    if reply is None:
        return Capability(
            "images", False, "The server takes no images, so the model will get measurements in words only."
        )
    if "green" in reply.message.text.lower():
        return Capability("images", True, "The model named the colour of a test image.")
    return Capability(
        "images", False, f"The server takes images, but the model called a green one {reply.message.text[:60]!r}."
    )


def _thinking(client: Client, reply: Reply, budget: int) -> Capability:
    if refused := client.dialect.thinking_fields.intersection(client.dialect.refused):
        return Capability("thinking", False, f"The server refuses '{min(refused)}', so thinking cannot be limited.")
    if not (reply.message.reasoning or reply.message.sealed):
        return Capability("thinking", True, "The model showed no reasoning, so there is none to limit.")
    # Some servers hide the reasoning, but all count it, so its share of the output is what the text leaves.
    spent = reply.usage.output_tokens - len(reply.message.text) // LEAST_CHARACTERS_PER_TOKEN
    if spent > 2 * budget:
        return Capability("thinking", False, f"The model thought for {spent:,} tokens on a budget of {budget:,}.")
    return Capability("thinking", True, f"The model kept within a budget of {budget:,} tokens.")

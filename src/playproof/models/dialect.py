"""How requests are worded for one server, and how that changes when the server refuses something."""

import re
from collections.abc import Collection

from playproof.models.failures import RequestError
from playproof.models.providers import Wire
from playproof.runs.records import Record

THINKING_FIELDS = frozenset(
    {"reasoning_budget_tokens", "thinking_budget_tokens", "thinking_token_budget", "reasoning_effort"}
    | {"reasoning", "thinking", "output_config"}
)
# A request still means the same without these.
OPTIONAL_FIELDS = THINKING_FIELDS | {"temperature", "top_p", "seed", "stream_options", "include", "cache_control"}

NO_TOOLS = re.compile(r"not support tools|enable-auto-tool-choice|tools param requires|support tool use", re.IGNORECASE)
NO_IMAGES = re.compile(
    r"(image|vision|multi-?modal).{0,40}(not|only|un) ?supported|(not|that) support.{0,20}(image|vision|multi-?modal)"
    r"|not a multi-?modal|missing data required for image|at most 0 image",
    re.IGNORECASE,
)
NO_THINKING = re.compile(r"not support thinking|reasoning[-_ ](parser|config)", re.IGNORECASE)

PROMPTED_TOOLS_NOTE = "The server does not pass tools to the model, so they are described in the prompt."


class Dialect(Record):
    """With a request, this fixes the body that is sent."""

    wire: Wire
    provider: str
    model: str
    max_output_tokens: int | None = None
    prompted_tools: bool = False
    images: bool = True
    adaptive_thinking: bool = False
    refused: tuple[str, ...] = ()
    """Fields of the body that the server would not take."""

    def adapt(self, error: RequestError, fields: Collection[str]) -> tuple["Dialect", str | None] | None:
        """A dialect that avoids this error, with a note for the user. `fields` are those of the failed body."""
        if "tools" in fields and NO_TOOLS.search(error.text):
            return self.model_copy(update={"prompted_tools": True}), PROMPTED_TOOLS_NOTE
        if self.images and NO_IMAGES.search(error.text):
            return self.model_copy(update={"images": False}), None
        if error.status not in (400, 422):
            return None
        if "thinking" in fields and not self.adaptive_thinking and "adaptive" in error.text:
            return self.model_copy(update={"adaptive_thinking": True}), None
        named = [word for word in re.findall(r"\w+", error.text) if word in OPTIONAL_FIELDS and word in fields]
        if NO_THINKING.search(error.text):
            named += sorted(THINKING_FIELDS.intersection(fields))
        if not named:
            return None
        # The first is the one at fault: "temperature may only be 1 when thinking is enabled".
        note = f"The server refused '{named[0]}', so it is no longer sent."
        return self.model_copy(update={"refused": (*self.refused, named[0])}), note

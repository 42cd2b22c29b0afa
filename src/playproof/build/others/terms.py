"""What the proxy changes in a request, so that an entrant is what its score says that it is."""

from dataclasses import dataclass

from playproof.models.chat import Sampling
from playproof.models.providers import Wire
from playproof.models.wire.format import Json

# Tools that a paid service runs on its own side, where the sandbox cannot keep them from the web.
REMOTE_TOOLS = ("web_search", "web_fetch", "code_execution", "code_interpreter", "file_search", "mcp", "openrouter:")
REMOTE_FIELDS = ("mcp_servers", "web_search_options", "plugins", "models")
LENGTH_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


@dataclass(frozen=True)
class Terms:
    model: str
    sampling: Sampling
    network: bool

    def imposed_on(self, body: Json, wire: Wire) -> Json:
        """Agents send small jobs to a second model. Here one model does them all."""
        sampling = self.sampling
        body = body | {"model": self.model} | sampling.model_dump(include={"temperature", "top_p"}, exclude_none=True)
        if sampling.max_tokens:
            usual = "max_output_tokens" if wire is Wire.RESPONSES else "max_tokens"
            body[next((name for name in LENGTH_FIELDS if name in body), usual)] = sampling.max_tokens
        if wire is Wire.CHAT_COMPLETIONS:
            body |= sampling.model_dump(include={"seed"}, exclude_none=True)
            body |= {"stream_options": {"include_usage": True}} if body.get("stream") else {}
        if self.network:
            return body
        if isinstance(tools := body.get("tools"), list):
            body["tools"] = [tool for tool in tools if not _is_remote(tool)]
        return {name: value for name, value in body.items() if name not in REMOTE_FIELDS}


def _is_remote(tool: object) -> bool:
    return isinstance(tool, dict) and str(tool.get("type")).startswith(REMOTE_TOOLS)

"""What the proxy changes in a request, so that an entrant is what its score says that it is."""

from dataclasses import dataclass

from playproof.config.providers import Wire
from playproof.models.chat import Sampling
from playproof.models.dialect import Dialect
from playproof.models.encoding import FORMATS
from playproof.models.wire.format import Json

# Tools that a paid service runs on its own side, where the sandbox cannot keep them from the web.
REMOTE_TOOLS = ("web_search", "web_fetch", "code_execution", "code_interpreter", "file_search", "mcp", "openrouter:")
REMOTE_FIELDS = ("mcp_servers", "web_search_options", "plugins", "models")
LENGTH_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


@dataclass(frozen=True)
class RequestOverrides:
    dialect: Dialect
    sampling: Sampling
    network: bool

    def imposed_on(self, body: Json, wire: Wire) -> Json:
        """Agents send small jobs to a second model. Here one model does them all."""
        sampling = self.sampling
        body = self.dialect.own_sampling | body | {"model": self.dialect.model}
        body |= sampling.model_dump(include={"temperature", "top_p"}, exclude_none=True)
        if sampling.max_tokens:
            usual = "max_output_tokens" if wire is Wire.RESPONSES else "max_tokens"
            body[next((name for name in LENGTH_FIELDS if name in body), usual)] = sampling.max_tokens
        if sampling.effort:
            body |= self._effort(body, wire)
        if wire is Wire.CHAT_COMPLETIONS:
            body |= sampling.model_dump(include={"seed"}, exclude_none=True)
            if body.get("stream"):
                body["stream_options"] = {"include_usage": True}
        if self.network:
            return body
        if isinstance(tools := body.get("tools"), list):
            body["tools"] = [tool for tool in tools if not _is_remote(tool)]
        return {name: value for name, value in body.items() if name not in REMOTE_FIELDS}

    def _effort(self, body: Json, wire: Wire) -> Json:
        """The fields that say how hard to think, with whatever else the agent put in them."""
        adaptive = self.dialect.adaptive_thinking or "adaptive" in str(body.get("thinking"))
        dialect = self.dialect.model_copy(update={"adaptive_thinking": adaptive})
        fields = FORMATS[wire].thinking(
            self.sampling.model_copy(update={"max_tokens": body.get("max_tokens")}), dialect
        )
        for name in fields.keys() & {"reasoning", "output_config"}:
            if isinstance(body.get(name), dict):
                fields[name] = body[name] | fields[name]
        return fields


def _is_remote(tool: object) -> bool:
    return isinstance(tool, dict) and str(tool.get("type")).startswith(REMOTE_TOOLS)

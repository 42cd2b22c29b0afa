"""Logs what passes the proxy in the events of our own agent, so that reports and exports read both alike."""

import json
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from playproof.agent.events import CHANNEL, Briefed, CallBegan, CallEnded, Speaker, Told
from playproof.agent.tools.tool import target
from playproof.build.others.events import Proxied
from playproof.config.providers import Wire
from playproof.models.chat import Reply
from playproof.models.encoding import FORMATS
from playproof.models.recording import ModelReplied
from playproof.models.replies import storable
from playproof.models.wire.format import Json
from playproof.runs.writer import RunWriter

# An agent's sub-agents take turns with it, each with a history of its own.
CONVERSATIONS = 16
SYSTEM_ROLES = ("system", "developer")


class Transcript:
    def __init__(self, run: RunWriter) -> None:
        self._run = run
        self.turns = sum(event.channel == CHANNEL for event in run.run.events(ModelReplied))
        self.requests = len(run.run.events(Proxied))
        self._briefed = run.recall(Briefed) is not None
        self._recent: deque[tuple[int, list[Any]]] = deque(maxlen=CONVERSATIONS)
        self._waiting: dict[str, tuple[str, float]] = {}
        """The calls that have no result yet: the tool, and when it was called."""
        self._said: set[str] = set()

    def asked(self, wire: Wire, body: Json) -> None:
        body = json.loads(storable(json.dumps(body, ensure_ascii=False)))
        field = FORMATS[wire].HISTORY
        history = body.pop(field) if isinstance(body.get(field), list) else []
        kept, follows = max(((_shared(old, history), number) for number, old in self._recent), default=(0, None))
        head = self._run.keep(json.dumps(body).encode(), ".json")
        self._run.log(Proxied(wire=wire, head=head, follows=follows if kept else None, kept=kept, added=history[kept:]))
        self._recent.append((self.requests, history))
        self.requests += 1
        items = [item for item in history[kept:] if isinstance(item, dict)]
        self._log_messages(items or [{"role": "user", "content": body.get(field)}], body)

    def replied(self, reply: Reply) -> None:
        self.turns += 1
        self._run.log(ModelReplied(channel=CHANNEL, reply=reply))
        for call in reply.message.calls:
            self._waiting[call.id] = (call.name, self._run.seconds)
            self._run.log(CallBegan(turn=self.turns, call_id=call.id, tool=call.name, target=target(call)))

    def _log_messages(self, items: list[Json], head: Json) -> None:
        for call_id, content, failed in _results(items):
            if waiting := self._waiting.pop(str(call_id), None):
                tool, seconds = waiting[0], round(self._run.seconds - waiting[1], 4)
                self._run.log(
                    CallEnded(call_id=call_id, tool=tool, text=_text(content), failed=failed, seconds=seconds)
                )
        said = [text for item in items if item.get("role") == "user" and (text := _text(item.get("content")))]
        fresh = "\n\n".join(text for text in said if text not in self._said)
        self._said.update(said)
        if not self._briefed:
            system = [head.get("system"), head.get("instructions")]
            system += [item.get("content") for item in items if item.get("role") in SYSTEM_ROLES]
            self._run.log(Briefed(system=_text(system), task=fresh))
            self._briefed = True
        elif fresh:
            self._run.log(Told(source=Speaker.PROGRAM, text=fresh))


def _shared(old: list[Any], new: list[Any]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))


def _results(items: list[Json]) -> Iterator[tuple[Any, object, bool]]:
    """The tool results in a history of any of the three formats."""
    for item in items:
        if item.get("role") == "tool":
            yield item.get("tool_call_id"), item.get("content"), False
        elif str(item.get("type")).endswith("_call_output"):
            yield item.get("call_id"), item.get("output"), False
        elif isinstance(blocks := item.get("content"), list):
            for block in blocks:
                if isinstance(block, dict) and block.get("type") == "tool_result":
                    yield block.get("tool_use_id"), block.get("content"), bool(block.get("is_error"))


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(_text, content)))
    if isinstance(content, dict):
        return "[an image]" if "image" in str(content.get("type")) else _text(content.get("text"))
    return content if isinstance(content, str) else ""

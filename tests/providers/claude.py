"""Claude's signed thinking and its prompt cache, which are the same whoever passes the request on."""

import time
from dataclasses import dataclass

from tests.providers.mock import digest, pictures, tokens

DOCS = "platform.claude.com/docs/en/build-with-claude"
BINDING = f"{DOCS}/preserved-thinking/prefix-checks and /fix-bound-to-a-different-conversation"
CACHING = "github.com/anthropics/skills, skills/claude-api/shared/prompt-caching.md"
LOOKBACK_BLOCKS = 20
# It depends on the model. This is the largest.
LEAST_CACHED_TOKENS = 4096
LIFETIMES = {"5m": 300, "1h": 3600}


@dataclass(frozen=True)
class Block:
    """A tool, or a block of the system prompt or of a message."""

    path: str
    role: str
    value: dict

    @property
    def type(self):
        return self.value.get("type")

    @property
    def content(self):
        """What the model reads of it."""
        return [self.role, {name: value for name, value in self.value.items() if name != "cache_control"}]


def listed(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def blocks(body):
    """The blocks of a Messages request, in the order in which the model reads them."""
    found = [Block(f"tools.{i}", "tools", tool) for i, tool in enumerate(body.get("tools", ()))]
    found += [Block(f"system.{i}", "system", block) for i, block in enumerate(listed(body.get("system")))]
    for i, message in enumerate(body["messages"]):
        parts = enumerate(listed(message["content"]))
        found += [Block(f"messages.{i}.content.{j}", message["role"], block) for j, block in parts]
    return found


@dataclass(frozen=True)
class Binding:
    """Where a thinking block was made."""

    prefix: str = ""
    """A digest of all that came before it, other thinking aside."""
    previous: str | None = None
    """The signature of the thinking block before it."""

    def after(self, block):
        if block.type == "thinking":
            return Binding(self.prefix, block.value.get("signature"))
        return Binding(digest(self.prefix, block.content), self.previous)

    @classmethod
    def at_end(cls, prompt):
        here = cls()
        for block in prompt:
            here = here.after(block)
        return here


@dataclass(frozen=True)
class Thought:
    shown: str
    binding: Binding


def first_unbound(prompt, issued):
    """The first thinking block that is not where it was made. Blocks may go from either end, but not from between."""
    here = Binding()
    for block in prompt:
        if block.type == "thinking":
            made = issued[block.value["signature"]].binding
            if made.prefix != here.prefix or here.previous not in (None, made.previous):
                return block
        here = here.after(block)
    return None


def forged(prompt, issued):
    for block in prompt:
        if block.type == "thinking":
            thought = issued.get(block.value.get("signature"))
            if not thought or thought.shown != block.value.get("thinking"):
                yield f"{block.path}: Invalid `signature` in `thinking` block"


def bound_elsewhere(block):
    return (
        f"{block.path}: Invalid `signature` in `thinking` block. The block is bound to a different conversation. "
        'Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".'
    )


def markers(prompt, body):
    """The cache markers, by the number of the block. One at the top of the request marks the last block."""
    found = {i: block.value["cache_control"] for i, block in enumerate(prompt) if block.value.get("cache_control")}
    if body.get("cache_control"):
        found.setdefault(len(prompt) - 1, body["cache_control"])
    return found


@dataclass(frozen=True)
class Bill:
    """The input tokens of one request."""

    read: int
    written: int
    fresh: int


class PromptCache:
    """By the rules of CACHING. That a change of effort restarts it is in DOCS/effort-per-message."""

    def __init__(self):
        self.bills = []
        self.clock = time.monotonic
        self._entries = {}

    @property
    def share_read(self):
        return sum(bill.read for bill in self.bills) / sum(bill.read + bill.written + bill.fresh for bill in self.bills)

    def charge(self, prompt, body):
        has_pictures = bool(pictures([block.value for block in prompt]))
        settings = [has_pictures, *(body.get(name) for name in ("thinking", "output_config", "tool_choice"))]
        keys, sizes = [body["model"]], [0]
        for block in prompt:
            keys.append(digest(keys[-1], block.content, settings if block.path.startswith("messages") else None))
            sizes.append(sizes[-1] + tokens(block.content))
        now, read, cached = self.clock(), 0, 0
        marked = {i + 1: LIFETIMES[marker.get("ttl", "5m")] for i, marker in markers(prompt, body).items()}
        for end in marked:
            for at in range(end, max(0, end - LOOKBACK_BLOCKS), -1):
                used, lifetime = self._entries.get(keys[at], (now, 0))
                if now - used < lifetime:
                    self._entries[keys[at]] = (now, lifetime)
                    read = max(read, sizes[at])
                    break
        for end, lifetime in marked.items():
            if sizes[end] >= LEAST_CACHED_TOKENS:
                self._entries[keys[end]] = (now, lifetime)
                cached = max(cached, sizes[end])
        self.bills.append(Bill(read, cached - read, sizes[-1] - cached))
        return self.bills[-1]

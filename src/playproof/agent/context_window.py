"""Keeps the history within the model's context, and otherwise never touches it, so that the prefix cache holds."""

from collections.abc import Sequence

from playproof.agent.events import Compacted, one_line
from playproof.agent.memory import Memory
from playproof.agent.work import PROMPTS, Work
from playproof.errors import HarnessError
from playproof.models.chat import AssistantMessage, ContextOverflowError, Message, Reply, ToolSpec, UserMessage
from playproof.models.tokens import CHARACTERS_PER_TOKEN, estimate_tokens

UNKNOWN_CONTEXT = 128_000
# Room kept for a reply: a quarter of the context, and no more than a long file with thinking before it.
REPLY_SHARE, LONGEST_RESERVE = 0.25, 32_000
# Shares of the room for history that a compaction gives to the latest messages, and to a diary of earlier calls.
KEPT_SHARE, DIARY_SHARE = 0.25, 0.08
RESULT_SHARE, LONGEST_RESULT = 0.08, 16_000
# A count further below our estimate than this is not a count of the whole prompt.
LOWEST_SCALE = 0.25
TOKENS_A_LINE = 35
# Hosted servers refuse a request with more than 100, however large the context.
MOST_PICTURES = 80


class ContextWindow:
    def __init__(self, memory: Memory, work: Work, tokens: int | None, fixed: str, tools: Sequence[ToolSpec]) -> None:
        """`fixed` and `tools` go into every request."""
        self._memory = memory
        self._work = work
        self.tokens = tokens or UNKNOWN_CONTEXT
        self._fixed = estimate_tokens(UserMessage(text=fixed + "".join(tool.model_dump_json() for tool in tools)))
        self._scale = 1.0
        """The server's count of a prompt, over our estimate of it."""
        self._counted = (0, 0, 0)
        """The compactions there had been, the messages counted, and their tokens."""

    @property
    def used(self) -> int:
        return round(self._scale * self._estimate())

    @property
    def result_characters(self) -> int:
        return min(LONGEST_RESULT, round(RESULT_SHARE * self.tokens * CHARACTERS_PER_TOKEN))

    def calibrate(self, reply: Reply) -> None:
        """Learns from the server's count of the history that it has just answered."""
        self.tokens = min(self.tokens, reply.full_context or self.tokens)
        if reply.prompt_cut:
            self.tokens = min(self.tokens, max(2 * reply.usage.input_tokens, self.tokens // 2))
        elif not reply.usage.estimated:
            self._scale = max(LOWEST_SCALE, reply.usage.input_tokens / self._estimate())

    def make_room(self) -> None:
        pictures = sum(len(message.images) for message in self._memory.history if message.role != "assistant")
        if self.used > self._room or pictures > MOST_PICTURES:
            self.compact()

    def overflowed(self, error: ContextOverflowError) -> None:
        """The server refused the history. It is made smaller, so that the same request is never sent twice."""
        before = self._estimate()
        if error.prompt_tokens:
            self._scale = error.prompt_tokens / before
        self.tokens = min(self.tokens, error.context_tokens or self.used)
        if not self.compact() and not self.compact(afresh=True):
            raise HarnessError(
                f"The model's context of about {self.tokens:,} tokens cannot hold the task and the tools. "
                f"Give the server a larger one, then resume. {error}"
            ) from error

    def compact(self, *, afresh: bool = False) -> bool:
        """Replaces the older history, or all of it, with what must not be forgotten. False if that saves nothing."""
        memory, history = self._memory, self._memory.history
        spare = max(0.0, min(self._room / self._scale, self._estimate()) - self._fixed)
        kept = 0 if afresh else _latest_turns(history, KEPT_SHARE * spare)
        lines = max(3, round(DIARY_SHARE * spare / TOKENS_A_LINE))
        in_view = sum(len(message.calls) for message in history[len(history) - kept :] if message.role == "assistant")
        text = PROMPTS.render(
            "compacted",
            memory=memory,
            status=self._work.status(),
            files=self._work.files(),
            most_files=4 * lines,
            diary=list(memory.diary)[: len(memory.diary) - in_view][-lines:],
            last_words="" if kept else history[-1].text[-self.result_characters :] if len(history) > 1 else "",
            one_line=one_line,
        )
        saves = estimate_tokens(UserMessage(text=text)) < estimate_tokens(*history[: len(history) - kept])
        if saves or afresh:
            memory.log(Compacted(text=text, kept=kept, tokens_before=self.used))
        return saves

    @property
    def _room(self) -> float:
        return self.tokens - min(REPLY_SHARE * self.tokens, LONGEST_RESERVE)

    def _estimate(self) -> int:
        """Counts only what is new. The last message may yet grow, so it is counted each time."""
        history = self._memory.history
        compactions, counted, tokens = self._counted
        if compactions != self._memory.compactions:
            counted = tokens = 0
        tokens += estimate_tokens(*history[counted:-1])
        self._counted = (self._memory.compactions, len(history) - 1, tokens)
        return self._fixed + tokens + estimate_tokens(history[-1])


def _latest_turns(history: Sequence[Message], tokens: float) -> int:
    """How many of the last messages fit, beginning with a reply so that no result is parted from its call."""
    kept = 0
    for count, message in enumerate(reversed(history[1:]), 1):
        tokens -= estimate_tokens(message)
        if tokens < 0:
            break
        if isinstance(message, AssistantMessage):
            kept = count
    return kept

"""The deciders, and how one is chosen by name."""

import json
import re
from contextlib import suppress
from typing import Protocol
from urllib.parse import urlsplit

import httpx2

from playproof.config.datafiles import suggest
from playproof.config.providers import DECISION_SERVER_KEY
from playproof.decisions.questions import THINKING, ThinkingLevel
from playproof.decisions.rules import RULES
from playproof.decisions.situation import PROMPTS, PosedQuestion, Probabilities, Situation
from playproof.errors import HarnessError, UsageError
from playproof.models.chat import Model, Request, Sampling, Stop, UserMessage
from playproof.models.client import Client
from playproof.models.connect import open_model
from playproof.models.endpoint import check_url, is_private, read_key
from playproof.models.http import open_http, patience
from playproof.models.recording import RecordedModel
from playproof.runs.writer import RunWriter

CHANNEL = "decider"
# The answer is a line of JSON, but a server may ignore the thinking budget.
BRIEF = Sampling(temperature=0, max_tokens=1024, thinking_tokens=0)
# A decision holds up the agent's turn. A 4B decision model on a CPU takes about 1.5 seconds.
DECISION_SECONDS = 10.0
# A server's first answer may have to wait for its weights.
FIRST_ANSWER_SECONDS = 12 * DECISION_SECONDS


class Decider(Protocol):
    name: str
    priced: bool = True
    """Whether what it costs is known."""

    def decide(self, asked: PosedQuestion, seconds: float) -> Probabilities:
        """Raises PlayproofError if it has no answer within `seconds`."""
        ...

    def record_in(self, run: RunWriter) -> None:
        """From now on, keeps what it sends to a chat model in this run."""
        return

    def close(self) -> None:
        return


class RuleDecider(Decider):
    """The rules. Given a `level`, it always thinks that hard, and leaves only the other questions to them."""

    def __init__(self, level: ThinkingLevel | None = None) -> None:
        self.name = f"fixed:{level}" if level else "rules"
        self._level = level

    def decide(self, asked: PosedQuestion, seconds: float) -> Probabilities:
        fixed = self._level if asked.question is THINKING else None
        return asked.weigh({fixed or RULES[asked.question.id](asked.situation): 1})


class ChatDecider(Decider):
    """Any chat model. The probabilities are those that it states."""

    def __init__(self, name: str, client: Client) -> None:
        self.name = name
        self.priced = client.priced
        self._client = client
        self._model: Model = client

    def decide(self, asked: PosedQuestion, seconds: float) -> Probabilities:
        # A decision is never worth waiting out a busy server for.
        self._client.timeout = seconds
        prompt = PROMPTS.render(
            "ask", state=asked.state, instructions=asked.question.instructions, criteria=asked.criteria
        )
        reply = self._model.complete(Request(messages=(UserMessage(text=prompt),), sampling=BRIEF), seconds=seconds)
        if reply.stop is Stop.DEADLINE:
            raise HarnessError(f"No answer came in {seconds:g} seconds.")
        text = reply.message.text.lower()
        with suppress(ValueError, HarnessError):
            return asked.weigh(json.loads(text[text.index("{") : text.rindex("}") + 1]))
        # A small model may just name its choice.
        named = [option for option in asked.criteria if re.search(rf"\b{option.replace('_', '[-_ ]')}\b", text)]
        if len(named) != 1:
            raise HarnessError(f"The answer does not choose one option: {text[:100]!r}.")
        return asked.weigh({named[0]: 1})

    def record_in(self, run: RunWriter) -> None:
        self._model = RecordedModel(self._client, run, CHANNEL)

    def close(self) -> None:
        self._client.close()


class ServerDecider(Decider):
    """A decision server that speaks System One, such as Kev or Clef."""

    def __init__(self, model: str, url: str) -> None:
        self.name = f"server:{model}"
        self.priced = is_private(url)
        self._model = model
        root = url.removesuffix("/v1")
        # Hosted servers have addresses of their own, which are used as given.
        self._url = url if urlsplit(root).path and root == url else f"{root}/v1/systemone"
        key = read_key(DECISION_SERVER_KEY)
        self._http = open_http(url, {"authorization": f"Bearer {key}"} if key else {})

    def decide(self, asked: PosedQuestion, seconds: float) -> Probabilities:
        question = asked.question.as_choice(asked.criteria)
        body = {"model": self._model, "state": asked.state, "questions": {asked.question.id: question}}
        try:
            response = self._http.post(self._url, json=body, timeout=patience(seconds))
        except httpx2.HTTPError as error:
            raise HarnessError(
                f"No answer from the decision server at {self._url}: {error}. Check that it is running."
            ) from None
        said = f"The decision server at {self._url} answered {response.status_code}"
        if response.status_code in (401, 403):
            raise UsageError(f"{said}. Set {DECISION_SERVER_KEY} to a key that it accepts.")
        try:
            reply = response.json()
            # Hosted Clef wraps the reply.
            answer = reply.get("result", reply)["answers"][asked.question.id]
            return asked.weigh(answer.get("probabilities") or {answer["choice"]: 1})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise HarnessError(f"{said}, without a decision. Check --decider and --decider-url.") from None

    def close(self) -> None:
        self._http.close()


def open_decider(spec: str, base_url: str | None = None) -> Decider:
    """Fails at once for a decider that cannot be reached, which would otherwise leave a whole run to the rules."""
    kind, _, detail = spec.partition(":")
    url = check_url(base_url, "--decider-url") if base_url else None
    if spec == "rules":
        return RuleDecider()
    if kind == "fixed":
        if detail not in list(ThinkingLevel):
            raise UsageError(f"'{detail}' is not a thinking level. {suggest(detail, ThinkingLevel)}")
        return RuleDecider(ThinkingLevel(detail))
    if kind == "server" and detail:
        if url is None:
            raise UsageError(f"The decider {spec} needs an address. Give it with --decider-url.")
        server = ServerDecider(detail, url)
        try:
            server.decide(PosedQuestion(THINKING, Situation()), FIRST_ANSWER_SECONDS)
        except BaseException:
            server.close()
            raise
        return server
    if "/" in kind:
        return ChatDecider(spec, open_model(spec, url))
    raise UsageError(
        f"Unknown decider '{spec}'. Use rules, fixed:LEVEL, server:MODEL, or a chat model as provider/name."
    )

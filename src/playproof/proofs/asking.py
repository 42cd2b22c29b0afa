"""Asks a model one question and gets a checked answer. An answer that the run already holds is never paid for again."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from playproof.errors import HarnessError
from playproof.models.chat import AssistantMessage, Image, Message, Reply, Request, Sampling, Stop, UserMessage
from playproof.models.client import Client
from playproof.models.recording import ModelReplied, RecordedModel
from playproof.proofs.wording import PROMPTS
from playproof.runs.writer import RunWriter

A = TypeVar("A", bound=BaseModel)

CANNOT_SEE = "{} cannot see pictures, so it cannot judge play. Choose a model that can."
TOO_MANY_PICTURES = (
    "The server of {} left out {} of a question's pictures, so nothing was scored. "
    "Set most_images under [{}] in providers.toml to the number that it takes, and judge again."
)
TRIES = 3
MOST_PICTURES = 26
# Of the context, for each picture: a model takes up to half as many to read one, and words need room too.
TOKENS_PER_PICTURE = 3500


class UnusableError(HarnessError):
    """The model answered, and never in the form that was asked for."""


class BlindError(HarnessError):
    """The model was asked about pictures, and its server takes none."""


class CostLimitError(HarnessError):
    """A question was not asked, because the run has reached its limit of cost."""


@dataclass(frozen=True)
class Judge:
    """A model that answers questions, each recorded in the run."""

    client: Client
    run: RunWriter
    sampling: Sampling = field(default_factory=Sampling)
    session: str = ""
    """Keeps answers apart: a question that was answered in another session is asked afresh."""
    cost_limit_reached: Callable[[], bool] = lambda: False
    """Asked before each request. An answer that the run already holds costs nothing, and is still given."""

    @property
    def name(self) -> str:
        return self.client.served_model

    @property
    def most_pictures(self) -> int:
        """The most pictures that one question may have."""
        context = self.client.context_tokens
        most = min(MOST_PICTURES, self.client.dialect.most_images or MOST_PICTURES)
        return min(most, max(4, context // TOKENS_PER_PICTURE)) if context else most

    def ask(
        self,
        channel: str,
        shape: type[A],
        *,
        system: str,
        text: str,
        images: Sequence[str] = (),
        objection: Callable[[A], str | None] = lambda _: None,
    ) -> A:
        """`system` says what JSON to answer with. `images` are paths in the run. `objection` may refuse an answer.

        The question is logged on `CHANNEL#DIGEST`, so only the very same question is given an earlier answer.
        """
        question = json.dumps([self.client.endpoint.model, self.session, system, text, *images])
        logged = f"{channel}#{hashlib.sha256(question.encode()).hexdigest()[:8]}"
        for event in self.run.recall_all(ModelReplied, channel=logged):
            if not isinstance(answer := _read(event.reply, shape, objection), str):
                if images:
                    self.require_sight(event.reply)
                return answer
        if images:
            self.require_sight()
        model = RecordedModel(self.client, self.run, logged)
        messages: tuple[Message, ...] = (UserMessage(text=text, images=tuple(Image(path=path) for path in images)),)
        for _ in range(TRIES):
            if self.cost_limit_reached():
                raise CostLimitError(
                    f"The run reached its limit of cost before {self.name} could answer for {channel}. "
                    "Resume it with a larger --max-cost."
                )
            request = Request(system=system, messages=messages, sampling=self.sampling)
            reply = model.complete(request, progress=lambda doing: self.run.doing(f"{channel}: {doing}"))
            if images:
                self.require_sight(reply)
            if not isinstance(answer := _read(reply, shape, objection), str):
                return answer
            said = reply.message if reply.message.text.strip() else AssistantMessage(text="(no answer)")
            messages += (said, UserMessage(text=PROMPTS.render("again", problem=answer)))
        raise UnusableError(
            f"{self.name} gave no usable answer for {channel} in {TRIES} tries. The last: {answer} "
            "Nothing was scored. Resume the run to ask again, or use a more capable model."
        )

    def require_sight(self, reply: Reply | None = None) -> None:
        """A server may refuse pictures only once it is sent some, and the client then asks again without them."""
        dropped = reply is not None and any("takes no images" in note for note in reply.notes)
        if dropped or not self.client.sees:
            raise BlindError(CANNOT_SEE.format(self.name))
        if reply and reply.unseen_images:
            raise BlindError(
                TOO_MANY_PICTURES.format(self.name, reply.unseen_images, self.client.endpoint.provider.name)
            )


def _read(reply: Reply, shape: type[A], objection: Callable[[A], str | None]) -> A | str:
    """The answer, or why there is none."""
    if reply.stop is Stop.LENGTH:
        return "The reply was cut off. Answer more briefly."
    if reply.stop is Stop.REFUSED:
        return "The model refused to answer."
    if reply.prompt_cut:
        return "The server read only part of the question. Its context is too small."
    objects = list(_objects(reply.message.text))
    if not objects:
        return "The reply holds no JSON object."
    try:
        # The last object is the answer: an earlier one may be a draft, or a quotation of the game.
        answer = shape.model_validate(objects[-1])
    except ValidationError as error:
        return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:8]) + "."
    return objection(answer) or answer


def _objects(text: str) -> Iterator[object]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while (start := text.find("{", end)) >= 0:
        try:
            found, end = decoder.raw_decode(text, start)
        except ValueError as error:
            end = max(start + 1, getattr(error, "pos", 0))
        else:
            yield found

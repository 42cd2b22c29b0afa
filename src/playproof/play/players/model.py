"""A language model as the player, by tool calls or plain text, with a bounded history and its own notes."""

from collections.abc import Iterable, Iterator

from pydantic import JsonValue

from playproof.models.chat import (
    AssistantMessage,
    ContextOverflowError,
    Image,
    Message,
    Model,
    Progress,
    Reply,
    Request,
    Sampling,
    Stop,
    ToolCall,
    ToolMessage,
    ToolSpec,
    UserMessage,
)
from playproof.play.actions import Action, Malformed
from playproof.play.commands import Command, forms, guide, offered, read_action
from playproof.play.observation.features import Profile
from playproof.play.player import Decision, RefusedError, Turn
from playproof.play.players.replies import explained_action, marked_action, marked_notes

CHANNEL = "player"
# The history grows to this many decisions and is then halved, so that most requests extend a cached prefix.
LONGEST_HISTORY = 12
LONGEST_NOTES = 1000
# Room for a route, and for every record that is still needed.
LONGEST_GENERATED_NOTES = 12_000
NUMERIC_ARGUMENTS = ("x", "y", "z", "seconds")
NOTES_HELP = "Replaces your notes. Leave it out to keep them."


class ModelPlayer:
    def __init__(
        self,
        model: Model,
        profile: Profile,
        sampling: Sampling,
        tools: bool,
        earlier: Iterable[Reply] = (),
        progress: Progress | None = None,
    ) -> None:
        """The `earlier` replies of a resumed run are used before the model is asked anything."""
        commands = offered(profile)
        self._model = model
        self._profile = profile
        self._earlier = iter(earlier)
        self._progress = progress
        self._blank = Request(
            system=guide(profile, "tools" if tools else "text"),
            messages=(),
            tools=tuple(_tool(verb, command) for verb, command in commands.items()) if tools else (),
            sampling=sampling,
        )
        self._history: list[tuple[Turn, AssistantMessage]] = []
        self._notes = ""
        self._briefing = ""
        """The first observation of a generated mission, whose history is cut only when the context is full."""
        self._kept = ""
        """What is shown in the place of the decisions that have been dropped."""

    def decide(self, turn: Turn) -> Decision:
        if self._profile.generated:
            self._briefing = self._briefing or turn.text
        elif len(self._history) >= LONGEST_HISTORY:
            self._forget()
        reply = next(self._earlier, None) or self._ask(turn)
        if reply.stop is Stop.REFUSED:
            raise RefusedError
        self._history.append((turn, reply.message))
        if reply.prompt_cut or reply.full_context:
            self._forget()
        notes = _notes(reply.message, LONGEST_GENERATED_NOTES if self._profile.generated else LONGEST_NOTES)
        self._notes = self._notes if notes is None else notes
        return Decision(self._action(reply), said=reply.message.text, notes=notes)

    def _ask(self, turn: Turn) -> Reply:
        while True:
            request = self._blank.model_copy(update={"messages": tuple(self._messages(turn))})
            try:
                return self._model.complete(request, progress=self._progress)
            except ContextOverflowError:
                if not self._history:
                    raise
                self._forget()

    def _forget(self) -> None:
        del self._history[: (len(self._history) + 1) // 2]
        first = f"Your first observation was:\n{self._briefing}\n\n" if self._briefing else ""
        self._kept = first + (f"Your notes: {self._notes}\n\n" if self._notes else "")

    def _messages(self, turn: Turn) -> Iterator[Message]:
        """Each observation is the result of the call before it. The first carries the notes."""
        heading = self._kept
        calls: tuple[ToolCall, ...] = ()
        for earlier, reply in self._history:
            yield from _showing(earlier, calls, heading)
            yield reply
            heading, calls = "", reply.calls
        yield from _showing(turn, calls, heading)

    def _action(self, reply: Reply) -> Action:
        if reply.message.calls:
            call = reply.message.calls[0]
            return Malformed(problem=call.problem) if call.problem else explained_action(_as_line(call), self._profile)
        # The line in which a reply was cut off is not whole: "go w1" may have been going to be "go w12".
        whole = reply.message.text.rpartition("\n")[0] if reply.stop is Stop.LENGTH else reply.message.text
        if marked := marked_action(whole, self._profile):
            return marked
        if reply.stop is Stop.LENGTH:
            return Malformed(problem="Your reply was cut off before it gave an action. Think less.")
        if reply.stop is Stop.MALFORMED:
            return Malformed(problem=f"The server could not read your tool call. Make one: {forms(self._profile)}.")
        for line in reversed(reply.message.text.splitlines()):
            if not isinstance(action := read_action(line, self._profile), Malformed):
                return action
        how = "Make one tool call" if self._blank.tools else "End it with a line 'ACTION: command'"
        return Malformed(problem=f"Your reply held no action. {how}: {forms(self._profile)}.")


def _showing(turn: Turn, calls: tuple[ToolCall, ...], heading: str) -> Iterator[Message]:
    images = (Image(path=turn.picture),) if turn.picture else ()
    if not calls:
        yield UserMessage(text=heading + turn.text, images=images)
        return
    yield ToolMessage(call_id=calls[0].id, text=turn.text, images=images)
    for extra in calls[1:]:
        yield ToolMessage(call_id=extra.id, text="Not done: a decision is one action.", failed=True)


def _tool(verb: str, command: Command) -> ToolSpec:
    properties: dict[str, JsonValue] = {
        name: {"type": "number" if name in NUMERIC_ARGUMENTS else "string", "description": description}
        for name, description in (command.arguments | {"notes": NOTES_HELP}).items()
    }
    parameters: dict[str, JsonValue] = {"type": "object", "properties": properties, "required": [*command.required]}
    return ToolSpec(name=verb, description=command.help, parameters=parameters)


def _as_line(call: ToolCall) -> str:
    """A call as a written command. Arguments under names of the model's own are taken in the order given."""
    given = {name: value for name, value in call.arguments.items() if name != "notes" and value not in (None, "")}
    if "target" in given:  # Some models fill in every argument, so an id outranks a point.
        given = {name: value for name, value in given.items() if name not in NUMERIC_ARGUMENTS}
    known = [given.pop(name) for name in ("item", "target", *NUMERIC_ARGUMENTS) if name in given]
    return " ".join([call.name, *map(str, known or given.values())])


def _notes(message: AssistantMessage, longest: int) -> str | None:
    notes = (message.calls[0].arguments.get("notes") if message.calls else None) or marked_notes(message.text)
    return str(notes)[:longest] if notes else None

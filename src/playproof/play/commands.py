"""The commands that a profile offers, and how a written one becomes an action."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import ValidationError

from playproof.config.datafiles import Strict
from playproof.config.templates import Prompts
from playproof.play.actions import Action, Apply, Approach, Attack, Draw, Go, Malformed, Ref, Use, Wait, Walk
from playproof.play.observation.features import Profile

PROMPTS = Prompts("playproof.play")
# Enough of a bad command for its writer to recognise it.
QUOTED_CHARACTERS = 60
LONGEST_LINE = 400
NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?(e[+-]?[0-9]+)?")
FILLERS = {"to", "on", "at", "through", "the", "for", "s", "second", "seconds"}


class Command(Strict):
    """A command as a player is told of it: its forms, its help and its arguments."""

    forms: tuple[str, ...]
    help: str
    arguments: dict[str, str]
    required: tuple[str, ...] = ()
    needs: str | None = None


@cache
def read_commands(name: str) -> dict[str, Command]:
    written = tomllib.loads((files("playproof.play") / f"prompts/{name}.toml").read_text("utf-8"))
    return {verb: Command.model_validate(command) for verb, command in written.items()}


def offered(profile: Profile) -> dict[str, Command]:
    commands = read_commands("generated_commands" if profile.generated else "commands")
    return {verb: each for verb, each in commands.items() if not each.needs or each.needs in profile.features}


def forms(profile: Profile) -> str:
    return ", ".join(form for command in offered(profile).values() for form in command.forms)


def guide(profile: Profile, answer: Literal["tools", "text"] | None = None) -> str:
    """How to play. For a model of ours, `answer` adds how it must reply."""
    commands = offered(profile).values()
    return PROMPTS.render("system", answer=answer, commands=commands, profile=profile)


def read_action(line: str, profile: Profile) -> Action:
    """Forgives case, brackets, quotes and small words. What it cannot read comes back as `Malformed`, with help."""
    line = line[:LONGEST_LINE].encode(errors="replace").decode()
    verb, *words = re.sub(r"\b\w+\s*=|[(),:;\"`*<>\[\]]|\.\s*$", " ", line.lower()).split() or [""]
    quoted = " ".join(line.split())[:QUOTED_CHARACTERS]
    commands = offered(profile)
    if verb not in commands:
        return Malformed(problem=f"'{quoted}' is not a command. The commands are: {forms(profile)}.")
    try:
        action = _action(verb, words)
    except ValidationError as error:
        problem = error.errors()[0]
        return Malformed(problem=f"'{quoted}' cannot be done. {problem['loc'][0]}: {problem['msg'].lower()}.")
    if action is None or (isinstance(action, Apply) and "apply" not in commands):
        return Malformed(problem=f"'{quoted}' was not understood. Write {' or '.join(commands[verb].forms)}.")
    return action


def _action(verb: str, words: list[str]) -> Action | None:
    if verb == "draw":
        return Draw(item=" ".join(words)) if words else None
    meant = [word for word in words if word not in FILLERS]
    values = [Ref.read(word) or (float(word) if NUMBER.fullmatch(word) else word) for word in meant]
    match verb, values:
        case "walk", [float(x), float(y)]:
            return Walk(x=x, y=y)
        case "walk", [float(x), float(y), float(z)]:
            return Walk(x=x, y=y, z=z)
        case "walk", [Ref() as target]:
            return Approach(target=target)
        case "go", [Ref() as target]:
            return Go(target=target)
        case "use", []:
            return Use()
        case "use", [Ref() as target]:
            return Use(target=target)
        case "attack", [Ref() as target]:
            return Attack(target=target)
        case "apply" | "use", [*_, Ref() as target]:
            return Apply(target=target, item=" ".join(meant[:-1]) or None)
        case "wait", []:
            return Wait()
        case "wait", [float(seconds)]:
            return Wait(seconds=seconds)
    return None

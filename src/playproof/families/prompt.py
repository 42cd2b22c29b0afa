"""Writes the prompt of an instance, with its rules numbered."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from playproof.config.canary import CANARY
from playproof.config.templates import Prompts
from playproof.errors import UsageError
from playproof.families.family import PROMPT
from playproof.families.instance import Instance

FRAME = Prompts("playproof.families")
TEMPLATES = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
ARROWS = ("left", "right", "up", "down")


@dataclass(frozen=True)
class InstancePrompt:
    text: str
    rules: dict[str, str]
    """The words of each rule by its id, as plain text, in the order of their numbers."""


def write_prompt(instance: Instance) -> InstancePrompt:
    family, layout = instance.family, instance.layout
    stated: dict[str, str] = {}

    def rule(name: str, caller: Callable[[], str]) -> str:
        if name not in layout.rules:
            return ""
        words = " ".join(caller().split())
        stated[name] = words.replace("**", "")
        return f"{len(stated)}. {words}\n"

    def key(action: str) -> str:
        name = layout.keys[action]
        return f"the {name} arrow" if name in ARROWS else f"the {name.title()} key"

    values = {"beat": None, **instance.values, "tier": instance.tier}
    try:
        body = TEMPLATES.from_string(family.prompt).render(values, rule=rule, key=key, has=layout.rules.__contains__)
    except (TemplateError, KeyError, TypeError) as error:
        raise UsageError(f"The {PROMPT} of the family '{family.name}' cannot be filled in: {error}") from None
    if missing := [name for name in layout.rules if name not in stated]:
        raise UsageError(
            f"The {PROMPT} of the family '{family.name}' does not state these rules: {', '.join(missing)}."
        )
    body = re.sub(r"\n{3,}", "\n\n", body).strip()
    return InstancePrompt(
        FRAME.render("frame", **values | {"title": family.title, "body": body, "canary": CANARY}), stated
    )

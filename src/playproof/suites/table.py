"""The table of suites, by name."""

from importlib import import_module
from typing import Annotated

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import literal_schema

from playproof.player.genre import Genre
from playproof.suites import DEFAULT_SUITE, SUITE_NAMES
from playproof.suites.suite import Check, Suite

SUITES: dict[str, Suite] = {name: import_module(f"playproof.suites.{name}").SUITE for name in SUITE_NAMES}
ALL_CHECK_IDS = tuple(dict.fromkeys(check.id for suite in SUITES.values() for check in suite.checks))

# The type of a field or an argument that takes the name of a suite, and refuses any other text.
SuiteName = Annotated[str, GetPydanticSchema(lambda *_: literal_schema(list(SUITE_NAMES)))]


def choose_suite(genre: Genre) -> tuple[Suite, str]:
    """The suite for a game that was given none, and the reason for it."""
    for suite in SUITES.values():
        if suite.recognise and (reason := suite.recognise(genre)):
            return suite, reason
    return SUITES[DEFAULT_SUITE], "its code shows no sign of a first-person block game"


def find_check(suite: Suite, name: str) -> Check:
    """The suite's own check of this name. A scenario may also ask for one that only another suite has."""
    return next(check for each in (suite, *SUITES.values()) for check in each.checks if check.id == name)

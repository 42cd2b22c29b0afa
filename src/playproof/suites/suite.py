"""What a suite and a check are, and what a check is given to work with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from playproof.browser.tape import Tape
from playproof.explore.explorer import Explorer
from playproof.explore.inputs import to_tape
from playproof.player.controls import try_controls
from playproof.player.findings import Finding
from playproof.player.genre import Genre
from playproof.player.player import FirstPersonPlayer, JumpMeasurement
from playproof.player.starting import StartResult


@dataclass(frozen=True)
class Check:
    """One question about a game, which is answered by playing it."""

    id: str
    run: Callable[["CheckContext"], Finding]
    needs: tuple[str, ...] = ("starts",)
    """Earlier checks. If one of them has failed, this one is blocked and is not played."""
    is_milestone: bool = False
    """A milestone is listed only if the game promises it, and one that is not reached is no failure."""


@dataclass(frozen=True, kw_only=True)
class Suite:
    """The checks for one kind of game, and all else that depends on the kind."""

    name: str
    """What `--suite` takes and runs store. It is also the name of the suite's module."""
    checks: tuple[Check, ...]
    """In the order in which they are played, on one page. The first two are `loads` and `starts`."""
    listed_first: tuple[str, ...] = ()
    """Checks that results list in this order, ahead of the others."""
    recognise: Callable[[Genre], str | None] | None = None
    """Gives the reason why a game is of this kind, or None. Without it, the suite has to be asked for by name."""

    start: Callable[["CheckContext"], StartResult]
    """Gets from the first screen into play."""
    rests_after_start: bool = False
    """Whether a scenario's `start` waits for the player to land, even where the mouse is not captured."""
    recover: Callable[["CheckContext"], None] | None = None
    """Undoes a mishap of an earlier check. It is called before each check that needs another."""
    retry: Callable[["CheckContext", Check, Finding], Finding] | None = None
    """Is given a check that was played and did not pass, and gives the finding that is to stand."""
    fingerprint: Callable[["CheckContext"], str | None] | None = None
    """Gives a short name for the game's world. It is called after `renders`, unless that failed."""

    has_budget: bool = False
    """Whether each check has a budget of work, and is inconclusive once it has spent that."""

    advisories: tuple[Callable[["CheckContext"], None], ...] = ()
    """Each is called after the checks, and adds what it finds to the context's `advisories`."""
    awkward: tuple[Callable[["CheckContext"], None], ...] = ()
    """More advisories, for a game that started. `--no-awkward` leaves them out."""

    tour: str = "tour-basic"
    """The template in `judge/prompts` of the scenario that gives a judge its views of the game."""
    rubric: str | None = None
    """The shipped rubric that `judge --rubric auto` takes for a game that comes with no prompt."""
    of_blocks: bool = False
    """Whether a judge grades the game's looks as those of a world of blocks."""

    @property
    def check_ids(self) -> tuple[str, ...]:
        """In the order in which results list them."""
        played = [check.id for check in self.checks]
        return tuple(name for name in dict.fromkeys([*self.listed_first, *played]) if name in played)

    @property
    def milestone_ids(self) -> frozenset[str]:
        return frozenset(check.id for check in self.checks if check.is_milestone)


class BlockedError(Exception):
    """A check needs the named check, which has failed. It may find that out part of the way through."""


@dataclass
class CheckContext:
    """A game on an open page: its player, and what the checks have learnt of it so far."""

    player: FirstPersonPlayer
    suite: Suite
    genre: Genre
    http_status: int
    explorer: Explorer
    captures_mouse: bool = False
    tried_other_worlds: bool = False
    in_play: Tape = field(default_factory=list)
    """The input that gets from a fresh page into play, once `starts` has passed."""
    findings: dict[str, Finding] = field(default_factory=dict)
    advisories: dict[str, str] = field(default_factory=dict)
    """A sentence for each advisory's id."""

    def start(self) -> StartResult:
        return self.suite.start(self)

    def play(self, check: Check) -> Finding:
        try:
            if cause := next(filter(self.failed, check.needs), None):
                raise BlockedError(cause)
            if check.needs and self.suite.recover:
                self.suite.recover(self)
            finding = check.run(self)
        except BlockedError as blocked:
            finding = Finding(
                False, f"It needs `{blocked}`, which did not pass.", blocked=True, applies=not check.is_milestone
            )
        self.findings[check.id] = finding
        self.captures_mouse |= self.player.tab.input.locked
        return finding

    def failed(self, check: str) -> bool:
        return check in self.findings and self.findings[check].holds is False

    def forget(self, *measurements: str) -> None:
        """Has these of the properties below measured again when they are next read."""
        for name in measurements:
            vars(self).pop(name, None)

    @cached_property
    def at_rest(self) -> bool:
        """Whether the player came to rest after the start."""
        return self.player.rest()

    @cached_property
    def first_jump(self) -> JumpMeasurement | None:
        self.player.face(pitch=0)
        return self.player.jump()

    @cached_property
    def controls(self) -> Finding:
        if not (response := self.explorer.opening.response):
            found = try_controls(self.player)
            if found.holds is False and self.explorer.opening.is_cut_short:
                detail = f"{found.detail} The game is too heavy for every input to be tried, so this may be a menu."
                return Finding(None, detail, found.shots)
            return found
        return try_controls(
            self.player,
            (response.gesture.name.removeprefix("pressing "), to_tape(response.gesture.inputs)),
        )

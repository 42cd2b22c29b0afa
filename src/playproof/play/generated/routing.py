"""Searches for a cheap route through a site. It is given the plan alone, and none of the answers."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from playproof.play.generated.site import FeatureKind, Site, SiteDoor, SiteFeature, SiteState

RouteStep = SiteDoor | SiteFeature
# A route's cost weighs all three things that are short, so that hardly any other is better in each of them.
DECISION_COST, HEALTH_COST, ROUND_COST = 10, 2, 7
BEAM_WIDTH = 600
# A route that looks this much worse than one already through the wing is given up.
HOPELESS = 80
FAR = 10_000


class PartialRoute(NamedTuple):
    state: SiteState
    """Its health and rounds count from zero."""
    decisions: int = 0
    steps: tuple[RouteStep, ...] = ()

    @property
    def cost(self) -> int:
        return DECISION_COST * self.decisions - HEALTH_COST * self.state.health - ROUND_COST * self.state.rounds


def find_route(site: Site, width: int = BEAM_WIDTH) -> PartialRoute | None:
    """A route to the exit's room that reads every record, takes every keycard and makes every choice."""
    routes = [PartialRoute(SiteState(site.start))]
    for wing in range(site.rooms[site.exit].wing + 1):
        routes = _WingSearch(site, wing).cross(routes, width)
    return min(routes, key=lambda route: route.cost, default=None)


class _WingSearch:
    """A beam search from the entrance of a wing to its drop, or to the exit."""

    def __init__(self, site: Site, wing: int) -> None:
        self._site = site
        rooms = [number for number, room in enumerate(site.rooms) if room.wing == wing]
        self._drop = next((door for door in site.doors if door.drop and door.start in rooms), None)
        self._end = self._drop.start if self._drop else site.exit
        self._features = [feature for room in rooms for feature in site.features_of[room]]
        self._stops = [each for each in self._features if each.puzzle is not None or each.card]
        self._required = sum(each.bit for each in self._stops)
        self._moves = {room: self._moves_from(room) for room in rooms}
        self._least_left = cache(self._find_least_left)

    def cross(self, beam: list[PartialRoute], width: int) -> list[PartialRoute]:
        """The best way through with the alarm sounding, and the best without."""
        cheapest: dict[tuple[int, int, bool], int] = {}
        through: dict[bool, PartialRoute] = {}
        while beam:
            longer: dict[tuple[int, int, bool], PartialRoute] = {}
            for route in beam:
                if route.state.room == self._end and not self._required & ~route.state.done:
                    whole = self._extend(route, self._drop) if self._drop else route
                    if whole.cost < through.setdefault(whole.state.alarm, whole).cost:
                        through[whole.state.alarm] = whole
                for step in self._steps(route.state):
                    new = self._extend(route, step)
                    if (cost := new.cost) < cheapest.get(key := new.state[:3], FAR):
                        cheapest[key], longer[key] = cost, new
            limit = min((route.cost + HOPELESS for route in through.values()), default=FAR)
            ranked = sorted((self._promise(route), key) for key, route in longer.items())
            beam = [longer[key] for promise, key in ranked[:width] if promise < limit]
        return list(through.values())

    def _extend(self, route: PartialRoute, step: RouteStep) -> PartialRoute:
        decisions = route.decisions + (step.decisions if isinstance(step, SiteFeature) else 1)
        return PartialRoute(self._site.after(route.state, step), decisions, (*route.steps, step))

    def _steps(self, state: SiteState) -> Iterator[RouteStep]:
        site = self._site
        ready = [
            each for each in site.features_of[state.room] if not (each.bit & state.done or each.needs & ~state.done)
        ]
        # Nothing is gained by putting off what must be done and changes nothing else.
        for feature in ready:
            if feature.bit & self._required and feature.kind is not FeatureKind.GUARD and not feature.raises_alarm:
                yield feature
                return
        yield from ready
        yield from (door for door in site.doors_of[state.room] if not door.drop and not site.barred(state, door))

    def _promise(self, route: PartialRoute) -> int:
        return route.cost + DECISION_COST * self._least_left(route.state.room, self._required & ~route.state.done)

    def _find_least_left(self, room: int, left: int) -> int:
        """The decisions that it would take to finish the wing, were no door locked and no room guarded."""
        stops = [stop for stop in self._stops if stop.bit & left and not stop.needs & left]
        here = [stop for stop in stops if stop.room == room]
        moves = self._moves[room]
        return min(
            (moves[it.room] + it.decisions + self._least_left(it.room, left & ~it.bit) for it in here[:1] or stops),
            default=moves[self._end],
        )

    def _moves_from(self, start: int) -> dict[int, int]:
        moves, waiting = {start: 0}, [start]
        for room in waiting:
            for door in self._site.doors_of[room]:
                if door.opens_from(room) and not door.drop and (other := door.other(room)) not in moves:
                    moves[other] = moves[room] + 1
                    waiting.append(other)
        return moves

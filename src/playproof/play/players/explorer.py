"""A player that knows only what the text has told it, so that its score measures the observation."""

import math
import random
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from playproof.play.actions import Action, Apply, Approach, Attack, Go, Ref, Use, Walk
from playproof.play.player import Decision, Turn
from playproof.play.players.reading import POINT, ListedLine, ParsedObservation, Spot, find

FIGHTING_RANGE = 700
LOW_HEALTH = 60
# How often an action that danger cut short is taken up again.
MOST_REPEATS = 6
# How far past a doorway to aim, when there is no `go`.
BEYOND = 112
# Places this close together count as one, when roaming blind.
PATCH = 192
# Each failure makes an idea seem this much further away, once something has changed that is worth another try.
RETRY_COST = 1500
FAILURES = ("Unreachable", "Locked", "Stalled", "Stopped", "Nothing", "At the doorway", "Wrong storey", "It is no")
CHANGES = re.compile(r"Pressed (p\d|a switch)|Objective done|Picked up: [^.]*key|It is down|hands you")


@dataclass(frozen=True)
class CandidateAction:
    """An action that the explorer could take next, and how costly it looks."""

    key: object
    """What makes two ideas the same."""
    action: Action
    why: str
    cost: float = 0
    once: bool = False
    """Whether one success is all that it can give."""


def ref(entry: ListedLine) -> Ref:
    found = Ref.read(entry.id)
    assert found
    return found


class Explorer:
    """Fights what is near, does what the objectives ask, opens what it can, and else goes somewhere new."""

    def __init__(self, commands: Collection[str], seed: int) -> None:
        self._commands = commands
        self._random = random.Random(seed)
        self._known: dict[object, ListedLine] = {}
        self._areas: Counter[str] = Counter()
        self._patches: set[tuple[int, int]] = set()
        self._stops: list[Spot] = []
        self._changes = 0
        self._tried: dict[object, int] = {}
        self._tries: Counter[object] = Counter()
        self._done: set[object] = set()
        self._candidate: CandidateAction | None = None
        self._repeats = 0

    def decide(self, turn: Turn) -> Decision:
        self._now = now = ParsedObservation.of(turn.text)
        self._learn(now)
        candidates = [
            candidate
            for candidate in self._candidates()
            if candidate.key not in self._done and self._tried.get(candidate.key, -1) < self._changes
        ]
        candidate = min(
            candidates, key=lambda candidate: candidate.cost + RETRY_COST * self._tries[candidate.key], default=None
        )
        self._candidate = candidate or self._roam()
        return Decision(self._candidate.action, self._candidate.why)

    def _learn(self, now: ParsedObservation) -> None:
        self._areas[now.area] += 1
        self._patches.add(_patch(now.at))
        self._stops.append(now.at)
        # Ids of things that are numbered afresh mean nothing later.
        for key, entry in list(self._known.items()):
            if entry.sort == "t" and ("go" not in self._commands or _fleeting(entry)):
                del self._known[key]
        self._known |= {(entry.id, entry.to): entry for entry in now.entries}
        candidate, failed = self._candidate, now.last.startswith(FAILURES)
        self._repeats = self._repeats + 1 if now.last.startswith(("Interrupted", "It still stands")) else 0
        if not candidate or 0 < self._repeats <= MOST_REPEATS:
            return
        if CHANGES.search(now.last) and not (
            isinstance(candidate.action, Attack) and candidate.why.startswith("fight")
        ):
            self._changes += 1
        self._tried[candidate.key] = self._changes
        self._tries[candidate.key] += 1
        if (candidate.once and not failed) or "is not an id" in now.last:
            self._done.add(candidate.key)

    def _candidates(self) -> Iterator[CandidateAction]:
        for entry in self._known.values():
            kind = {"t": self._about_thing, "w": self._about_way, "p": self._about_panel}[entry.sort]
            yield from kind(entry, math.dist(entry.at, self._now.at))
        for order in self._now.orders:
            if place := re.search(rf"Enter .*{POINT}", order):
                yield CandidateAction(
                    order[: place.start()], Walk(x=int(place[1]), y=int(place[2])), "an objective's room", 600
                )

    def _about_thing(self, thing: ListedLine, far: float) -> Iterator[CandidateAction]:
        now, notes, target = self._now, thing.notes, ref(thing)
        key = thing.id if "go" in self._commands else (thing.name, thing.at)
        current = thing in now.entries
        if "enemy" in notes:
            if "in sight" in notes and far < FIGHTING_RANGE:
                yield CandidateAction(("fight", key), Attack(target=target), "fight an enemy", far - 9000, once=True)
            elif "carries" in notes or self._order_for(thing):
                yield CandidateAction(("hunt", key), Attack(target=target), "it has what I need", far - 3000, once=True)
            return
        if "no route" in notes and current:
            return
        if "heals" in notes:
            if now.health < LOW_HEALTH:
                yield CandidateAction(
                    key, Approach(target=target), "heal", far - 60 * (LOW_HEALTH - now.health), once=True
                )
        elif "shoot it" in notes:
            yield CandidateAction(("shoot", key), Attack(target=target), "break the padlock", far - 2000, once=True)
        elif action := self._order_for(thing):
            yield CandidateAction(("order", key), action, "an objective", far - 4000, once=True)
        elif "carries" in notes:
            yield CandidateAction(("ask", key), Use(target=target), "ask for what it carries", far - 3000, once=True)
        elif "; key" in notes or "; item" in notes:
            yield CandidateAction(key, Approach(target=target), "it will be needed", far - 4000, once=True)
        elif "; weapon" in notes or "; armour" in notes or ("; ammunition" in notes and self._short_of_rounds()):
            yield CandidateAction(key, Approach(target=target), "arm myself", 4 * far - 800 + self._peace(), once=True)
        else:
            yield CandidateAction(key, Approach(target=target), "look round there", 7000 + far, once=True)
            if not re.search("weapon|armour|ammunition|obstacle|explodes|power", notes):
                yield CandidateAction(("use", key), Use(target=target), "see what it does", 3000 + far, once=True)
                if "object" in thing.name:
                    yield CandidateAction(
                        ("shoot", key), Attack(target=target), "see if it breaks", 3100 + far, once=True
                    )

    def _order_for(self, thing: ListedLine) -> Action | None:
        """What the objectives want done to a thing: as it is marked, or else as their words suggest."""
        target = ref(thing)
        if item := find(r"TARGET: apply (.+?) to it", thing.notes):
            held = item in (find(r"^Holding: (.*)", self._now.text) or "")
            return Apply(target=target, item=item.lower()) if held else None
        named = (order.lower() for order in self._now.orders if thing.name.lower() in order.lower())
        for words in [find(r"TARGET: (\w+)", thing.notes) or "", *named]:
            if words.startswith(("attack", "destroy", "kill", "shoot")):
                return Attack(target=target)
            if words.startswith(("take", "recover", "steal")):
                return Approach(target=target)
            if words.startswith(("use", "talk", "meet", "free", "shut", "switch", "start", "open")):
                return Use(target=target)
        return None

    def _about_panel(self, panel: ListedLine, far: float) -> Iterator[CandidateAction]:
        action = Use(target=ref(panel))
        if panel in self._now.entries and ("no route" in panel.notes or panel.barred):
            return
        if "EXIT" in panel.notes:
            if self._may_leave():
                yield CandidateAction(panel.id, action, "leave", -8000)
        elif not re.search("works|calls|moves|raises|teleports", panel.notes):
            yield CandidateAction(panel.id, action, "it may be the exit", far if self._may_leave() else 9000, once=True)
        elif "not pressed" in panel.notes:
            yield CandidateAction(
                panel.id, action, "see what it opens", far + (2500 if "lift" in panel.notes else 0), once=True
            )

    def _about_way(self, way: ListedLine, far: float) -> Iterator[CandidateAction]:
        key, current = (way.id, way.to), way in self._now.entries
        if way.to is None:
            if self._may_leave() and not (way.barred and current):
                yield CandidateAction(key, self._through(way), "leave", -8000 if "EXIT" in way.notes else far)
            return
        if way.to in self._areas or "visited" in way.notes:
            return
        cost = self._appeal(way, far)
        if not way.barred:
            yield CandidateAction(key, self._through(way), f"explore {way.to}", cost, once=way.to == "somewhere")
        elif panel := Ref.read(find(r"panel (p\d+) opens", way.notes) or ""):
            yield CandidateAction((key, "panel"), Use(target=panel), f"open the way to {way.to}", cost + 200)
        if way.barred and not current:
            held = (find(r"needs (.+?) \(", way.notes) or "?") in (find(r"^Holding: (.*)", self._now.text) or "")
            hope = 0 if held else 12000 if "blocked" in way.notes else 5000
            yield CandidateAction(key, self._through(way), "it may be open by now", cost + hope)

    def _appeal(self, way: ListedLine, far: float) -> float:
        """Near ways first, and those that lead towards the exit. Drops and hurting floors are left till later."""
        goal = self._now.goal
        onward = math.dist(way.at, goal) - math.dist(self._now.at, goal) if goal and self._may_leave() else 0
        risk = (1200 if "no climbing back" in way.notes else 0) + (2500 if "hurts" in way.notes else 0)
        cost = 0.6 * far + 0.4 * onward + risk
        if way.name not in ("opening", "drop"):
            cost -= 200
        if way.id in self._now.last and "opens" in self._now.last:
            cost -= 5000
        return cost

    def _through(self, way: ListedLine) -> Action:
        if "go" in self._commands:
            return Go(target=ref(way))
        if way.to is None:
            return Use(target=ref(way))
        # The text does not say which way a doorway faces, so each try takes the next guess.
        east, north = way.at[0] - self._now.at[0], way.at[1] - self._now.at[1]
        guesses = [(math.copysign(BEYOND, east), 0.0), (0.0, math.copysign(BEYOND, north))]
        guesses = guesses if abs(east) > abs(north) else guesses[::-1]
        dx, dy = guesses[self._tries[way.id, way.to] % 2]
        reach = 1 + self._tries[way.id, way.to] // 2 % 3
        return Walk(x=way.at[0] + dx * reach, y=way.at[1] + dy * reach)

    def _roam(self) -> CandidateAction:
        """With nothing to go on: give old ideas another chance, and try a point where it has not been."""
        now = self._now
        if self._random.random() < 0.35:
            self._changes += 1
        ways = [entry for entry in now.entries if entry.sort == "w" and entry.to and not entry.barred]
        if ways and "go" in self._commands and self._random.random() < 0.7:
            way = min(ways, key=lambda way: self._areas[str(way.to)] + self._random.random())
            return CandidateAction(None, Go(target=ref(way)), "look again")
        if now.last.startswith(("Stalled", "Locked")):
            return CandidateAction(None, Use(), "press what is in the way")
        for _ in range(20):
            x, y = self._random.choice(self._stops[-5:] if self._random.random() < 0.6 else self._stops)
            angle, far = self._random.uniform(0, math.tau), self._random.uniform(PATCH, 4 * PATCH)
            spot = round(x + far * math.cos(angle)), round(y + far * math.sin(angle))
            if _patch(spot) not in self._patches:
                break
        self._patches.add(_patch(spot))
        return CandidateAction(None, Walk(x=_within(spot[0]), y=_within(spot[1])), "try a new point")

    def _may_leave(self) -> bool:
        return len(self._now.orders) <= 1

    def _short_of_rounds(self) -> bool:
        return int(find(r"\((\d+) rounds", self._now.text) or 99) < 30

    def _peace(self) -> float:
        """Arms are not worth a decision until there has been a fight."""
        return 0 if self._now.health < 100 else 7000


def _fleeting(thing: ListedLine) -> bool:
    return "enemy" in thing.notes and "carries" not in thing.notes


def _patch(spot: Spot) -> tuple[int, int]:
    return round(spot[0] / PATCH), round(spot[1] / PATCH)


def _within(coordinate: float) -> float:
    return max(-32768, min(32768, coordinate))

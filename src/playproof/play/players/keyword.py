"""Players of generated missions that match words in the text, and do not reason."""

import random
import re
from collections import Counter
from collections.abc import Callable, Collection

from playproof.play.actions import Action, Attack, Go, Use
from playproof.play.player import Decision, Turn
from playproof.play.players.explorer import ref
from playproof.play.players.reading import ListedLine, ParsedObservation, find

# A guard is attacked if his shot takes at least this much health for each round that he costs.
WORTH_A_ROUND = 3


class SiteRushPlayer:
    """Follows the plan's shortest way to the exit, and does nothing else."""

    def __init__(self, commands: Collection[str], seed: int) -> None:
        self._random = random.Random(seed)
        self._briefing = ""
        self._plan: dict[str, tuple[str, list[str]]] = {}
        """What each room holds, and the ways out of it."""

    def decide(self, turn: Turn) -> Decision | None:
        self._now = ParsedObservation.of(turn.text)
        if not self._briefing:
            self._briefing = turn.text
            for room, holds, ways in re.findall(r"^- ([\w ]+): (.*)\. Leads to: (.*)\.$", turn.text, re.MULTILINE):
                self._plan[room] = holds, ways.split(", ")
        action = self._action()
        return Decision(action) if action else None

    def _action(self) -> Action | None:
        exits = [Go(target=ref(entry)) for entry in self._now.entries if entry.name == "exit"]
        return next(iter(exits), None) or self._towards(lambda room: "the exit" in self._plan[room][1], drops=True)

    def _towards(self, wanted: Callable[[str], bool], *, drops: bool) -> Action | None:
        """The first step to the nearest other room that is wanted."""
        now = self._now
        shut = [
            f"{colour} door" for colour in ("blue", "yellow") if colour not in str(find("Keycards: (.*)", now.text))
        ]
        shut += ["red door"] if "Alarm: sounding" in now.text else []
        shut += [] if drops else ["drop"]
        rooms, first_steps = [now.area], {now.area: ""}
        for room in rooms:
            if room != now.area and wanted(room):
                return next(Go(target=ref(entry)) for entry in now.entries if entry.to == first_steps[room])
            for way in self._plan[room][1]:
                name, _, door = way.removesuffix(")").partition(" (")
                if name in self._plan and name not in first_steps and door not in shut:
                    rooms.append(name)
                    first_steps[name] = first_steps[room] or name
        return None


class KeywordPlayer(SiteRushPlayer):
    """Goes to the nearest record or objective, and picks the name that the records most link to the goal."""

    def __init__(self, commands: Collection[str], seed: int) -> None:
        super().__init__(commands, seed)
        self._lines: dict[str, list[str]] = {}
        self._read: Counter[str] = Counter()
        self._visited: set[str] = set()

    def _action(self) -> Action | None:
        now = self._now
        self._visited.add(now.area)
        if topic := find(r"^The (\w+) record \d reads", now.text):
            self._lines.setdefault(topic, []).extend(re.findall(r"^  .*?: (.*)", now.text, re.MULTILINE))
            self._read[topic] += 1
        actions = (self._about(entry) for entry in now.entries if entry.sort == "t")
        return (
            next(filter(None, actions), None)
            or self._towards(self._has_work, drops=False)
            or self._pick(find(r"; of the (\w+)", now.text))
            or self._towards(lambda room: bool(self._goal(self._topic_in(room))), drops=False)
            or self._towards(self._has_work, drops=True)
            or super()._action()
        )

    def _about(self, thing: ListedLine) -> Action | None:
        text, notes = self._now.text, thing.notes
        if thing.name == "guard":
            shot, cost = map(int, re.findall(r"\d+", notes)[:2])
            shot *= 2 if "Alarm: sounding" in text else 1
            cheap = shot >= WORTH_A_ROUND * cost and ("alarmed" not in notes or "Alarm: sounding" in text)
            wanted = cheap or "keycard" in notes or shot >= self._now.health
            return Attack(target=ref(thing)) if wanted and cost <= int(find(r", rounds (\d+)", text) or 0) else None
        if topic := find(r"of the (\w+)", notes):
            return self._pick(topic) if self._all_read(topic) else None
        if re.search("read|spent", notes) or (thing.name == "alarm panel" and "Alarm: off" in text):
            return None
        return Use(target=ref(thing))

    def _has_work(self, room: str) -> bool:
        if room not in self._visited and re.search("record|keycard|first-aid", self._plan[room][0]):
            return True
        topic = self._topic_in(room)
        return bool(topic and self._goal(topic) and self._all_read(topic))

    def _topic_in(self, room: str) -> str | None:
        return find(r"the (\w+) objective", self._plan[room][0])

    def _all_read(self, topic: str) -> bool:
        return self._read[topic] >= len(set(re.findall(rf"{topic} record \d", self._briefing)))

    def _goal(self, topic: str | None) -> str | None:
        """The objective's words, if it is still open."""
        goal = topic and find(rf"^- {topic.capitalize()}: (.*?\.)", self._briefing)
        return goal if goal in self._now.orders else None

    def _pick(self, topic: str | None) -> Action | None:
        if not topic or not (goal := self._goal(topic)):
            return None
        keywords = _words(goal) - {"the", "and", "of", "that", "with", "in"}

        def links(thing: ListedLine) -> float:
            name = thing.name.lower().removesuffix(" valve").split()[-1]
            lines = (_words(line) for line in self._lines.get(topic, ()))
            return sum(len(words & keywords) for words in lines if name in words) + self._random.random()

        things = [entry for entry in self._now.entries if "; of the" in entry.notes and "picked" not in entry.notes]
        return Use(target=ref(max(things, key=links)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))

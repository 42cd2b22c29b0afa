"""The observation: the text that a player reads, and the meaning of the ids and names in it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from playproof.play.actions import Action, Apply, Approach, Attack, Draw, Go, Malformed, Ref, RefKind, Use, thing
from playproof.play.assignment import LevelText, Objective, ObjectiveKind, ObjectiveState
from playproof.play.doom.level.scene import Point
from playproof.play.observation.things import carried_things, inventory_line, noticed, thing_lines
from playproof.play.observation.viewpoint import Viewpoint, compass
from playproof.play.observation.ways import panel_lines, unexplored_lines, way_lines

MOST_IDS_OFFERED = 12


class Observation:
    def __init__(self, view: Viewpoint, level_text: LevelText) -> None:
        self.view = view
        self._level_text = level_text
        self._things = noticed(view)
        stable = view.profile.stable_ids
        self.ids = {each.number: each.number if stable else place for place, each in enumerate(self._things, 1)}
        """The number that the player is told for each thing, by the game's own."""

    @cached_property
    def lines(self) -> list[str]:
        return list(self._lines())

    def _lines(self) -> Iterator[str]:
        view, profile = self.view, self.view.profile
        if profile.brief:
            yield f"Brief: {self._level_text.brief}"
        if profile.objective:
            yield from map(self._objective, view.status.objectives)
        if profile.hazards:
            yield from self._hazards()
        if profile.position:
            yield self._position()
        if profile.ways:
            seen = f" Areas seen: {len(view.scene.visited)}." if profile.visited else ""
            yield f"Area: {view.names.area(view.scene.me.area)}.{seen}"
        if profile.inventory:
            yield inventory_line(view)
        if profile.ways:
            yield from _section("Ways out", way_lines(view, self.ids) or ["none"])
        if profile.unexplored:
            yield from _section("Not yet taken, in areas you have left", unexplored_lines(view, self.ids))
        if profile.panels:
            yield from _section("Panels", panel_lines(view, self.ids))
        yield from _section("Things", thing_lines(view, self._things, self.ids))

    def _position(self) -> str:
        me = self.view.scene.me
        height = f", height {round(me.at.z)}" if self.view.profile.storeys else ""
        place = f"({round(me.at.x)}, {round(me.at.y)}){height}"
        return f"You: at {place}, facing {compass(me.angle)}. Health {me.health}, armour {me.armour}."

    def _objective(self, objective: Objective) -> str:
        view = self.view
        is_open = objective.progress is ObjectiveState.OPEN
        progress = "ongoing" if is_open and objective.aim is ObjectiveKind.PROTECT else objective.progress
        line = f"Objective ({progress}): {objective.text}"
        if is_open and objective.place and view.profile.places:
            area = view.game.level.area_at(*objective.place)
            assert area is not None
            at = Point(*objective.place, view.game.level.areas[area].at.z)
            line += " " + view.line(f"Enter {view.names.area(area)}", at, [view.storey(at)])
        return line

    def _hazards(self) -> Iterator[str]:
        yield from (f"Rule: {rule}" for rule in self._level_text.rules)
        for hazard in self.view.status.hazards:
            left = "" if hazard.seconds_left is None else f" About {hazard.seconds_left:.0f} s left."
            yield f"HAZARD: {hazard.text}{left}"
        if self.view.scene.me.hurting:
            yield "HAZARD: The floor here hurts. Move off it."

    def translate(self, action: Action) -> Action:
        """The same action in the game's own numbers and classes, or why there is none."""
        changes: dict[str, object] = {}
        if isinstance(action, Draw | Apply) and action.item:
            carried = {self.view.name(name).lower(): name for name in carried_things(self.view)}
            alike = [name for name in carried if set(action.item.split()) <= set(name.split())]
            meant = [action.item] if action.item in carried else alike
            if len(meant) != 1:
                return Malformed(problem=f"'{action.item}' is not one thing you carry: {', '.join(carried)}.")
            changes["item"] = carried[meant[0]]
        if isinstance(action, Approach | Go | Use | Attack | Apply) and action.target:
            if problem := self._unknown(action.target) or _mismatch(action, action.target):
                return Malformed(problem=problem)
            if action.target.sort is RefKind.THING:
                changes["target"] = thing(next(own for own, told in self.ids.items() if told == action.target.number))
        return action.model_copy(update=changes)

    def _unknown(self, target: Ref) -> str | None:
        view = self.view
        known = {
            RefKind.THING: list(self.ids.values()),
            RefKind.WAY: [way.number for way in view.ways if view.profile.ways],
            RefKind.PANEL: [number for number in view.scene.panels if view.profile.panels],
        }[target.sort]
        if target.number in known:
            return None
        listed = [word for line in self.lines if (word := line.split()[0]) and Ref.read(word)][:MOST_IDS_OFFERED]
        hint = f"Those listed include {', '.join(listed)}." if listed else "Nothing is listed: walk to a point."
        return f"{target} is not an id that you know, or it is gone. {hint}"


def _mismatch(action: Action, target: Ref) -> str | None:
    if isinstance(action, Go) and target.sort is not RefKind.WAY:
        return f"{target} is not a way out. Write walk {target} or use {target}."
    if isinstance(action, Attack | Apply) and target.sort is RefKind.WAY:
        return f"{target} is a way out. Only a thing or a panel can be the target of {action.do}."
    return None


def _section(heading: str, lines: Sequence[str]) -> list[str]:
    return [f"{heading}:", *(f" {line}" for line in lines)] if lines else []

"""The words of a generated mission: its briefing, how things in it are described, and its solution."""

from collections.abc import Iterator

from playproof.config.canary import CANARY
from playproof.play.commands import PROMPTS
from playproof.play.generated.mission import GeneratedMission
from playproof.play.generated.proof import MissionProof
from playproof.play.generated.site import FeatureKind, SiteDoor, SiteFeature
from playproof.play.generated.words import listed


def briefing(mission: GeneratedMission) -> str:
    site = mission.site
    wings: dict[int, list[str]] = {}
    for number, room in sorted(enumerate(site.rooms), key=lambda pair: (pair[1].wing, pair[1].name)):
        wings.setdefault(room.wing + 1, []).append(f"{room.name}: {_plan_line(mission, number)}")
    return PROMPTS.render(
        "briefing",
        mission=mission,
        wings=wings,
        puzzles=[_puzzle_paragraph(mission, choice) for choice in mission.choices],
        amended=any(entry.day for record in mission.records.values() for entry in record),
        canary=CANARY,
    )


def door_name(door: SiteDoor) -> str:
    if door.drop:
        return "drop"
    return "one-way door" if door.one_way else f"{door.colour} door" if door.colour else "door"


def feature_notes(feature: SiteFeature) -> list[str]:
    notes = []
    if feature.kind is FeatureKind.GUARD:
        notes += [f"shot {feature.shot}", f"takes {-feature.rounds} rounds"]
    elif feature.health or feature.rounds:
        notes.append(f"{feature.health} health" if feature.health else f"{feature.rounds} rounds")
    if feature.card:
        notes.append(f"yields the {feature.card} keycard")
    if feature.raises_alarm:
        notes.append("alarmed")
    return notes


def record_lines(mission: GeneratedMission, record: SiteFeature) -> list[str]:
    return [f"The {record.name} reads:", *(f"  {entry}" for entry in mission.records[record.number])]


def solution_lines(mission: GeneratedMission) -> Iterator[str]:
    """All that a player could have known, and what follows from it."""
    proof = MissionProof(mission)
    yield briefing(mission)
    for number, puzzle in enumerate(mission.puzzles):
        yield f"\n{puzzle.topic.capitalize()}. {puzzle.goal}"
        for feature in mission.site.features:
            if feature.kind is FeatureKind.RECORD and feature.puzzle == number:
                yield from record_lines(mission, feature)
        yield "The lines that stand:"
        yield from (f"  {entry}" for entry in proof.standing[number])
        yield f"Solution: {'; '.join(puzzle.claim(*entry) for entry in proof.solutions[number].items())}."
        yield f"Answer: {', '.join(proof.answers[number])}."
    start = mission.start
    yield f"\nA route of {len(proof.steps)} decisions, from {start.health} health and {start.rounds} rounds:"
    for number, step in enumerate(proof.steps, 1):
        left = f"health {step.state.health}, rounds {step.state.rounds}{', alarm' if step.state.alarm else ''}"
        yield f"{number:>4}  {step.action!s:<11} {step.subject:<20} {left}"


def _puzzle_paragraph(mission: GeneratedMission, choice: SiteFeature) -> str:
    puzzle = mission.puzzle_of(choice)
    text = f"{puzzle.topic.capitalize()}: {puzzle.goal} {puzzle.premise}"
    earlier = [f"the {mission.puzzles[other].topic}" for other in mission.turns_on[choice.puzzle or 0]]
    return f"{text} Its amendments may depend on the solution of {listed(earlier)}." if earlier else text


def _plan_line(mission: GeneratedMission, room: int) -> str:
    site = mission.site
    held = []
    for feature in site.features_of[room]:
        name, notes = feature.name, feature_notes(feature)
        if feature.kind is FeatureKind.CHOICE:
            name = f"the {name} objective"
            notes.insert(0, f"{feature.decisions} to pick")
        held.append(f"{name} ({', '.join(notes)})" if notes else name)
    ways = sorted(
        site.rooms[door.other(room)].name + (f" ({door_name(door)})" if door.one_way or door.colour else "")
        for door in site.doors_of[room]
        if door.opens_from(room)
    )
    if room == site.exit:
        ways.append("the exit")
    return f"{'; '.join(held) or 'empty'}. Leads to: {', '.join(ways)}."

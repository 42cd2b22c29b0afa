"""The engine classes of a mission: what each is called, what can be done to it, and what that counts towards."""

from dataclasses import dataclass

from playproof.play.assignment import ObjectiveKind, ThingKind, ThingRole
from playproof.play.doom.level.legend import ThingClass
from playproof.play.doom.missions.mission import KEYS, Mission
from playproof.play.doom.missions.stock import ThingTemplate, thing_templates

FIRST_NUMBER = 20_000
SOLID = (ThingRole.ENEMY, ThingRole.FRIEND, ThingRole.VEHICLE, ThingRole.FIXTURE)
SHOOTABLE = (ThingRole.ENEMY, ThingRole.FRIEND, ThingRole.PADLOCK)


@dataclass(frozen=True)
class ActorGroup:
    """All the things of one name, or one padlock."""

    engine_class: str
    number: int
    name: str
    kind: str
    aim: ObjectiveKind | None = None
    goal: int | None = None
    """The place in the file of the objective that has that aim for it."""
    takes: str | None = None
    drops: str | None = None
    uses: int = 1
    """How many targets an item serves."""
    opens: int | None = None
    """The tag of a padlock's door."""

    @property
    def template(self) -> ThingTemplate:
        return thing_templates()[self.kind]

    @property
    def sprite(self) -> str:
        return self.template.sprite or f"M{list(thing_templates()).index(self.kind):03d}"

    @property
    def usable(self) -> bool:
        gives = self.template.role is ThingRole.FRIEND and bool(self.drops)
        return gives or self.aim in (ObjectiveKind.USE, ObjectiveKind.MEET)

    @property
    def shootable(self) -> bool:
        return self.aim is ObjectiveKind.DESTROY or self.template.role in SHOOTABLE

    @property
    def changes(self) -> bool:
        """Whether it gives way to a class of its own once it has been worked."""
        return self.usable or bool(self.takes)

    def bodies(self) -> list[ThingClass]:
        template = self.template
        body = ThingClass(
            number=self.number,
            name=self.engine_class,
            radius=template.radius,
            height=template.height,
            solid=template.role in SOLID,
            shootable=self.shootable,
            hostile=template.role is ThingRole.ENEMY,
            friendly=template.role is ThingRole.FRIEND,
            drops=self.drops,
            usable=self.usable,
            takes=self.takes,
        )
        done = {"number": self.number + 1, "name": f"{body.name}Done", "drops": None, "usable": False, "takes": None}
        return [body, body.model_copy(update=done)] if self.changes else [body]

    def kinds(self) -> dict[str, ThingKind]:
        role = self.template.role
        done = ThingKind(self.name if role is ThingRole.FRIEND else f"finished {self.name}", role)
        return {self.engine_class: ThingKind(self.name, role, self.drops), f"{self.engine_class}Done": done}


def class_of(mission: Mission, name: str) -> str:
    return KEYS.get(name) or f"Cast{[thing.name for thing in mission.things].index(name)}"


def actor_groups(mission: Mission) -> dict[str, ActorGroup]:
    """By name. The engine's own things are left out."""
    groups = {}
    for place, thing in enumerate(mission.things):
        if thing.name in groups or thing.template.stock:
            continue
        goal = next(iter(mission.done_to(thing.name)), None)
        carried = next((each.name for each in mission.things if each.carrier == thing.name), None)
        served = [each for goal in mission.objectives if goal.item == thing.name for each in mission.named(goal.target)]
        groups[thing.name] = ActorGroup(
            engine_class=class_of(mission, thing.name),
            number=FIRST_NUMBER + 2 * place,
            name=thing.name,
            kind=thing.kind,
            aim=goal.aim if goal else None,
            goal=mission.objectives.index(goal) if goal else None,
            takes=class_of(mission, goal.item) if goal and goal.item else None,
            drops=class_of(mission, carried) if carried else None,
            uses=sum(each.count for each in served) or 1,
        )
    return groups

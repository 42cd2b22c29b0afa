"""Picks a weapon, aims and fires, and holds fire when the shot could hit what must not be hit."""

import math
from collections.abc import Mapping

from playproof.play.assignment import ThingRole
from playproof.play.doom.level.kinds import WEAPONS
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.sight import GUN
from playproof.play.doom.walker.body import Intent, turn_between
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.doom.walker.world import World

RETURN_RANGE = 900
BURST_TICS = 6
# Held fire scatters, and the first shot of each pull goes straight. Beyond this range the trigger is tapped.
TAP_RANGE, TAP_TICS = 200, 3
SWITCH_TICS = 34
# A target that this many tics of firing have not touched is behind something, and is left alone for a while.
FUTILE_TICS, IGNORE_TICS = 90, 350
LONGEST_DUEL = 700
HURT_LATELY = 70
BLAST = 170
EXPLOSIVE = ("RocketLauncher", "BFG9000")
# Degrees to each side over which the widest shot spreads.
SPREAD = {"SuperShotgun": 11.5}
USUAL_SPREAD = 5.7
SPARED = (ThingRole.FRIEND, ThingRole.FIXTURE)


class Gunner:
    def __init__(self, world: World) -> None:
        self._world = world
        self.drawn: str | None = None
        """The weapon that the player chose. It is kept while it has ammunition."""
        self._asked = "Pistol"
        self._ignored: dict[int, int] = {}
        self._lost, self._hurt_at = 0, -HURT_LATELY

    @property
    def weapon(self) -> str | None:
        """The one in hand. The engine names only its slot, and changes it when ammunition runs out."""
        slot = round(self._world.body.pose.slot)
        held = [name for name, weapon in WEAPONS.items() if weapon.slot == slot and name in self._world.carried]
        return self._asked if self._asked in held else next(iter(held), None)

    def choose(self, distance: float) -> str | None:
        loaded = [name for name in WEAPONS if _loaded(name, self._world.carried)]
        safe = [name for name in loaded if distance > 2 * BLAST or name not in EXPLOSIVE]
        fitting = [name for name in safe if distance <= WEAPONS[name].range]
        if self.drawn in safe:
            return self.drawn
        # A change takes a second, so a gun in hand is kept until it is of no use.
        keeping = self.weapon in fitting and self.weapon not in ("Pistol", "Fist", "Chainsaw", *EXPLOSIVE)
        return self.weapon if keeping else next(iter(fitting), None)

    @property
    def longest_range(self) -> float:
        return max((it.range for name, it in WEAPONS.items() if _loaded(name, self._world.carried)), default=0)

    def draw(self, weapon: str) -> None:
        if weapon != self.weapon:
            self._asked = weapon
            self._world.engine.command(f"use {weapon}")
            self._world.pause(SWITCH_TICS)

    def threat(self) -> TrackedThing | None:
        """The nearest enemy that is after the player, and can be shot from here."""
        world, body, tic = self._world, self._world.body, self._world.engine.tic
        if body.lost != self._lost:
            self._lost, self._hurt_at = body.lost, tic
        hurt = tic - self._hurt_at < HURT_LATELY
        near = [
            enemy
            for enemy in world.tracker.living(ThingRole.ENEMY)
            if enemy.in_sight and self._ignored.get(enemy.number, 0) <= tic
            if body.distance(enemy.at) < (RETURN_RANGE * (1 + hurt) if enemy.awake or hurt else RETURN_RANGE / 3)
        ]
        near.sort(key=lambda enemy: body.distance(enemy.at))
        return next((enemy for enemy in near if self.can_hit(enemy)), None)

    def can_hit(self, target: TrackedThing) -> bool:
        body = self._world.body
        armed = self.choose(body.distance(target.at) - target.actor.radius)
        return bool(target.in_sight and armed and self.line_is_safe(body.at, target.at, target))

    def line_is_safe(
        self, start: tuple[float, ...], end: tuple[float, ...], target: TrackedThing | None = None
    ) -> bool:
        """A shot that misses flies on, so what stands behind the target counts too."""
        tracker, heading = self._world.tracker, math.atan2(end[1] - start[1], end[0] - start[0])
        spread = math.tan(math.radians(SPREAD.get(self.weapon or "", USUAL_SPREAD)))
        friends = tracker.living(ThingRole.FRIEND)
        for other in tracker.living(*SPARED, ThingRole.BARREL):
            dx, dy = other.at.x - start[0], other.at.y - start[1]
            if other.kind.role is ThingRole.BARREL:
                if math.hypot(dx, dy) > BLAST and all(math.dist(it.at, other.at) > BLAST for it in friends):
                    continue
                if other is target:
                    return False
            if other is target or not (other.actor.shootable and (other.in_sight or start != self._world.body.at)):
                continue
            ahead = dx * math.cos(heading) + dy * math.sin(heading)
            aside = dy * math.cos(heading) - dx * math.sin(heading)
            hidden = other.kind.role is ThingRole.FIXTURE and target and target.kind.role is not ThingRole.ENEMY
            if ahead > 0 and abs(aside) < 1.5 * other.actor.radius + 12 + spread * ahead and not hidden:
                return False
        return True

    def duel(self, target: TrackedThing, most_damage: float) -> None:
        """Fires until it is down, cannot be hit, or has cost this much health."""
        world, body, engine = self._world, self._world.body, self._world.engine
        began = touched = engine.tic
        lost, hits, was = body.lost, body.pose.hits, target.at
        while target.alive and self.can_hit(target) and body.lost - lost < most_damage:
            self.draw(self.choose(body.distance(target.at) - target.actor.radius) or "Fist")
            if not (target.alive and self.can_hit(target)):
                return
            x, y, z = target.middle
            lead = 0.5 if math.dist(was, target.at) < 64 else 0
            aim, was = Point(x + lead * (x - was.x), y + lead * (y - was.y), z), target.at
            self.burst(aim)
            if body.pose.hits != hits:
                hits, touched = body.pose.hits, engine.tic
            if engine.tic - touched > FUTILE_TICS or engine.tic - began > LONGEST_DUEL:
                self._ignored[target.number] = world.engine.tic + IGNORE_TICS
                return

    def burst(self, aim: Point) -> None:
        world, body = self._world, self._world.body
        for left in range(BURST_TICS, 0, -1):
            distance, heading = body.distance(aim), body.bearing(aim)
            elevation = max(-50, min(30, math.degrees(math.atan2(aim.z - body.at.z - GUN, distance))))
            aimed = abs(turn_between(body.angle, heading)) < 20
            pull = aimed and (distance < TAP_RANGE or world.engine.tic % TAP_TICS == 0)
            world.tic(Intent(heading=heading, elevation=elevation, fire=pull), look=left == 1)


def _loaded(name: str, carried: Mapping[str, int]) -> bool:
    weapon = WEAPONS[name]
    return name in carried and (not weapon.ammo or carried.get(weapon.ammo, 0) >= weapon.round)

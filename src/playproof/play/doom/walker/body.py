"""Where the player is. Reading that from the engine is slow, so between readings it is worked out from the controls."""

import math
from typing import NamedTuple

from playproof.play.doom.engine.doom import Controls, PlayerPose
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.sight import EYE
from playproof.play.doom.walker.pace import CONTROL_PER_THRUST, FRICTION, MOST_THRUST, MOST_TURN

# No wall or blast puts the reckoning out by this much, so it was a teleport.
JUMP = 96


class Intent(NamedTuple):
    """What to do in one tic."""

    vx: float = 0
    vy: float = 0
    heading: float | None = None
    """Degrees anticlockwise from east. None keeps the present one."""
    elevation: float = 0
    use: bool = False
    fire: bool = False


STILL = Intent()


def turn_between(start: float, end: float) -> float:
    """Degrees anticlockwise, the short way round."""
    return (end - start + 180) % 360 - 180


class PlayerBody:
    def __init__(self, pose: PlayerPose) -> None:
        self.x, self.y = pose.x, pose.y
        self.vx = self.vy = self.angle = self.elevation = 0.0
        self.unread = 0
        """Tics since the last reading."""
        self.trail: list[Point] = []
        """Each reading since it was last cleared."""
        self.strides: list[tuple[float, float, float, float]] = []
        """From each reading to the next, without teleports."""
        self.jumps = 0
        self.left_at = self.x, self.y
        """Roughly where the last teleport began."""
        self.lost = 0
        """Health, in all."""
        self.pose = pose
        self.correct(pose)

    @property
    def at(self) -> Point:
        return Point(self.x, self.y, self.pose.z)

    @property
    def eye(self) -> Point:
        return Point(self.x, self.y, self.pose.z + EYE)

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)

    def distance(self, at: tuple[float, ...]) -> float:
        return math.hypot(at[0] - self.x, at[1] - self.y)

    def bearing(self, at: tuple[float, ...]) -> float:
        return math.degrees(math.atan2(at[1] - self.y, at[0] - self.x))

    def steer(self, intent: Intent) -> Controls:
        """The controls that come nearest to the intent. The reckoning moves on by a tic."""
        turn = 0.0 if intent.heading is None else turn_between(self.angle, intent.heading)
        turn = max(-MOST_TURN, min(MOST_TURN, turn))
        self.angle = (self.angle + turn) % 360
        tilt, self.elevation = intent.elevation - self.elevation, intent.elevation
        east, north = intent.vx - self.vx, intent.vy - self.vy
        scale = CONTROL_PER_THRUST * MOST_THRUST / max(math.hypot(east, north), MOST_THRUST)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        forward, right = round(scale * (east * cos + north * sin)), round(scale * (east * sin - north * cos))
        self.vx += (forward * cos + right * sin) / CONTROL_PER_THRUST
        self.vy += (forward * sin - right * cos) / CONTROL_PER_THRUST
        self.x, self.y = self.x + self.vx, self.y + self.vy
        self.vx, self.vy = self.vx * FRICTION, self.vy * FRICTION
        self.unread += 1
        return Controls(forward, right, -turn, tilt, intent.use, intent.fire)

    def correct(self, pose: PlayerPose) -> None:
        jumped = self.distance(pose) > JUMP
        self.jumps += jumped
        if jumped:
            self.left_at = (self.pose.x + self.x) / 2, (self.pose.y + self.y) / 2
        self.strides.append((self.pose.x, self.pose.y, *((self.x, self.y) if jumped else (pose.x, pose.y))))
        self.lost += max(round(self.pose.health - pose.health), 0)
        self.pose = pose
        self.x, self.y, self.vx, self.vy = pose.x, pose.y, pose.vx, pose.vy
        self.angle, self.elevation = pose.angle, -pose.pitch
        self.unread = 0
        self.trail.append(self.at)

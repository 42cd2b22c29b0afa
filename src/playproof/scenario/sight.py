"""How things stand in a game at one moment."""

from dataclasses import dataclass, field

from playproof.browser.clock import FPS
from playproof.browser.screen import ItemKind, Screen
from playproof.browser.tab import Tab
from playproof.player.camera_gauge import CameraGauge
from playproof.player.gauge import Rotation

MOST_ITEMS = 60


@dataclass(frozen=True)
class GameView:
    picture: bytes | None = None
    """A JPEG."""
    screen: Screen = field(default_factory=Screen)
    seconds: float = 0.0
    """Of game time, since the page was opened."""
    locked: bool = False
    facing: Rotation | None = None
    position: tuple[float, ...] | None = None
    """Both are the camera's, in a game that has one."""
    threw: str = ""
    sounds: int = 0

    @property
    def words(self) -> list[str]:
        """What can be read and clicked, each with its middle."""
        items = (item for item in self.screen.items if item.text or item.kind in (ItemKind.CONTROL, ItemKind.FIELD))
        named: dict[tuple[str, int, int], str] = {}
        for item in items:
            kind = {ItemKind.CONTROL: "button ", ItemKind.FIELD: "field "}.get(item.kind, "")
            place = (item.text, round(item.x / 20), round(item.y / 20))
            named.setdefault(place, f'{kind}"{item.text[:80]}" at {item.x:.0f} {item.y:.0f}')
        return list(named.values())[:MOST_ITEMS]

    def describe(self) -> str:
        said = [f"After {self.seconds:.1f} s the screen has: {' | '.join(self.words) or 'no words'}."]
        if self.screen.stage and not self.locked:
            said.append("The canvas is at {:.0f} {:.0f}, and {:.0f} by {:.0f}.".format(*self.screen.stage))
        if self.locked:
            said.append("The mouse is captured.")
        if self.facing and self.position:
            where = ", ".join(f"{each:.1f}" for each in self.position)
            said.append(f"The camera is at {where}, with heading {self.facing.right:.0f}°, {self.facing.up:.0f}° up.")
        if self.threw:
            said.append(f"The game threw: {self.threw}.")
        return " ".join(said)


def look_at(tab: Tab, *, picture: bool) -> GameView:
    """A picture takes a frame."""
    jpeg = tab.view.picture() if picture else None
    screen, pose = tab.view.screen(), tab.view.pose
    facing, position = (CameraGauge(tab).facing(pose), tuple(map(float, pose.eye))) if pose else (None, None)
    threw = str(tab.traffic.log.thrown or tab.traffic.log.caught)
    return GameView(jpeg, screen, tab.clock.frame / FPS, tab.input.locked, facing, position, threw, tab.view.sounds())

"""The engine, one tic at a time.

A tic costs little. Reading the player's pose costs some thirty tics, because the engine draws the view first, and
reading the world a hundred. So the caller says what each tic is to read.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof.errors import HarnessError
from playproof.play.assignment import EngineFiles
from playproof.play.doom.engine.process import launcher

# Some machines have no ViZDoom, and all of Playproof but the playing must load on them.
if TYPE_CHECKING:
    import vizdoom

Picture = NDArray[np.uint8]

# The engine ignores input for the first 8 tics, and the weapon takes 14 to come up.
FIRST_TIC = 15
# Messages are kept this long, so the world must be read more often.
MESSAGE_TICS = 140
MARK = "~read "
INVENTORY_LINE = re.compile(r"(\w+) #\d+ \((-?\d+)/-?\d+\)")


class Controls(NamedTuple):
    """The buttons and axes that are held for one tic."""

    forward: float = 0
    """From -50 to 50, as is `right`."""
    right: float = 0
    turn: float = 0
    """Degrees clockwise."""
    tilt: float = 0
    """Degrees upwards."""
    use: bool = False
    fire: bool = False


BUTTONS = [
    "MOVE_FORWARD_BACKWARD_DELTA",
    "MOVE_LEFT_RIGHT_DELTA",
    "TURN_LEFT_RIGHT_DELTA",
    "LOOK_UP_DOWN_DELTA",
    "USE",
    "ATTACK",
]


class PlayerPose(NamedTuple):
    """The player's position, velocity and condition, as the engine reports them."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    angle: float
    pitch: float
    """Degrees downwards."""
    grounded: float
    health: float
    armour: float
    slot: float
    """Of the weapon in hand."""
    hits: float
    """How many of the player's shots have hurt something."""


VARIABLES = [
    "POSITION_X",
    "POSITION_Y",
    "POSITION_Z",
    "VELOCITY_X",
    "VELOCITY_Y",
    "ANGLE",
    "PITCH",
    "ON_GROUND",
    "HEALTH",
    "ARMOR",
    "SELECTED_WEAPON",
    "HITCOUNT",
]


class EngineObject(NamedTuple):
    name: str
    x: float
    y: float
    z: float
    id: int


@dataclass(frozen=True)
class EngineState:
    """A full reading of the running level."""

    floors: NDArray[np.float64]
    ceilings: NDArray[np.float64]
    objects: list[EngineObject]
    carried: Mapping[str, int]
    messages: list[str]
    """Since the last snapshot."""
    picture: Picture


class Engine:
    def __init__(self, game: "vizdoom.DoomGame", on_frame: Callable[[Picture], None] | None) -> None:
        import vizdoom

        self._game = game
        self._variables = [getattr(vizdoom.GameVariable, name) for name in VARIABLES]
        self._on_frame = on_frame
        self._marks = 0
        self._heard_since_mark = 0
        self.tic = 0
        self.over = False

    @property
    def dead(self) -> bool:
        return self.over and self._game.is_player_dead()

    def command(self, text: str) -> None:
        self._game.send_game_command(text)

    def step(self, controls: Controls, *, read: bool) -> None:
        """One tic. `pose` is right only after a tic that reads."""
        try:
            self._game.set_action(controls)
            self._game.advance_action(1, read or self._on_frame is not None)
            self.over = self._game.is_episode_finished()
        except _failures() as error:
            raise HarnessError(f"The game's engine stopped: {error}") from error
        self.tic += 1
        if self._on_frame and not self.over:
            self._on_frame(self._game.get_state().screen_buffer)

    def pose(self) -> PlayerPose:
        return PlayerPose._make(map(self._game.get_game_variable, self._variables))

    def snapshot(self, controls: Controls) -> EngineState | None:
        """One tic, and the world after it. None if the level ended in that tic."""
        self._marks += 1
        self.command(f'echo "{MARK}{self._marks}"; printinv')
        self.step(controls, read=True)
        if self.over:
            return None
        state = self._game.get_state()
        heights = np.array([(sector.floor_height, sector.ceiling_height) for sector in state.sectors])
        objects = [EngineObject(it.name, it.position_x, it.position_y, it.position_z, it.id) for it in state.objects]
        carried, messages = self._read_console(state.notifications_buffer)
        return EngineState(heights[:, 0].copy(), heights[:, 1].copy(), objects, carried, messages, state.screen_buffer)

    def _read_console(self, text: str) -> tuple[dict[str, int], list[str]]:
        """The buffer has no times in it, so our own marks show which lines are new."""
        lines = [line.strip() for line in re.sub(r"\x1c(\[\w*\]|.)|[\x00-\x09\x0b-\x1f]", "", text).split("\n")]
        lines = [line for line in lines if line]
        marks = {line: index for index, line in enumerate(lines) if line.startswith(MARK)}
        last = marks.get(f"{MARK}{self._marks - 1}")
        fresh = lines if last is None else lines[last + self._heard_since_mark :]
        latest = lines[marks.get(f"{MARK}{self._marks}", 0) :]
        self._heard_since_mark = len(latest)
        carried = {found[1]: int(found[2]) for line in latest if (found := INVENTORY_LINE.fullmatch(line))}
        messages = [line for line in fresh if line not in marks and not INVENTORY_LINE.fullmatch(line)]
        return {name: count for name, count in carried.items() if count > 0}, messages


@contextmanager
def start_engine(
    engine_files: EngineFiles,
    seed: int,
    monsters: bool,
    resolution: tuple[int, int],
    on_frame: Callable[[Picture], None] | None,
) -> Iterator[Engine]:
    """`on_frame` is shown every tic. Neither it nor the resolution changes the play."""
    with launcher() as program:
        import vizdoom

        game = vizdoom.DoomGame()
        game.set_vizdoom_path(str(program))
        game.set_doom_config_path(str(program.with_name("engine.ini")))
        game.set_doom_game_path(str(engine_files.iwad.resolve()))
        if engine_files.pwad:
            game.set_doom_scenario_path(str(engine_files.pwad.resolve()))
        game.set_doom_map(engine_files.map)
        game.set_doom_skill(engine_files.skill)
        game.set_seed(seed % 2**32)
        game.set_episode_start_time(FIRST_TIC)
        game.set_window_visible(False)
        game.set_screen_resolution(getattr(vizdoom.ScreenResolution, "RES_{}X{}".format(*resolution)))
        game.set_screen_format(vizdoom.ScreenFormat.RGB24)
        game.set_render_hud(False)
        game.set_render_messages(False)
        game.set_available_buttons([getattr(vizdoom.Button, name) for name in BUTTONS])
        game.set_sectors_info_enabled(True)
        game.set_objects_info_enabled(True)
        game.set_notifications_buffer_enabled(True)
        game.set_notifications_buffer_size(MESSAGE_TICS)
        game.add_game_args("+neverswitchonpickup 1 +freelook 1" + ("" if monsters else " -nomonsters"))
        try:
            try:
                game.init()
            except _failures() as error:
                raise HarnessError(f"The game's engine could not start {engine_files.map}: {error}") from error
            yield Engine(game, on_frame)
        finally:
            game.close()


def _failures() -> tuple[type[Exception], ...]:
    import vizdoom

    return (
        vizdoom.ViZDoomErrorException,
        vizdoom.ViZDoomUnexpectedExitException,
        vizdoom.ViZDoomIsNotRunningException,
        vizdoom.FileDoesNotExistException,
        vizdoom.MessageQueueException,
        vizdoom.SharedMemoryException,
    )

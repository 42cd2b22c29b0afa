"""Waits for a game's first screen, and gets from there into a first-person world by real clicks and keys alone."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from playproof.browser.clock import FPS
from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import CENTRE, ItemKind, Screen
from playproof.browser.tab import Tab
from playproof.player.camera_gauge import CameraGauge
from playproof.player.image_gauge import ImageGauge
from playproof.player.menus import (
    LIKELY,
    UNKNOWN,
    MenuMove,
    click_at,
    is_loading,
    moves_on,
    painted_buttons,
    press,
    says,
)
from playproof.player.player import FirstPersonPlayer

MOST_MOVES = 24
GLANCE_FRAMES = 20
# Game time. A loader gets this long in all, and this long without a sign of progress.
LOADING_FRAMES = 120 * FPS
STALLED_FRAMES = 15 * FPS
# "Click to play" can be shown before it works, and a world can come some time after the lock.
SECOND_CHANCE_FRAMES = 5 * FPS
# The share of the window that a menu must cover to be in the way.
CURTAIN = 0.6


@dataclass(frozen=True)
class StartResult:
    """Whether play began, the moves that were made to get there, and the screen that they led to."""

    playing: bool
    moves: tuple[str, ...]
    screen: Screen

    @property
    def story(self) -> str:
        names = list(dict.fromkeys(self.moves))
        return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def await_screen(tab: Tab) -> Screen:
    """Runs the game until it is ready for the player, or plainly never will be."""
    began = progressed = tab.clock.frame
    last: tuple[object, ...] = ()
    while True:
        tab.clock.step(GLANCE_FRAMES * (1 + (tab.clock.frame - began) // (5 * FPS)))
        screen = tab.view.screen()
        if (now := (tab.clock.activity, *screen.texts)) != last:
            busy, progressed, last = bool(last) and now[0] != last[0], tab.clock.frame, now
        else:
            busy = False
        offered = any(move.promise >= LIKELY for move in moves_on(screen))
        waiting = (is_loading(screen) and not offered) or (busy and tab.clock.frame - began < 5 * FPS)
        if (
            not waiting
            or tab.clock.frame - progressed > STALLED_FRAMES
            or not 0 <= tab.clock.frame - began < LOADING_FRAMES
        ):
            return screen


def menu_in_the_way(screen: Screen) -> bool:
    """Whether an offer to start lies over the middle of the game."""
    offers = [move.target for move in moves_on(screen) if move.promise >= LIKELY and move.target]
    x, y = screen.middle
    central = any(abs(item.x - x) < WIDTH / 6 and abs(item.y - y) < HEIGHT / 3 for item in offers)
    alone = screen.stage is None and len(screen.texts) <= 2
    return central or (bool(offers) and alone) or (bool(offers) and screen.curtain >= CURTAIN)


def enter_world(
    player: FirstPersonPlayer, *, uses_lock: bool, resuming: bool = False, at_lock: Callable[[], None] | None = None
) -> StartResult:
    """Searches the menus of a first-person game until the mouse is captured, or the keys move the player."""
    tab = player.tab
    made: list[str] = []
    tried: set[tuple[frozenset[object], MenuMove]] = set()
    second_chance = True
    screen = await_screen(tab)
    while len(made) < MOST_MOVES:
        player.read_screen()
        if not resuming:
            player.opening = list(tab.tape)
        if tab.input.locked and (playing := _world_has_come(player)) is not None:
            return StartResult(playing, tuple(made), tab.view.screen())
        if not uses_lock and _plays_unlocked(player, screen):
            return StartResult(True, tuple(made), screen)
        place, move = _next_move(player, screen, tried, uses_lock, resuming)
        if move:
            tried.add((place, move))
            made.append(move.name)
            player.met_painted_menu |= "drawn" in move.name
            move.make(player)
            if at_lock and tab.input.locked:
                at_lock()
        elif uses_lock and _plays_unlocked(player, screen):
            return StartResult(True, tuple(made), screen)
        elif second_chance:
            second_chance = False
            tried = {(at, old) for at, old in tried if old.promise < LIKELY and old.name != "clicking the game"}
            tab.clock.step(SECOND_CHANCE_FRAMES)
        else:
            break
        screen = await_screen(tab)
    return StartResult(False, tuple(made), screen)


def _next_move(
    player: FirstPersonPlayer,
    screen: Screen,
    tried: set[tuple[frozenset[object], MenuMove]],
    uses_lock: bool,
    resuming: bool,
) -> tuple[frozenset[object], MenuMove | None]:
    """The best move not yet made on this screen, and what tells this screen from others."""
    offered = moves_on(screen, resuming=resuming or player.has_played)
    place: frozenset[object] = frozenset(re.sub(r"\d", "", move.name) for move in offered)
    if resuming:
        # Where the game offers a way back, a new world does not make up for it.
        known = [*offered, *(move for _, move in tried)]
        if any(move.promise >= LIKELY and not says("afresh", move.name) for move in known):
            offered = [move for move in offered if not says("afresh", move.name)]
    if likely := next((move for move in offered if move.promise >= LIKELY and (place, move) not in tried), None):
        return place, likely
    game = _clicks_on_the_game(screen)
    others = [move for move in offered if UNKNOWN - 1 < move.promise < LIKELY][:5]
    keys = [press("enter"), press("space")]
    if resuming:
        keys.insert(0, press("escape"))
    if uses_lock:
        keys.append(press("ctrl"))
    if screen.curtain >= CURTAIN or screen.stage is None:
        ordered = [*others, *game, *keys]
    else:
        met_named_menu = any(move.promise >= LIKELY for _, move in tried)
        may_be_painted = (player.met_painted_menu or not (resuming or met_named_menu)) and not _walks(player)
        painted = painted_buttons(player.tab.view.picture()) if may_be_painted else []
        place |= frozenset(painted if len(painted) > 1 else ())
        ordered = [*painted, *game, *keys, *others] if len(painted) > 1 else [*game, *painted, *keys, *others]
    ordered += [move for move in offered if move.promise <= UNKNOWN - 1]
    return place, next((move for move in ordered if (place, move) not in tried), None)


def _clicks_on_the_game(screen: Screen) -> list[MenuMove]:
    """None if a button is in the way. The second is off the middle, where a crosshair may take the first."""
    x, y = screen.middle
    buttons = (item for item in screen.items if item.kind is ItemKind.CONTROL and item.text and item.width < 600)
    if any(abs(item.x - x) < item.width / 2 and abs(item.y - y) < item.height / 2 for item in buttons):
        return []
    return [click_at(x, y, "clicking the game"), click_at(x + 30, y + 30, "clicking the game again")]


def _walks(player: FirstPersonPlayer) -> bool:
    return player.tab.view.pose is not None and player.walks(CameraGauge(player.tab))


def _responds(player: FirstPersonPlayer) -> bool:
    tab = player.tab
    return player.responds(CameraGauge(tab) if tab.view.pose else ImageGauge(tab))


def _plays_unlocked(player: FirstPersonPlayer, screen: Screen) -> bool:
    if menu_in_the_way(screen) or screen.curtain >= CURTAIN or is_loading(screen):
        return False
    player.tab.input.move_to(*CENTRE)
    return _responds(player)


def _world_has_come(player: FirstPersonPlayer) -> bool | None:
    """With the mouse captured: whether play has begun, or None if the game has let the mouse go again.

    A game whose controls are dead has still started, and the checks of those controls say so.
    """
    tab = player.tab
    for last in (False, False, True):
        screen = tab.view.screen()
        covered = screen.curtain >= CURTAIN and (menu_in_the_way(screen) or is_loading(screen))
        if not covered and (last or _responds(player)):
            return True
        tab.clock.step(SECOND_CHANCE_FRAMES if last else FPS * 2)
        await_screen(tab)
        if not tab.input.locked:
            return None
    return False

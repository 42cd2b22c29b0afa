"""Things that a player would mind, which are reported and not scored."""

from playproof.browser.reach import GRANTED
from playproof.browser.traffic import MessageCounts
from playproof.player.edits import AimedView, take_aim
from playproof.suites.suite import CheckContext

# What Chromium on Windows has been seen to send just after the lock.
SPIKE_PIXELS = 900
# A game that clamps each movement at 150 px turns about 19°.
THROWN_DEGREES = 35
WITHHELD = (
    "A game may not read these files, which are outside its folder. "
    f"Copy them into it, or name their folder in {GRANTED}"
)


def try_look_spike(context: CheckContext) -> None:
    """To be called just as the mouse is captured."""
    player = context.player
    if not player.camera:
        return
    start = player.gauge.mark()
    player.tab.input.move_by(0, SPIKE_PIXELS)
    player.tab.clock.step(30)
    turn = player.gauge.turned(start)
    if turn and turn.size > THROWN_DEGREES:
        context.advisories["look_spike"] = (
            f"One mouse event of {SPIKE_PIXELS} px just after the lock threw the view {turn}. Some systems send one. "
            "Drop the first event after the lock, and clamp the rest."
        )


def try_walking_into_block(context: CheckContext, before: AimedView) -> None:
    """To be called facing a block that has just been placed on the ground, which is sure to be solid."""
    player = context.player
    depth_map = take_aim(player).depth_map
    if not player.camera or not depth_map or not before.depth_map or context.failed("walk") or context.failed("ground"):
        return
    ahead, _ = player.camera.ground_axes(depth_map.pose)
    row, column = (size // 2 for size in depth_map.depth.shape)
    face, base = (each.offsets[row, column] / player.camera.block for each in (depth_map, before.depth_map))
    if not -1.9 < base @ player.camera.sky < -0.9:
        return
    path = player.walk("w", 60)
    player.rest()
    if any(abs(at.forward - face @ ahead - 0.3) < 0.2 and abs(at.right) < 0.1 and abs(at.up) < 0.15 for at in path):
        context.advisories["walls"] = "The player walked straight through a block that had just been placed."


def try_context_menu(context: CheckContext) -> None:
    """`read_log` reports what comes of it."""
    if context.player.tab.input.locked:
        context.player.tab.offer_context_menu()


def read_log(context: CheckContext) -> None:
    tab = context.player.tab
    log = tab.traffic.log
    if tab.clock.context_menus and context.genre.three_dimensional:
        context.advisories["context_menu"] = (
            "The right button can open the browser's menu: `contextmenu` is not prevented."
        )
    missing = MessageCounts()
    for name in [*log.missing.messages, *([] if context.failed("loads") else log.missing_scripts.messages)]:
        missing.add(name)
    for name, tally, words in (
        ("console_errors", log.console, "The game logged errors"),
        ("missing_files", missing, "Files do not exist"),
        ("withheld_files", log.withheld, WITHHELD),
        ("stand_in_textures", log.stand_ins, "A plain picture took the place of each of these"),
        ("blocked_requests", log.blocked, "Requests to other hosts were blocked"),
    ):
        if tally:
            context.advisories[name] = f"{words}: {tally}."

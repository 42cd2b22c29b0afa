"""Whether games made with engines pass the basic suite. Run: python -m benchmarks.engines [EXPORT ...]

A game that does not is also opened in plain Chromium, on the real clock and with none of our code, to tell a fault of
the game from one of ours. With no EXPORT, it plays the small games in `engine_games/`.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from benchmarks.checking import timed_check
from playproof.browser.game import locate_game
from playproof.browser.libraries import CDN_URL, LibraryCache
from playproof.config.settings import load_settings
from playproof.player.pictures import edges
from tests.plain_browser import SITE, plain_page

OWN_GAMES = sorted(Path(__file__).with_name("engine_games").glob("*.html"))
LOADING_MS, PLAYING_MS = 5000, 1500


def faults_in_plain_chromium(export: Path) -> list[str]:
    """What goes wrong in a load and one click on the middle of the window."""
    game, libraries, faults = locate_game(str(export)), LibraryCache(load_settings().cache / "libraries"), []

    def serve_library(route):
        library = libraries.get(route.request.url)
        route.fulfill(
            body=library.body, content_type=library.content_type, headers={"Access-Control-Allow-Origin": "*"}
        )

    with TemporaryDirectory() as scratch, plain_page(Path(scratch), game.folder) as page:
        page.route(CDN_URL, serve_library)
        page.on("pageerror", lambda error: faults.append(f"it throws {error.name}: {error.message}"))
        page.goto(f"{SITE}/{quote(game.entry)}")
        page.wait_for_timeout(LOADING_MS)
        page.mouse.click(640, 360)
        page.wait_for_timeout(PLAYING_MS)
        if not edges(page.screenshot(type="jpeg"), 10).any():
            faults.append("it stays blank")
    return faults


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, nargs="*", default=OWN_GAMES, help="folders, pages or ZIPs")
    parser.add_argument("--runs", type=Path, default=Path("runs/engines"))
    options = parser.parse_args()
    passed = blameless = 0
    for export in options.exports:
        timed = timed_check(export, options.runs, "--suite", "basic")
        print(f"{timed.result['score']:>5} {timed.seconds:>4.0f} s  {export}", flush=True)
        misses = {name: status for name, status in timed.statuses.items() if status != "pass"}
        for name, status in misses.items():
            print(f"      {status} {name}: {timed.detail(name)}")
        passed += not misses
        if misses:
            faults = faults_in_plain_chromium(export)
            blameless += not faults
            print(f"      In plain Chromium {'; '.join(faults) or 'it works'}.", flush=True)
    print(f"{passed} of {len(options.exports)} pass. Of the others, {blameless} work in plain Chromium.")
    return 1 if blameless else 0


if __name__ == "__main__":
    raise SystemExit(main())

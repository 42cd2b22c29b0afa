"""How well text in pictures is read. Run: python -m benchmarks.reading [FOLDER OF ENGINE EXPORTS]

With no folder it plays a game of our own, which shows known numbers and phrases in 30 bitmap fonts. With one it plays
the screens of `reading_labels.json`. The reader was tuned on the "tuning" part of each, and never on the other.
"""

import json
import random
import sys
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, WarmBrowser
from playproof.browser.window import PageSetup
from playproof.config.settings import Settings
from playproof.player.reading import pictured_texts
from playproof.scenario.numbers import read_number
from playproof.scenario.passages import has_phrase, readings
from playproof.scenario.reading import unreadable
from playproof.scenario.staging import stage_scenario
from playproof.scenario.steps import Scenario
from playproof.suites.opening import open_game
from playproof.suites.scenarios import read_text_scenario

HERE = Path(__file__).parent
# Each font's name at Fontsource, its size in the game's pixels, whether its edges are hard, and the game's zoom.
FONTS = {
    "tuning": [
        *[("press-start-2p", 8, True, 3), ("silkscreen", 8, True, 4), ("vt323", 20, True, 2), ("tiny5", 8, True, 4)],
        *[("pixelify-sans", 22, True, 1.5), ("jersey-10", 19, True, 2), ("bangers", 36, False, 1)],
        *[("orbitron", 20, False, 1), ("micro-5", 11, True, 4), ("roboto", 14, False, 1)],
        *[
            ("dotgothic16", 16, True, 2),
            ("jersey-15", 27, True, 1),
            ("bytesized", 8, True, 5),
            ("kode-mono", 12, True, 2),
        ],
        *[("jersey-25", 41, True, 1), ("luckiest-guy", 32, False, 1), ("audiowide", 16, False, 1.5)],
        *[("share-tech-mono", 10, True, 3), ("russo-one", 14, False, 2), ("medievalsharp", 26, False, 1)],
    ],
    "held out": [
        *[("jersey-20", 34, True, 1), ("handjet", 24, True, 2), ("sixtyfour", 8, True, 3), ("workbench", 16, True, 2)],
        *[("geo", 20, True, 2), ("black-ops-one", 28, False, 1), ("chakra-petch", 14, False, 1.5)],
        *[("creepster", 34, False, 1), ("quantico", 16, True, 2), ("fredoka", 18, False, 1)],
    ],
}
SCREENS = {"tuning": 5, "held out": 10}
LABELS = ("Score", "Lives", "Coins", "Level", "Time", "Best", "Ammo", "Gold", "Wave", "Health")
PHRASES = (
    "Game Over",
    "You win",
    "Press Start",
    "Play",
    "Paused",
    "Try again",
    "Level complete",
    "Get ready",
    "Options",
)
# Ink, sky and ground.
COLOURS = [
    *[("#fff", "#000", "#113"), ("#fd3", "#214", "#526"), ("#fff", "#59e", "#8cf"), ("#4f6", "#010", "#032")],
    *[("#f55", "#111", "#222"), ("#fec", "#363", "#585"), ("#223", "#edc", "#cb9")],
]


def plan_screen(rng, shadow):
    """What a screen shows, and the truth about it."""
    case = rng.choice([str.upper, str.upper, str])
    numbers = {case(label): rng.randrange(10 ** rng.randint(1, 5)) for label in rng.sample(LABELS, 2)}
    shape = rng.choice(["{}: {}", "{} {}", "{} {:05d}", "{}:{}"])
    lines = [[shape.format(*pair), x, 0.03] for pair, x in zip(numbers.items(), (0.03, 0.6), strict=True)]
    phrase = case(rng.choice(PHRASES))
    ink, sky, ground = rng.choice(COLOURS[:-1] if shadow else COLOURS)
    screen = {"ink": ink, "sky": sky, "ground": ground, "lines": [*lines, [phrase, 0.35, 0.4]]}
    return screen, {"numbers": numbers, "texts": [phrase], "lines": [line[0] for line in screen["lines"]]}


def own_screens(browser):
    """Brings a tab to each screen of our own game, and gives it with its part, its font and the truth."""
    with browser.open_tab(TabOptions(locate_game(str(HERE / "reading.html")), 0, "synthetic", Settings().cache)) as tab:
        for part, fonts in FONTS.items():
            for index, (font, size, crisp, zoom) in enumerate(fonts):
                rng, shadow = random.Random(font), index % 2 == 1
                screens, truths = zip(*(plan_screen(rng, shadow) for _ in range(SCREENS[part])), strict=True)
                plan = {"font": font, "size": size, "crisp": crisp, "zoom": zoom, "shadow": shadow, "screens": screens}
                tab.open(quote(json.dumps(plan | {"engine": ("phaser", "canvas", "phaser", "blurred")[index % 4]})))
                while not tab.view.screen().stage:
                    assert not tab.traffic.log.thrown, tab.traffic.log.thrown
                    tab.clock.step(10)
                tab.clock.step(30)
                for truth in truths:
                    yield tab, part, font, truth
                    tab.input.hold("space", True)
                    tab.input.hold("space", False)
                    tab.clock.step(2)


def export_screens(browser, folder):
    """Likewise for each labelled screen of the engine exports. Each screen's steps go on from the one before."""
    for game in json.loads((HERE / "reading_labels.json").read_text(encoding="utf-8"))["games"]:
        options = TabOptions(locate_game(str(Path(folder, game["page"]))), 0, "synthetic", Settings().cache)
        with browser.open_tab(options) as tab:
            performer, _ = stage_scenario(tab, open_game, "basic", Scenario("", ()), PageSetup(0))
            for screen in game["screens"]:
                performer.perform(read_text_scenario(screen["steps"].replace("; ", "\n")).steps)
                yield tab, game["part"], game["page"], screen


def verdicts(tab, truth):
    """How each label of the next frame is read, as an expectation would read it."""
    picture, written = tab.view.picture(lossless=True), tab.view.words()
    for sought in (*truth.get("numbers", {}), *truth["texts"]):
        words = [*written, *pictured_texts(picture, written, [sought])]
        missed = "unreadable" if unreadable(words, sought) else "taken to be absent"
        if sought in truth["texts"]:
            yield "texts", "right" if has_phrase(readings(words), sought) else missed, sought
        elif (number := read_number(words, sought)) is None:
            yield "numbers", missed, sought
        else:
            yield "numbers", "right" if number == truth["numbers"][sought] else "another number", sought
    if "lines" in truth:
        for absent in (phrase for phrase in PHRASES if not has_phrase(truth["lines"], phrase)):
            words = [*written, *pictured_texts(picture, written, [absent])]
            doubt = "unreadable" if unreadable(words, absent) else "right"
            yield "absent texts", "taken to be there" if has_phrase(readings(words), absent) else doubt, absent


def main(folder=None):
    counts, frames, began = defaultdict(Counter), Counter(), time.process_time()
    with closing(WarmBrowser()) as browser:
        for tab, part, name, truth in export_screens(browser, folder) if folder else own_screens(browser):
            frames[part] += 1
            for kind, verdict, sought in verdicts(tab, truth):
                counts[part, kind][verdict] += 1
                if verdict != "right":
                    print(f"{name}, {kind}: '{sought}': {verdict}", flush=True)
    for (part, kind), count in counts.items():
        print(f"{part} ({frames[part]} frames), {count.total()} {kind}: {dict(count)}")
    print(f"{(time.process_time() - began) / frames.total():.2f} s of CPU a frame, outside the browser")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The texts in a game's source, and what they promise."""

import pytest

from playproof.browser.source_maps import SourceMaps
from playproof.explore.promises import read_promises
from playproof.explore.source import Source
from playproof.explore.words import read_hud
from tests.explore.screens import texts

SITE = "http://127.0.0.1:8000/"
PAGE = """<!doctype html>
<title>In the title</title><style>p::after { content: "In a style" }</style>
<!-- <p>In a comment</p> -->
<h1>
  Tom &amp; Ann
</h1>
<script>
  // "In a comment" isn't shown
  /* Nor is 'this' */ const home = "http://example.test/", mood = 'It\\'s "late"';
  console.log("In the console"); throw new Error("In an error");
  panel.innerHTML = `<h2>You win</h2><p>Score: ${score}</p>`;
</script>"""


def source_of(**files):
    scripts = {SITE + name.replace("_", "."): text for name, text in files.items()}
    return Source(scripts, SourceMaps(lambda url: scripts[url].encode()))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_texts_that_a_player_may_see_are_found_with_their_lines(newline):
    source = source_of(index_html=PAGE.replace("\n", newline), game_js=f'// 🎮{newline}say("Game over");')
    places = {each.text: source.locate(each.url, each.offset) for each in source.literals if each.text.strip()}
    assert {text: f"{place.file}:{place.line}" for text, place in places.items()} == {
        "Tom & Ann": "index.html:5",
        "http://example.test/": "index.html:9",
        'It\'s "late"': "index.html:9",
        "You win": "index.html:11",
        "Score:": "index.html:11",
        "Game over": "game.js:2",
    }


@pytest.mark.parametrize(
    ("script", "hud", "promised"),
    [
        ("draw();", [], ""),
        ("draw();", ["Score: 0", "Lives: 3", "Level 1"], "score lose progress"),
        ('say("Game Over"); say("Press R to restart");', [], "lose restart"),
        ('say("You win!"); say(`Level ${n} complete`);', [], "win progress"),
        ('say("New Game");', ["Moves: 0"], ""),
        ('state = "gameover"; play("victory"); show("game-over"); mode = "GAME_OVER";', [], ""),
        ('// say("You win!")\nconsole.log("Game over");', [], ""),
        ('if (state === "GAMEOVER") stop(); switch (state) { case "VICTORY": break; }', [], ""),
        ('const States = { DEAD: "DEAD" }; enemy.state = "Dead";', [], ""),
        ("say(`Wins: ${wins}`); say('Solved: ' + solved);", [], ""),
        ('say("Reach the flag to win");', ["High score: 50"], ""),
    ],
)
def test_a_game_promises_only_what_it_would_show(script, hud, promised):
    shown = texts(*hud)
    assert read_promises(source_of(game_js=script), read_hud(shown), shown, set()).ids == set(promised.split())

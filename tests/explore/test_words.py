"""What a game's texts mean. A text that is wrongly taken for an ending or a counter can fault a sound game."""

import pytest

from playproof.explore.words import NONSENSE, News, news_in, quoted, read_hud
from playproof.scenario.parser import parse_scenario
from tests.explore.screens import texts

NEWS = {
    News.LOSS: """GAME OVER | Game Over! Press R to restart | *** You died *** | YOU LOSE! | You lost. | Time's up!
        | Game over - final score 120 | Mission failed | Defeat | You were eaten by a grue | Computer wins!
        | Out of moves | 💀 GAME OVER 💀 | Verloren! | Fin del juego | 游戏结束 | ゲームオーバー | Игра окончена
        | GAME OVER - press Space to restart | Game Over: 120 points | You\u2019re dead | You lost all your lives
        | DEFEATED""",
    News.WIN: """YOU WIN! | You won in 14 moves | Victory | 🎉 Congratulations! 🎉 | All levels complete! | X wins!
        | Solved! | You escaped! | Gewonnen! | ¡Ganaste! | You Win - click to play again | Player 1 wins!""",
    News.ADVANCE: "Level complete! | LEVEL 3 CLEARED | Wave 2 complete | Stage clear | Next level | Level geschafft",
    News.AGAIN: "Play again | Press R to restart | Try again? | Retry | New Game | Nochmal",
}
NO_NEWS = {
    "advice": """Avoid the spikes or it's game over | Reach the flag to win | If you fall, you lose | Don't get caught!
        | Three misses and it's game over | Collect 10 stars for victory | Clear the level before time is up
        | You lose a life for every miss | Hit a wall = game over | First to 5 wins | Highest card wins
        | You win by filling the board | Clear all levels | Complete every level!""",
    "tallies": "Wins: 3 | Wins 3 | 3 wins | Dead: 12 | Failed: 0 | Solved 3/10 | Levels cleared: 2 | CPU wins: 2",
    "events of play": """You were hit! | You were stung by a wasp | You lost a life | You lose 3 HP | You lost 10 gold
        | You won 20 coins | You fell asleep | Enemy died | Enemy defeated | Attack failed | Next wave in 5
        | Next level: 200 XP | Next wave: 12s | Save failed | Goblin defeated | You survived 12 seconds""",
    "names": "Dead Zone | Dead end | Victory Points | Victory Road | Winner's Circle | Deadline | Twins | Windmill",
    "code": "game-over | gameOver | GAME_OVER | dead | Failed to load sound",
}


def cases(table):
    return [(kind, each.strip()) for kind, listed in table.items() for each in listed.split("|")]


@pytest.mark.parametrize(("news", "text"), cases(NEWS))
def test_an_announcement_is_understood(news, text):
    assert news_in(text) is news


@pytest.mark.parametrize(("kind", "text"), cases(NO_NEWS))
def test_other_texts_announce_nothing(kind, text):
    assert news_in(text) is None


@pytest.mark.parametrize(
    ("rows", "counters"),
    [
        (["Score: 1,200", "Lives: 3", "Level 2"], {"score": 1200, "lives": 3, "level": 2}),
        (["SCORE 00450  HI-SCORE 09000"], {"score": 450}),
        (["Score: 5 | Lives: 2 | Wave: 7"], {"score": 5, "lives": 2, "level": 7}),
        (["Best score: 90", "Score: 10"], {"score": 10}),
        (["SCORE~30"], {"score": 30}),
        (["Lives: ♥♥♥"], {"lives": 3}),
        (["Lives: ❤️ ❤️"], {"lives": 2}),
        (["HP: ♥ ♥ ♡"], {"lives": 2}),
        (["HP: ♡ ♡ ♡"], {"lives": 0}),
        (["HP 80/100"], {"lives": 80}),
        (["Lives: -1"], {"lives": -1}),
        (["Coins: 4", "Score: 9"], {"score": 9}),
        (["Punkte: 7", "Leben: 1"], {"score": 7, "lives": 1}),
        (["得分: 12"], {"score": 12}),
        (["Boss HP: 500", "HP: 20"], {"lives": 20}),
    ],
)
def test_counters_are_read(rows, counters):
    assert {counter: reading.value for counter, reading in read_hud(texts(*rows)).items()} == counters


@pytest.mark.parametrize(
    "text",
    [
        *("High Score: 900", "Highscore 900", "Target score: 500", "Enemy HP: 40", "Next level: 200", "+10 points"),
        *("Score 100 points to win", "You have 3 lives to finish the maze", "Cannon: 50 coins", "Extra life: 1000"),
        *("-1 life", "Bomb = -1 life", "Miss: −1 Life", "-5 HP", "Game of Life 2", "Level select", "Score"),
        *("Buy life (50)", "Level up!", "Personal best score: 12", "Skull -10 score"),
    ],
)
def test_records_prices_penalties_and_sentences_are_no_counters(text):
    assert read_hud(texts(text)) == {}


def test_nonsense_is_told_from_words_that_look_like_it():
    assert all(map(NONSENSE.search, ("Score: NaN", "NaN%", "Hello, undefined!", "[object Object]", "x:NaN")))
    assert not any(map(NONSENSE.search, ("BANANA", "Nan's kitchen", "NaNoBots", "Undefined Lands", "[object]")))


@pytest.mark.parametrize("text", ['Press "R" to restart', "You are #1", "Game\nover", "„Sieg“", " Game   over "])
def test_any_text_can_be_quoted_in_a_scenario(text):
    [step] = parse_scenario(f"expect text {quoted(text)}", "test", "The test", checks=()).steps
    assert step.values["TEXT"] in " ".join(text.split())

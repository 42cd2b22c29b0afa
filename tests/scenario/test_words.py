import pytest

from playproof.browser.screen import Item, ItemKind
from playproof.scenario.numbers import AmbiguousNumberError, read_number
from playproof.scenario.passages import has_phrase, readings


def row(*texts, y=20, gap=10):
    items, left = [], 0
    for text in texts:
        items.append(Item(ItemKind.PAINTED, text, "", left + 5 * len(text), y, 10 * len(text), 14))
        left += 10 * len(text) + gap
    return items


@pytest.mark.parametrize(
    ("shown", "phrase", "found"),
    [
        ("Score: 1,200", "Score: 1", False),
        ("Score: 1.5", "Score: 1", False),
        ("Score: 1.", "Score: 1", True),
        ("Time 1:30", "30", False),
        ("Gold -5", "5", False),
        ("Level 1-5", "5", True),
        ("10 lives", "0 lives", False),
        ("Lives x3", "3", True),
        ("Level incomplete", "complete", False),
        ("YOU\u2019RE  DEAD!", "you're dead", True),
        ("ゲームオーバーです", "オーバー", True),
    ],
)
def test_a_phrase_is_found_as_whole_words_and_numbers(shown, phrase, found):
    assert has_phrase([shown], phrase) is found


def test_pieces_that_a_player_reads_together_are_read_together():
    assert has_phrase(readings([*row("GAME"), *row("OVER", y=40)]), "game over")
    assert not has_phrase(readings([*row("GAME"), *row("OVER", y=400)]), "game over")
    digits = readings(row("Score:", "1", "5", "0", gap=2))
    assert (has_phrase(digits, "Score: 150"), has_phrase(digits, "Score: 1")) == (True, False)


@pytest.mark.parametrize(
    ("shown", "numbers"),
    [
        (["3 lives 120 coins"], {"lives": 3, "coins": 120}),
        (["3 Lives 120 Coins 7 Keys"], {"lives": 3, "coins": 120, "keys": 7}),
        (["lives 3 coins 120 keys 7"], {"lives": 3, "coins": 120, "keys": 7}),
        (["You have 3 lives 120 coins"], {"lives": 3, "coins": 120}),
        (["Level 2 Score 50 Paused"], {"level": 2, "score": 50}),
        (["LEVEL 2 SCORE 50 TIME 30s"], {"score": 50, "time": 30}),
        (["Score: 9 3 lives 120 coins"], {"score": 9, "lives": 3}),
        (["Score: 9 Lives 3"], {"lives": 3}),
        (["TIME 1:30 LIVES 3"], {"time": 90, "lives": 3}),
        (["3 lives\n120 coins"], {"lives": 3, "coins": 120}),
        (["Score\n120\nBest\n300"], {"score": 120, "best": 300}),
        (["3", "lives", "120", "coins"], {"lives": 3, "coins": 120}),
        (["Lives", "3", "Coins", "120"], {"lives": 3, "coins": 120}),
        (["2/5 keys"], {"keys": 2}),
        (["Level 2 Lives: none"], {"lives": None}),
        (["Lives ♥♥♥ 120 coins"], {"lives": None, "coins": 120}),
        (["High score: 900", "Score: 1,200"], {"score": 1200, "high score": 900}),
        (["Gold: 1.2k | Time 1:02:03 | Heat -4"], {"gold": 1200, "time": 3723, "heat": -4}),
    ],
)
def test_a_label_gets_its_own_number(shown, numbers):
    assert {label: read_number(row(*shown), label) for label in numbers} == numbers


def test_a_number_that_may_be_either_of_two_is_not_guessed():
    with pytest.raises(AmbiguousNumberError):
        read_number(row("GOT 3 LIVES 120 COINS"), "lives")

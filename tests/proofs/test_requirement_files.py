"""Requirements files as people write them."""

import pytest

from playproof.errors import UsageError
from playproof.proofs.requirements import format_requirements, parse_requirements

JUMP, COIN = "Space makes it jump.", "A coin is collected."


def texts(text):
    return [each.text for each in parse_requirements(text, "list")]


@pytest.mark.parametrize(
    "text",
    [
        f"{JUMP}\n- {COIN}",
        f"{JUMP}\n\n1. {COIN}",
        f"# Game\n{JUMP}\n\nAlso:\n* {COIN}",
        f"My platform game\n\n{JUMP}\n{COIN}",
        f"My platform game\n{JUMP}\n{COIN}",
        f"My platform game\n\n- {JUMP}\n- {COIN}",
        f"My platform game\n=====\n{JUMP}\n\nScoring\n---\n{COIN}",
        f"**Moving**\n- {JUMP}\n\n**Scoring:**\n- {COIN}",
        f"Sky Hopper\n{JUMP}\n{COIN}",
        f"Hopping about with lasers\n\n{JUMP}\n\n{COIN}",
        f"It must do the following.\n- {JUMP}\n- {COIN}",
        f"Requirements:\n{JUMP}\n{COIN}",
        f"---\ntitle: My game\n---\n{JUMP}\n{COIN}",
        f"<!-- a note -->\n{JUMP} <!-- why -->\n<!--\n- Dropped for now.\n-->\n{COIN}",
        f"| Requirement |\n|---|\n| {JUMP} |\n| {COIN} |",
        f"My game\n\n| # | What must happen | Priority |\n|:-|--|-:|\n| 1 | {JUMP} | high |\n| 2 | {COIN} | low |",
        f"- {JUMP}\n\n```js\nlet example;\n```\n- {COIN}",
        f"```markdown\n- {JUMP}\n- {COIN}\n```",
        f"<details>\n\n> - {JUMP}\n> - {COIN}\n\n</details>",
        f"\N{EN DASH} {JUMP}\r\n\N{EN DASH} {COIN}\r\n",
        f"- {JUMP}\n---\n{COIN}\n---",
    ],
)
def test_what_is_asked_is_read_and_nothing_else(text):
    assert texts(text) == [JUMP, COIN]


@pytest.mark.parametrize(
    "text",
    [
        "it jumps\nit runs\nit wins",
        "it jumps\n\nit runs\n\nit wins",
        "jump: it jumps\n- it runs\n- it wins",
        "it jumps\n- it runs\n- it wins",
    ],
)
def test_a_first_line_that_is_like_the_others_is_no_title(text):
    assert texts(text) == ["it jumps", "it runs", "it wins"]


@pytest.mark.parametrize(
    ("line", "text", "kind"),
    [
        ("It is blue. (Looks)", "It is blue.", "looks"),
        ("It beeps (sound).", "It beeps.", "sound"),
        ("It beeps. ( SOUND );", "It beeps.", "sound"),
        ("It says so. *(text)*", "It says so.", "text"),
        ("It is blue [look]", "It is blue", "looks"),
        ("It fires (twice).", "It fires (twice).", "play"),
        ("It fires (sound). (play)", "It fires (sound).", "play"),
    ],
)
def test_a_kind_is_read_however_it_is_typed(line, text, kind):
    [read] = parse_requirements(f"- {line}", "list")
    assert (read.text, read.shown) == (text, kind)
    assert parse_requirements(format_requirements([read]), "again") == (read,)


@pytest.mark.parametrize("first", ["Space makes it jump", "R restarts the game", "Пробел"])
def test_a_first_line_that_only_lacks_its_full_stop_is_kept(first):
    assert texts(f"{first}\n{COIN}") == texts(f"{first}\n- {COIN}") == [first, COIN]


def test_a_first_line_that_could_be_either_is_not_guessed_at():
    with pytest.raises(UsageError, match="line 1: 'Towers shoot lasers' could be a title or a requirement"):
        texts("Towers shoot lasers\n\n- it runs\n- it wins")


def test_a_table_gives_ids_and_kinds():
    table = "| Id | Requirement | Kind |\n|---|---|---|\n| `sky` | It is blue. | Looks |\n| go | Up moves. | |"
    assert format_requirements(parse_requirements(table, "list")) == "- sky: It is blue. (looks)\n- go: Up moves.\n"

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from playproof.checks.reference import write_game
from playproof.errors import UsageError
from playproof.scenario.parser import parse_scenario, read_scenario
from playproof.scenario.steps import Form
from tests.checking import check, variant


def parse(text):
    return parse_scenario(text, "test", "test.scenario", ["hud"])


def play(tmp_path, game, **scenarios):
    for name, text in scenarios.items():
        (tmp_path / f"{name}.scenario").write_text(text.replace("; ", "\n"))
    result, _ = check(tmp_path, game, only=[], scenarios=[str(tmp_path / f"{name}.scenario") for name in scenarios])
    return {verdict.id: verdict for verdict in result.scenarios}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("strat", "line 2: 'strat' does not fit here. Did you mean 'start'"),
        ("expect moved foward", "Did you mean 'forward'"),
        ("hold w+spcae 1s", "'spcae' does not fit here. Did you mean 'space'"),
        ("hold w", "ends too soon. It needs a time such as 0.5s"),
        ("wait 9999s", "up to 600s"),
        ("click Play", "text in quotes"),
        ("click 5000 10", "a number up to 1279"),
        ("expect check hdu", "Did you mean 'hud'"),
    ],
)
def test_a_wrong_step_names_the_file_the_line_and_the_nearest_word(line, message):
    with pytest.raises(UsageError, match=r"^test\.scenario, ") as raised:
        parse(f"# a comment\n{line}")
    assert message in str(raised.value)


def test_a_file_saved_by_a_windows_editor_reads_the_same(tmp_path):
    path = tmp_path / "a.scenario"
    path.write_bytes("Seed 4\r\n\tCLICK “Play #1”  # go\r\nexpect moved 2\r\n".encode("utf-8-sig"))
    scenario = read_scenario(path, [])
    assert scenario.seed == 4
    assert [step.values for step in scenario.steps[1:]] == [{"TEXT": "Play #1"}, {"NUMBER": "2"}]


WORDS = sorted({word.lower() for form in Form for word in form.parts} | {"w", "1s", "-3", "20", '"x"', '"', "+"})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=6).map(" ".join))
@example("start")
def test_any_line_is_a_step_or_a_clear_error(line):
    try:
        assert parse(line).steps
    except UsageError as error:
        assert line != "start"
        assert str(error).startswith("test.scenario")


def test_each_expectation_holds_with_its_input_and_fails_without(tmp_path):
    verdicts = play(
        tmp_path,
        write_game(tmp_path / "game"),
        tour="start; find open ground; hold w 0.3s; expect moved forward 0.5; look left 30; expect turned left 25; "
        "press space; expect jumped; aim at a block; click right; expect block placed; click; expect block removed; "
        'press escape; expect text "Resume"; expect no errors; screenshot "Paused"',
        wrong_way="start; hold s 0.3s; expect moved forward",
        wrong_turn="start; look up 20; expect turned down",
        no_jump="start; press 3; expect jumped",
        no_edit="start; aim at a block; press 3; expect block changed",
    )
    assert {name: verdict.status for name, verdict in verdicts.items() if verdict.status != "fail"} == {"tour": "pass"}
    assert [picture.caption for picture in verdicts["tour"].pictures] == ["Paused"]
    assert verdicts["wrong_way"].detail.startswith("Line 3, `expect moved forward`")


def test_a_picture_that_changes_by_itself_does_not_count(tmp_path):
    verdicts = play(
        tmp_path,
        variant(
            tmp_path,
            "catcher",
            ("basket = 300", "basket = Number(localStorage.basket ?? 300)"),
            ("  if ((fruit", "  localStorage.basket = basket;\n  if ((fruit"),
        ),
        moves='click "starten"; hold right 0.5s; expect picture changed 0 360 640 40; '
        'reload; start; expect text "at right"',
        idle="click 320 300; hold q 0.5s; expect picture changed",
        stays='seed 7; start; expect no text "at home"',
    )
    assert {name: verdict.status for name, verdict in verdicts.items()} == {
        "moves": "pass",
        "idle": "fail",
        "stays": "fail",
    }

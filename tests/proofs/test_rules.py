from playproof.config.settings import Settings
from playproof.proofs.evidence import ScenarioRequest
from playproof.proofs.features import Feature
from playproof.proofs.rules import refusal
from playproof.proofs.runner import ScenarioRunner
from playproof.runs.writer import start_run
from tests.checking import variant
from tests.scenarios import venue

STOPPED = 'press right; screenshot "s"; key: press right; expect picture like "s" 0 200 1280 520'
UNCHANGED = "press right; key: press right; expect picture unchanged"


def refusals(folder, texts, *swaps, shown="play"):
    plays = [ScenarioRequest(scenario=text.replace("; ", "\n"), seed=0, contrast=True, seen=False) for text in texts]
    game = venue(folder, variant(folder, "crates", *swaps))
    with start_run(folder / "runs", "judge", "crates", Settings()) as run, ScenarioRunner(run, game, "game") as runner:
        return [refusal(Feature(id="it", text="It happens.", shown=shown), proof) for proof in runner.play(plays)]


def test_a_picture_that_has_nothing_to_do_with_the_words_does_not_help_them(tmp_path):
    attempts = [
        'key: press left; expect picture changed; key: press space; expect text "You win"',
        # The cloud stays within the share, and the words take the picture past it.
        'screenshot "s"; key: press space; expect text "You win"; expect picture unlike "s" 99.9%',
    ]
    assert ["text proves only text" in str(each) for each in refusals(tmp_path, attempts)] == [True, True]


def test_a_rule_that_forbids_something_is_proved_by_an_input_that_works_elsewhere(tmp_path):
    assert refusals(tmp_path, [STOPPED]) == [None]
    attempts = [
        UNCHANGED,
        "press q; key: press q; expect picture unchanged",
        "press right; key: press q; expect picture unchanged",
        "press right; key: press right; expect picture unchanged bottom",
    ]
    accepted, *refused = refusals(tmp_path, attempts)
    assert (accepted, ["passes without its key input" in str(each) for each in refused]) == (None, [True] * 3)


def test_a_wall_that_stops_nothing_fails_the_proof_that_it_does(tmp_path):
    found = refusals(tmp_path, [STOPPED, UNCHANGED], ("crate + 1 !== WALL", "true"))
    assert [str(each)[:6] for each in found] == ["Line 4", "Line 3"]


def test_a_sprite_that_is_written_as_a_sign_is_more_than_words(tmp_path):
    swaps = ('box("#c83", x + 2, 302, 16, 16)', 'pen.fillText("@", x, 316)')
    assert refusals(tmp_path, ["key: press right; expect picture changed 120 290 20 40"], swaps) == [None]


def test_music_proves_no_sound_of_an_input_and_storage_proves_nothing(tmp_path):
    music = ("let man", "new AudioContext().createOscillator().start(); let man")
    heard, unheard, stored = refusals(
        tmp_path, ["wait 1f", "key: press space", 'storage {"a": 1}'], music, shown="sound"
    )
    assert (heard, "as many sounds" in str(unheard), "`storage`" in str(stored)) == (None, True, True)

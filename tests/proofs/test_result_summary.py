from playproof.proofs.result_summary import inputs_of
from playproof.suites.scenarios import read_text_scenario


def test_a_judge_is_told_of_every_wait_and_not_of_the_words_waited_for():
    scenario = read_text_scenario(
        'press up\nwait until text "Flawless" 9s\nwait 1s\nkey: press down\nexpect text "Over"'
    )
    assert inputs_of(scenario) == [
        "press up",
        "wait for the words on the screen to change",
        "wait 1s",
        "key: press down",
    ]

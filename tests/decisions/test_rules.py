from playproof.decisions.deciders import RuleDecider
from playproof.decisions.evaluation import BUILT_IN, read_cases
from playproof.decisions.questions import FINISHED, QUESTIONS, THINKING
from playproof.decisions.situation import PosedQuestion, Situation, StepSummary, likeliest

CASES = {path.stem: read_cases(path) for path in BUILT_IN}


def test_the_rules_answer_every_development_case():
    wrong = [case for case in CASES["development"] if likeliest(RuleDecider().decide(case.asked, 1)) not in case.right]
    assert wrong == []


def test_each_held_out_case_rewords_a_development_case_and_keeps_its_label():
    for plain, reworded in zip(CASES["development"], CASES["held-out"], strict=True):
        assert (plain.question, plain.right) == (reworded.question, reworded.right)
        assert plain.asked.state != reworded.asked.state


def test_every_option_is_described_and_is_right_somewhere():
    for question in QUESTIONS.values():
        labels = {label for case in CASES["development"] if case.question == question.id for label in case.right}
        assert set(question.criteria) == set(question.options) == labels


def test_a_silent_reply_is_not_finished():
    assert likeliest(RuleDecider().decide(PosedQuestion(FINISHED, Situation(reply=" \n")), 1)) == "mid_step"


def test_what_matters_most_survives_a_server_that_cuts_the_state():
    noise = "noise " * 5000
    steps = (
        *[StepSummary(tool="shell", target=noise, result=noise)] * 11,
        StepSummary(tool="shell", result=f"{noise}LAST ERROR"),
    )
    now = Situation(reply=f"{noise}LAST WORDS", steps=steps, todo=(noise,) * 20, minutes_left=float("inf"))
    assert "LAST WORDS" in PosedQuestion(FINISHED, now).state[:1200]
    assert "LAST ERROR" in PosedQuestion(THINKING, now).state[:1200]
    assert all(len(PosedQuestion(question, now).state) < 3000 for question in QUESTIONS.values())

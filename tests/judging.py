"""A scripted model that answers each kind of question that judges are asked."""

import json
import re

from playproof.judge.visual import LEVELS


def system_of(request):
    return request.messages[0]["content"] if request.messages[0]["role"] == "system" else ""


def role_of(request):
    system = system_of(request)
    roles = {
        "drafter": "into its requirements",
        "confirmer": "shown one claim",
        "tester": '"attempts"',
        "panel": '"marks"',
        "grader": '"references"',
        "comparer": '"better"',
        "planner": '"lanes"',
        "adversary": '"attacks"',
    }
    return next((role for role, words in roles.items() if words in system), "builder")


def features_asked(request):
    return re.findall(r"^- ([a-z0-9_-]+):", request.last_text, re.MULTILINE)


def attempts(scenarios, request):
    """Tries each scenario whose feature is still open, at the first turn only."""
    first = "T2" not in request.last_text
    wanted = [name for name in scenarios if first and name in features_asked(request)]
    return json.dumps({"attempts": [{"features": [name], "steps": scenarios[name].splitlines()} for name in wanted]})


def marks(request, mark):
    given = {
        name: {"reason": "seen", "mark": mark(name) if callable(mark) else mark} for name in features_asked(request)
    }
    return json.dumps({"marks": given, "note": "A note from the seat."})


def against_anchors(request, beats):
    """The game beats that many of the anchors, and is the same as the next. So 2 gives a grade of 6.25."""
    levels = LEVELS if "first picture is the game" in request.last_text else LEVELS[::-1]
    verdicts = ["better" if level <= beats else "same" if level == beats + 1 else "worse" for level in levels]
    return json.dumps({"references": [dict.fromkeys(("art", "richness", "interface"), each) for each in verdicts]})


def scripted_judge(scenarios=None, mark=3, beats=2, shown=True, **others):
    """`others` answer for a role in its place."""

    def answer(request):
        role = role_of(request)
        if role in others:
            return others[role](request)
        if role == "tester":
            return attempts(scenarios or {}, request)
        if role == "panel":
            return marks(request, mark)
        if role == "grader":
            return against_anchors(request, beats)
        fixed = {"confirmer": {"seen": "as described", "shown": shown}, "comparer": {"better": "A"}}
        return json.dumps({**fixed, "adversary": {"attacks": []}}[role])

    return answer

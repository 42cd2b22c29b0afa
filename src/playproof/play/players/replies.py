"""Finds the action and the notes in a model's words. What is plainly meant is taken, and nothing is guessed."""

import re

from playproof.play.actions import Action, Malformed
from playproof.play.commands import LONGEST_LINE, read_action
from playproof.play.observation.features import Profile

# A label may be in Markdown, and its text may begin on the next line. The same line may go on to another label.
LABEL = re.compile(r"(?<![^\W_])(action|notes)[*_`\"]* ?:[\s*_`]*", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.!?][*_`\"')]*\s")
OPENING = re.compile(r"[\W_]*((my|final|chosen) )*", re.IGNORECASE)
LIST_NUMBER = re.compile(r"[\W_]*((step|option) )?\d+[.):]", re.IGNORECASE)
# Words that make the action after them something which is only spoken of.
HEDGE = re.compile(r"\b(if|unless|or|not|never|could|might|would|was|last|previous|later|after)\b|n['\u2019]t\b", re.I)
# Where a reason may begin, as in "wait 2 (to let the guard pass)".
REMARK = re.compile(r"[(\[#;,\u2013\u2014]|//|\s-+\s|[.!:]\s|\s(?=(to|so|because|since|as|while)\s)", re.IGNORECASE)
# A remark that takes the action back, or offers another.
SECOND_THOUGHT = re.compile(r"^\W*(or\b|no[,.!]|actually\b|instead\b)|\bor (\w+ )?[twp]\d|\baction\W*:", re.IGNORECASE)
JOINING_WORDS = re.compile(r"^\W*((and|then)\s+)*", re.IGNORECASE)
# What a remark has, and the rest of a command such as "walk 10, 20, z=64" or "apply t5 to t3" has not.
PROSE = re.compile(r"\b(?!the\b)[^\W\d_]{3,}\b(?!\s*=)")
SECONDS = re.compile(r"(?<=\d)\s*(s|secs?|seconds?)\b", re.IGNORECASE)
SEVERAL = Malformed(problem="Your reply gave several actions. A decision is one action.")


def marked_action(text: str, profile: Profile) -> Action | None:
    """The action after `ACTION:`. The last that begins a line or a sentence counts, as a model may correct itself."""
    stated: list[str] = []
    listed: list[str] = []
    mentioned: list[str] = []
    for before, label, words in _labelled(text):
        if label.lower() != "action":
            continue
        number = LIST_NUMBER.match(before)
        sentence = SENTENCE_END.split(before[number.end() :] if number else before)[-1]
        if OPENING.fullmatch(sentence):
            (listed if number else stated).append(words)
        elif label.isupper() and not HEDGE.search(sentence):
            mentioned.append(words)
    actions = [explained_action(words, profile) for words in stated[-1:] or listed or mentioned]
    if any(action != actions[0] for action in actions):
        return SEVERAL
    return actions[0] if actions else None


def marked_notes(text: str) -> str | None:
    """What follows the last `NOTES:` that begins a line or a sentence, or is in capitals."""
    found = [
        words
        for before, label, words in _labelled(text)
        if label.lower() == "notes" and (label.isupper() or OPENING.fullmatch(SENTENCE_END.split(before)[-1]))
    ]
    return found[-1] if found else None


def explained_action(line: str, profile: Profile) -> Action:
    """A command, which may be followed by the reason for it."""
    line = SECONDS.sub("", line[:LONGEST_LINE]).rstrip("!} ")
    for start in REMARK.finditer(line):
        command, remark = line[: start.start()], line[start.end() :]
        action = read_action(command, profile)
        # A verb alone is no sure command: the remark in "use (the red switch)" is what to use.
        if isinstance(action, Malformed) or len(command.split()) < 2 or not PROSE.search(remark):
            continue
        second = read_action(JOINING_WORDS.sub("", remark), profile)
        if SECOND_THOUGHT.search(remark) or not isinstance(second, Malformed):
            return SEVERAL
        return action
    return read_action(line, profile)


def _labelled(text: str) -> list[tuple[str, str, str]]:
    """For each label that has text: what is before it on its line, the label, and the text."""
    found = []
    for label in LABEL.finditer(text):
        before = text[max(0, label.start() - LONGEST_LINE) : label.start()].rpartition("\n")[2]
        words = text[label.end() :].partition("\n")[0]
        following = (other for other in LABEL.finditer(words) if other[1].isupper() and other[1] != label[1])
        if other := next(following, None):
            words = words[: other.start()].rstrip("*_` ")
        # Notes may speak of a later action, which is not this decision's.
        in_notes = not label[1].isupper() and any(other[1].lower() == "notes" for other in LABEL.finditer(before))
        if words.strip() and not in_notes:
            found.append((before, label[1], words.strip()))
    return found

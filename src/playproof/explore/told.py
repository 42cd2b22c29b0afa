"""Reads the controls that a game tells its player of, such as "Arrows: move | Space to jump"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from playproof.explore.inputs import MOUSE

ARROWS, WASD = ("left", "right", "up", "down"), ("a", "d", "w", "s")
DRAG = "drag"
NAMES: dict[str, tuple[str, ...]] = {
    r"←\s*[/,]?\s*→|◀\s*[/,]?\s*▶|(?:arrow\s*)?left\s*(?:/|and|&|,|or)\s*(?:arrow\s*)?right\s*(?:arrows?|keys)": ARROWS[
        :2
    ],
    r"↑\s*[/,]?\s*↓|up\s*(?:/|and|&|,|or)\s*down\s*(?:arrows?|keys)": ARROWS[2:],
    r"←|left arrow|arrow left": ("left",),
    r"→|right arrow|arrow right": ("right",),
    r"↑|up arrow|arrow up": ("up",),
    r"↓|down arrow|arrow down": ("down",),
    r"arrow keys|\barrows\b|cursor keys|pfeiltasten|flèches|flechas|setas|стрелки|方向键|矢印": ARROWS,
    r"\bwasd\b": WASD,
    r"(?-i:\bA\s*(?:[/,]|and)?\s*D\b)": WASD[:2],
    r"(?-i:\bW\s*(?:[/,]|and)?\s*S\b)": WASD[2:],
    r"\bspace\s?bar\b|\bspace\b(?! (?:invader|ship|shoot))|leertaste|espace|espacio|пробел|空格|スペース": ("space",),
    r"\bshift\b": ("shift",),
    r"\bctrl\b": ("ctrl",),
    r"\benter\b|\breturn\b": ("enter",),
    r"\besc\b|(?-i:\bE(?:scape|SCAPE)\b)(?=\s*[:\-\u2013=/]| to| or)": ("escape",),
    r"\btab\b": ("tab",),
    r"\bdrag\b|ziehe|gliss|arrastra|перетащ|拖": (DRAG,),
    r"\bclick\b|\btap\b|klick|cliqu|点击|クリック": (MOUSE,),
}
# A capital letter or a digit by itself, beside a sign or a word that makes it a key.
LETTER = (
    r"""(?-i:(?<![\w'.+-])(?:[A-Z](?=['"\])]?(?:\s*[:=/\u2013-]| to | or |\]))|(?<![Pp]layer )[1-9](?=:\D|\]))"""
    r"|(?:(?<=[Pp]ress )|(?<=PRESS )|(?<=[:/-] ))[A-Z]\b(?! \w{2}(?<!to)(?<!TO)))"
)
MENTION = re.compile("|".join(f"({pattern})" for pattern in (*NAMES, LETTER)), re.IGNORECASE)
CLAUSES = re.compile(r"[|•·;\n]|\.\s|,\s(?=\D)|\s{3,}")
# What a player can do at any moment of play. Any other deed may need a place, a thing or an upgrade.
ALWAYS = re.compile(
    r"\b(?:move|movement|steer|walk|run|turn|rotate|paddle|jump|flap|shoot|fire|thrust|bewegen|springen|schießen|déplacer|"
    r"sauter|tirer|mover|saltar|disparar)\b|移动|跳跃|射击|移動|ジャンプ",
    re.IGNORECASE,
)
CONDITION = re.compile(
    r"\b(?:when|while|if|after|once|near|unlock\w*|requires?|needs?|with|charged?|special|super|double|wall|ability|"
    r"power\w*|player\s*2|p2|two|menu|select\w*|undo|hint|tower|sound|music|"
    r"(?:new|next|best|last|end|your|a) (?:move|turn|run)|(?:move|turn) (?:on|off))\b|\+",
    re.IGNORECASE,
)
# The names of keys, where they are ordinary words: "through space", "Enter the cave", "Shoot arrows".
PLAIN_WORDS = re.compile(
    r"\b(?:through|in|into|outer|deep|of|empty|free|open|an?|each) space\b|\b(?:enter|shift) (?:the|a|an|your)\b|"
    r"(?<!press )(?<!hit )\breturn (?!to \w+$|key|or\b)\w+|"
    r"\b(?:shoot|fire|dodge|avoid) (?:the )?arrows\b(?! ?keys)|"
    r"\barrows:? *\d+|\b(?:low|less|air|more) drag\b|(?-i:^(?:Space|Drag) [A-Z][a-z]+$)|\b(?:plan|team|type) \w:|"
    r"(?<=[a-z]{2}) → (?=\w+ → )\w+ → ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ToldControl:
    """Keys that the game tells of together, with the words that it does so in."""

    keys: tuple[str, ...]
    words: str
    always: bool
    """The words say that it does something that a player can do at any time."""


def read_told(texts: Iterable[str]) -> list[ToldControl]:
    told: dict[tuple[str, ...], ToldControl] = {}
    for clause in (each for text in dict.fromkeys(texts) for each in CLAUSES.split(text)):
        plain = {at for found in PLAIN_WORDS.finditer(clause) for at in range(*found.span())}
        mentions = [found for found in MENTION.finditer(clause) if found.start() not in plain]
        for mention, words in zip(mentions, _own_words(clause, mentions), strict=True):
            assert mention.lastindex
            keys = [*NAMES.values(), (mention[0].lower(),)][mention.lastindex - 1]
            is_second = re.match(r"(?i)\W*(?:player\s*2|p2)\b", clause)
            always = bool(keys == (DRAG,) or ALWAYS.search(words)) and not (CONDITION.search(words) or is_second)
            if keys not in told or (always and not told[keys].always):
                told[keys] = ToldControl(keys, " ".join(words.split())[:80], always)
    return list(told.values())


def _own_words(clause: str, mentions: list[re.Match[str]]) -> list[str]:
    """For each key, the part of a clause that is about it. Keys with only "or" between them share their words."""
    groups: list[list[re.Match[str]]] = []
    for mention in mentions:
        between = clause[groups[-1][-1].end() : mention.start()] if groups else "first"
        if re.fullmatch(r"(?:\W|\b(?:or|and|keys?|the)\b)*", between, re.IGNORECASE):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    deed_first = bool(groups) and not re.search(r"\w\w", clause[groups[-1][-1].end() :])
    words = []
    for index, group in enumerate(groups):
        if deed_first:
            part = clause[groups[index - 1][-1].end() if index else 0 : group[-1].end()]
        else:
            part = clause[
                group[0].start() if index else 0 : groups[index + 1][0].start() if groups[index + 1 :] else None
            ]
        words += [part] * len(group)
    return words

"""What a game promises its player: a score, a way to lose, another game, more levels, and a way to win."""

from dataclasses import dataclass, field

from playproof.explore.scenes import Texts
from playproof.explore.source import Literal, Source
from playproof.explore.words import Counter, Hud, News, news_in, read_hud
from playproof.player.menus import says

MILESTONES = ("score", "lose", "restart", "progress", "win")


@dataclass
class Promises:
    """The milestones that a game promises, by what it shows and by the texts in its source."""

    ids: set[str] = field(default_factory=set)
    texts: dict[News, list[Literal]] = field(default_factory=dict)
    """The texts in the source that announce each kind of news."""


def news_texts(source: Source) -> dict[News, list[Literal]]:
    texts: dict[News, list[Literal]] = {}
    for literal in source.literals:
        # A name in the code, such as "win", has no capital and no space.
        is_name = literal.text.islower() and literal.text.isascii() and " " not in literal.text
        if not is_name and (news := news_in(literal.text)):
            texts.setdefault(news, []).append(literal)
    return texts


def read_promises(source: Source, hud: Hud, shown: Texts, announced: set[News]) -> Promises:
    """`hud` is that of the first moment of play, and `shown` has the texts of the menus and of the endings."""
    promises = Promises(texts=news_texts(source))
    news = announced | promises.texts.keys()
    lose, win = News.LOSS in news or Counter.LIVES in hud, News.WIN in news
    again = News.AGAIN in news or any(says("again", text.item.text) for text in shown)
    given = {
        "score": Counter.SCORE in hud or Counter.SCORE in read_hud(shown),
        "lose": lose,
        "restart": (lose or win) and again,
        "progress": Counter.LEVEL in hud or News.ADVANCE in news,
        "win": win,
    }
    promises.ids = {name for name, promised in given.items() if promised}
    return promises

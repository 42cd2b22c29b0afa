"""Cuts a play down in the search's page, before it is played with real input."""

from collections.abc import Callable, Iterator

from playproof.explore.inputs import Inputs, after, frames_of, joined, released, up_to
from playproof.explore.search_page import SearchPage


def shrink(
    page: SearchPage, start: Inputs, inputs: Inputs, shows: Callable[[Inputs], Inputs | None], seconds: float
) -> Inputs:
    """Leaves `start` as it is. `shows` plays an input, and gives the part that is needed, or None if it fails."""
    until = page.work.seconds + seconds
    rest = after(inputs, start)
    while rest and len(rest) > 3:
        for shorter in _shorter(rest):
            if page.work.seconds > until:
                return inputs
            if (enough := shows(joined((*start, *shorter)))) is not None:
                inputs, rest = enough, after(enough, start)
                break
        else:
            break
    return inputs


def _shorter(inputs: Inputs) -> Iterator[Inputs]:
    """With no input, with a half left out, and with each key left out."""
    actions = [entry for entry in inputs if not isinstance(entry, int)]
    if not actions or any(action[0] in ("touch", "new_page") for action in actions):
        return
    yield (frames_of(inputs),)
    first = up_to(inputs, frames_of(inputs) // 2)
    if frames_of(first) > 30:
        yield after(inputs, first) or ()
        yield (*released(first), frames_of(inputs) - frames_of(first))
    for key in dict.fromkeys(action[1] for action in actions if action[0] == "hold"):
        yield tuple(entry for entry in inputs if isinstance(entry, int) or entry[:2] != ("hold", key))

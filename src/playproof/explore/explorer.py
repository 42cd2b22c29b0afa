"""The explorer of one game: it gets into play, finds the controls, searches, and has its findings proved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from playproof.browser.clock import FPS
from playproof.browser.tab import Tab
from playproof.explore.controls import Controls, find_controls
from playproof.explore.coverage import Coverage
from playproof.explore.evidence import Prover
from playproof.explore.inputs import Inputs, from_tape
from playproof.explore.opening import Opening, OpeningSearch
from playproof.explore.promises import Promises, news_texts, read_promises
from playproof.explore.search import Search
from playproof.explore.search_page import SearchPage
from playproof.explore.source import Source
from playproof.explore.summary import summarise
from playproof.explore.words import News, read_hud
from playproof.scenario.performance import Performer
from playproof.scenario.steps import Form, Scenario

DEFAULT_SECONDS = 10


@dataclass(frozen=True)
class SearchRequest:
    """What a check asks of the search."""

    seconds: float = DEFAULT_SECONDS
    """The budget, as seconds of work on one core of a current server."""
    starts: Sequence[Scenario] = ()
    """Scenarios to go on from."""
    clips: bool = False
    tell: Callable[[object], None] = lambda _: None
    """Passes a message to the process that writes the run."""


class Explorer:
    """Each stage is worked out when it is first wanted. `stage` opens a fresh page for a scenario."""

    def __init__(self, tab: Tab, source: Source, stage: Callable[[Scenario], Performer]) -> None:
        self.page = SearchPage(tab, imports=any("import(" in text for text in source.scripts.values()))
        self.source = source
        self.request = SearchRequest()
        self.opening = Opening(from_tape(tab.tape))
        """The first screen, until `find_opening` has found a later one."""
        self.proved: dict[str, Inputs] = {}
        """For each line that has proved a milestone, the input before it."""
        self._tab, self._stage, self._root = tab, stage, self.opening.inputs

    def find_opening(self, *, resuming: bool) -> Opening:
        """Searches from wherever the tab is. The tab must be opened again afterwards."""
        start = from_tape(self._tab.tape)
        with self.page.lent():
            self.opening = OpeningSearch(self.page).find(start, settled=True, resuming=resuming)
            self.source = self.source.with_scripts(self._tab.scripts())  # A menu may lead to another page.
        return self.opening

    @cached_property
    def controls(self) -> Controls:
        with self.page.lent():
            return find_controls(self.page, self.opening, self.source)

    @cached_property
    def repeatable(self) -> bool:
        """Whether the same input gives the same frames. If not, no two plays can be compared."""
        with self.page.lent():
            return self.page.repeats(self.opening.inputs, (FPS,))

    @cached_property
    def search(self) -> Search:
        starts = [inputs for scenario in self.request.starts if (inputs := self._inputs_of(scenario))]
        controls, repeatable, coverage = self.controls, self.repeatable, Coverage(self.source)
        with self.page.lent(coverage if coverage.is_telling else None):
            search = Search(
                self.page,
                self.opening,
                controls,
                self._tab.window.setup.seed,
                can_lose=News.LOSS in news_texts(self.source),
            )
            search.run(self.request.seconds, starts)
        self.request.tell(summarise(search, self._promises(search), self.source, coverage, repeatable=repeatable))
        return search

    @cached_property
    def promises(self) -> Promises:
        return self._promises(self.search)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self._tab, self._stage, self._root, self.request.tell, self.request.clips, self.page)

    def _promises(self, search: Search) -> Promises:
        endings = [text for play in search.plays if play.ending for text in play.moments[-1].texts]
        announced = {each.news for play in search.plays for each in play.announcements}
        return read_promises(self.source, read_hud(search.first.texts), (*search.first.texts, *endings), announced)

    def _inputs_of(self, scenario: Scenario) -> Inputs | None:
        """None for one that is played in another world than the search's."""
        if scenario.seed not in (None, self._tab.window.setup.seed) or scenario.has(Form.STORAGE, Form.CHECK):
            return None
        log, performer = self._tab.traffic.log, self._stage(scenario)
        performer.perform(scenario.steps)
        performer.come_back()
        self._tab.traffic.log = log
        return from_tape(self._tab.tape)

"""The setting up of a fresh page for a scenario."""

from itertools import takewhile

from playproof.browser.shape import parse_window
from playproof.browser.tab import Tab
from playproof.browser.window import PageSetup
from playproof.player.opening import GameOpener
from playproof.scenario.performance import Performer
from playproof.scenario.steps import TOUCHES, Form, Scenario, StepRole
from playproof.scenario.values import storage_of


def stage_scenario(
    tab: Tab, open_game: GameOpener, suite: str | None, scenario: Scenario, setup: PageSetup
) -> tuple[Performer, str]:
    """Also gives the name of the suite. `setup` has the seed, and the storage that the scenario's own adds to."""
    tab.traffic.forget()
    tab.view.watching_things = False
    storage = {**setup.storage, **storage_of(scenario)}
    # A game decides as it loads whether it is on a phone.
    opening = takewhile(
        lambda step: step.form.role is StepRole.SETTING or step.form in (Form.WINDOW, Form.FPS), scenario.steps
    )
    shape = next((parse_window(step.values["SHAPE"]) for step in opening if step.form is Form.WINDOW), None)
    tab.window.prepare(PageSetup(setup.seed, storage, touch=scenario.has(*TOUCHES), exact=True, shape=shape))
    opened = open_game(tab, suite)
    return Performer(opened.player, start=opened.start, check=opened.check, pictures=scenario.pictures), opened.suite

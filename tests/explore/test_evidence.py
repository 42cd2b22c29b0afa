"""A proof may go on from the page that the last one left. That must change nothing in what it shows."""

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.explore.inputs import press
from playproof.suites.opening import open_context
from tests.checking import write_page

PAGE = """<p id=said>Presses: 0</p>
<script>let presses = 0; onkeydown = () => said.textContent = `Presses: ${++presses}`;</script>"""


def test_a_proof_goes_on_from_the_last_only_if_its_input_does(warm_browser, tmp_path, monkeypatch):
    game = locate_game(str(write_page(tmp_path / "game", PAGE)))
    with warm_browser.open_tab(TabOptions(game, 0, "os", tmp_path / "cache")) as tab:
        prover, pages = open_context(tab, "gameplay").explorer.prover, []
        stage = prover.stage
        monkeypatch.setattr(prover, "stage", lambda scenario: pages.append(scenario) or stage(scenario))

        def prove(inputs, presses):
            evidence = prover.play(inputs, [f'expect number "Presses" is {presses} now'])
            assert evidence.holds, evidence.outcomes[-1].detail
            return evidence.scenario

        once = (*prover.root, *press("a"), 30)
        twice = (*once, 200, *press("a"), 200)
        prove(once, 1)
        gone_on = prove(twice, 2)
        assert len(pages) == 1
        prove((*prover.root, *press("b"), 900), 1)
        assert prove(twice, 2) == gone_on
        assert len(pages) == 3

"""Whether input changes a game."""

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.player.controls import try_controls
from playproof.player.hands import Hands
from tests.checking import write_page

DEAF = """<canvas id="view" width="600" height="400"></canvas><script>
  const pen = view.getContext("2d");
  let frame = 0;
  requestAnimationFrame(function draw() {
    pen.clearRect(0, 0, 600, 400);
    pen.fillRect(3 * ++frame, 100, 30, 30);
    if (frame === 130) location.reload();
    requestAnimationFrame(draw);
  });
</script>"""


def test_a_game_that_loads_itself_again_is_not_taken_to_answer(warm_browser, tmp_path):
    game = locate_game(str(write_page(tmp_path / "game", DEAF)))
    with warm_browser.open_tab(TabOptions(game, 0, "os", tmp_path / "cache")) as tab:
        tab.open()
        assert try_controls(Hands(tab)).holds is False

import pytest

from playproof.browser.screen import Item, ItemKind, Screen
from playproof.checks.reference import write_game
from playproof.player.menus import moves_on
from tests.checking import check, detail


def buttons(*labels):
    return Screen(
        tuple(Item(ItemKind.CONTROL, label, "", 640, 200 + 60 * n, 200, 40) for n, label in enumerate(labels))
    )


@pytest.mark.parametrize(
    "labels",
    [
        ("Reset World", "How to Play", "Multiplayer", "Start"),
        ("Einstellungen", "Welt löschen", "Welt betreten"),
        ("设置", "多人游戏", "单人游戏"),
        ("Display", "Player 2", "▶"),
        ("Continue", "New Game"),
    ],
)
def test_the_way_in_is_tried_before_the_decoys_above_it(labels):
    assert moves_on(buttons(*labels))[0].target.text == labels[-1]


def test_a_pause_menu_is_left_by_resuming_and_never_by_wiping_the_world():
    moves = moves_on(buttons("New World", "Delete save", "Save and Quit", "Back to Game"), resuming=True)
    assert [move.target.text for move in moves] == ["Back to Game", "New World"]


def test_a_menu_of_bare_pixels_two_screens_deep_is_got_through(tmp_path):
    game = write_game(tmp_path / "game")
    front = """<canvas id="front" width="1280" height="720" style="position: fixed; inset: 0; z-index: 99"></canvas>
        <script>
        const screens = [[[440, 260], [440, 340]], [[140, 600], [740, 600]]], paint = front.getContext("2d");
        let at = 0;
        const draw = () => {
          paint.fillStyle = "#321";
          paint.fillRect(0, 0, 1280, 720);
          for (const [x, y] of screens[at]) {
            paint.fillStyle = "#999";
            paint.fillRect(x, y, 400, 50);
            paint.fillStyle = "#fff";
            for (let i = 0; i < 9; i++) paint.fillRect(x + 120 + 18 * i, y + 16, 8, 18);
          }
        };
        front.onclick = ({ clientX, clientY }) => {
          const [x, y] = screens[at][1];
          if (clientX > x && clientX < x + 400 && clientY > y && clientY < y + 50) ++at < 2 ? draw() : front.remove();
        };
        draw();</script>"""
    page = game / "index.html"
    page.write_text(page.read_text().replace("</body>", f"{front}</body>"))
    result, _ = check(tmp_path, game, only=["starts"])
    assert result.score == 100
    assert "the button drawn at 940" in detail(result, "starts")

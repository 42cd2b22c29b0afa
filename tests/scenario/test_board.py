from tests.checking import write_page
from tests.scenarios import wrong_verdicts

# A click paints its cell after a while, as a disc on the floor, and writes how many have been painted.
PAGE = """<p id=count>Moves: 0</p>
<canvas id=board width=400 height=300 style="margin-left: 200px; width: 600px"></canvas>
<script>
  const pen = board.getContext("2d");
  let moves = 0;
  pen.fillStyle = "#202020";
  pen.fillRect(0, 0, 400, 300);
  board.oncontextmenu = (event) => event.preventDefault();
  board.onmousedown = ({ offsetX, offsetY, button }) => setTimeout(() => {
    const [x, y] = [offsetX, offsetY].map((each) => Math.floor(each / 150) * 100 + 50);
    pen.fillStyle = button ? "#2020e0" : "#e02020";
    pen.beginPath();
    pen.arc(x, y, 30, 0, 7);
    pen.fill();
    pen.fillStyle = "white";
    pen.fillText(++moves, x, y);
    count.textContent = `Moves: ${moves}`;
  }, 200);
</script>"""
NAMED = 'board 4 3; name "floor" "#202020"; name "red" "#e02020"; name "blue" "#2020e0"'


def test_cells_are_clicked_and_read_on_a_scaled_canvas_with_no_time_to_catch_up(tmp_path):
    cases = {
        f'{NAMED}; click cell 4 2; wait 1s; expect cell 4 2 is "red"; expect cell 3 2 is "floor"': True,
        f'{NAMED}; click cell 1 3 right; wait 1s; expect cell 1 3 is "red"': False,
        f'{NAMED}; click cell 1 3; expect cell 1 3 is "red"': False,
        f'{NAMED}; click cell 1 3; wait until cell 1 3 is "red"; expect cell 1 3 says "1"': True,
        f'{NAMED}; click cell 1 3; wait 1s; expect cell 2 3 says "1"': False,
        f'{NAMED}; click cell 1 1; expect number "Moves" is 1': True,
        f'{NAMED}; click cell 1 1; expect number "Moves" is 1 now': False,
        f'{NAMED}; expect cell 1 1 is "green"': None,
        f'{NAMED}; expect cell 5 1 is "floor"': None,
        "click cell 1 1": None,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", PAGE), cases) == {}

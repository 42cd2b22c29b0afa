import { box, faults, held, run, write } from "./kit.js";

const COLUMNS = 10, ROWS = 18, SIZE = 32, LEFT = 480, TOP = 130;
const LONG = ["#2ee", [[-1, 0], [0, 0], [1, 0], [2, 0]]], SQUARE = ["#ee2", [[0, 0], [1, 0], [0, 1], [1, 1]]];
const PIECES = [LONG, LONG, SQUARE, ["#b4f", [[-1, 0], [0, 0], [1, 0], [0, 1]]], ["#4d4", [[-1, 1], [0, 1], [0, 0], [1, 0]]]];
const emptyRow = () => Array(COLUMNS).fill(null);
const deal = (count) => ({ colour: PIECES[count % PIECES.length][0], cells: PIECES[count % PIECES.length][1], x: 4, y: 1 });
const fits = (game, { cells, x, y }) => cells.every(([dx, dy]) => game.well[y + dy]?.[x + dx] === null);

function attempt(game, change) {
  const moved = { ...game.piece, ...change };
  return fits(game, moved) && (game.piece = moved);
}

function land(game) {
  const { cells, x, y, colour } = game.piece;
  for (const [dx, dy] of cells) game.well[y + dy][x + dx] = colour;
  const kept = game.well.filter((row) => faults.rows_never_clear || row.includes(null));
  game.lines += ROWS - kept.length;
  game.well = [...Array.from({ length: ROWS - kept.length }, emptyRow), ...kept];
  game.piece = deal(++game.dealt);
  if (!fits(game, game.piece)) game.ending = "Game over";
}

const square = (colour, x, y) => box(colour, LEFT + x * SIZE + 1, TOP + y * SIZE + 1, SIZE - 2, SIZE - 2);

run({
  fresh: () => ({ well: Array.from({ length: ROWS }, emptyRow), piece: deal(0), dealt: 0, lines: 0, due: 0 }),
  press(game, code) {
    const { x, cells } = game.piece;
    if (code === "ArrowLeft" || code === "ArrowRight") attempt(game, { x: x + (code === "ArrowLeft" ? -1 : 1) });
    if (code === "ArrowUp") attempt(game, { cells: cells.map(([dx, dy]) => [-dy, dx]) });
    if (code === "Space") {
      while (attempt(game, { y: game.piece.y + 1 }));
      land(game);
    }
  },
  update(game, seconds) {
    game.due += seconds * (held.has("ArrowDown") ? 15 : 1.1);
    if (game.due < 1) return;
    game.due = 0;
    if (!attempt(game, { y: game.piece.y + 1 })) land(game);
  },
  draw({ well, piece, dealt, lines }) {
    box("#0b0f1c", LEFT, TOP, COLUMNS * SIZE, ROWS * SIZE);
    well.forEach((row, y) => row.forEach((colour, x) => colour && square(colour, x, y)));
    for (const [dx, dy] of piece.cells) square(piece.colour, piece.x + dx, piece.y + dy);
    for (const [dx, dy] of deal(dealt + 1).cells) square("#99a", 13 + dx, 3 + dy);
    write("Next", 870, 200);
    write(`Score: ${100 * lines}`, 280, 200);
    write(`Lines: ${lines}`, 280, 240);
  },
});

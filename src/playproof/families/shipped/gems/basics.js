// The pieces and the grid, which the other files share. A cell is a number, counted in reading order from 0.
{
  const LOOSE = ["gem", "prism", "stone", "relic", "beetle"];
  const TYPES = {
    "*": "prism", "#": "wall", "_": "hole", "/": "rising mirror", "\\": "falling mirror",
    "X": "crate", "O": "stone", "~": "slime", "R": "relic", "@": "beetle",
  };
  family.KINDS = "abcdef";
  family.WAYS = { up: [0, -1], left: [-1, 0], down: [0, 1], right: [1, 0] };

  // A piece never changes, so a copy of the list of cells is a copy of the board. `mark` is what its cell says.
  family.piece = (type, mark = "", kind = -1) => ({
    type,
    mark,
    kind,
    thing: type === "gem" ? GEMS[kind] : type,
    loose: LOOSE.includes(type) && mark !== "L",
    plain: type === "gem" && !mark,
    special: type === "gem" && ["H", "V", "B", "S"].includes(mark),
  });
  const GEMS = family.GEMS = [...family.KINDS].map((letter) => `gem ${letter}`);
  family.gem = (kind, mark = "") => family.piece("gem", mark, kind);
  family.EMPTY = family.piece("empty");

  // The piece that a word of a level's map stands for.
  family.readPiece = (word) => family.piece(TYPES[word[0]] ?? "gem", word.slice(1), family.KINDS.indexOf(word[0]));

  const makeGrid = (size) => {
    const all = [...Array(size * size).keys()];
    const x = (at) => at % size, y = (at) => Math.floor(at / size);
    // The cell so many columns and rows away, or -1 beyond the edge.
    const step = (at, dx, dy) => {
      const column = x(at) + dx, row = y(at) + dy;
      return column < 0 || row < 0 || column >= size || row >= size ? -1 : row * size + column;
    };
    const around = (at, isNear) => all.filter((other) => isNear(Math.abs(x(other) - x(at)), Math.abs(y(other) - y(at))));
    const neighbours = all.map((at) => around(at, (dx, dy) => dx + dy === 1));
    const pairs = all.flatMap((at) => neighbours[at].filter((other) => other > at).map((other) => [at, other]));
    const rows = all.slice(0, size).map((row) => all.filter((at) => y(at) === row));
    const columns = all.slice(0, size).map((column) => all.filter((at) => x(at) === column));
    const corners = all.filter((at) => step(at, 1, 1) >= 0); // The upper left cells of the squares of 2 by 2.
    const cornersAround = all.map((at) => corners.filter((corner) => [0, 1, size, size + 1].includes(at - corner)));
    return { size, all, x, y, step, around, neighbours, pairs, rows, columns, corners, cornersAround };
  };
  const grids = {};
  family.gridOf = (size) => grids[size] ??= makeGrid(size);

  // The first of those with the highest value.
  family.best = (list, valueOf) => {
    const values = list.map(valueOf);
    return list[values.indexOf(Math.max(...values))];
  };
}

// Finds the matches on a board, the swaps that make one, and the special gems that they leave.
{
  const isSquare = ({ grid, state: { cells } }, corner) => {
    if (corner < 0 || grid.step(corner, 1, 1) < 0) return false;
    const { kind } = cells[corner], below = corner + grid.size;
    return kind >= 0 && cells[corner + 1].kind === kind && cells[below].kind === kind && cells[below + 1].kind === kind;
  };

  family.isMatched = (game, at) => {
    const { grid, state: { cells } } = game, { kind } = cells[at];
    const alike = (dx, dy) => {
      let count = 0;
      for (let to = grid.step(at, dx, dy); to >= 0 && cells[to].kind === kind; to = grid.step(to, dx, dy)) count++;
      return count;
    };
    if (kind < 0) return false;
    if (alike(-1, 0) + alike(1, 0) >= 2 || alike(0, -1) + alike(0, 1) >= 2) return true;
    return game.has("squares") && [0, -1].some((dx) => [0, -1].some((dy) => isSquare(game, grid.step(at, dx, dy))));
  };

  const findMatches = (game) => {
    const { grid, has, broken, state: { cells } } = game, matches = [];
    const addRuns = (line, shape) => {
      for (let first = 0, end = 1; first < line.length; first = end++) {
        const { kind } = cells[line[first]];
        while (end < line.length && cells[line[end]].kind === kind) end++;
        if (kind < 0 || end - first < 3) continue;
        matches.push({ shape, cells: line.slice(first, end - first > 3 && broken("match") ? first + 3 : end) });
      }
    };
    for (const row of grid.rows) addRuns(row, "horizontal");
    for (const column of grid.columns) addRuns(column, "vertical");
    for (const at of has("squares") ? grid.all : []) {
      if (!isSquare(game, at) || broken("squares")) continue;
      matches.push({ shape: "square", cells: [at, at + 1, at + grid.size, at + grid.size + 1] });
    }
    return matches;
  };

  // A group is a list of matches that are joined by shared cells.
  family.findGroups = (game) => {
    let groups = [];
    for (const match of findMatches(game)) {
      const joined = groups.filter((group) => group.some((other) => other.cells.some((at) => match.cells.includes(at))));
      groups = [...groups.filter((group) => !joined.includes(group)), [match].concat(...joined)];
    }
    return groups;
  };

  family.cellsOf = (matches) => [...new Set([].concat(...matches.map((match) => match.cells)))].sort((a, b) => a - b);

  // The piece that a group leaves behind, if any.
  family.prizeOf = ({ instance, has, broken, state }, group) => {
    const { kind } = state.cells[group[0].cells[0]];
    const holds = (shape, least) => group.some((match) => match.shape === shape && match.cells.length >= least);
    if (has("make-prism") && (holds("horizontal", 5) || holds("vertical", 5)) && !broken("make-prism")) return family.piece("prism");
    if (has("make-bomb") && holds("horizontal", 3) && holds("vertical", 3) && !broken("make-bomb")) return family.gem(kind, "B");
    if (has("make-stripe") && (holds("horizontal", 4) || holds("vertical", 4))) {
      const along = instance.stripesAlong !== broken("make-stripe");
      return family.gem(kind, holds("horizontal", 4) === along ? "H" : "V");
    }
    return has("seekers") && holds("square", 4) ? family.gem(kind, "S") : null;
  };

  family.exchange = (cells, first, second) => {
    const piece = cells[first];
    cells[first] = cells[second];
    cells[second] = piece;
  };

  // What `look` finds while the two pieces are exchanged.
  family.whileExchanged = ({ state: { cells } }, [first, second], look) => {
    family.exchange(cells, first, second);
    const found = look();
    family.exchange(cells, first, second);
    return found;
  };

  family.makesMatch = (game, pair) =>
    family.whileExchanged(game, pair, () => family.isMatched(game, pair[0]) || family.isMatched(game, pair[1]));

  family.isAllowed = (game, pair) => {
    const first = game.state.cells[pair[0]], second = game.state.cells[pair[1]];
    if (!first.loose || !second.loose) return false;
    return family.isCombination(game, first, second) || family.isPrismSwap(first, second) || family.makesMatch(game, pair);
  };

  family.allowedSwaps = (game) => game.grid.pairs.filter((pair) => family.isAllowed(game, pair));
}

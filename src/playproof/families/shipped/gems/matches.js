// Finds the matches on a board, the swaps that make one, and the special gems that they leave.
{
  const isSquare = (cells, size, corner) => {
    const { kind } = cells[corner], below = corner + size;
    return kind >= 0 && cells[corner + 1].kind === kind && cells[below].kind === kind && cells[below + 1].kind === kind;
  };

  // How many gems of one kind are in an unbroken line through this place of a row or a column.
  const runLength = (cells, line, place) => {
    const { kind } = cells[line[place]];
    let first = place, last = place;
    while (first > 0 && cells[line[first - 1]].kind === kind) first--;
    while (last + 1 < line.length && cells[line[last + 1]].kind === kind) last++;
    return last - first + 1;
  };

  family.isMatched = ({ grid, has, state: { cells } }, at) => {
    const x = grid.x(at), y = grid.y(at);
    if (cells[at].kind < 0) return false;
    if (runLength(cells, grid.rows[y], x) >= 3 || runLength(cells, grid.columns[x], y) >= 3) return true;
    return grid.cornersAround[at].some((corner) => isSquare(cells, grid.size, corner)) && has("squares");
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
    for (const at of has("squares") ? grid.corners : []) {
      if (!isSquare(cells, grid.size, at) || broken("squares")) continue;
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

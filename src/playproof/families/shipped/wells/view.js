// What is shown: the well, the panel beside it, the counters, and the aids that look ahead.
family.aids = (instance, broken) => {
  const { cells, has, columnOf, rowOf, spread, cellsOf, dropped, placings } = family.board(instance), { width, columns, rows } = instance;
  const keeps = (rule) => has(rule) && !broken(rule);
  const STORE_ROW = 5;

  // Locks are imagined with no fault, so that another rule's fault shows on the board and not in an aid.
  const lock = family.lock(instance, () => false);
  const imagined = (state, landed) => {
    const after = { ...state, well: [...state.well] };
    lock(after, landed);
    return after;
  };

  const covered = (well) => {
    const hasRoof = Array(width).fill(false);
    let count = 0;
    for (const at of cells) {
      if (well[at]) hasRoof[columnOf(at)] = true;
      else if (hasRoof[columnOf(at)]) count++;
    }
    return count;
  };

  // The cells of the best placing. Placings are ranked by lists of numbers, in which the first difference decides.
  const advice = (state, piece) => {
    const ranked = placings(state.well, piece).map(({ landed }) => {
      const after = imagined(state, landed), taken = cellsOf(landed).sort((a, b) => a - b);
      return { taken, rank: [after.score, broken("advice") ? 0 : -covered(after.well), ...taken] };
    });
    return ranked.reduce((best, each) => each.rank.map((value, at) => value - best.rank[at]).find(Boolean) > 0 ? each : best).taken;
  };

  const sealed = (well) => {
    const open = spread(cells.slice(0, width).filter((at) => !well[at]), (_, to) => !well[to]);
    return broken("sealed") ? covered(well) : well.filter((block) => !block).length - open.length;
  };

  const numbersOf = (state, landed) => {
    const numbers = { Lines: state.lines };
    if (has("score")) numbers.Score = state.score;
    if (has("streak")) numbers.Streak = state.streak;
    if (has("gems")) numbers.Gems = state.gems;
    if (has("flood")) numbers.Flood = state.flood;
    if (has("sealed")) numbers.Sealed = sealed(state.well);
    if (has("forecast")) numbers.Forecast = landed && keeps("forecast") ? imagined(state, landed).score - state.score : 0;
    return numbers;
  };

  const view = (state, piece, next, advised) => {
    const shown = Array(columns * rows).fill("empty"), labels = [], landed = piece && dropped(state.well, piece);
    const onBoard = (at) => rowOf(at) * columns + columnOf(at), letter = (side) => side < 0 ? "L" : "R";
    const inPanel = ({ blocks }, row) => blocks.forEach(({ x, y, block }) => shown[(row + y) * columns + width + 1 + x] = block.kind);
    for (let row = 0; row < rows; row++) shown[row * columns + width] = "wall";
    if (has("wind")) labels[width] = letter(state.wind);
    if (next && keeps("next")) inPanel(next, 0);
    if (state.stored) inPanel(state.stored, STORE_ROW);
    if (piece && keeps("ghost")) for (const at of cellsOf(landed)) shown[onBoard(at)] = "ghost";
    for (const at of advised) shown[onBoard(at)] = "advice";
    for (const at of cells) {
      const block = state.well[at];
      if (block) shown[onBoard(at)] = block.kind;
      if (block?.kind === "bomb" && has("fuse")) labels[onBoard(at)] = String(block.fuse);
      if (block?.kind === "beetle") labels[onBoard(at)] = letter(block.facing);
    }
    if (piece) for (const [index, at] of cellsOf(piece).entries()) shown[onBoard(at)] = piece.blocks[index].block.kind;
    return { cells: shown, labels, numbers: numbersOf(state, landed), message: !piece && !broken("over") ? "Game over" : "" };
  };

  return { advice, view };
};

// Settles the board: pieces fall and slide, new gems come in, and relics leave.
{
  const { EMPTY } = family;

  // Lets the pieces of a column fall, and gives the cells that are left open for new gems, the lowest first.
  const fall = ({ broken, state: { cells, down } }, column) => {
    if (!column.some((at) => cells[at] === EMPTY)) return [];
    const isPassed = ({ type }) => type === "hole" ? !broken("holes") : type === "wall" && broken("walls");
    const lane = column.filter((at) => !isPassed(cells[at]));
    if (down > 0) lane.reverse();
    let free = 0;
    for (let height = 0; height < lane.length; height++) {
      const piece = cells[lane[height]];
      if (piece === EMPTY) continue;
      if (!piece.loose) free = height;
      else if (height - free > 1 && broken("fall")) free = height - 1;
      family.exchange(cells, lane[height], lane[free++]);
    }
    return lane.slice(free);
  };

  const refill = ({ grid, instance, level, has, broken, state }, open) => {
    const across = (a, b) => (grid.x(a) - grid.x(b)) * (instance.fillFrom === "left" ? 1 : -1);
    const upward = (a, b) => (grid.y(b) - grid.y(a)) * state.down;
    const nextKind = () => family.KINDS.indexOf(level.supply[state.supplied++ % level.supply.length]);
    open.sort((a, b) => instance.fillBy === "column" ? across(a, b) || upward(a, b) : upward(a, b) || across(a, b));
    if (open.length > 1 && broken("refill")) open.reverse();
    for (const at of open) {
      const below = has("no-stacks") ? state.cells[grid.step(at, 0, state.down)]?.kind : -1;
      let kind = nextKind();
      if (kind === below) kind = nextKind();
      while (kind === below && !broken("no-stacks")) kind = nextKind();
      state.cells[at] = family.gem(kind);
    }
  };

  // Slides one piece, and says whether there was one.
  const slide = ({ grid, instance, broken, state: { cells, down } }) => {
    const side = instance.slideFrom === "left" ? -1 : 1;
    for (const row of down > 0 ? grid.rows.toReversed() : grid.rows) {
      for (const at of row) {
        if (cells[at] !== EMPTY) continue;
        const sources = [side, -side].map((dx) => grid.step(at, dx, -down)).filter((from) => from >= 0 && cells[from].loose);
        if (!sources.length) continue;
        family.exchange(cells, at, sources[sources.length > 1 && broken("slide") ? 1 : 0]);
        return true;
      }
    }
    return false;
  };

  // Gives the points for the relics that left.
  family.settle = (game) => {
    const { grid, instance, has, broken, state } = game, before = state.relics;
    for (;;) {
      refill(game, [].concat(...grid.columns.map((column) => fall(game, column))));
      if (has("slide") && slide(game)) continue;
      const relics = grid.rows.at(state.down > 0 ? -1 : 0).filter((at) => state.cells[at].type === "relic");
      if (!relics.length || broken("relics")) return (state.relics - before) * instance.relicWorth;
      for (const at of relics) state.cells[at] = EMPTY;
      state.relics += relics.length;
    }
  };
}

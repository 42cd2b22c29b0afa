// All that happens when a piece locks, up to the moment at which the next one enters.
family.lock = (instance, broken) => {
  const { cells, has, columnOf, rowOf, touching, blockOf, cellsOf, fits } = family.board(instance), { width } = instance;
  const keeps = (rule) => has(rule) && !broken(rule);
  const clear = family.clearing(instance, broken);

  const burnFuses = ({ well }) => {
    for (const at of cells) if (well[at]?.kind === "bomb" && !broken("fuse")) well[at] = { ...well[at], fuse: well[at].fuse - 1 };
  };

  const vine = ({ well }) => {
    const open = cells.filter((at) => well[at]?.kind === "vine").flatMap((at) => touching[at]).filter((at) => !well[at]);
    if (!open.length) return;
    const row = (broken("vine") ? Math.min : Math.max)(...open.map(rowOf));
    well[(instance.growsLeft ? Math.min : Math.max)(...open.filter((at) => rowOf(at) === row))] = blockOf("V");
  };

  const conveyor = ({ well }) => {
    if (broken("conveyor")) return;
    const row = well.splice(-width), cut = instance.conveysLeft ? 1 : width - 1;
    well.push(...row.slice(cut), ...row.slice(0, cut));
  };

  const flood = (state, piece) => {
    if (--state.flood) return;
    const gap = columnOf((broken("flood") ? Math.min : Math.max)(...cellsOf(piece)));
    state.well.splice(0, width);
    state.well.push(...Array.from({ length: width }, (_, column) => blockOf(column === gap ? "." : "=")));
    state.flood = instance.floodAfter;
  };

  const EVENTS = { vine, conveyor, flood };

  return (state, piece) => {
    const { well } = state;
    if (has("snug") && !fits(well, piece, -1) && !fits(well, piece, 1) && !broken("snug")) state.score += instance.snugPoints;
    if (has("fuse")) burnFuses(state);
    for (const [index, at] of cellsOf(piece).entries()) well[at] = piece.blocks[index].block;
    for (const event of has("order") && broken("order") ? instance.events.toReversed() : instance.events) EVENTS[event](state, piece);
    const rows = clear(state);
    state.streak = rows && keeps("streak") ? state.streak + 1 : 0;
    state.score += state.streak * instance.streakPoints;
    if (rows && keeps("flood-delay")) state.flood += rows;
    if (rows && keeps("wind-turn")) state.wind = -state.wind;
  };
};

// Clearing: which blocks are hit, what hits do, how the rest fall, and what it all scores.
family.clearing = (instance, broken) => {
  const { cells, has, rowOf, beside, spread, SIDES, blockOf } = family.board(instance), { width, rows } = instance;
  const keeps = (rule) => has(rule) && !broken(rule);
  const CRACKED = { ...blockOf("#"), kind: "cracked stone" };

  const fullRows = (well) => {
    const full = [];
    for (let row = 0; row < rows; row++) {
      const gap = well.indexOf(null, row * width);
      if ((gap < 0 || gap >= (row + 1) * width) && !broken("clear")) full.push(row);
    }
    return full;
  };

  // Each set of touching plain blocks of one kind.
  const groupsOf = (well) => {
    const groups = [], grouped = Array(well.length).fill(false);
    for (const first of cells) {
      if (grouped[first] || !well[first]?.isPlain) continue;
      groups.push(spread([first], (_, to) => well[to]?.kind === well[first].kind));
      for (const at of groups.at(-1)) grouped[at] = true;
    }
    return groups;
  };

  const blastOf = (well, origin) => SIDES.flatMap(([across, down]) => {
    const struck = [];
    for (let length = 1; length <= instance.range; length++) {
      const at = beside(origin, across * length, down * length);
      if (well[at]) struck.push(at);
      if (well[at]?.kind === "stone" && length < instance.range && keeps("shield")) break;
    }
    return struck;
  });

  // Adds what bombs and vines pass on to a set of hits.
  const passOn = (well, hits) => {
    const exploding = new Set([...hits].filter((at) => well[at].kind === "bomb" && !broken("bomb")));
    for (const at of exploding) {
      for (const to of blastOf(well, at)) {
        if (well[to].kind === "bomb" && !exploding.has(to) && keeps("bomb-chain")) exploding.add(to);
        hits.add(to);
      }
    }
    const vines = [...hits].filter((at) => well[at].kind === "vine");
    if (vines.length && keeps("wither")) for (const at of spread(vines, (_, to) => well[to]?.kind === "vine")) hits.add(at);
  };

  const strike = (state, at) => {
    const { kind } = state.well[at];
    state.well[at] = kind === "stone" && !broken("stone") ? CRACKED : null;
    if (kind === "gem" && !broken("gems")) state.gems++;
  };

  const closeRows = (well, full) => {
    for (const row of full) {
      well.splice(row * width, width);
      well.unshift(...Array(width).fill(null));
    }
  };

  // For each cell, a number that the plain blocks of one chunk share.
  const chunksOf = (well) => {
    const chunks = cells.map(() => null);
    for (const [number, group] of groupsOf(well).entries()) for (const at of group) chunks[at] = number;
    return chunks;
  };

  const cascade = (well) => {
    for (let chunks = chunksOf(well);;) {
      const bases = cells.filter((at) => well[at] && (rowOf(at) === rows - 1 || well[at].kind === "pin" && !broken("pins")));
      const holds = (at, to) => well[to] && (to === at - width || chunks[at] !== null && chunks[at] === chunks[to]);
      const loose = [...well];
      for (const at of spread(bases, holds)) loose[at] = null;
      const falling = cells.filter((at) => loose[at]);
      if (!falling.length) return;
      for (const at of falling.toReversed()) {
        [well[at + width], chunks[at + width]] = [well[at], chunks[at]];
        [well[at], chunks[at]] = [null, null];
      }
      if (keeps("merge")) chunks = chunksOf(well);
    }
  };

  // Plays all rounds of a clearing, and gives the number of rows that were full in them.
  return (state) => {
    const { well } = state;
    let cleared = 0;
    for (let round = 1;; round++) {
      const full = fullRows(well);
      const matched = has("match") ? groupsOf(well).filter((group) => group.length >= instance.match && !broken("match")).flat() : [];
      const spent = has("fuse") ? cells.filter((at) => well[at]?.kind === "bomb" && well[at].fuse <= 0) : [];
      const hits = new Set([...full.flatMap((row) => cells.slice(row * width, (row + 1) * width)), ...matched, ...spent]);
      if (!hits.size) return cleared;
      passOn(well, hits);
      for (const at of hits) strike(state, at);
      if (has("cascade") && !broken("cascade")) cascade(well);
      else closeRows(well, full);
      const forRows = full.length && keeps("score") ? instance.points[Math.min(full.length, instance.points.length) - 1] : 0;
      const points = forRows + matched.length * instance.matchPoints;
      state.score += round > 1 && points && keeps("chain") ? points * round : points;
      state.lines += full.length;
      cleared += full.length;
    }
  };
};

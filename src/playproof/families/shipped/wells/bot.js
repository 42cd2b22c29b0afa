// A player for the search. It steers each piece to a low place, and now and then tries any other input.
family.bot = (instance) => {
  const { cells, has, columnOf, rowOf, cellsOf, fits, placings } = family.board(instance), { width, rows } = instance;
  const OTHERS = { left: 0.3, right: 0.3, turn: 0.4, back: 0.2, flip: 0.2, down: 0.3, store: 0.3, rewind: 0.15, advice: 0.06, drop: 0.1 };
  const tap = (action) => ["tap", action];

  // The inputs that lead towards the placing that lies lowest and covers the fewest empty cells.
  const towardsBest = (well, piece) => {
    const worth = (landed) => {
      const taken = cellsOf(landed), covers = (at) => well[at + width] === null && !taken.includes(at + width);
      return taken.reduce((sum, at) => sum + rowOf(at) - (covers(at) ? 4 : 0), 0);
    };
    const { turns, landed } = placings(well, piece).map(({ turns, landed }) => ({ turns, landed, worth: worth(landed) }))
      .reduce((best, each) => each.worth > best.worth ? each : best);
    if (turns) return [tap("turn")];
    const across = has("wrap") ? (landed.x - piece.x % width + 2 * width + width / 2) % width - width / 2 : landed.x - piece.x;
    if (across) return [tap(across < 0 ? "left" : "right")];
    return landed.y - piece.y > 2 ? [tap("drop")] : [tap("drop"), ["wait"], ["wait"]];
  };

  return (random, { well, gems }, piece, held) => {
    if (held.size && random.chance(0.6)) return [["wait"], ["wait"], ...[...held].map((action) => ["release", action])];
    const others = Object.keys(OTHERS).filter((action) => action in instance.keys && random.chance(OTHERS[action])).map(tap);
    if (has("repeat") && random.chance(0.2)) others.push(["hold", random.pick(["left", "right"])]);
    if (has("plant") && gems && random.chance(0.15)) {
      const at = random.pick(cells.slice(rows / 2 * width));
      others.push(["click", columnOf(at), rowOf(at)]);
    }
    if (others.length && random.chance(0.3)) return others;
    return !fits(well, piece, 0, 1) && random.chance(0.5) ? [["wait"], ["wait"], ...others] : towardsBest(well, piece);
  };
};

// The board: its grounds and pieces, the state in which a level begins, and routes across it.
{
  // A direction is an index into this list, so that adding 1 turns it clockwise.
  family.WAYS = ["up", "right", "down", "left"];
  family.BELTS = "^>v<";
  family.GROUNDS = {
    ".": "floor", "#": "wall", "x": "goal", "~": "ice", "_": "pit", "%": "cracked floor", "O": "portal", "*": "spinner",
    "^": "belt", ">": "belt", "v": "belt", "<": "belt", "/": "lever", "P": "plate", "G": "shut gate", "$": "coin",
    "D": "door", "B": "brittle wall",
  };
  family.WALKERS = ["player", "echo", "patrol", "hunter"];

  const BARRED = new Set(["wall", "shut gate", "door", "brittle wall"]);
  const OUTSIDE = -1;

  // Games start many thousands of times in a search, so what depends only on the instance or level is worked out once.
  family.once = (make) => {
    const made = new WeakMap();
    return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
  };

  family.board = family.once(({ columns, rows, rules, prefer }) => {
    const cells = [...Array(columns * rows).keys()], inForce = new Set(rules);
    const preferred = prefer.map((name) => family.WAYS.indexOf(name));
    const around = cells.map((at) => [
      at >= columns ? at - columns : OUTSIDE,
      (at + 1) % columns ? at + 1 : OUTSIDE,
      at + columns < cells.length ? at + columns : OUTSIDE,
      at % columns ? at - 1 : OUTSIDE,
    ]);
    const next = (at, way) => around[at][way];
    const isBarred = (state, at) => at === OUTSIDE || BARRED.has(state.ground[at]);
    const isClear = (state, at) => !isBarred(state, at) && !state.pieces[at] && state.ground[at] !== "pit";

    // The length of the shortest route between `origin` and each cell, or Infinity.
    const distances = (state, origin, isOpen = isClear) => {
      const lengths = cells.map(() => Infinity), queue = [origin];
      lengths[origin] = 0;
      for (const at of queue) {
        for (const to of around[at]) {
          if (to === OUTSIDE || lengths[to] < Infinity || !isOpen(state, to)) continue;
          lengths[to] = lengths[at] + 1;
          queue.push(to);
        }
      }
      return lengths;
    };

    // The directions of the preferred shortest route, or none if there is no route.
    const route = (state, from, to, order = preferred) => {
      if (!isClear(state, to)) return [];
      const lengths = distances(state, to), ways = [];
      for (let at = from; at !== to; at = next(at, ways.at(-1))) {
        const lengthBy = (way) => lengths[next(at, way)] ?? Infinity;
        const best = order.reduce((best, way) => lengthBy(way) < lengthBy(best) ? way : best);
        if (lengthBy(best) === Infinity) return [];
        ways.push(best);
      }
      return ways;
    };

    // The cells from which a lone crate could be pushed to a goal, found by pulling it away from the goals.
    const hopeful = (ground) => {
      const isOpen = (at) => at !== OUTSIDE && ground[at] !== "wall", found = new Set(cells.filter((at) => ground[at] === "goal"));
      for (const at of found) {
        for (const [way, from] of around[at].entries()) if (isOpen(from) && isOpen(next(from, way))) found.add(from);
      }
      return found;
    };

    // `fixed` holds what no turn changes. A piece is the same object for as long as it lasts.
    const opening = family.once((level) => {
      const signs = [...level.map.join("")], ground = signs.map((sign) => family.GROUNDS[sign]);
      const pieces = cells.map(() => null), walkers = {};
      for (const [id, { kind, column, row }] of level.pieces.entries()) {
        const piece = { id, kind, isCrate: !family.WALKERS.includes(kind) };
        pieces[(row - 1) * columns + column - 1] = piece;
        if (!piece.isCrate) walkers[kind] = piece;
      }
      const [goals, portals, plates, gates] = ["goal", "portal", "plate", "shut gate"]
        .map((name) => cells.filter((at) => ground[at] === name));
      const belts = new Map(cells.filter((at) => ground[at] === "belt").map((at) => [at, family.BELTS.indexOf(signs[at])]));
      return {
        fixed: { walkers, goals, portals, plates, gates, belts, hopeful: hopeful(ground) },
        ground,
        pieces,
        fuses: level.pieces.map(() => null),
        record: [],
        facing: family.WAYS.indexOf(level.facing),
        thrown: false,
        grip: false,
        turns: 0,
        pushes: 0,
        coins: 0,
      };
    });

    const copy = (state) => ({ ...state, ground: state.ground.slice(), pieces: state.pieces.slice(), fuses: state.fuses.slice() });
    const placeOf = (state, walker) => state.pieces.indexOf(state.fixed.walkers[walker]);
    const filled = (state) => state.fixed.goals.filter((at) => state.pieces[at]?.kind === "wooden crate").length;
    const isLost = (state) => placeOf(state, "player") < 0;
    const isWon = (state) => !isLost(state) && state.fixed.goals.length > 0 && filled(state) === state.fixed.goals.length;
    const has = (rule) => inForce.has(rule);

    return { cells, preferred, has, next, isBarred, isClear, distances, route, opening, copy, placeOf, filled, isLost, isWon };
  });
}

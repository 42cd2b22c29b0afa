// Draws levels. Each is built from small scenes that show rules, and its goals are put where a play leaves the crates.
{
  const PIECES = {
    c: "wooden crate", s: "steel crate", g: "glue crate", b: "ball", m: "bomb", a: "anchored crate",
    E: "echo", T: "patrol", H: "hunter",
  };
  // A cell is the sign of its ground, and perhaps a piece. The player comes in at the first cell, and walks along the row.
  const SCENES = {
    "push": [". .c . ."],
    "chain": [". .c .c . ."],
    "steel": [". .s .s . ."],
    "glue": [". .g . .", ". .c . ."],
    "ice": [". .c ~ ~ ~ ."],
    "together": [". ~c ~ ~ ."],
    "ball": [". .b . ."],
    "knock": [". .c ~ ~ .c ."],
    "spinner": [". .c * ."],
    "pits": [". .c _ . _"],
    "cracks": [". % .c % ."],
    "portals": [". .c O . O ."],
    "belts": [". .c > > ^"],
    "clash": [". >c > . < <c"],
    "lever": [". / .c > > ."],
    "lever-order": [". / >T > ^ ."],
    "gates": [". .c P G ."],
    "crush": [". P .c G ."],
    "prop": [". P .s G ."],
    "coins": [". $ . D ."],
    "bombs": [". .m > . .c ."],
    "bomb-chain": [". .m . #", ". . .m ."],
    "brittle": [". .m . B ."],
    "thaw": [". .m . #", ". ~ ~ ~"],
    "anchor": [". .a . ."],
    "anchor-block": [". .a .c . ."],
    "echo": [". >E ^ .c ."],
    "patrol": [". >T v .c ."],
    "hunter": ["~ ~ >H ~"],
  };
  // Ground that is scattered between the scenes, so that they run into each other.
  const SCATTERED = { ice: "~~~", belts: "^>v<", spinner: "*", cracks: "%", pits: "_", gates: "P", coins: "$" };
  const SHORTEST_SOLUTION = 8, LONGEST_SOLUTION = 45, LONGEST_WALK = 14, TRIES = 40;

  const tap = (way) => [["tap", family.WAYS[way]]];

  // Lays a scene on cells that are still unused, turned at random. Gives where it begins, or null if it finds no room.
  const lay = (instance, random, draft, scene) => {
    const { cells, next } = family.board(instance), rows = scene.map((row) => row.split(" "));
    const go = (at, way, count) => count && at >= 0 ? go(next(at, way), way, count - 1) : at;
    for (let tries = 0; tries < TRIES; tries++) {
      const entry = random.pick(cells), way = random.whole(0, 3);
      const parts = rows.flatMap((row, y) => row.map((cell, x) => [go(go(entry, way, x), (way + 1) % 4, y), ...cell]));
      if (parts.some(([at]) => at < 0 || draft.signs[at])) continue;
      for (const [at, sign, letter] of parts) {
        const belt = family.BELTS.indexOf(sign), kind = PIECES[letter];
        draft.signs[at] = belt < 0 ? sign : family.BELTS[(belt + way + 3) % 4];
        if (kind && !(family.WALKERS.includes(kind) && [...draft.kinds.values()].includes(kind))) draft.kinds.set(at, kind);
      }
      return { entry, way, length: rows[0].length };
    }
    return null;
  };

  const written = ({ columns, rows }, { signs, kinds, facing }) => ({
    map: Array.from({ length: rows }, (_, row) => signs.slice(row * columns, (row + 1) * columns).join("")),
    pieces: [...kinds].map(([at, kind]) => ({ kind, column: at % columns + 1, row: Math.floor(at / columns) + 1 })),
    facing,
  });

  // The steps that take the player to a scene and through it.
  const visit = (instance, level, { entry, way, length }) => {
    const { opening, copy, route, placeOf, isLost } = family.board(instance), play = family.turn(instance, () => false);
    const state = copy(opening(level)), ways = [];
    while (ways.length < LONGEST_WALK && !isLost(state)) {
      const [first] = route(state, placeOf(state, "player"), entry);
      if (first === undefined) break;
      play(state, first);
      ways.push(first);
    }
    return [...ways, ...Array(length - 1).fill(way)];
  };

  // Walks up to wooden crates and pushes them, never taking a step that loses. Gives the steps and the state after them.
  const wander = (instance, random, level) => {
    const { cells, opening, copy, next, route, placeOf, isLost } = family.board(instance), play = family.turn(instance, () => false);
    let state = opening(level);
    const ways = [];
    for (let tries = 0; tries < TRIES && ways.length < LONGEST_SOLUTION; tries++) {
      const crate = random.pick(cells.filter((at) => state.pieces[at]?.kind === "wooden crate")), push = random.whole(0, 3);
      if (crate === undefined) break;
      const player = placeOf(state, "player"), behind = next(crate, (push + 2) % 4), approach = route(state, player, behind);
      if (!approach.length && player !== behind) continue;
      for (const way of [...approach, ...Array(random.whole(1, 2)).fill(push)]) {
        const after = copy(state);
        if (!play(after, way) || isLost(after)) break;
        state = after;
        ways.push(way);
      }
    }
    return { ways, state };
  };

  // A goal acts as floor, so the same steps win the finished level. They may do so before the last of them.
  const upToWin = (instance, level, ways) => {
    const { opening, copy, isWon } = family.board(instance), play = family.turn(instance, () => false), state = copy(opening(level));
    return ways.slice(0, 1 + ways.findIndex((way) => play(state, way) && isWon(state)));
  };

  const drawLevel = (instance, random, names) => {
    const { cells, has } = family.board(instance);
    const draft = { signs: cells.map(() => null), kinds: new Map(), facing: random.pick(family.WAYS) };
    const scenes = names.map((name) => lay(instance, random, draft, SCENES[name]));
    if (scenes.includes(null)) return null;
    draft.kinds.set(scenes[0].entry, "player");
    const unused = random.shuffle(cells.filter((at) => !draft.signs[at]));
    const extras = Object.keys(SCATTERED).filter(has).flatMap((rule) => [...SCATTERED[rule]]);
    const scattered = [..."#".repeat(cells.length / 10), ...random.sample(extras, names.length)];
    for (const [index, at] of unused.entries()) draft.signs[at] = scattered[index] ?? ".";
    for (const at of unused.slice(scattered.length).slice(0, 2)) draft.kinds.set(at, "wooden crate");

    const { ways, state } = wander(instance, random, written(instance, draft));
    const goals = cells.filter((at) => state.pieces[at]?.kind === "wooden crate" && draft.signs[at] === "." && !draft.kinds.has(at));
    if (goals.length < 2) return null;
    for (const at of goals) draft.signs[at] = "x";
    const level = written(instance, draft), solution = upToWin(instance, level, ways);
    if (solution.length < SHORTEST_SOLUTION) return null;
    const plays = [solution, ...scenes.map((scene) => visit(instance, level, scene))].map((play) => play.map(tap));
    if (has("chances")) plays.push([...plays[0].slice(0, -1), [["tap", "chances"]]]);
    return { ...level, plays };
  };

  // Deals the scenes of the rules in force to the levels, so that each is used about as often as the others.
  family.drawLevels = (instance, random, count, scenesToALevel) => {
    const names = Object.keys(SCENES).filter(family.board(instance).has), levels = [];
    let deck = [];
    while (levels.length < count) {
      if (deck.length < scenesToALevel) deck = [...new Set([...deck, ...random.shuffle(names)])];
      const dealt = deck.splice(0, scenesToALevel).sort((a, b) => (a === "hunter") - (b === "hunter"));
      const level = random.retry(5 * TRIES, () => drawLevel(instance, random, dealt));
      if (!level) return null;
      levels.push(level);
    }
    return levels;
  };
}

// Draws levels from small scenes that show the rules, and keeps only those that a search can win.
{
  // For a rule, the pieces that a level needs to show it. A piece is turned at random, and its dots are kept clear.
  const SCENES = {
    potions: [["!"], ["!"]],
    spikes: [["^^"], ["^"], ["^"]],
    push: [[".c."]],
    ice: [["___", "___"]],
    impact: [[".c__c"]],
    pits: [["OO"], ["gO"]],
    fill: [[".cO"]],
    portals: [[".*."], ["*"]],
    arrows: [["a.*.."], ["*"]],
    gates: [[".c="], ["#|#", "#$#"]],
    stream: [["~~~", "~~~"]],
    lever: [["__/~~"]],
    kegs: [["q.q"], ["q"]],
    cracks: [["%%"], ["%"]],
    fire: [[",,,,", ",,,,", ".,,."]],
    alarm: [["g.g.g"]],
    archers: [["a"]],
    bulls: [["b.."]],
    slimes: [["s"]],
    skeletons: [["z"]],
    bats: [["v"], ["^"]],
    trolls: [["t"]],
    shade: [[".e."]],
  };
  const MOST_STATES = 300, MOST_TRIES = 40, FEWEST_TURNS = 6;

  const turned = (random, piece) => {
    const rows = random.chance(0.5) ? piece : [...piece[0]].map((_, x) => piece.map((row) => row[x]).join(""));
    return random.chance(0.5) ? rows : rows.map((row) => [...row].reverse().join("")).reverse();
  };

  // The hero begins on the left and the stairs are on the right, unless the whole map is mirrored.
  const drawMap = (random, { columns, rows }, pieces, hasDoor) => {
    const grid = Array.from({ length: rows }, () => Array(columns).fill(""));
    const place = (piece, first = 0, last = columns - 1) => {
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const shape = turned(random, piece), left = random.whole(first, last), top = random.whole(0, rows - 1);
        const cells = shape.flatMap((row, y) => [...row].map((sign, x) => [left + x, top + y, sign]));
        if (cells.some(([x, y]) => grid[y]?.[x] !== "")) continue;
        for (const [x, y, sign] of cells) grid[y][x] = sign;
        return true;
      }
      return false;
    };
    if (hasDoor) {
      for (const row of grid) row[columns - 2] = "#";
      grid[random.whole(1, rows - 2)].splice(columns - 3, 3, ".", "+", ".");
      place(["k"], 1, columns - 4);
    }
    place([">"], columns - 1);
    place([".@."], 1, 3);
    const bySize = pieces.toSorted((a, b) => b.join("").length - a.join("").length);
    if (!bySize.every((piece) => place(piece, 0, hasDoor ? columns - 3 : columns - 1))) return null;
    for (const wall of [["###"], ["##"], ["#"], ["#"]]) place(wall);
    const mirrored = random.chance(0.5);
    return grid.map((row) => (mirrored ? row.reverse() : row).map((sign) => sign || ".").join(""));
  };

  // A guess at how many turns are left: to the key, then to the door, then to the stairs.
  const turnsLeft = (dungeon) => {
    const key = dungeon.items.findIndex((item) => item?.kind === "key");
    const stops = [dungeon.hero.at, key, dungeon.ground.indexOf("door"), dungeon.ground.indexOf("stairs")].filter((at) => at >= 0);
    return stops.slice(1).reduce((sum, at, index) => sum + dungeon.distance(stops[index], at), 0);
  };

  // Goes on from the most promising state, and gives the turns of a win, or null.
  const solve = (instance, level) => {
    const waiting = [{ dungeon: new family.Dungeon(instance, level, () => false), turns: [], rank: 0 }], seen = new Set();
    for (let states = 0; states < MOST_STATES && waiting.length; states++) {
      const from = waiting.sort((a, b) => b.rank - a.rank).pop();
      for (const way of family.WAYS.filter((each) => family.hero.takesTurn(from.dungeon, each))) {
        const dungeon = from.dungeon.copy(), turns = [...from.turns, [["tap", way]]];
        family.playTurn(dungeon, way);
        if (dungeon.message === family.WON) return turns;
        const left = turnsLeft(dungeon), state = [left, ...dungeon.bodies.flatMap((body) => [body.at, body.health])].join();
        if (!dungeon.message && !seen.has(state)) waiting.push({ dungeon, turns, rank: 2 * left + turns.length - dungeon.hero.health });
        seen.add(state);
      }
    }
    return null;
  };

  const drawLevel = (random, instance, pieces, hasDoor, health) => {
    const map = drawMap(random, instance, pieces, hasDoor), solution = map && solve(instance, { map, health });
    return solution?.length >= FEWEST_TURNS ? { map, health, plays: [solution] } : null;
  };

  // Deals each scene to two levels. The last level begins with little health.
  family.drawLevels = (random, instance, count) => {
    const has = (rule) => instance.rules.includes(rule), hands = Array.from({ length: count }, () => []);
    const scenes = Object.keys(SCENES).filter((rule) => has(rule) && !(rule === "portals" && has("arrows")));
    for (const rule of random.shuffle(scenes)) {
      const emptiest = random.shuffle(hands).sort((a, b) => a.length - b.length);
      for (const hand of emptiest.slice(0, 2)) hand.push(rule);
    }
    const levels = hands.map((hand, index) => {
      const pieces = [["$"], ["$"], ...hand.flatMap((rule) => SCENES[rule])];
      const monsters = [...pieces.flat().join("")].filter((sign) => sign in family.SIGNS.monsters).length;
      for (let more = monsters; more < (count > 3 ? 4 : 2); more++) pieces.push(["g"]);
      const health = index === count - 1 ? random.whole(4, 6) : instance.mostHealth - random.whole(0, 1);
      return random.retry(MOST_TRIES, () => drawLevel(random, instance, pieces, has("doors") && index % 3 === 1, health));
    });
    return levels.includes(null) ? null : levels;
  };
}

// Draws the levels: roads, scenery and a queue of creeps, with as many lives as a known play needs to win.
{
  const PLAYS_TO_A_LEVEL = 6, MOST_BEATS = 150, MOST_TRIES = 300;

  // Lays a road from the left edge to the base. It turns only in every other column or less, so it never touches itself.
  const layRoad = (random, signs, row, baseRow) => {
    const last = signs[0].length - 1;
    signs[row][0] = "G";
    for (let column = 1, turn = random.whole(1, 2); column < last; column++) {
      signs[row][column] = "+";
      if (column !== turn && column !== last - 1) continue;
      const to = column === last - 1 ? baseRow : Math.min(Math.max(row + random.pick([-3, -2, 2, 3]), 0), signs.length - 1);
      while (row !== to) signs[row += Math.sign(to - row)][column] = "+";
      turn += random.whole(2, 3);
      if (turn === last - 2) turn++;
    }
    signs[baseRow][last] = "B";
  };

  // Widens the road into a yard of 3 by 3 cells, near the given column.
  const layYard = (random, signs, column) => {
    const row = random.pick([...signs.keys()].filter((each) => signs[each][column] === "+"));
    for (const line of signs.slice(Math.max(row - 1, 0), row + 2)) line.fill("+", column - 1, column + 2);
  };

  const drawMap = (random, instance, twoGates) => {
    const { columns, rows, rules } = instance, grid = family.gridOf(instance), has = (rule) => rules.includes(rule);
    const lines = Array.from({ length: rows }, () => Array(columns).fill("."));
    const baseRow = random.whole(1, rows - 2), gateRows = random.sample([...lines.keys()], twoGates ? 2 : 1);
    for (const row of gateRows) layRoad(random, lines, row, baseRow);
    if (has("forks")) for (const column of [random.whole(2, 4), random.whole(6, columns - 3)]) layYard(random, lines, column);
    const signs = lines.flat(), isByRoad = (at) => grid.neighbours[at].some((other) => signs[other] === "+");
    const scatter = (sign, count, on) => {
      for (const at of random.sample(grid.all.filter((each) => signs[each] === on && isByRoad(each)), count)) signs[at] = sign;
    };
    if (has("sight")) scatter("#", 7, ".");
    if (has("hills")) scatter("^", 4, ".");
    if (has("mud")) scatter("~", 3, "+");
    if (has("spikes")) scatter("*", 3, "+");
    const mirrored = random.chance(0.5), rowOf = (row) => signs.slice(row * columns, (row + 1) * columns);
    return lines.map((_, row) => (mirrored ? rowOf(row).reverse() : rowOf(row)).join(""));
  };

  // Every sort of the level comes early, and creeps come in bunches, so that they meet.
  const drawQueue = (random, instance, sorts, count) => {
    const more = Array.from({ length: count - sorts.length }, () => random.pick(sorts));
    const letters = [...random.shuffle(sorts), ...more].map((sort) => instance.creeps[sort].letter);
    return letters.map((letter) => ".".repeat(random.pick([0, 0, 0, 1, 1, 2, 3])) + letter).join("");
  };

  // Plays a level with lives to spare, and gives the turns and the lives that were lost.
  const playOut = (random, instance, idle) => {
    const game = family.start(instance, 0, () => false), turns = [];
    while (turns.length < MOST_BEATS) {
      if (turns.length) game.beat();
      const { message, numbers } = game.see();
      if (message) return { turns: [...turns, []], lost: instance.levels[0].lives - numbers.Lives };
      const input = random.pick(game.moves(random)), given = !idle && ["tap", "click"].includes(input[0]);
      if (given && input[0] === "tap") game.press(input[1]);
      if (given && input[0] === "click") game.click(input[1], input[2], "left");
      turns.push(given ? [input] : []);
    }
    return { turns, lost: Infinity };
  };

  // A level is lost by doing nothing, and won by the best of a few plays. Some creeps and towers allow no such level.
  const drawLevel = (random, instance, plan, sorts, twoGates) => {
    const level = {
      map: drawMap(random, instance, twoGates),
      queue: drawQueue(random, instance, sorts, random.whole(...plan.creeps)),
      gold: random.whole(...plan.gold),
    };
    const alone = { ...instance, levels: [{ ...level, lives: 999 }] }, idle = playOut(random, alone, true);
    const plays = Array.from({ length: PLAYS_TO_A_LEVEL }, () => playOut(random, alone, false));
    const best = family.least(plays, (play) => play.lost), lives = best.lost + instance.toll * random.whole(2, 3);
    return lives <= idle.lost ? { ...level, lives, plays: [best.turns] } : null;
  };

  // The first level has only grunts. The other sorts are dealt out to the other levels, twice.
  family.drawLevels = (random, instance, plan) => {
    const others = random.shuffle(Object.keys(instance.creeps).filter((sort) => sort !== "grunt"));
    const casts = Array.from({ length: plan.levels }, () => new Set(["grunt"]));
    for (const [index, sort] of [...others, ...random.shuffle(others)].entries()) casts[1 + index % (plan.levels - 1)].add(sort);
    if (instance.rules.includes("overtake")) casts[1].add("runner");
    return casts.map((cast, index) => {
      const twoGates = instance.rules.includes("gates") && index % 2 === 1;
      return random.retry(MOST_TRIES, () => drawLevel(random, instance, plan, [...cast], twoGates));
    });
  };
}

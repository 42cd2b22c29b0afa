// Draws levels, and keeps only those that a search can win.
{
  // The sign of the raider that each rule brings.
  const RAIDERS = { tanks: "T", divers: "V", mines: "X", splitters: "S", dodgers: "D", medics: "M", guards: "G", reflectors: "R" };
  const MOST_TRIES = 20, MOST_BEATS = 150, STRETCH = 10, TRIES_TO_A_STRETCH = 5, OPENING_BEATS = 30, IDLE_BEATS = 20;
  const MARCHES_TO_LAND = 3; // Sideways, in the last level.

  const drawFormation = (random, { width, height, kinds }) => {
    const size = width * height, holes = Math.floor(size / 4), special = [...kinds, ...size > 8 ? kinds : []];
    const signs = random.shuffle([...".".repeat(holes), ...special, ..."o".repeat(size)].slice(0, size));
    return Array.from({ length: height }, (_, y) => signs.slice(y * width, (y + 1) * width).join(""));
  };

  const drawMap = (random, { columns, rows, rules }, plan) => {
    const grid = Array.from({ length: rows }, () => Array(columns).fill("."));
    const write = (text, x, y) => grid[y].splice(x, text.length, ...text);
    const anywhere = (text, y) => write(text, random.whole(1, columns - 1 - text.length), y);
    const left = plan.isLow ? columns - plan.width - MARCHES_TO_LAND : random.whole(1, columns - 1 - plan.width);
    const top = plan.isLow ? rows - 3 : random.whole(1, 2);
    for (const [y, row] of drawFormation(random, plan).entries()) write(row, left, top + y);
    write("@", random.whole(2, columns - 3), rows - 1);
    if (plan.hasShields && rules.includes("shields")) {
      for (const shield of ["##", "#", "#"]) anywhere(shield, rows - 3);
    }
    if (plan.hasFixtures && rules.includes("mirrors")) {
      anywhere(random.pick(["\\/", "\\./"]), rows - 6);
      anywhere(random.pick(["/..\\", "/", "\\"]), rows - 4);
    }
    if (plan.hasFixtures && rules.includes("prisms")) anywhere("*", random.pick([rows - 5, rows - 6]));
    return grid.map((row) => (plan.isLow && plan.heading === "left" ? row.reverse() : row).join(""));
  };

  const playOn = (random, from) => {
    const { beat, press, release } = family.play, battle = from.battle.copy(), turns = [...from.turns];
    while (turns.length < from.turns.length + STRETCH && !battle.message) {
      if (turns.length) beat(battle);
      const inputs = [];
      while (inputs.length < 2 && !battle.message) {
        const [kind, action] = random.pick(family.moves(battle, random));
        if (kind === "wait") break;
        if (kind !== "release") press(battle, action);
        if (kind !== "hold") release(battle, action);
        inputs.push([kind, action]);
      }
      turns.push(inputs);
    }
    return { battle, turns };
  };

  const progress = ({ battle }) => {
    if (battle.message) return battle.message === family.WON ? 1000 : -1000;
    return 2 * battle.counters.Lives + (battle.lastWave ? 100 : 0) - battle.raiders.reduce((sum, raider) => sum + raider.strength, 0);
  };

  // Plays each stretch of beats a few times and goes on from the best. Gives the turns of a win, or null.
  const solve = (random, instance, level) => {
    let play = { battle: new family.Battle(instance, level, () => false), turns: [] };
    while (!play.battle.message && play.turns.length < MOST_BEATS) {
      const tries = Array.from({ length: TRIES_TO_A_STRETCH }, () => playOn(random, play));
      play = tries.reduce((best, each) => progress(each) > progress(best) ? each : best);
    }
    return play.battle.message === family.WON ? play.turns : null;
  };

  const drawLevel = (random, instance, plan) => {
    const level = { map: drawMap(random, instance, plan), heading: plan.heading, lives: plan.lives };
    const solution = solve(random, instance, level), idle = Array.from({ length: IDLE_BEATS }, () => []);
    return solution && { ...level, plays: plan.isLow ? [solution, idle] : [solution.slice(0, OPENING_BEATS)] };
  };

  // The last level has a few raiders that have almost landed, so it is soon won or lost.
  family.drawLevels = (random, instance, { levels: count, width, height }) => {
    const signs = random.shuffle(Object.keys(RAIDERS).filter((rule) => instance.rules.includes(rule)).map((rule) => RAIDERS[rule]));
    const levels = Array.from({ length: count }, (_, index) => {
      const heading = random.pick(["left", "right"]), dealt = [...signs, ...signs].slice(2 * index % signs.length);
      const kinds = dealt.slice(0, Math.min(signs.length, 3));
      const plan = index === count - 1
        ? { width: 3, height: 1, kinds: signs.filter((sign) => sign === "T"), isLow: true, lives: random.whole(2, 3) }
        : { width, height, kinds, hasShields: index !== 1, hasFixtures: index > 0 && index !== 3, lives: random.whole(3, 5) };
      return random.retry(MOST_TRIES, () => drawLevel(random, instance, { ...plan, heading }));
    });
    return levels.includes(null) ? null : levels;
  };
}

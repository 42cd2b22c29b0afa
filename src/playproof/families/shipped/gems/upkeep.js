// What the board does by itself after each move. Each step has the name of its rule.
{
  const { EMPTY, WAYS, gem, piece } = family;

  const belt = ({ grid, level, broken, state: { cells } }) => {
    if (!level.belt) return;
    const places = grid.rows[level.belt.row - 1].filter((at) => cells[at].loose || cells[at] === EMPTY);
    if ((level.belt.way === "left") !== broken("belt")) places.reverse();
    const carried = places.map((at) => cells[at]);
    for (const [index, at] of places.entries()) cells[at] = carried.at(index - 1);
  };

  const fuses = ({ grid, broken, state: { cells } }) => {
    for (const at of grid.all) {
      const { type, kind, mark } = cells[at];
      if (type !== "gem" || !(Number(mark) > 0)) continue;
      if (mark !== "1") cells[at] = gem(kind, String(mark - 1));
      else cells[at] = broken("fuses") ? gem(kind) : piece("stone");
    }
  };

  const chameleons = ({ grid, instance: { kindAfter }, broken, state: { cells } }) => {
    for (const at of grid.all) {
      const { kind, mark } = cells[at];
      if (mark === "C") cells[at] = gem(broken("chameleons") ? kindAfter.indexOf(kind) : kindAfter[kind], "C");
    }
  };

  const growSlime = ({ grid, instance, broken, state: { cells, slimeRemoved } }) => {
    if (slimeRemoved) return;
    const near = grid.all.filter((at) => cells[at].plain && grid.neighbours[at].some((other) => cells[other].type === "slime"));
    if (near.length) cells[near.at((instance.slimeAt === "first") !== broken("slime-growth") ? 0 : -1)] = piece("slime");
  };

  // For each loose gem, the steps over loose gems to the nearest special one.
  const stepsToSpecial = ({ grid, state: { cells } }) => {
    const steps = new Map(grid.all.filter((at) => cells[at].special).map((at) => [at, 0]));
    for (const [at, count] of steps) {
      for (const next of grid.neighbours[at]) {
        if (cells[next].type === "gem" && cells[next].loose && !steps.has(next)) steps.set(next, count + 1);
      }
    }
    return steps;
  };

  const beetles = (game) => {
    const { grid, instance, broken, state: { cells } } = game;
    for (const at of grid.all.filter((each) => cells[each].type === "beetle")) {
      if (cells[at].mark) {
        cells[at] = piece("beetle");
        continue;
      }
      const steps = stepsToSpecial(game);
      const ways = instance.wayOrder.map((way) => grid.step(at, ...WAYS[way])).filter((next) => steps.has(next));
      if (!ways.length) continue;
      const to = family.best(broken("beetles") ? ways.toReversed() : ways, (next) => -steps.get(next));
      if (cells[to].special && !broken("beetle-bite")) cells[to] = gem(cells[to].kind);
      family.exchange(cells, at, to);
    }
  };

  family.UPKEEP = { belt, fuses, chameleons, "slime-growth": growSlime, beetles };
}

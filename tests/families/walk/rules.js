// The rules of the walk, each with its planted fault.
family.start = (instance, level, broken) => {
  const WAYS = { up: [0, -1], left: [-1, 0], down: [0, 1], right: [1, 0] };
  const THINGS = { ".": "floor", "@": "floor", "#": "wall", "$": "coin" };
  const { columns, rows, rules } = instance, map = [...instance.levels[level].map.join("")];
  const cells = map.map((sign) => THINGS[sign]);
  let walker = map.indexOf("@"), score = 0, steps = 0, held = null;

  const walk = (action) => {
    const x = walker % columns + WAYS[action][0], y = Math.floor(walker / columns) + WAYS[action][1], to = y * columns + x;
    if (x < 0 || y < 0 || x >= columns || y >= rows || broken("walk")) return;
    if (cells[to] === "wall" && !broken("walls")) return;
    [walker, steps] = [to, steps + 1];
    if (cells[to] !== "coin") return;
    cells[to] = "floor";
    score += broken("coins") ? 1 : instance.worth;
  };

  const see = () => {
    const labels = [];
    if (rules.includes("count") && steps) labels[walker] = String(broken("count") ? steps + 1 : steps);
    const message = !cells.includes("coin") && !broken("win") ? "You win" : "";
    return { cells: cells.with(walker, "walker"), labels, numbers: { Score: score }, message };
  };

  const moves = (random) => {
    if (!instance.beat) return Object.keys(WAYS).map((action) => ["tap", action]);
    const keys = held ? [["release", held]] : Object.keys(WAYS).map((action) => ["hold", action]);
    const clicks = rules.includes("build") ? [["click", random.whole(0, columns - 1), random.whole(0, rows - 1)]] : [];
    return [["wait"], ...keys, ...random.chance(0.2) ? clicks : []];
  };

  return {
    see,
    moves,
    press: (action) => instance.beat ? held = action : walk(action),
    release: (action) => held = held === action ? null : held,
    beat: () => held && walk(held),
    click: (x, y) => {
      const at = y * columns + x;
      if (rules.includes("build") && cells[at] === "floor" && at !== walker && !broken("build")) cells[at] = "wall";
    },
  };
};

// Draws an instance: the rules in force, their variants and numbers, the keys, the colours and the levels.
{
  const BASIC = ["walk", "walls", "push", "turns", "goals", "win", "undo"];
  // The highest tier always has the twists that act on the most others.
  const CENTRAL = ["chain", "ice", "pits", "knock", "clash", "ball", "portals", "foresight", "bomb-chain"];
  const TIERS = {
    1: { rules: [9, 9], always: [], columns: 7, rows: 6, levels: 3, scenes: 2 },
    2: { rules: [19, 22], always: ["chain", "ice", "pits"], columns: 9, rows: 7, levels: 5, scenes: 4 },
    3: { rules: [41, 42], always: CENTRAL, columns: 10, rows: 8, levels: 8, scenes: 6 },
  };
  // The twists that each tier adds, each with the rules that come with it.
  const TWISTS = [
    {
      "chain": [], "steel": ["chain"], "pull": [], "pushes": [], "ice": ["together"], "pits": ["lose"], "coins": ["doors"],
      "portals": ["portal-pair"], "undo-cost": [],
    },
    {
      "glue": [], "ball": [], "knock": [], "spinner": [], "cracks": [], "belts": ["wait"], "clash": ["belts"], "lever": ["belts"],
      "gates": [], "crush": ["gates"], "patrol": ["belts", "order"], "echo": ["belts", "order"], "reach": [], "stuck": [],
    },
    {
      "prop": ["crush", "steel"], "lever-order": ["lever", "patrol"], "echo-record": ["echo"], "hunter": ["catch", "belts", "order"],
      "foresight": ["hunter"], "bombs": ["blast", "belts", "order"], "bomb-chain": ["bombs"], "brittle": ["bombs"], "thaw": ["bombs"],
      "anchor": ["anchor-block"], "travel": ["travel-stop", "travel-undo"], "preview": [], "chances": [],
    },
  ];
  // What a rule adds to the table of colours, to the keys and to the counters.
  const THINGS = {
    walk: ["floor", "player"], walls: ["wall"], push: ["wooden crate"], goals: ["goal", "placed crate"], steel: ["steel crate"],
    glue: ["glue crate"], pull: ["gripping player"], ice: ["ice"], ball: ["ball"], spinner: ["spinner"], pits: ["pit"],
    cracks: ["cracked floor"], portals: ["portal"], coins: ["coin", "door"], belts: ["belt"], lever: ["lever", "thrown lever"],
    gates: ["plate", "shut gate", "open gate"], echo: ["echo"], patrol: ["patrol"], hunter: ["hunter"], bombs: ["bomb"],
    brittle: ["brittle wall"], anchor: ["anchored crate"], stuck: ["stuck crate"], preview: ["mark"],
  };
  const ACTIONS = { walk: family.WAYS, undo: "undo", wait: "wait", pull: "grip", preview: "preview", chances: "chances" };
  const COUNTERS = { turns: "Turns", goals: "Filled", pushes: "Pushes", coins: "Coins", reach: "Reach", chances: "Chances" };

  const drawRules = (random, tier) => {
    const { always, rules } = TIERS[tier], needs = Object.assign({}, ...TWISTS.slice(0, tier));
    return random.rules({ always: [...BASIC, ...always], pool: Object.keys(needs), needs, most: random.whole(...rules) });
  };

  family.draw = (random, tier) => {
    const { columns, rows, levels: count, scenes } = TIERS[tier], rules = drawRules(random, tier);
    const has = (rule) => rules.includes(rule), inForce = (table) => Object.keys(table).filter(has).flatMap((rule) => table[rule]);
    const things = inForce(THINGS);
    const instance = {
      columns,
      rows,
      cell: 60,
      colours: random.colours(things),
      keys: random.keys(inForce(ACTIONS)),
      counters: inForce(COUNTERS),
      messages: inForce({ win: "Solved", lose: "You lost" }),
      rules,
      legend: Object.entries(family.GROUNDS).filter(([, ground]) => things.includes(ground) && ground !== "belt"),
      parts: random.shuffle(["belts", "echo", "patrol", "hunter", "bombs"].filter(has)),
      prefer: random.shuffle(family.WAYS),
      strength: has("chain") ? random.whole(2, 3) : 1,
      rounds: random.whole(5, 9),
      delay: random.whole(1, 3),
      pace: random.whole(2, 3),
      fuse: random.whole(3, 4),
      range: random.whole(2, 3),
      echoes: random.pick(["same", "opposite", "mirrored"]),
      failedStepIsTurn: random.chance(0.5),
      undoAfterWin: random.chance(0.5),
      portalsSwap: random.chance(0.5),
      clockwise: random.chance(0.5),
      patrolClockwise: random.chance(0.5),
    };
    const levels = family.drawLevels(instance, random, count, scenes);
    return levels && { ...instance, levels };
  };
}

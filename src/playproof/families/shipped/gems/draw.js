// Draws an instance: which rules are in force, their variants and numbers, the colours and the keys.
{
  const CORE = ["select", "swap", "match", "fall", "refill", "cascade", "score", "ending", "stop"];
  // Each twist, with the rules that must be in force with it.
  const NEEDS = {
    "holes": [], "walls": [], "crates": [], "locks": [], "slime": [], "relics": [], "chameleons": [], "belt": [], "gravity": [],
    "multiplier": [], "free-move": [], "tired": [], "no-stacks": [], "squares": [], "hammer": [], "undo": [], "hint": [], "thief": [],
    "slide": ["walls"],
    "slime-growth": ["slime"],
    "earn-hammer": ["hammer"],
    "stripes": ["make-stripe", "prize-place", "chain"],
    "make-stripe": ["stripes"],
    "prize-place": ["stripes"],
    "chain": ["stripes"],
    "bombs": ["make-bomb", "stripes"],
    "make-bomb": ["bombs"],
    "echoes": ["bombs"],
    "combinations": ["bombs"],
    "make-prism": ["prism-swap", "stripes"],
    "prism-swap": ["make-prism"],
    "prism-blast": ["prism-swap"],
    "prism-copy": ["prism-swap", "bombs"],
    "seekers": ["squares", "crates", "stripes"],
    "beam-stop": ["stripes", "walls"],
    "mirrors": ["stripes"],
    "mirror-turn": ["mirrors"],
    "stones": ["stripes"],
    "fuses": ["stones"],
    "beetles": ["beetle-bite", "stripes"],
    "beetle-bite": ["beetles"],
    "beetle-sleep": ["beetles"],
  };
  const EASY = ["holes", "crates", "locks", "multiplier", "free-move", "squares"];
  const HARD = ["thief", "hint", "gravity", "echoes", "slide", "mirrors", "mirror-turn", "beetles", "beetle-bite", "beetle-sleep"];
  const ALL = Object.keys(NEEDS), USUAL = ALL.filter((rule) => !HARD.includes(rule));
  const TIERS = {
    1: { size: 6, kinds: 5, cell: 80, levels: 2, moves: [5, 7], rules: [10, 10], pool: EASY, hard: 0 },
    2: { size: 7, kinds: 5, cell: 72, levels: 4, moves: [8, 11], rules: [18, 22], pool: USUAL, hard: 0 },
    3: { size: 8, kinds: 6, cell: 68, levels: 6, moves: [12, 16], rules: [40, 42], pool: ALL, hard: 7 },
  };
  const THINGS = {
    "hint": ["hint"], "holes": ["hole"], "walls": ["wall"], "crates": ["crate"], "stones": ["stone"], "slime": ["slime"],
    "relics": ["relic"], "beetles": ["beetle"], "prism-swap": ["prism"], "mirrors": ["rising mirror", "falling mirror"],
  };
  const COUNTERS = { hammer: "Hammers", undo: "Undos", relics: "Relics", thief: "Stolen", tired: "Tired" };

  const drawRules = (random, { pool, hard, rules }) =>
    random.rules({ always: [...CORE, ...random.sample(HARD, hard)], pool, needs: NEEDS, most: random.whole(...rules) });

  family.draw = (random, tier) => {
    const { size, kinds, cell, levels, moves, ...plan } = TIERS[tier];
    const rules = drawRules(random, plan), has = (rule) => rules.includes(rule);
    const gems = family.GEMS.slice(0, kinds), cycle = random.shuffle([...gems.keys()]);
    const instance = {
      columns: size,
      rows: size,
      cell,
      colours: random.colours(["empty", ...gems, "selection", ...rules.flatMap((rule) => THINGS[rule] ?? [])]),
      keys: random.keys(["undo", "hint"].filter(has)),
      counters: ["Score", "Moves", ...rules.flatMap((rule) => COUNTERS[rule] ?? [])],
      messages: ["Level cleared", "Game over"],
      rules,
      kinds: [...family.KINDS.slice(0, kinds)],
      upkeep: random.shuffle(Object.keys(family.UPKEEP).filter(has)),
      selectionMoves: random.chance(0.5),
      refusalCosts: random.chance(0.5),
      fillBy: random.pick(["column", "row"]),
      fillFrom: random.pick(["left", "right"]),
      slideFrom: random.pick(["left", "right"]),
      prizeAt: random.pick(["first", "last"]),
      slimeAt: random.pick(["first", "last"]),
      stripesAlong: random.chance(0.5),
      diamondBombs: random.chance(0.5),
      wayOrder: random.shuffle(Object.keys(family.WAYS)),
      kindAfter: cycle.map((_, kind) => cycle[(cycle.indexOf(kind) + 1) % cycle.length]),
      worth: random.pick([2, 3, 4, 5, 10]),
      relicWorth: 10 * random.whole(4, 9),
      hammers: random.whole(1, 3),
      undos: random.whole(2, 4),
      gemsToAHammer: random.whole(6, 9),
      wavesToAMove: random.whole(2, 3),
      thiefEvery: random.whole(2, 4),
      mostWaves: 20,
    };
    instance.levels = family.drawLevels(random, instance, levels, moves);
    return instance.levels.includes(null) ? null : instance;
  };
}

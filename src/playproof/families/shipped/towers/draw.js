// Draws an instance: which rules are in force, their variants and numbers, the colours and the keys.
{
  const CORE = ["arrival", "walk", "leak", "build", "shoot", "target", "bounty", "ending", "stop"];
  // Each twist, with the rules that must be in force with it.
  const NEEDS = {
    "sell": [], "upgrade": [], "prices": [], "interest": [], "hurry": [], "recall": [], "aim": [], "lock": [], "focus": [],
    "hills": [], "sight": [], "mud": [], "spikes": [], "forks": [], "hardening": [],
    "runners": [], "tanks": [], "knights": [], "healers": [], "bombers": [], "jammers": [],
    "veterans": ["upgrade"],
    "cannons": ["choose"],
    "lead": ["cannons"],
    "craters": ["cannons", "mud"],
    "shatter": ["cannons", "frost"],
    "frost": ["choose"],
    "coils": ["choose"],
    "venom": ["choose"],
    "contagion": ["venom"],
    "rams": ["choose", "forks"],
    "crush": ["rams"],
    "beacons": ["choose"],
    "ghosts": ["beacons"],
    "overtake": ["runners", "tanks"],
    "armour": ["tanks"],
    "sidestep": ["forks", "tanks"],
    "gates": ["forks"],
    "maze": ["forks", "seal"],
    "seal": ["maze"],
    "bats": ["forks"],
    "splitters": ["forks"],
    "scouts": ["forks"],
  };
  const EASY = ["sell", "upgrade", "prices", "interest", "hills", "mud", "spikes", "runners", "knights"];
  const HARD = ["scouts", "lead", "craters", "shatter", "contagion", "crush", "overtake", "sidestep", "recall", "sight", "maze", "seal"];
  const ALL = Object.keys(NEEDS), USUAL = ALL.filter((rule) => !HARD.includes(rule));
  const TIERS = {
    1: { columns: 9, rows: 6, levels: 2, creeps: [5, 7], gold: [16, 24], rules: [10, 10], pool: EASY, hard: 0 },
    2: { columns: 11, rows: 7, levels: 4, creeps: [8, 10], gold: [26, 36], rules: [18, 22], pool: USUAL, hard: 0 },
    3: { columns: 12, rows: 8, levels: 6, creeps: [12, 15], gold: [40, 56], rules: [40, 42], pool: ALL, hard: 9 },
  };
  // The sorts, each with the rule that brings it, and the least and most of its numbers.
  const TOWERS = {
    archer: { rule: "shoot", price: [5, 7], range: [2, 2], damage: [2, 3], reload: [2, 3] },
    cannon: { rule: "cannons", price: [7, 9], range: [3, 3], damage: [2, 4], reload: [4, 5] },
    frost: { rule: "frost", price: [4, 6], range: [2, 3], damage: [1, 1], reload: [2, 3] },
    coil: { rule: "coils", price: [8, 10], range: [2, 2], damage: [3, 4], reload: [4, 5] },
    venom: { rule: "venom", price: [5, 7], range: [2, 3], damage: [4, 5], reload: [2, 3] },
    ram: { rule: "rams", price: [5, 7], range: [2, 2], damage: [1, 2], reload: [3, 4] },
    beacon: { rule: "beacons", price: [3, 5], range: [2, 3], damage: [0, 0], reload: [0, 0] },
  };
  const CREEPS = {
    grunt: { rule: "walk", letter: "g", health: [5, 8] },
    runner: { rule: "runners", letter: "r", health: [4, 6] },
    tank: { rule: "tanks", letter: "t", health: [9, 13] },
    knight: { rule: "knights", letter: "k", health: [5, 8] },
    healer: { rule: "healers", letter: "h", health: [6, 9] },
    bomber: { rule: "bombers", letter: "x", health: [3, 5] },
    jammer: { rule: "jammers", letter: "j", health: [6, 9] },
    ghost: { rule: "ghosts", letter: "o", health: [4, 7] },
    bat: { rule: "bats", letter: "b", health: [4, 6] },
    splitter: { rule: "splitters", letter: "p", health: [4, 6] },
    scout: { rule: "scouts", letter: "s", health: [6, 9] },
  };
  const THINGS = { sight: "rock", hills: "hill", mud: "mud", spikes: "spikes", cannons: "shell", frost: "chilled creep" };
  const STEPS = { land: "cannons", poison: "venom", heal: "healers", fire: "shoot" };

  const drawRules = (random, { pool, hard, rules }) =>
    random.rules({ always: [...CORE, ...random.sample(HARD, hard)], pool, needs: NEEDS, most: random.whole(...rules) });

  const drawSorts = (random, has, sorts) => {
    const drawn = (sort) => Object.entries(sort).map(([name, value]) => [name, Array.isArray(value) ? random.whole(...value) : value]);
    const inForce = Object.entries(sorts).filter(([, sort]) => has(sort.rule));
    return Object.fromEntries(inForce.map(([name, sort]) => [name, Object.fromEntries(drawn(sort))]));
  };

  family.draw = (random, tier) => {
    const plan = TIERS[tier], rules = drawRules(random, plan), has = (rule) => rules.includes(rule);
    const towers = drawSorts(random, has, TOWERS), creeps = drawSorts(random, has, CREEPS);
    for (const creep of Object.values(creeps)) creep.bounty = random.whole(1, 4);
    const things = [...Object.keys(towers), ...Object.keys(creeps), ...rules.flatMap((rule) => THINGS[rule] ?? [])];
    const counters = { Price: has("choose") || has("prices"), Aim: has("aim"), Recalls: has("recall") };
    const steps = random.shuffle(Object.keys(STEPS).filter((step) => has(STEPS[step])));
    const instance = {
      columns: plan.columns,
      rows: plan.rows,
      cell: 64,
      beat: random.pick([300, 350, 400]),
      colours: random.colours(["grass", "road", "gate", "base", ...things]),
      keys: random.keys([...has("choose") ? Object.keys(towers) : [], ...["hurry", "aim", "recall"].filter(has)]),
      counters: ["Gold", "Lives", ...Object.keys(counters).filter((name) => counters[name])],
      messages: ["You win", "Game over"],
      rules,
      towers,
      creeps,
      steps: steps.toSpliced(random.whole(0, steps.length), 0, "walk", "arrive"),
      aims: random.sample(family.AIMS, 2),
      wayOrder: random.shuffle(Object.keys(family.WAYS)),
      fireOrder: random.pick(["built", "reading"]),
      refundRounds: random.pick(["floor", "ceil"]),
      squareRanges: random.chance(0.5),
      squareShells: random.chance(0.5),
      poisonAdds: random.chance(0.5),
      ramsSideways: random.chance(0.5),
      toll: random.whole(1, 2),
      upgradePrice: random.whole(3, 5),
      topRank: random.whole(3, 4),
      winsToARank: random.whole(2, 3),
      priceRise: random.whole(1, 2),
      interestEvery: random.whole(5, 8),
      goldToInterest: random.whole(4, 7),
      hurryGold: random.whole(1, 3),
      recalls: random.whole(2, 3),
      recallBeats: random.whole(2, 4),
      mostFocus: random.whole(2, 3),
      shellBeats: random.whole(2, 3),
      chillBeats: random.whole(4, 6),
      jumps: random.whole(2, 4),
      crushDamage: random.whole(1, 3),
      spikeDamage: random.whole(1, 2),
      burstDamage: random.whole(3, 5),
      armour: random.whole(1, 2),
      splitHealth: random.whole(2, 4),
      healEvery: random.whole(2, 3),
      hardenEvery: random.whole(2, 3),
      scoutFear: random.whole(2, 4),
    };
    const levels = family.drawLevels(random, instance, plan);
    return levels.includes(null) ? null : { ...instance, levels };
  };
}

// Draws an instance: the rules in force, their variants and numbers, the keys, the colours, the pieces and the levels.
{
  const BASIC = ["fall", "shift", "turn", "lock", "drop", "clear", "over"];
  // The highest tier always has the twists that act on the most others.
  const CENTRAL = ["score", "next", "bag", "wrap", "chain", "match", "stone", "bomb-chain", "advice"];
  // `heaps` has the height of each level's heap.
  const TIERS = {
    1: { rules: [9, 9], always: [], pictures: 4, heaps: [2, 3, 5] },
    2: { rules: [19, 22], always: ["score", "next"], pictures: 5, heaps: [3, 4, 4, 5, 6] },
    3: { rules: [41, 42], always: CENTRAL, pictures: 7, heaps: [3, 4, 4, 5, 5, 6, 6, 7] },
  };
  // The twists that each tier adds, each with the rules that come with it.
  const TWISTS = [
    {
      "score": [], "soft": [], "ghost": [], "next": [], "back": [], "flip": [], "kicks": [], "wrap": [], "wind": [], "store": [],
    },
    {
      "store-once": ["store"], "store-pose": ["store"], "rest": [], "rest-reset": ["rest"], "repeat": [], "shelter": ["wind"],
      "wind-turn": ["wind"], "bag": [], "cascade": [], "stone": ["cascade"], "bomb": ["cascade"], "sand": [], "flood": [], "streak": [],
      "snug": [], "sealed": [],
    },
    {
      "heavy": ["stone"], "merge": ["cascade"], "chain": ["cascade"], "match": ["cascade"], "pins": ["cascade"], "bomb-chain": ["bomb"],
      "shield": ["bomb", "stone"], "fuse": ["bomb"], "plant": ["gems", "bomb"], "slip": ["sand"], "beetle": [], "bite": ["beetle"],
      "flood-delay": ["flood"], "conveyor": ["flood", "order"], "vine": ["conveyor"], "wither": ["vine", "cascade"], "rewind": ["gems"],
      "scar": ["rewind", "pins"], "forecast": [], "advice": [],
    },
  ];
  // What a rule adds to the table of colours, to the keys and to the counters.
  const THINGS = {
    fall: ["empty", "block A", "block B", "block C", "block D", "wall"], ghost: "ghost", stone: ["stone", "cracked stone"], pins: "pin",
    bomb: "bomb", gems: "gem", sand: "sand", vine: "vine", flood: "rubble", beetle: "beetle", advice: "advice",
  };
  const ACTIONS = {
    shift: ["left", "right"], turn: "turn", drop: "drop", soft: "down", back: "back", flip: "flip", store: "store", rewind: "rewind",
    advice: "advice",
  };
  const COUNTERS = {
    clear: "Lines", score: "Score", streak: "Streak", gems: "Gems", flood: "Flood", sealed: "Sealed", forecast: "Forecast",
  };
  const KICKS = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-2, 0], [2, 0]];
  const PANEL = 4;

  const drawRules = (random, tier) => {
    const { always, rules } = TIERS[tier], needs = Object.assign({}, ...TWISTS.slice(0, tier));
    return random.rules({ always: [...BASIC, ...always], pool: Object.keys(needs), needs, most: random.whole(...rules) });
  };

  family.draw = (random, tier) => {
    const rules = drawRules(random, tier), width = random.whole(7, 9), point = 10 * random.whole(2, 6);
    const has = (rule) => rules.includes(rule), inForce = (table) => Object.keys(table).filter(has).flatMap((rule) => table[rule]);
    const things = inForce(THINGS);
    const instance = {
      columns: width + 1 + (has("next") || has("store") ? PANEL : 0),
      rows: 14,
      cell: 40,
      beat: random.pick([350, 400, 450, 500]),
      colours: random.colours(things),
      keys: random.keys(inForce(ACTIONS)),
      counters: inForce(COUNTERS),
      messages: ["Game over"],
      rules,
      legend: Object.entries(family.KINDS).filter(([, kind]) => things.includes(kind) && kind !== "rubble"),
      width,
      entry: random.whole(2, width - 4),
      pictures: family.drawPictures(random, rules, TIERS[tier].pictures),
      events: random.shuffle(["vine", "conveyor", "flood"].filter(has)),
      kicks: random.sample(KICKS, 4),
      formula: { times: random.whole(21, 199), plus: random.whole(11, 499), modulus: random.pick([997, 1009, 1013, 1021]) },
      points: [point, point * random.whole(3, 4), point * random.whole(6, 9)],
      matchPoints: random.whole(2, 9),
      snugPoints: random.whole(3, 9),
      streakPoints: 5 * random.whole(1, 5),
      match: random.whole(7, 9),
      range: random.whole(2, 3),
      fuse: random.whole(3, 5),
      rests: random.whole(2, 3),
      mostResets: random.whole(1, 2),
      windPace: random.whole(3, 4),
      beetlePace: random.whole(2, 3),
      floodAfter: random.whole(3, 5),
      startGems: random.whole(1, 3),
      clockwise: random.chance(0.5),
      slipsLeft: random.chance(0.5),
      growsLeft: random.chance(0.5),
      conveysLeft: random.chance(0.5),
    };
    return { ...instance, levels: TIERS[tier].heaps.map((height) => family.drawLevel(instance, random, height)) };
  };
}

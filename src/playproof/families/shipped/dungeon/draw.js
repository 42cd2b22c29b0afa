// Draws an instance: which rules are in force, their numbers and variants, the colours and the keys.
{
  const BASIC = ["walk", "strike", "bite", "gold", "stairs", "death"];
  const FAMILIAR = ["potions", "doors", "spikes", "knockback"];
  const DEEPER = [...BASIC, ...FAMILIAR, "routes", "wait", "order", "push"];
  // Each twist, with the rules that it needs beside those above.
  const TWISTS = {
    slam: [], wary: [], crowd: [], fury: [], sleep: [], ice: [], pits: [], portals: [], gates: [], stream: [], archers: [],
    bulls: [], slimes: [], skeletons: [], bats: [], trolls: [], rewind: [], bombs: ["blast"], blast: ["bombs"],
  };
  const HARD_TWISTS = {
    alarm: ["sleep"], sneak: ["sleep"], impact: ["ice"], fill: ["pits"], lever: ["ice", "stream"], shock: ["bombs"],
    chain: ["kegs"], kegs: ["bombs"], splinters: ["bombs"], cracks: ["bombs"], fire: ["bombs"], hide: ["fire", "sleep"],
    arrows: ["archers", "portals"], venom: ["slimes"], retreat: ["bats"], heavy: ["trolls"], scars: ["rewind"],
    shade: [], omen: [], compass: [],
  };
  const NEEDS = { ...TWISTS, ...HARD_TWISTS };
  const TIERS = {
    1: { columns: 8, rows: 6, levels: 3, most: 9, always: [...BASIC, "chase"], pool: FAMILIAR },
    2: { columns: 9, rows: 7, levels: 4, most: 20, always: DEEPER, pool: Object.keys(TWISTS) },
    3: {
      columns: 10, rows: 8, levels: 7, most: 42,
      always: [...DEEPER, "slam", "impact", "shock", "shade", "scars", "omen", "compass"],
      pool: Object.keys(NEEDS),
    },
  };
  // What a rule adds to the colours, the counters and the keys.
  const THINGS = {
    potions: ["potion"], doors: ["door", "key"], spikes: ["spikes"], push: ["crate"], sleep: ["sleeping goblin"], ice: ["ice"],
    pits: ["pit"], portals: ["portal"], gates: ["plate", "shut gate", "open gate"], stream: ["stream"], lever: ["lever"],
    bombs: ["bomb"], kegs: ["keg"], cracks: ["cracked wall"], fire: ["grass", "fire"], archers: ["archer", "aiming archer"],
    bulls: ["bull"], slimes: ["slime"], skeletons: ["skeleton", "bones"], bats: ["bat"], trolls: ["troll"], shade: ["shade"],
  };
  const COUNTERS = { doors: ["Keys"], bombs: ["Bombs"], venom: ["Poison"], rewind: ["Rewinds"], omen: ["Omen"] };
  const ACTIONS = { wait: ["wait"], bombs: ["bomb"], rewind: ["rewind"], omen: ["omen"] };

  const drawNumbers = ({ whole, pick, chance, shuffle }, tier) => ({
    order: shuffle(family.WAYS),
    facing: pick(family.WAYS),
    flow: pick(family.WAYS),
    firstToAct: pick(["nearest", "furthest", "weakest"]),
    followsPush: chance(0.5),
    entersDoor: chance(0.5),
    mostHealth: whole(4, 7) + 5 * tier,
    health: {
      goblin: whole(4, 5), archer: whole(3, 4), bull: whole(4, 6), slime: whole(6, 8), skeleton: 3, bat: whole(2, 3), troll: whole(7, 9),
    },
    strikeDamage: tier > 1 ? whole(1, 2) : whole(2, 3),
    biteDamage: tier > 1 ? 1 : whole(1, 2),
    trollDamage: whole(2, 3),
    trollParity: whole(0, 1),
    arrowDamage: whole(2, 3),
    spikesDamage: whole(1, 2),
    goldWorth: whole(2, 9),
    potionWorth: whole(4, 6),
    costs: { hazard: whole(3, 5), crowd: whole(2, 4) },
    wakeReach: whole(2, 4),
    alarmReach: whole(2, 3),
    charge: { moves: whole(3, 5), damage: whole(2, 3) },
    bomb: { stock: whole(3, 5), fuse: whole(3, 4), reach: whole(2, 3), damage: whole(2, 3) },
    kegFuse: whole(2, 3),
    bonesCount: whole(3, 4),
    risenHealth: whole(1, 2),
    venom: whole(2, 4),
    shade: { delay: whole(1, 3), reversed: chance(0.5) },
    rewinds: whole(3, 6),
    omenTurns: whole(3, 5),
  });

  family.draw = (random, tier) => {
    const { columns, rows, levels, always, pool, most } = TIERS[tier], rules = random.rules({ always, pool, needs: NEEDS, most });
    const added = (table) => Object.keys(table).filter((rule) => rules.includes(rule)).flatMap((rule) => table[rule]);
    const things = ["floor", "hero", "wall", "goblin", "stairs", "gold", ...added(THINGS)];
    const signs = Object.values(family.SIGNS).flatMap(Object.entries);
    const instance = {
      columns,
      rows,
      cell: 60,
      colours: random.colours(things),
      keys: random.keys([...family.WAYS, ...added(ACTIONS)]),
      counters: ["Health", "Gold", "Turns", ...added(COUNTERS)],
      messages: [family.WON, family.LOST],
      rules,
      legend: [["@", "hero"], ...signs.filter(([, thing]) => things.includes(thing))],
      parts: random.shuffle(["stream", "bombs", "fire", "skeletons", "venom", "gates"].filter((rule) => rules.includes(rule))),
      ...drawNumbers(random, tier),
    };
    instance.levels = family.drawLevels(random, instance, levels);
    return instance.levels && instance;
  };
}

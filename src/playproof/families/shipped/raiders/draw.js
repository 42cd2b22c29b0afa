// Draws an instance: which rules are in force, their numbers and variants, the colours and the keys.
{
  const BASIC = ["steer", "fire", "hits", "march", "bombs", "lives", "defeat", "win"];
  const FAMILIAR = ["shields", "tanks", "clash", "wrap", "haste"];
  // Each twist, with the rules that it needs beside the basic ones, shields and tanks.
  const TWISTS = {
    clash: [], wrap: [], haste: [], glide: [], heat: [], lance: [], grace: [], streak: [], aim: [], saucer: [], capsules: [],
    mirrors: [], mines: [], splitters: [], divers: ["ram"], ram: ["divers"],
  };
  const HARD_TWISTS = {
    flip: ["mirrors"], strays: ["mirrors"], prisms: [], wind: [], sweep: ["mines"], rejoin: ["divers"], stragglers: ["divers"],
    dodgers: [], medics: [], guards: [], reflectors: [], panic: [], ranks: [], freeze: ["capsules"], spread: ["capsules"],
    echo: [], seekers: [], pulse: [], repair: [], waves: [], warning: [],
  };
  const NEEDS = { ...TWISTS, ...HARD_TWISTS };
  const DEEPER = [...BASIC, "shields", "tanks"];
  const TIERS = {
    1: { columns: 9, rows: 10, levels: 3, width: 4, height: 2, most: 9, always: BASIC, pool: FAMILIAR },
    2: { columns: 11, rows: 12, levels: 4, width: 5, height: 2, most: 20, always: DEEPER, pool: Object.keys(TWISTS) },
    3: {
      columns: 11, rows: 12, levels: 6, width: 5, height: 3, most: 42,
      always: [...DEEPER, "flip", "strays", "rejoin", "mines", "panic", "waves", "warning"],
      pool: Object.keys(NEEDS),
    },
  };
  // What a rule adds to the colours, the counters, the keys and the parts of a beat.
  const THINGS = {
    shields: ["shield"], tanks: ["tank"], lance: ["lance"], saucer: ["saucer"], capsules: ["life capsule"], freeze: ["freeze capsule"],
    spread: ["spread capsule"], mirrors: ["rising mirror", "falling mirror"], prisms: ["prism"], mines: ["mine", "spark"],
    splitters: ["splitter"], divers: ["diver"], dodgers: ["dodger"], medics: ["medic"], guards: ["guard"], reflectors: ["reflector"],
    seekers: ["seeker"],
  };
  const COUNTERS = { heat: "Heat", streak: "Streak", grace: "Grace", seekers: "Seekers", pulse: "Pulses", warning: "Warning" };
  const ACTIONS = { seekers: "seeker", pulse: "pulse", warning: "warning" };
  const PARTS = {
    fire: "shot", march: "march", bombs: ["bomb", "drop"], glide: "glide", heat: "cooling", grace: "grace", wind: "wind",
    capsules: "capsule", mines: "spark", echo: "echo", divers: "dive", dodgers: "dodge", medics: "medic", saucer: "saucer",
    repair: "repair",
  };
  const CAPSULES = { capsules: "life", freeze: "freeze", spread: "spread" };

  const drawNumbers = ({ whole, pick, chance, sample, shuffle }, tier, capsules) => {
    const { columns } = TIERS[tier], side = () => pick(["left", "right"]);
    return {
      mostShots: tier > 1 ? 3 : whole(2, 3),
      shotSteps: tier > 1 ? whole(1, 2) : 1,
      worth: 5 * whole(2, 8),
      mostTimes: whole(3, 5),
      pace: whole(3, 4),
      fewRaiders: whole(3, 5),
      strength: { shield: whole(2, 3), tank: whole(2, 3), guard: 2 },
      drops: { every: whole(2, 3) + (tier > 1 ? 0 : 1), columns: sample(Array.from({ length: columns }, (_, x) => x + 1), 5) },
      heat: { rise: 2, limit: whole(5, 6) },
      grace: whole(4, 6),
      chargeBeats: whole(2, 3),
      echoDelay: whole(2, 4),
      seekers: whole(2, 3),
      pulse: { stock: whole(2, 4), reach: whole(5, 7) },
      warningBeats: whole(6, 9),
      wind: { every: whole(4, 6), first: side() },
      capsules: { every: whole(2, 3), kinds: shuffle(capsules), freezeBeats: whole(4, 6), spreads: whole(2, 3) },
      saucer: { every: whole(4, 7), way: side(), prizes: sample([50, 100, 150, 200, 250, 300], 4) },
      diveEvery: whole(5, 8),
      dodge: { first: side(), rest: whole(3, 5) },
      healEvery: whole(6, 8),
      repairEvery: whole(6, 9),
      reflectsWhen: side(),
      wave: { size: whole(4, 6), column: whole(2, columns - 3), reversed: chance(0.5) },
    };
  };

  family.draw = (random, tier) => {
    const { columns, rows, always, pool, most } = TIERS[tier], rules = random.rules({ always, pool, needs: NEEDS, most });
    const added = (table) => Object.keys(table).filter((rule) => rules.includes(rule)).flatMap((rule) => table[rule]);
    const things = ["space", "ship", "scout", "shot", "bomb", ...added(THINGS)];
    const instance = {
      columns,
      rows,
      cell: 46,
      beat: random.pick([350, 400]),
      colours: random.colours(things),
      keys: random.keys(["left", "right", "fire", ...added(ACTIONS)]),
      counters: ["Score", "Lives", ...added(COUNTERS)],
      messages: [family.WON, family.LOST],
      rules,
      legend: Object.values(family.SIGNS).flatMap(Object.entries).filter(([, thing]) => things.includes(thing)),
      parts: random.shuffle(added(PARTS)),
      ...drawNumbers(random, tier, added(CAPSULES)),
    };
    instance.levels = family.drawLevels(random, instance, TIERS[tier]);
    return instance.levels && instance;
  };
}

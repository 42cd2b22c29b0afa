// Draws an instance: which twists are in force, their numbers and variants, the keys, the colours and the levels.
{
  const CORE = ["run", "fall", "jump", "coins", "spikes", "lives", "exit"];
  const SIMPLE = ["ledges", "springs", "belts", "airJump", "shortHop", "bricks", "portals", "wrap"];
  const MIDDLING = [
    "sink", "lateJump", "wallJump", "dash", "plunge", "ice", "cracked", "regrow", "blink", "gates", "updraft", "flag", "train",
    "wary", "cannons", "lifts",
  ];
  const DEEP = ["earlyJump", "cling", "ram", "skid", "crush", "remains", "statue"];
  const FIXED = {
    1: [],
    2: ["crates", "crawlers", "stomp"],
    3: ["crates", "crawlers", "stomp", "carry", "kegs", "relay", "bats", "orb", "echo", "rewind", "spare", "forecast"],
  };
  const NEEDS = { sink: ["ledges"], regrow: ["cracked"], lifts: ["carry"], ram: ["dash"], skid: ["ice"] };
  const RULE_COUNTS = { 1: 9, 2: 19, 3: 41 }, LEVEL_COUNTS = { 1: 3, 2: 5, 3: 8 };
  // What each rule adds to the colours, and to the keys.
  const THINGS = {
    ledges: ["ledge"], springs: ["spring"], belts: ["left belt", "right belt"], ice: ["ice"], cracked: ["cracked block"],
    blink: ["lit block", "dim block"], gates: ["gate", "open gate", "plate"], portals: ["portal"], bricks: ["brick"],
    updraft: ["updraft"], flag: ["flag"], orb: ["orb"], crates: ["crate"], kegs: ["keg"], crawlers: ["crawler"], bats: ["bat"],
    cannons: ["cannon", "shot"], lifts: ["lift"], echo: ["echo"], forecast: ["mark"],
  };
  const ACTIONS = { sink: "down", dash: "dash", rewind: "rewind", forecast: "look" };

  const drawRules = (random, tier) => {
    const pool = [SIMPLE, MIDDLING, DEEP].slice(0, tier).flat();
    return random.rules({ always: [...CORE, ...FIXED[tier]], pool, needs: NEEDS, most: RULE_COUNTS[tier] });
  };

  family.draw = (random, tier) => {
    const rules = drawRules(random, tier), addedBy = (table) => rules.flatMap((rule) => table[rule] ?? []);
    const colours = random.colours(["air", "hero", "wall", "coin", "spikes", "exit", ...addedBy(THINGS)]), jump = random.whole(2, 3);
    const instance = {
      columns: tier === 1 ? 13 : 18,
      rows: 10,
      cell: 52,
      beat: random.pick([300, 350]),
      colours,
      keys: random.keys(["left", "right", "jump", ...addedBy(ACTIONS)]),
      counters: rules.includes("rewind") ? ["Coins", "Lives", "Rewinds"] : ["Coins", "Lives"],
      messages: ["You win", "Game over"],
      rules,
      signs: Object.entries({ ...family.BODIES, ...family.TILES }).filter(([, thing]) => thing in colours),
      lives: tier === 3 ? random.whole(4, 5) : random.whole(2, 4),
      waysCancel: random.chance(0.5),
      orderFrom: random.pick(["left", "right"]),
      firstWay: random.pick(["left", "right"]),
      jump,
      airJump: jump - 1,
      wishBeats: random.whole(1, 2),
      clingsOn: random.whole(0, 1),
      dash: random.whole(2, 4),
      dashRest: random.whole(2, 5),
      bounce: random.whole(1, 2),
      spring: random.whole(3, 5),
      longestTrain: random.whole(2, 3),
      fuse: random.whole(3, 5),
      crackCount: random.whole(2, 3),
      regrowCount: random.whole(3, 6),
      blinkPace: random.whole(3, 5),
      gateCount: random.whole(4, 7),
      orbCount: random.whole(6, 9),
      brickLeaves: random.pick(["air", "coin"]),
      crawlerPace: random.whole(1, 2),
      cannonPace: random.whole(5, 8),
      batPace: random.whole(2, 3),
      batRange: random.whole(7, 10),
      batWays: random.shuffle(["up", "down", "left", "right"]),
      echoDelay: random.whole(3, 6),
      rewinds: random.whole(2, 4),
      rewindBeats: random.whole(3, 5),
      sparesLives: random.chance(0.5),
      forecastBeats: random.whole(2, 4),
    };
    const levels = family.drawLevels(random, instance, LEVEL_COUNTS[tier]);
    return levels && { ...instance, levels };
  };
}

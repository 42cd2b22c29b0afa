// A level as the player meets it: what is seen, and the inputs that are worth trying.
{
  const see = (battle) => {
    const { columns, rows, counters } = battle.instance, cells = Array(columns * rows).fill("space"), labels = [], numbers = {};
    const show = (things, nameOf) => {
      for (const thing of things.toReversed()) cells[thing.y * columns + thing.x] = nameOf(thing);
    };
    const kindOf = (thing) => thing.kind;
    show(battle.fixtures, kindOf);
    show(battle.capsules, (capsule) => `${capsule.kind} capsule`);
    show(battle.bombs, kindOf);
    show(battle.shots, kindOf);
    show(battle.sparks, () => "spark");
    show(battle.bodies, kindOf);
    for (const { kind, x, y, strength } of battle.bodies) if (strength > 1 || kind === "shield") labels[y * columns + x] = String(strength);
    for (const name of counters) numbers[name] = battle.counters[name];
    return { cells, labels, numbers, message: battle.message };
  };

  // The column of a capsule that is close, or else the one in which a shot would meet the raider that is easiest to reach.
  const columnToReach = (battle) => {
    const { ship, instance } = battle, capsule = battle.capsules.find((each) => ship.y - each.y <= Math.abs(each.x - ship.x) + 3);
    if (capsule) return capsule.x;
    const columns = battle.raiders.map(({ x, y, home }) => {
      const marches = home ? 0 : Math.floor(((ship.y - 1 - y) / instance.shotSteps + battle.tally.march) / instance.pace);
      return Math.max(0, Math.min(instance.columns - 1, x + marches * family.STEPS[battle.heading][0]));
    });
    return columns.sort((a, b) => Math.abs(a - ship.x) - Math.abs(b - ship.x))[0] ?? ship.x;
  };

  // A player who aims roughly, and tries every key now and then.
  family.moves = (battle, random) => {
    if (battle.message) return random.chance(0.5) ? [] : [["wait"], ["tap", "left"]];
    const { ship, held, chargingSince, instance } = battle, offered = [], gap = columnToReach(battle) - ship.x;
    const offer = (weight, ...move) => offered.push(...Array(weight).fill(move));
    offer(16, "wait");
    for (const way of ["left", "right"]) {
      if (held.includes(way)) offer(14, "release", way);
      else offer(Math.sign(gap) === family.STEPS[way][0] ? 18 : 3, "tap", way);
      if (!held.includes(way) && battle.has("glide")) offer(1, "hold", way);
    }
    if (chargingSince === null) {
      offer(gap || battle.overheated ? 3 : 16, "tap", "fire");
      if (battle.has("lance")) offer(2, "hold", "fire");
    } else {
      offer(battle.time - chargingSince >= instance.chargeBeats ? 24 : 2, "release", "fire");
    }
    for (const action of ["seeker", "pulse", "warning"]) if (action in instance.keys) offer(1, "tap", action);
    return offered;
  };

  family.start = (instance, level, broken) => {
    const battle = new family.Battle(instance, instance.levels[level], broken), { beat, press, release } = family.play;
    return {
      beat: () => beat(battle),
      press: (action) => press(battle, action),
      release: (action) => release(battle, action),
      see: () => see(battle),
      moves: (random) => family.moves(battle, random),
    };
  };
}

// The parts of a beat in which shots, bombs, sparks and capsules act.
{
  const { distance, together, IDLE, STEPS } = family, { damage, settle } = family.hits;
  const TURNS = {
    "rising mirror": { up: "right", right: "up", down: "left", left: "down" },
    "falling mirror": { up: "left", left: "up", down: "right", right: "down" },
  };

  const seek = (battle, seeker) => {
    const [nearest] = battle.raiders.sort((a, b) => distance(a, seeker) - distance(b, seeker));
    if (!nearest || battle.broken("seekers")) return;
    const across = nearest.x - seeker.x, down = nearest.y - seeker.y;
    if (Math.abs(across) > Math.abs(down)) seeker.way = across < 0 ? "left" : "right";
    else seeker.way = down < 0 ? "up" : "down";
  };

  const pass = (battle, missile, fixture) => {
    if (fixture.kind !== "prism") {
      if (missile.kind === "bomb" && battle.broken("mirrors")) return;
      missile.way = TURNS[fixture.kind][missile.way];
      if (battle.keeps("flip")) fixture.kind = fixture.kind === "rising mirror" ? "falling mirror" : "rising mirror";
    } else if (!missile.isHalf && !battle.broken("prisms")) {
      battle.remove("missiles", missile);
      const ways = missile.way === "up" || missile.way === "down" ? ["left", "right"] : ["up", "down"];
      for (const way of ways) battle.launch(missile.kind, missile.x, missile.y, way, true);
    }
  };

  // Says whether the missile is still on the board.
  const shift = (battle, missile, way) => {
    missile.x += STEPS[way][0];
    missile.y += STEPS[way][1];
    if (battle.isOnBoard(missile)) return true;
    battle.remove("missiles", missile);
    const missed = missile.kind !== "bomb" && !missile.struck.length;
    if (missed && battle.counters.Streak && battle.keeps("streak")) battle.counters.Streak = 0;
    return false;
  };

  const step = (battle, missile) => {
    if (missile.kind === "seeker") seek(battle, missile);
    const fixture = shift(battle, missile, missile.way) && battle.fixtures.find((each) => together(each, missile));
    if (fixture) pass(battle, missile, fixture);
  };

  const shot = (battle) => {
    for (let round = 0; round < battle.instance.shotSteps; round++) {
      if (round) settle(battle);
      for (const missile of battle.shots) step(battle, missile);
    }
  };

  const bomb = (battle) => {
    for (const missile of battle.bombs) step(battle, missile);
  };

  const wind = (battle) => {
    const { every, first } = battle.instance.wind;
    if (battle.time % every) return IDLE;
    const way = battle.tally.gusts++ % 2 && !battle.broken("wind") ? family.OPPOSITE[first] : first;
    for (const missile of battle.missiles) shift(battle, missile, way);
    for (const each of battle.capsules) each.x += STEPS[way][0];
    battle.capsules = battle.capsules.filter((each) => battle.isOnBoard(each));
  };

  const capsule = (battle) => {
    if (!battle.capsules.length) return IDLE;
    for (const each of battle.capsules) each.y++;
    battle.capsules = battle.capsules.filter((each) => battle.isOnBoard(each));
  };

  const spark = (battle) => {
    if (!battle.sparks.length) return IDLE;
    for (const each of battle.sparks.splice(0)) {
      const isInSquare = ({ x, y }) => Math.abs(x - each.x) <= 1 && Math.abs(y - each.y) <= 1;
      const bodies = battle.bodies.filter(isInSquare).sort((a, b) => a.y - b.y || a.x - b.x);
      for (const body of bodies) if (distance(body, each) < 2 || !battle.broken("mines")) damage(battle, body);
      if (battle.missiles.some(isInSquare) && battle.keeps("sweep")) battle.missiles = battle.missiles.filter((one) => !isInSquare(one));
    }
  };

  const echo = (battle) => {
    if (!battle.echoes.length) return IDLE;
    while (battle.echoes[0]?.due === battle.time) {
      const { x } = battle.echoes.shift(), { ship } = battle;
      battle.launch("shot", battle.broken("echo") ? ship.x : x, ship.y - 1, "up");
    }
  };

  family.missileParts = { shot, bomb, wind, capsule, spark, echo };
}

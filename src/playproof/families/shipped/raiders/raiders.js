// The parts of a beat in which the raiders, the saucer and the shields act.
{
  const { distance, IDLE, OPPOSITE, STEPS } = family, { damage } = family.hits;
  const AIMED_DROP = 3, DODGE_SIGHT = 3, MOST_STRENGTH = 3;

  const closeRanks = (battle) => {
    const formation = battle.formation.sort((a, b) => a.y - b.y);
    for (const raider of formation) {
      const hasLeader = formation.some((other) => other.x === raider.x && other.y < raider.y);
      while (hasLeader && battle.isFree(raider.x, raider.y - 1) && !battle.broken("ranks")) raider.y--;
    }
  };

  const march = (battle) => {
    const { formation, instance, tally } = battle;
    if (battle.time <= battle.frozenUntil) return IDLE;
    const pace = instance.pace - (formation.length <= instance.fewRaiders && battle.keeps("haste") ? 1 : 0);
    if (++tally.march < pace) return IDLE;
    tally.march = 0;
    if (!formation.length) return;
    const atEdge = formation.some(({ x, y }) => !battle.isOnBoard({ x: x + STEPS[battle.heading][0], y }));
    if (atEdge) battle.heading = OPPOSITE[battle.heading];
    const [across, down] = STEPS[atEdge && !battle.broken("march") ? "down" : battle.heading];
    for (const raider of battle.raiders) {
      if (raider.home) raider.home = { x: raider.home.x + across, y: raider.home.y + down };
      else Object.assign(raider, { x: raider.x + across, y: raider.y + down });
    }
    const isCrushed = (body) => (body.kind === "shield" || body.home) && formation.some((raider) => family.together(raider, body));
    battle.bodies = battle.bodies.filter((body) => !isCrushed(body));
    if (atEdge && battle.has("ranks")) closeRanks(battle);
  };

  const drop = (battle) => {
    const { instance, tally, ship } = battle, { every, columns } = instance.drops;
    if (battle.time % every || battle.time <= battle.frozenUntil) return IDLE;
    const { formation } = battle;
    if (!formation.length) return;
    const aimed = ++tally.drops % AIMED_DROP === 0 && battle.keeps("aim");
    const listed = aimed ? null : columns[tally.listedDrops++ % columns.length] - 1;
    const gap = ({ x }) => aimed ? Math.abs(x - ship.x) : (x - listed + instance.columns) % instance.columns;
    const downwards = battle.broken("bombs") ? 1 : -1;
    const [raider] = formation.sort((a, b) => gap(a) - gap(b) || a.x - b.x || downwards * (a.y - b.y));
    battle.launch("bomb", raider.x, raider.y + 1, "down");
  };

  const beginDives = (battle) => {
    const { formation } = battle;
    const isAlone = (raider) => !formation.some((other) => other !== raider && distance(other, raider) === 1);
    const diver = formation.find((raider) => raider.kind === "diver");
    const leaving = formation.filter((raider) => raider === diver || isAlone(raider) && battle.keeps("stragglers"));
    for (const raider of leaving) raider.home = { x: raider.x, y: raider.y };
  };

  const leaveBoard = (battle, raider) => {
    const { x, y } = raider.home;
    if (y < battle.instance.rows - 2 && battle.isFree(x, y) && battle.keeps("rejoin")) Object.assign(raider, { x, y, home: null });
    else battle.remove("bodies", raider);
  };

  const swoop = (battle, raider) => {
    const { ship } = battle, y = raider.y + 1;
    if (y > ship.y) return leaveBoard(battle, raider);
    const veers = battle.time % 2 === 0 || battle.broken("divers");
    const x = [raider.x + (veers ? Math.sign(ship.x - raider.x) : 0), raider.x].find((column) => !battle.bodyAt(column, y)?.isRaider);
    if (x === undefined) return;
    const rammed = battle.bodyAt(x, y);
    if (!rammed) return Object.assign(raider, { x, y });
    battle.remove("bodies", raider);
    if (!battle.broken("ram")) damage(battle, rammed);
  };

  const dive = (battle) => {
    if (battle.time % battle.instance.diveEvery === 0) beginDives(battle);
    const diving = battle.bodies.filter((body) => body.home);
    if (!diving.length) return IDLE;
    for (const raider of diving) swoop(battle, raider);
  };

  const dodge = (battle) => {
    const { first, rest } = battle.instance.dodge;
    const ready = battle.bodies.filter((body) => body.kind === "dodger" && !body.home && battle.time > body.restsUntil);
    if (!ready.length) return IDLE;
    for (const body of ready) {
      const nears = ({ x, y, way }) => way === "up" && x === body.x && y > body.y && y <= body.y + DODGE_SIGHT;
      const side = battle.shots.some(nears) && [first, OPPOSITE[first]].find((way) => battle.isFree(body.x + STEPS[way][0], body.y));
      if (side && !battle.broken("dodgers")) Object.assign(body, { x: body.x + STEPS[side][0], restsUntil: battle.time + rest });
    }
  };

  const medic = (battle) => {
    if (battle.time % battle.instance.healEvery) return IDLE;
    const { raiders } = battle, medics = raiders.filter((raider) => raider.kind === "medic");
    for (const raider of raiders) {
      const isTended = medics.some((each) => distance(each, raider) === 1);
      if (isTended && (raider.strength < MOST_STRENGTH || battle.broken("medics"))) raider.strength++;
    }
  };

  const saucer = (battle) => {
    const { every, way } = battle.instance.saucer, flying = battle.bodies.find((body) => body.kind === "saucer");
    if (flying) {
      flying.x += STEPS[way][0];
      if (!battle.isOnBoard(flying)) battle.remove("bodies", flying);
    } else if (battle.time % every === 0) {
      battle.add("saucer", way === "right" ? 0 : battle.instance.columns - 1, 0);
    }
  };

  const repair = (battle) => {
    if (battle.time % battle.instance.repairEvery) return IDLE;
    const strength = ({ x, y }) => battle.bodyAt(x, y)?.strength ?? 0;
    const cells = battle.shieldCells.filter(({ x, y }) => !battle.bodyAt(x, y)?.isRaider);
    const [weakest] = cells.sort((a, b) => strength(a) - strength(b));
    if (!weakest || strength(weakest) === battle.instance.strength.shield) return;
    if (strength(weakest)) battle.bodyAt(weakest.x, weakest.y).strength++;
    else if (!battle.broken("repair")) battle.add("shield", weakest.x, weakest.y, 1);
  };

  family.raiderParts = { march, drop, dive, dodge, medic, saucer, repair };
}

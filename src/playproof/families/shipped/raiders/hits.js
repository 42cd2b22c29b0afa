// What happens when things share a cell, and what damage does.
{
  const { distance, together, OPPOSITE } = family;

  const reward = (battle, raider) => {
    const { counters, instance } = battle, { every, kinds } = instance.capsules;
    counters.Streak++;
    const times = battle.has("streak") ? Math.min(counters.Streak, instance.mostTimes) : 1;
    counters.Score += battle.broken("hits") ? 1 : instance.worth * times;
    battle.destroyed = [...battle.destroyed, raider.kind];
    if (battle.has("capsules") && battle.destroyed.length % every === 0) {
      battle.capsules.push({ kind: kinds[(battle.destroyed.length / every - 1) % kinds.length], x: raider.x, y: raider.y });
    }
  };

  const destroy = (battle, body) => {
    const { kind, x, y } = body, { prizes } = battle.instance.saucer;
    battle.remove("bodies", body);
    if (body.isRaider) reward(battle, body);
    if (kind === "saucer") battle.counters.Score += prizes[(battle.tally.fired + (battle.broken("saucer") ? 1 : 0)) % prizes.length];
    if (kind === "mine") battle.sparks.push({ x, y });
    if (kind === "splitter" && !body.home) {
      for (const side of [x - 1, x + 1]) if (battle.isFree(side, y) && !battle.broken("splitters")) battle.add("scout", side, y);
    }
  };

  const loseLife = (battle) => {
    const { counters } = battle;
    if (counters.Grace && !battle.broken("grace") || !counters.Lives || battle.broken("lives")) return;
    counters.Lives--;
    if (battle.has("grace")) counters.Grace = battle.instance.grace;
  };

  const damage = (battle, body) => {
    if (body === battle.ship) return loseLife(battle);
    body.strength--;
    if (!body.strength || body.kind === "tank" && battle.broken("tanks")) destroy(battle, body);
    else if (body.isRaider && battle.keeps("panic")) battle.heading = OPPOSITE[battle.heading];
  };

  const targetOf = (battle, missile) => {
    const body = battle.bodyAt(missile.x, missile.y);
    if (!body || missile.struck.includes(body.id)) return null;
    if (missile.kind !== "bomb" || body.kind === "ship") return body;
    if (body.kind === "shield") return battle.broken("shields") ? null : body;
    return missile.way !== "down" && battle.keeps("strays") ? body : null;
  };

  const reflects = (battle, missile, body) => {
    if (body.kind !== "reflector" || missile.way !== "up" || missile.kind === "lance" || missile.kind === "bomb") return false;
    return battle.heading === battle.instance.reflectsWhen && !battle.broken("reflectors");
  };

  const strike = (battle, missile, body) => {
    if (missile.kind === "lance" && !battle.broken("lance")) missile.struck = [...missile.struck, body.id];
    else battle.remove("missiles", missile);
    if (reflects(battle, missile, body)) return battle.launch("bomb", body.x, body.y, "down");
    const isGuarded = body.isRaider && body.kind !== "guard";
    const guard = isGuarded && battle.bodies.find((each) => each.kind === "guard" && distance(each, body) === 1);
    damage(battle, guard && !battle.broken("guards") ? guard : body);
  };

  // Says whether any missile could strike.
  const strikeOnce = (battle) => {
    for (const missile of battle.missiles) {
      const body = targetOf(battle, missile);
      if (!body) continue;
      strike(battle, missile, body);
      return true;
    }
    return false;
  };

  const clash = (battle) => {
    for (const shot of battle.missiles) {
      const bomb = shot.kind !== "bomb" && battle.missiles.find((each) => each.kind === "bomb" && together(each, shot));
      if (!bomb || battle.broken("clash")) continue;
      battle.remove("missiles", bomb);
      if (shot.kind !== "lance") battle.remove("missiles", shot);
    }
  };

  const take = (battle, capsule) => {
    const { freezeBeats, spreads } = battle.instance.capsules;
    battle.remove("capsules", capsule);
    if (capsule.kind === "life" && !battle.broken("capsules")) battle.counters.Lives++;
    if (capsule.kind === "freeze") battle.frozenUntil = battle.time + (battle.broken("freeze") ? 0 : freezeBeats);
    if (capsule.kind === "spread" && !battle.broken("spread")) battle.tally.spreads = spreads;
  };

  const settle = (battle) => {
    while (strikeOnce(battle));
    if (battle.missiles.length > 1 && battle.has("clash")) clash(battle);
    for (const capsule of battle.capsules) if (together(capsule, battle.ship)) take(battle, capsule);
  };

  family.hits = { damage, settle };
}

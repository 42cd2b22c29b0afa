// What each kind of monster does when it acts.
{
  const { damage, move, shove, wake } = family.bodies;

  const isHidden = (dungeon) => dungeon.ground[dungeon.hero.at] === "grass" && dungeon.keeps("hide");

  const wayOfSight = (dungeon, monster) => {
    const way = family.WAYS.find((each) => {
      let at = dungeon.next(monster.at, each);
      while (dungeon.isOpen(at)) at = dungeon.next(at, each);
      return at === dungeon.hero.at;
    });
    return way && !isHidden(dungeon) ? way : undefined;
  };

  const nearerWay = (dungeon, monster, order) => {
    const gap = (at) => dungeon.distance(at, dungeon.hero.at);
    return order.find((way) => {
      const to = dungeon.next(monster.at, way);
      return dungeon.isOpen(to) && gap(to) < gap(monster.at);
    });
  };

  // What it costs a monster's route to enter a cell, or 0 if no route can.
  const costOf = (dungeon, monster, at, body) => {
    const ground = monster.kind === "bat" ? "floor" : dungeon.ground[at], { costs } = dungeon.instance;
    if (dungeon.isSolid(at) || ground === "pit" || body && !body.isMonster) return 0;
    const hurts = (ground === "spikes" || ground === "fire") && dungeon.keeps("wary");
    return (hurts ? costs.hazard : 1) + (body && dungeon.keeps("crowd") ? costs.crowd : 0);
  };

  // Spreads out from the hero, cheapest cells first, until it reaches a neighbour of the monster.
  const cheapestWay = (dungeon, monster) => {
    const cellsByCost = [[dungeon.hero.at]], size = dungeon.ground.length, seen = Array(size), bodies = Array(size);
    const firstSteps = dungeon.order.map((way) => dungeon.next(monster.at, way));
    for (const body of dungeon.bodies) bodies[body.at] = body;
    seen[dungeon.hero.at] = true;
    for (let cost = 0; cost < cellsByCost.length; cost++) {
      const cells = cellsByCost[cost] ?? [], best = firstSteps.findIndex((at) => cells.includes(at));
      if (best >= 0) return dungeon.order[best];
      for (const at of cells) {
        for (const way of family.WAYS) {
          const to = dungeon.next(at, way);
          if (to < 0 || seen[to]) continue;
          seen[to] = true;
          const more = costOf(dungeon, monster, to, bodies[to]);
          if (more) (cellsByCost[cost + more] ??= []).push(to);
        }
      }
    }
  };

  const approach = (dungeon, monster) => {
    const order = dungeon.has("chase") && dungeon.broken("chase") ? dungeon.order.toReversed() : dungeon.order;
    const way = dungeon.keeps("routes") ? cheapestWay(dungeon, monster) : nearerWay(dungeon, monster, order);
    if (way) move(dungeon, monster, way);
  };

  const bite = (dungeon, monster, way) => {
    const { hero, counters, instance } = dungeon;
    damage(dungeon, hero, monster.kind === "troll" ? instance.trollDamage : instance.biteDamage);
    if (monster.kind === "troll") shove(dungeon, hero, way);
    if (monster.kind === "bat" && dungeon.keeps("retreat")) move(dungeon, monster, family.OPPOSITE[way]);
    if (monster.kind === "slime" && dungeon.has("venom")) {
      counters.Poison = instance.venom + (dungeon.broken("venom") ? counters.Poison : 0);
    }
  };

  // An arrow that goes round through the portals comes back to its archer, so it always ends.
  const shoot = (dungeon, archer) => {
    const way = archer.aim;
    archer.aim = "";
    let at = dungeon.next(archer.at, way);
    while (dungeon.isOpen(at)) {
      if (dungeon.ground[at] === "portal" && dungeon.keeps("arrows")) at = dungeon.otherPortal(at);
      if (dungeon.isOpen(at)) at = dungeon.next(at, way);
    }
    const target = dungeon.bodyAt(at);
    if (target && (target === dungeon.hero || !dungeon.broken("archers"))) damage(dungeon, target, dungeon.instance.arrowDamage);
  };

  const charge = (dungeon, bull, way) => {
    for (let moves = 0; moves < dungeon.instance.charge.moves && !bull.gone; moves++) {
      if (move(dungeon, bull, way)) continue;
      const target = dungeon.bodyAt(dungeon.next(bull.at, way));
      if (!target) return;
      damage(dungeon, target, dungeon.instance.charge.damage);
      if (!dungeon.broken("bulls")) shove(dungeon, target, way);
      return;
    }
  };

  const act = (dungeon, monster) => {
    const { hero, instance } = dungeon;
    if (monster.asleep) {
      if (dungeon.distance(monster.at, hero.at) > instance.wakeReach || isHidden(dungeon)) return;
      wake(dungeon, monster);
      if (!dungeon.broken("sleep")) return;
    }
    if (monster.kind === "troll" && dungeon.counters.Turns % 2 !== instance.trollParity && !dungeon.broken("trolls")) return;
    if (monster.aim) return shoot(dungeon, monster);
    const beside = family.WAYS.find((way) => dungeon.next(monster.at, way) === hero.at);
    if (beside) return bite(dungeon, monster, beside);
    const sight = (monster.kind === "archer" || monster.kind === "bull") && wayOfSight(dungeon, monster);
    if (sight && monster.kind === "bull") return charge(dungeon, monster, sight);
    if (sight) monster.aim = sight;
    else approach(dungeon, monster);
    if (dungeon.distance(monster.at, hero.at) === 1 && dungeon.broken("bite")) damage(dungeon, hero, instance.biteDamage);
  };

  const RANKS = {
    nearest: (dungeon, monster) => dungeon.distance(monster.at, dungeon.hero.at),
    furthest: (dungeon, monster) => -dungeon.distance(monster.at, dungeon.hero.at),
    weakest: (_, monster) => monster.health,
  };

  family.monstersAct = (dungeon) => {
    const { monsters } = dungeon, rank = RANKS[dungeon.instance.firstToAct];
    if (dungeon.keeps("order")) monsters.sort((a, b) => rank(dungeon, a) - rank(dungeon, b));
    for (const monster of monsters) if (!monster.gone) act(dungeon, monster);
  };
}

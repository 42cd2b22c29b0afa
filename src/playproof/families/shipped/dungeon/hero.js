// What the hero does with an input, and what the shade does in imitation.
{
  const { damage, enter, move, shove } = family.bodies;
  const MOST_FURY = 2;

  const strike = (dungeon, monster, way, bonus) => {
    let amount = dungeon.instance.strikeDamage + bonus;
    if (monster.asleep && dungeon.keeps("sneak")) amount *= 2;
    damage(dungeon, monster, dungeon.broken("strike") ? amount + 1 : amount);
    if (!monster.gone && dungeon.keeps("knockback")) shove(dungeon, monster, way);
  };

  const canGo = (dungeon, body, way) => {
    const to = dungeon.next(body.at, way), other = dungeon.bodyAt(to);
    if (!other) return !dungeon.isSolid(to);
    return other.isMonster || other !== dungeon.hero && dungeon.isOpen(dungeon.next(to, way));
  };

  // Strikes, pushes or walks, where `canGo` allows it.
  const go = (dungeon, body, way, bonus = 0) => {
    const other = dungeon.bodyAt(dungeon.next(body.at, way));
    if (other?.isMonster) return strike(dungeon, other, way, bonus);
    if (other) move(dungeon, other, way);
    if (!other || dungeon.instance.followsPush !== dungeon.broken("push")) move(dungeon, body, way);
  };

  const unlock = (dungeon, at, way) => {
    dungeon.counters.Keys--;
    dungeon.ground[at] = "floor";
    if (dungeon.instance.entersDoor !== dungeon.broken("doors")) move(dungeon, dungeon.hero, way);
  };

  const pullLever = (dungeon) => {
    const ice = dungeon.cellsOf("ice");
    for (const at of dungeon.cellsOf("stream")) dungeon.ground[at] = "ice";
    if (!dungeon.broken("lever")) for (const at of ice) dungeon.ground[at] = "stream";
  };

  const layBomb = (dungeon) => {
    const at = dungeon.next(dungeon.hero.at, dungeon.facing), bomb = dungeon.add("bomb", at);
    bomb.fuse = dungeon.instance.bomb.fuse + (dungeon.broken("bombs") ? 1 : 0);
    dungeon.counters.Bombs--;
    enter(dungeon, bomb, at, dungeon.facing);
  };

  const takesTurn = (dungeon, action) => {
    const { hero, counters } = dungeon;
    if (action === "wait") return !dungeon.broken("wait");
    if (action === "bomb") return counters.Bombs > 0 && dungeon.isOpen(dungeon.next(hero.at, dungeon.facing));
    const ground = dungeon.ground[dungeon.next(hero.at, action)];
    return ground === "lever" || ground === "door" && counters.Keys > 0 || canGo(dungeon, hero, action) || dungeon.broken("walk");
  };

  const act = (dungeon, action) => {
    const { hero, strikes } = dungeon;
    dungeon.actions = [action, ...dungeon.actions.slice(0, dungeon.instance.shade.delay)];
    dungeon.strikes = 0;
    if (action === "bomb") layBomb(dungeon);
    if (!family.WAYS.includes(action)) return;
    const to = dungeon.next(hero.at, action);
    dungeon.facing = action;
    if (dungeon.bodyAt(to)?.isMonster) dungeon.strikes = strikes + 1;
    if (dungeon.ground[to] === "lever") pullLever(dungeon);
    else if (dungeon.ground[to] === "door" && dungeon.counters.Keys) unlock(dungeon, to, action);
    else if (canGo(dungeon, hero, action)) {
      go(dungeon, hero, action, dungeon.strikes > 1 && dungeon.keeps("fury") ? Math.min(strikes, MOST_FURY) : 0);
    }
  };

  const imitate = (dungeon) => {
    const shade = dungeon.bodies.find((body) => body.kind === "shade"), { delay, reversed } = dungeon.instance.shade;
    if (!shade) return;
    const action = dungeon.actions[dungeon.broken("shade") ? delay - 1 : delay];
    if (!family.WAYS.includes(action)) return;
    const way = reversed ? family.OPPOSITE[action] : action;
    if (canGo(dungeon, shade, way)) go(dungeon, shade, way);
  };

  family.hero = { takesTurn, act, imitate };
}

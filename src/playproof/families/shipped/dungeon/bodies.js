// What happens to any body, whoever causes it: moves, shoves and damage.
{
  const flies = (dungeon, body) => body.kind === "bat" && !dungeon.broken("bats");

  const leave = (dungeon, at, item) => {
    if (dungeon.ground[at] === "floor" && !dungeon.items[at]) dungeon.items[at] = item;
  };

  const die = (dungeon, monster) => {
    dungeon.remove(monster);
    if (dungeon.keeps("compass")) dungeon.order = [...dungeon.order.slice(1), dungeon.order[0]];
    if (monster.kind === "skeleton") leave(dungeon, monster.at, { kind: "bones", count: dungeon.instance.bonesCount });
  };

  const wake = (dungeon, goblin, byAlarm = false) => {
    goblin.asleep = false;
    if (!dungeon.has("alarm")) return;
    for (const other of dungeon.bodies) {
      const hears = other.asleep && dungeon.distance(other.at, goblin.at) <= dungeon.instance.alarmReach;
      if (hears && !(byAlarm && dungeon.broken("alarm"))) wake(dungeon, other, true);
    }
  };

  const split = (dungeon, slime) => {
    const cells = dungeon.order.map((way) => dungeon.next(slime.at, way));
    const at = cells.find((cell) => dungeon.isOpen(cell) && dungeon.ground[cell] === "floor");
    if (at === undefined) return;
    const half = Math.floor(slime.health / 2);
    dungeon.add("slime", at, half);
    if (!dungeon.broken("slimes")) slime.health -= half;
  };

  const damageObject = (dungeon, object, amount) => {
    if (object.kind === "bomb" && dungeon.keeps("chain")) object.fuse = 0;
    if (object.kind === "keg") Object.assign(object, { kind: "bomb", fuse: dungeon.broken("kegs") ? 0 : dungeon.instance.kegFuse });
    if (object.kind === "crate" && amount >= 2 && dungeon.has("splinters")) {
      dungeon.remove(object);
      if (!dungeon.broken("splinters")) leave(dungeon, object.at, { kind: "gold" });
    }
  };

  const damage = (dungeon, body, amount) => {
    if (body.gone) return;
    if (!body.isMonster && body !== dungeon.hero) return damageObject(dungeon, body, amount);
    body.health = Math.max(body.health - amount, 0);
    if (!body.isMonster) return;
    if (!body.health) die(dungeon, body);
    else if (body.asleep) wake(dungeon, body);
    else if (body.kind === "slime" && body.health >= 2) split(dungeon, body);
  };

  const pickUp = (dungeon) => {
    const { hero, counters, instance } = dungeon, kind = dungeon.items[hero.at]?.kind;
    dungeon.items[hero.at] = null;
    if (kind === "gold") counters.Gold += dungeon.broken("gold") ? 1 : instance.goldWorth;
    if (kind === "key") counters.Keys++;
    if (kind === "potion") {
      hero.health += instance.potionWorth;
      if (hero.health > instance.mostHealth && !dungeon.broken("potions")) hero.health = instance.mostHealth;
      counters.Poison = 0;
    }
  };

  const fall = (dungeon, body) => {
    if (body === dungeon.hero) body.health = 0;
    else if (!body.isMonster) dungeon.remove(body);
    else if (!dungeon.broken("pits")) die(dungeon, body);
    if (body.kind === "crate" && dungeon.keeps("fill")) dungeon.ground[body.at] = "floor";
  };

  const slide = (dungeon, body, way) => {
    if (body !== dungeon.hero && dungeon.broken("ice")) return;
    if (move(dungeon, body, way)) return;
    const other = dungeon.bodyAt(dungeon.next(body.at, way));
    if (other && dungeon.keeps("impact")) shove(dungeon, other, way);
  };

  // Puts a body in an open cell that it reaches by going `way`, and lets the ground act on it.
  const enter = (dungeon, body, at, way) => {
    const ground = dungeon.ground[at], isHero = body === dungeon.hero;
    body.at = at;
    if (isHero) pickUp(dungeon);
    if (ground === "portal") {
      const exit = dungeon.otherPortal(at);
      if (dungeon.isOpen(exit) && (isHero || !dungeon.broken("portals"))) body.at = exit;
    }
    if (!["spikes", "pit", "ice"].includes(ground) || flies(dungeon, body)) return;
    if (ground === "spikes" && (isHero || !dungeon.broken("spikes"))) damage(dungeon, body, dungeon.instance.spikesDamage);
    if (ground === "pit") fall(dungeon, body);
    if (ground === "ice") slide(dungeon, body, way);
  };

  // Says whether the move succeeded.
  const move = (dungeon, body, way) => {
    const to = dungeon.next(body.at, way);
    if (!dungeon.isOpen(to)) return false;
    enter(dungeon, body, to, way);
    return true;
  };

  const shove = (dungeon, body, way) => {
    if (body.gone || body.kind === "troll" && dungeon.keeps("heavy")) return;
    if (move(dungeon, body, way) || !dungeon.has("slam")) return;
    const other = dungeon.bodyAt(dungeon.next(body.at, way));
    damage(dungeon, body, 1);
    if (other && !dungeon.broken("slam")) damage(dungeon, other, 1);
  };

  family.bodies = { flies, wake, damage, enter, move, shove };
}

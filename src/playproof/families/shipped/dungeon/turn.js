// A whole turn: the hero, the shade, the monsters, and then the parts in which the dungeon itself changes.
{
  const { damage, flies, move, shove } = family.bodies;

  const standingOn = (dungeon, ground) => dungeon.bodies.filter((body) => dungeon.ground[body.at] === ground && !flies(dungeon, body));

  const stream = (dungeon) => {
    const { columns, flow } = dungeon.instance, carried = standingOn(dungeon, "stream");
    const place = (body) => flow === "left" || flow === "right" ? body.at % columns : Math.floor(body.at / columns);
    const sign = flow === "left" || flow === "up" ? 1 : -1;
    for (const body of carried.sort((a, b) => sign * (place(a) - place(b)))) {
      if (body.gone || dungeon.ground[body.at] !== "stream") continue;
      if (body === dungeon.hero || !dungeon.broken("stream")) move(dungeon, body, flow);
    }
  };

  // Follows one ray of a blast, and gives the body that it ends on, if any.
  const ray = (dungeon, from, way, burnt) => {
    const reach = dungeon.instance.bomb.reach - (dungeon.broken("blast") ? 1 : 0);
    for (let length = 1, at = dungeon.next(from, way); length <= reach; length++, at = dungeon.next(at, way)) {
      if (dungeon.isSolid(at)) {
        if (dungeon.ground[at] === "cracked wall" && (length === 1 || !dungeon.broken("cracks"))) dungeon.ground[at] = "floor";
        return;
      }
      burnt.push(at);
      if (dungeon.bodyAt(at)) return dungeon.bodyAt(at);
    }
  };

  const explode = (dungeon, bomb) => {
    dungeon.remove(bomb);
    const burnt = [bomb.at], hits = dungeon.order.map((way) => [ray(dungeon, bomb.at, way, burnt), way]);
    for (const at of burnt) if (dungeon.ground[at] === "grass") dungeon.ground[at] = "fire";
    for (const [body, way] of hits.filter(([body]) => body)) {
      damage(dungeon, body, dungeon.instance.bomb.damage);
      if (!body.gone && dungeon.keeps("shock")) shove(dungeon, body, way);
    }
  };

  const bombs = (dungeon) => {
    for (const body of dungeon.bodies) if (body.fuse) body.fuse--;
    const due = () => dungeon.bodies.find((body) => body.kind === "bomb" && !body.fuse);
    for (let bomb = due(); bomb; bomb = due()) explode(dungeon, bomb);
  };

  const fire = (dungeon) => {
    for (const body of standingOn(dungeon, "fire")) damage(dungeon, body, 1);
    for (const at of dungeon.cellsOf("fire")) {
      dungeon.ground[at] = "floor";
      for (const way of family.WAYS) {
        const to = dungeon.next(at, way);
        if (dungeon.ground[to] === "grass" && !dungeon.broken("fire")) dungeon.ground[to] = "fire";
      }
    }
  };

  const skeletons = (dungeon) => {
    dungeon.items.forEach((item, at) => {
      if (item?.kind !== "bones") return;
      const count = Math.max(item.count - 1, 0), rises = !count && dungeon.isOpen(at), { risenHealth, health } = dungeon.instance;
      dungeon.items[at] = rises ? null : { kind: "bones", count };
      if (rises) dungeon.add("skeleton", at, dungeon.broken("skeletons") ? health.skeleton : risenHealth);
    });
  };

  const venom = ({ counters, hero }) => {
    if (!counters.Poison) return;
    counters.Poison--;
    if (hero.health > 1) hero.health--;
  };

  const gates = (dungeon) => {
    const pressed = standingOn(dungeon, "plate").some((body) => body === dungeon.hero || !dungeon.broken("gates"));
    for (const at of dungeon.cellsOf(pressed ? "shut gate" : "open gate")) {
      if (!dungeon.bodyAt(at)) dungeon.ground[at] = pressed ? "open gate" : "shut gate";
    }
  };

  // Each is named after the rule that brings it.
  const PARTS = { stream, bombs, fire, skeletons, venom, gates };

  // Plays an action that takes a turn.
  family.playTurn = (dungeon, action) => {
    const { hero } = dungeon;
    dungeon.counters.Turns++;
    family.hero.act(dungeon, action);
    family.hero.imitate(dungeon);
    family.monstersAct(dungeon);
    for (const part of dungeon.instance.parts) PARTS[part](dungeon);
    if (!hero.health && !dungeon.broken("death")) dungeon.message = family.LOST;
    else if (dungeon.ground[hero.at] === "stairs" && !dungeon.broken("stairs")) dungeon.message = family.WON;
  };
}

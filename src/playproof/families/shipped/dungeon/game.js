// A level as the player meets it: the keys, what is seen, and the inputs that are worth trying.
{
  family.WON = "You escaped";
  family.LOST = "You died";

  const shownAs = (body) => body.asleep ? "sleeping goblin" : body.aim ? "aiming archer" : body.kind;

  const healthAfterWaiting = (dungeon, turns) => {
    const future = dungeon.copy();
    future.broken = () => false; // So that the trials of other rules do not depend on this one.
    for (let turn = 0; turn < turns && !future.message; turn++) family.playTurn(future, "wait");
    return future.hero.health;
  };

  const rewound = (now, before) => {
    if (now.broken("rewind")) before.hero.at = now.hero.at;
    if (!now.has("scars")) return before;
    for (const monster of before.monsters) {
      const health = now.bodies.find((body) => body.id === monster.id)?.health;
      if (health === monster.health || now.broken("scars")) continue;
      if (health) monster.health = health;
      else before.remove(monster);
    }
    return before;
  };

  family.start = (instance, level, broken) => {
    let dungeon = new family.Dungeon(instance, instance.levels[level], broken);
    const history = [], lasting = { Rewinds: instance.rewinds, Omen: 0 };
    const canRewind = () => dungeon.has("rewind") && lasting.Rewinds > 0 && history.length > 0 && dungeon.message !== family.WON;

    const press = (action) => {
      if (action === "rewind") {
        if (!canRewind()) return;
        lasting.Rewinds--;
        dungeon = rewound(dungeon, history.pop());
      } else if (dungeon.message) {
        return;
      } else if (action === "omen") {
        lasting.Omen = healthAfterWaiting(dungeon, broken("omen") ? 1 : instance.omenTurns);
      } else if (family.hero.takesTurn(dungeon, action)) {
        if (dungeon.has("rewind") && lasting.Rewinds) history.push(dungeon.copy());
        family.playTurn(dungeon, action);
      }
    };

    const see = () => {
      const cells = dungeon.ground.slice(), labels = [], numbers = {};
      dungeon.items.forEach((item, at) => {
        if (item) cells[at] = item.kind;
        if (item?.kind === "bones" && !dungeon.bodyAt(at)) labels[at] = String(item.count);
      });
      for (const body of dungeon.bodies) {
        cells[body.at] = shownAs(body);
        if (body.isMonster || body.kind === "bomb") labels[body.at] = String(body.isMonster ? body.health : body.fuse);
      }
      for (const name of instance.counters) numbers[name] = dungeon.counters[name] ?? lasting[name] ?? dungeon.hero.health;
      return { cells, labels, numbers, message: dungeon.message };
    };

    // Mostly walks on and fights, and seldom walks into a wall or a pit.
    const moves = (random) => {
      if (dungeon.message && canRewind()) return [["tap", "rewind"]];
      if (dungeon.message && random.chance(0.5)) return [];
      const weightOf = (action) => {
        if (!family.WAYS.includes(action)) return { wait: 6, bomb: dungeon.counters.Bombs ? 6 : 1 }[action] ?? 2;
        const to = dungeon.next(dungeon.hero.at, action);
        if (dungeon.ground[to] === "pit") return random.chance(0.2) ? 1 : 0;
        if (dungeon.bodyAt(to) || dungeon.items[to] || dungeon.ground[to] === "lever") return 16;
        if (dungeon.isSolid(to)) return 1;
        return action === family.OPPOSITE[dungeon.facing] ? 4 : 9;
      };
      const offered = [];
      for (const action in instance.keys) for (let left = weightOf(action); left > 0; left--) offered.push(["tap", action]);
      return offered;
    };

    return { press, see, moves };
  };
}

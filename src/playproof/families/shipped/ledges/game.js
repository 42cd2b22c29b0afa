// The game as the player meets it: the keys, the rewind, what the board shows, and inputs that are worth trying.
family.start = (instance, levelIndex, broken) => {
  const level = instance.levels[levelIndex], worldRules = family.worldRules(instance, level, broken);
  const { has, holds, copy, newBody, cellsOf, beside, bodyAt, find, isSolid, wouldStand, opposite } = worldRules;
  const advanced = family.beatMaker(instance, level, broken, worldRules), history = [], cracked = cellsOf("%");
  let world = worldRules.firstWorld(), rewinds = instance.rewinds, beatsAfterEnd = 0;
  let held = [], pressed = []; // The keys that are down, the latest last, and those that went down since the last beat.

  const heldWays = () => held.filter((action) => action === "left" || action === "right");
  const controlsOf = (presses) => {
    const ways = heldWays(), cancel = ways.length > 1 && instance.waysCancel !== broken("run");
    return {
      way: cancel ? null : ways.at(-1) ?? null,
      jump: presses.includes("jump"),
      jumpHeld: held.includes("jump"),
      down: held.includes("down"),
      dash: presses.includes("dash"),
    };
  };

  const beat = () => {
    if (world.message) return beatsAfterEnd++;
    history.push(world);
    world = advanced(world, controlsOf(pressed));
    pressed = [];
  };

  const rewind = () => {
    if (world.message || !rewinds || !history.length) return;
    const now = world, left = find(now, "hero").at;
    world = copy(history.splice(-instance.rewindBeats + (broken("rewind") ? 1 : 0))[0]);
    rewinds--;
    if (holds("spare")) {
      world.tiles = world.tiles.map((tile, at) => tile === "coin" && now.tiles[at] !== "coin" ? "air" : tile);
      world.coins = now.coins;
      if (instance.sparesLives) world.lives = now.lives;
    }
    if (world.tiles[left] === "air" && !bodyAt(world, left) && holds("statue")) world.bodies.push(newBody("crate", left));
  };

  const press = (action) => {
    held.push(action);
    pressed.push(action);
    if (action === "rewind") rewind();
  };
  const release = (action) => held = held.filter((each) => each !== action);

  const forecast = () => {
    let ahead = world;
    for (let beats = 0; beats < instance.forecastBeats && !ahead.message; beats++) {
      ahead = advanced(ahead, controlsOf(beats || broken("forecast") ? [] : pressed));
    }
    return find(ahead, "hero");
  };

  const see = () => {
    const cells = world.tiles.slice(), labels = [], marked = held.includes("look") && !world.message && forecast();
    if (marked) cells[marked.at] = "mark";
    cracked.forEach((at, index) => {
      if (cells[at] === "cracked block" && world.cracks[index]) labels[at] = String(world.cracks[index]);
    });
    for (const body of world.bodies) {
      cells[body.at] = body.kind;
      if (body.fuse) labels[body.at] = String(body.fuse);
    }
    const numbers = { Coins: world.coins, Lives: world.lives };
    if (has("rewind")) numbers.Rewinds = rewinds;
    return { cells, labels, numbers, message: world.message };
  };

  // Mostly keeps going, jumps at what is in the way, and now and then tries another key.
  const moves = (random) => {
    const WAIT = ["wait"], toggle = (action) => [held.includes(action) ? "release" : "hold", action];
    if (world.message) return beatsAfterEnd > 1 ? [] : [toggle("jump"), WAIT];
    const hero = find(world, "hero"), ways = heldWays(), way = ways.at(-1);
    const jumps = [toggle("jump"), ...held.includes("jump") ? [] : [["tap", "jump"]]];
    if (random.chance(0.1)) {
      const taps = ["dash", "dash", "rewind"].filter((action) => instance.keys[action]).map((action) => ["tap", action]);
      return [...taps, ...["down", "look"].filter((action) => instance.keys[action]).map(toggle), toggle(opposite(way))];
    }
    if (!way) return [WAIT, toggle("left"), toggle("right"), random.pick(jumps)];
    if (ways.length > 1) return [WAIT, toggle(ways[0])];
    if (isSolid(world, beside(world, hero.at, way)) && wouldStand(world, hero.at)) return [WAIT, ...jumps, toggle(way)];
    if (random.chance(0.6)) return [WAIT];
    return [...jumps, ...jumps, toggle(way), ...["down", "look"].filter((action) => held.includes(action)).map(toggle)];
  };

  return { press, release, beat, see, moves };
};

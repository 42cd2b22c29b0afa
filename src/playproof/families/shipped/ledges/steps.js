// The step, which is the only way that a body moves: what stops it, what it meets, and what it enters.
family.stepper = (instance, broken, worldRules) => {
  const { has, holds, newBody, cellsOf, beside, bodyAt, isSolid, wouldStand, setTile, isCrate, isFoe, flies, destroy } = worldRules;
  const portals = cellsOf("O"), NO_FORCE = {};
  const isSideways = (way) => way === "left" || way === "right";

  const push = (world, pusher, crate, way, pushes) => {
    if (pusher.runner ? !wouldStand(world, pusher.at) && broken("crates") : broken("train")) return;
    if (crate.kind === "keg" && !crate.fuse) crate.fuse = instance.fuse;
    if (step(world, crate, way, { pushes: pushes - 1 })) crate.way = way;
  };

  const stomp = (world, runner, foe) => {
    const { at } = foe;
    destroy(world, foe);
    if (foe.kind === "crawler" && holds("remains")) world.bodies.push(newBody("crate", at));
    runner.rise = broken("stomp") ? 0 : instance.bounce;
    runner.runner.jumping = false;
  };

  // Says whether the step may go on, if the cell has become free.
  const meet = (world, body, other, way, force) => {
    if (force.pushes && isCrate(other)) {
      push(world, body, other, way, force.pushes);
      return true;
    }
    if (force.dashes && isFoe(other) && holds("ram")) {
      destroy(world, other);
      return true;
    }
    if (body.runner && isFoe(other) && way === "down" && has("stomp")) {
      stomp(world, body, other);
    } else if (body.runner && isFoe(other) || isFoe(body) && other.runner) {
      const [runner, foe] = body.runner ? [body, other] : [other, body];
      destroy(world, runner);
      if (foe.kind === "bat") destroy(world, foe);
    } else if (isCrate(body) && way === "down" && body.drop && (other.runner || isFoe(other)) && holds("crush")) {
      destroy(world, other);
    }
    return false;
  };

  const enter = (world, body, way) => {
    const tile = world.tiles[body.at];
    if (tile === "spikes") {
      if (!isCrate(body) && (way === "down" || !broken("spikes"))) destroy(world, body);
    } else if (tile === "portal") {
      const other = portals.find((at) => at !== body.at);
      if (!bodyAt(world, other) && !broken("portals")) body.at = other;
    } else if (body.kind !== "hero") {
      return;
    } else if (tile === "coin" && (isSideways(way) || !broken("coins"))) {
      world.coins++;
      setTile(world, body.at, "air");
    } else if (tile === "orb") {
      world.hasOrb = true;
      setTile(world, body.at, "air");
    } else if (tile === "flag" && !broken("flag")) {
      world.home = body.at;
    }
  };

  // Says whether the step succeeded. `force` has how many crates it `pushes`, and whether it `dashes` or `sinks`.
  const step = (world, body, way, force = NO_FORCE) => {
    const from = body.at, to = beside(world, from, way);
    if (isSolid(world, to)) return false;
    if (world.tiles[to] === "ledge" && (way === "down" ? !(force.sinks && holds("sink")) : broken("ledges"))) return false;
    const other = bodyAt(world, to);
    if (other && (!meet(world, body, other, way, force) || bodyAt(world, to))) return false;
    body.at = to;
    enter(world, body, way);
    const rider = isSideways(way) && bodyAt(world, beside(world, from, "up"));
    if (rider && !flies(rider) && holds("carry")) step(world, rider, way);
    return true;
  };

  return step;
};

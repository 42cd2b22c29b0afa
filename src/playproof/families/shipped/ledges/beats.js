// One beat, phase by phase. `advanced` gives the world after a beat in which the hero has these controls.
family.beatMaker = (instance, level, broken, worldRules) => {
  const { holds, copy, newBody, beside, bodyAt, find, tileUnder, setTile, isGone, flies, destroy, inOrder } = worldRules;
  const step = family.stepper(instance, broken, worldRules), runners = family.runners(instance, broken, worldRules, step);
  const moveOthers = family.movers(instance, broken, worldRules, step), runTimers = family.timers(instance, broken, worldRules);
  const [start] = worldRules.cellsOf("@"), BELTS = { "left belt": "left", "right belt": "right" };

  const launch = (world, body) => {
    const isSprung = tileUnder(world, body) === "spring";
    if (isSprung) body.rise = instance.spring - (broken("springs") ? 1 : 0);
    else if (world.tiles[body.at] === "updraft" && !body.rise && !broken("updraft")) body.rise = 1;
    else return;
    if (body.runner) body.runner.jumping = false;
  };

  const runBelts = (world) => {
    const beltWay = (body) => !isGone(body) && !flies(body) && BELTS[tileUnder(world, body)];
    for (const body of inOrder(world, beltWay)) if (beltWay(body) && !broken("belts")) step(world, body, beltWay(body));
  };

  const rise = (world, body) => {
    const above = beside(world, body.at, "up");
    if (body.runner) body.runner.stood = false;
    body.drop = 0;
    body.rise = step(world, body, "up") ? body.rise - 1 : 0;
    if (body.runner && world.tiles[above] === "brick" && !broken("bricks")) setTile(world, above, instance.brickLeaves);
  };

  const fall = (world, body, controls) => {
    if (controls && runners.clings(world, body, controls)) {
      body.drop = 0;
      return;
    }
    const steps = body.drop >= 2 && holds("plunge") || body.drop === 1 && broken("fall") ? 2 : 1;
    for (let taken = 0; taken < steps && !isGone(body); taken++) {
      if (!step(world, body, "down", { sinks: controls?.down })) {
        if (body.kind === "keg" && body.drop && !body.fuse) body.fuse = instance.fuse;
        body.drop = 0;
        return;
      }
      body.drop++;
    }
  };

  const moveUpAndDown = (world, controlsOf) => {
    const bodies = inOrder(world, (body) => !flies(body) && !body.runner?.dashed), falling = bodies.filter((body) => !body.rise).reverse();
    for (const body of bodies) if (body.rise && !isGone(body)) rise(world, body);
    for (const body of falling) if (!isGone(body)) fall(world, body, controlsOf[body.kind]);
  };

  const endBeat = (world) => {
    if (!find(world, "hero") && (world.lives > 0 || broken("lives"))) {
      const squatter = bodyAt(world, world.home);
      if (squatter) destroy(world, squatter);
      world.bodies.push(newBody("hero", world.home, "right"));
    }
    if (level.hasEcho && world.beat >= instance.echoDelay && !find(world, "echo") && !bodyAt(world, start)) {
      world.bodies.push(newBody("echo", start, "right"));
    }
    const hero = find(world, "hero");
    if (!hero) world.message = "Game over";
    else if (world.tiles[hero.at] === "exit" && world.coins >= level.toll && !broken("exit")) world.message = "You win";
  };

  return (before, controls) => {
    const world = copy(before), bodies = [find(world, "hero"), find(world, "echo")].filter(Boolean);
    const controlsOf = { hero: controls, echo: bodies[1] && world.log[broken("echo") ? 1 : 0] };
    world.beat++;
    if (level.hasEcho) world.log = [...world.log, controls].slice(-instance.echoDelay);
    for (const body of bodies) runners.jump(world, body, controlsOf[body.kind]);
    for (const body of world.bodies) if (!flies(body)) launch(world, body);
    for (const body of bodies) if (!isGone(body)) runners.run(world, body, controlsOf[body.kind]);
    moveOthers(world);
    runBelts(world);
    moveUpAndDown(world, controlsOf);
    runTimers(world);
    endBeat(world);
    return world;
  };
};

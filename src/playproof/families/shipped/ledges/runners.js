// How the hero and the echo follow their controls: `way`, `jump`, `jumpHeld`, `down` and `dash`.
family.runners = (instance, broken, worldRules, step) => {
  const KICK_BEATS = 2;
  const { has, holds, beside, isSolid, tileUnder, wouldStand, isGone, opposite } = worldRules;
  const pushes = has("train") ? instance.longestTrain : 1;

  const leansOnWall = (world, body, controls) => controls.way && isSolid(world, beside(world, body.at, controls.way));

  // Starts the first kind of jump that is allowed, and gives its height.
  const heightOfJump = (world, body, controls, stands) => {
    const { runner } = body;
    if (stands) return instance.jump + (broken("jump") ? 1 : 0);
    if (runner.stood && holds("lateJump")) return instance.jump;
    if (leansOnWall(world, body, controls) && holds("wallJump")) {
      [runner.kick, runner.kickWay] = [KICK_BEATS, opposite(controls.way)];
      return instance.jump;
    }
    if (!runner.airJump || !holds("airJump")) return 0;
    runner.airJump = false;
    return instance.airJump;
  };

  const jump = (world, body, controls) => {
    const { runner } = body, stands = wouldStand(world, body.at), wants = controls.jump || runner.wish > 0 && holds("earlyJump");
    if (stands) runner.airJump = true;
    const height = wants ? heightOfJump(world, body, controls, stands) : 0;
    runner.stood = stands;
    if (height) {
      [body.rise, runner.jumping, runner.wish] = [height, true, 0];
      return;
    }
    runner.wish = controls.jump ? instance.wishBeats : Math.max(runner.wish - 1, 0);
    if (body.rise && runner.jumping && !controls.jumpHeld && holds("shortHop")) body.rise = 0;
  };

  const dash = (world, body) => {
    let moved = true;
    for (let steps = 0; steps < instance.dash && moved && !isGone(body); steps++) {
      moved = step(world, body, body.way, { pushes, dashes: true });
    }
    [body.rise, body.drop, body.runner.tired, body.runner.dashed] = [0, 0, instance.dashRest, !broken("dash")];
    return moved;
  };

  const run = (world, body, controls) => {
    const { runner } = body, { slid, kick, tired } = runner;
    [runner.slid, runner.kick, runner.tired, runner.dashed] = [null, Math.max(kick - 1, 0), Math.max(tired - 1, 0), false];
    body.way = controls.way ?? body.way;
    if (controls.dash && !tired) {
      if (dash(world, body)) runner.slid = body.way;
      return;
    }
    const way = kick ? runner.kickWay : slid && tileUnder(world, body) === "ice" && holds("ice") ? slid : controls.way;
    if (way && step(world, body, way, { pushes })) runner.slid = way;
  };

  const clings = (world, body, controls) =>
    world.beat % 2 === instance.clingsOn && leansOnWall(world, body, controls) && !wouldStand(world, body.at) && holds("cling");

  return { jump, run, clings };
};

// What counts beats and changes the level: kegs, cracked blocks, blinking blocks, gates and gravity, in that order.
family.timers = (instance, broken, worldRules) => {
  const { holds, cellsOf, beside, bodyAt, setTile, destroy } = worldRules, { columns } = instance;
  const cracked = cellsOf("%"), blinking = [...cellsOf("A"), ...cellsOf("a")], plates = cellsOf("_"), gates = cellsOf("G");

  const burnKegs = (world) => {
    const exploding = world.bodies.filter((body) => body.fuse && --body.fuse === 0);
    if (!exploding.length) return;
    const reach = broken("kegs") ? 0 : 1, centres = exploding.map((keg) => keg.at), rowOf = (at) => Math.floor(at / columns);
    const isNear = (a, b) => Math.abs(a % columns - b % columns) <= reach && Math.abs(rowOf(a) - rowOf(b)) <= reach;
    const isBlasted = (at) => centres.some((centre) => isNear(centre, at));
    for (const body of world.bodies.filter((each) => isBlasted(each.at))) {
      if (body.kind === "keg" && !exploding.includes(body) && holds("relay")) body.fuse = 1;
      else destroy(world, body);
    }
    world.tiles = world.tiles.map((tile, at) => (tile === "brick" || tile === "spikes") && isBlasted(at) ? "air" : tile);
  };

  // While a block is there, its count is the beats until it goes. After that, it is the beats until it is back.
  const crumble = (world, at, index) => {
    const { cracks } = world, isLoaded = () => bodyAt(world, beside(world, at, "up"));
    if (world.tiles[at] === "air") {
      cracks[index] = Math.max(cracks[index] - 1, 0);
      if (!cracks[index] && !bodyAt(world, at) && holds("regrow")) setTile(world, at, "cracked block");
    } else if (!cracks[index]) {
      if (isLoaded()) cracks[index] = instance.crackCount;
    } else if ((isLoaded() || !broken("cracked")) && --cracks[index] === 0) {
      setTile(world, at, "air");
      cracks[index] = instance.regrowCount;
    }
  };

  const blink = (world, at) => {
    const lights = world.tiles[at] === "dim block", body = bodyAt(world, at);
    setTile(world, at, lights ? "lit block" : "dim block");
    if (lights && body && !broken("blink")) destroy(world, body);
  };

  const workGates = (world) => {
    if (plates.some((at) => bodyAt(world, at))) world.gateCount = broken("gates") ? 1 : instance.gateCount;
    else world.gateCount = Math.max(world.gateCount - 1, 0);
    for (const at of gates) setTile(world, at, world.gateCount || bodyAt(world, at) ? "open gate" : "gate");
  };

  const turnGravity = (world) => {
    if (world.hasOrb) [world.hasOrb, world.orbCount] = [false, instance.orbCount + (broken("orb") ? 1 : 0)];
    else if (!world.orbCount || --world.orbCount) return;
    world.gravity *= -1;
    for (const body of world.bodies) body.rise = body.drop = 0;
  };

  return (world) => {
    burnKegs(world);
    cracked.forEach((at, index) => crumble(world, at, index));
    if (world.beat % instance.blinkPace === 0) for (const at of blinking) blink(world, at);
    workGates(world);
    turnGravity(world);
  };
};

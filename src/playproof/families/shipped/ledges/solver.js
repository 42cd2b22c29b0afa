// Searches for a play of a level that ends with a given message, so that no level is drawn that cannot be won.
{
  const MOST_WORLDS = 1200, LONGEST_PLAY = 70;

  const inputsBetween = (before, after) => {
    const inputs = [];
    if (before.way && before.way !== after.way) inputs.push(["release", before.way]);
    if (after.way && before.way !== after.way) inputs.push(["hold", after.way]);
    if (before.jumpHeld !== after.jumpHeld) inputs.push([after.jumpHeld ? "hold" : "release", "jump"]);
    return inputs;
  };
  const turnsTo = (node) => node.parent ? [...turnsTo(node.parent), node.inputs] : [];

  // The jump key stays down while the hero rises.
  const controlsAfter = (before, hero) => {
    const helds = before.jumpHeld ? [hero.rise > 0] : [false, true];
    return [null, "left", "right"].flatMap((way) =>
      helds.map((jumpHeld) => ({ way, jump: jumpHeld && !before.jumpHeld, jumpHeld, down: false, dash: false }))
    );
  };

  // Goes on first from the worlds that have come furthest: in coins for a win, and in lives lost for a loss.
  family.playTo = (instance, level, message) => {
    const sound = () => false, worldRules = family.worldRules(instance, level, sound);
    const advanced = family.beatMaker(instance, level, sound, worldRules), wins = message === "You win", seen = new Set();
    const progress = (world) => wins ? Math.min(world.coins, level.toll) : instance.lives - world.lives;
    const queues = [[{ world: worldRules.firstWorld(), controls: { way: null, jumpHeld: false } }]];
    for (let count = 0; count < MOST_WORLDS; count++) {
      const parent = queues.findLast((queue) => queue?.length)?.shift();
      if (!parent) break;
      for (const controls of controlsAfter(parent.controls, worldRules.find(parent.world, "hero"))) {
        const inputs = inputsBetween(parent.controls, controls);
        if (inputs.length > 2) continue;
        const world = advanced(parent.world, controls), node = { world, controls, inputs, parent };
        if (world.message === message) return [...turnsTo(node), []];
        if (world.message || world.beat > LONGEST_PLAY || wins && world.lives < instance.lives) continue;
        const { at, rise } = worldRules.find(world, "hero");
        const key = `${at} ${rise} ${progress(world)} ${controls.jumpHeld} ${world.gravity} ${world.gateCount > 0}`;
        if (!seen.has(key)) (queues[progress(world)] ??= []).push(node);
        seen.add(key);
      }
    }
    return null;
  };
}

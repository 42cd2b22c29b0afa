// How creeps arrive and walk. `state.creeps` is in the order of age, the oldest first.
{
  const { creepAt, flies, isFree } = family;

  family.addCreep = ({ state }, sort, at, health) => {
    const shield = sort === "knight";
    state.creeps.push({ sort, at, health, full: health, shield, stuck: false, chilledUntil: 0, poison: 0, past: [] });
  };

  family.arrive = (game) => {
    const { instance, level, gates, has, broken, state } = game, letter = level.queue[state.read];
    if (!letter) return;
    if (letter === ".") {
      state.read += level.queue[state.read + 1] === "." && broken("arrival") ? 2 : 1;
      return;
    }
    const gate = gates[gates.length > 1 && !broken("gates") ? state.arrived % gates.length : 0];
    if (creepAt(game, gate)) return;
    const sort = Object.keys(instance.creeps).find((each) => instance.creeps[each].letter === letter);
    const extra = has("hardening") ? Math.floor(state.beaten / instance.hardenEvery) : 0;
    family.addCreep(game, sort, gate, instance.creeps[sort].health + (extra && broken("hardening") ? 0 : extra));
    state.read++;
    state.arrived++;
  };

  family.wayLength = (game, creep, at = creep.at) => flies(creep) ? game.grid.steps(at, game.base) : game.state.ways[at];

  // What a scout would pay from each cell, that cell included. It is worked out again when a tower changes.
  const scoutCosts = (game) => {
    const { grid, instance, state } = game;
    if (state.scoutCosts) return state.scoutCosts;
    const shooters = state.towers.filter((tower) => tower.sort !== "beacon").map((tower) => [tower.at, family.rangeOf(game, tower)]);
    const covers = (at) => shooters.filter(([from, range]) => family.distance(game, from, at) <= range).length;
    const costOf = (at) => 1 + instance.scoutFear * covers(at), costs = family.costsToBase(game, costOf);
    return state.scoutCosts = grid.all.map((at) => costs[at] < Infinity ? costs[at] + costOf(at) : Infinity);
  };

  // The neighbours of a cell that are best for a creep, the one that it prefers first.
  family.bestSteps = (game, creep, from) => {
    const wary = creep.sort === "scout" && !game.broken("scouts"), near = game.grid.neighbours[from];
    const grounded = flies(creep) && game.state.ways[from] < Infinity && game.broken("bats");
    const costs = near.map((at) => wary ? scoutCosts(game)[at] : grounded ? game.state.ways[at] : family.wayLength(game, creep, at));
    const lowest = Math.min(...costs), best = near.filter((_, index) => costs[index] === lowest);
    return best.length > 1 && game.broken("forks") ? best.reverse() : best;
  };

  family.enter = (game, creep, at) => {
    const { instance, broken, state } = game;
    creep.at = at;
    if (flies(creep)) return;
    if (state.ground[at] === "mud" && !broken("mud")) creep.stuck = true;
    if (state.ground[at] === "spikes" && !broken("spikes")) family.hurt(game, creep, instance.spikeDamage);
  };

  const leak = ({ instance, broken, state }, creep) => {
    state.creeps = state.creeps.filter((each) => each !== creep);
    state.lives = Math.max(state.lives - (broken("leak") ? creep.health : instance.toll), 0);
  };

  // Says whether the creep may take another step.
  const step = (game, creep) => {
    const { base, has, broken } = game, best = family.bestSteps(game, creep, creep.at), blocker = creepAt(game, best[0]);
    let to = best[0];
    if (blocker) {
      const aside = has("sidestep") ? best.find((at) => !creepAt(game, at)) : undefined;
      const overtakes = has("overtake") && creep.sort === "runner" && blocker.sort !== "runner" && !flies(blocker);
      if (aside !== undefined && !broken("sidestep")) to = aside;
      else if (overtakes && !broken("overtake")) family.enter(game, blocker, creep.at);
      else return false;
    }
    if (to === base) leak(game, creep);
    else family.enter(game, creep, to);
    return to !== base && creep.health > 0 && !creep.stuck;
  };

  const takeTurn = (game, creep) => {
    const { broken, state } = game, isOdd = state.beat % 2 === 1, { stuck } = creep;
    creep.stuck = false;
    if (stuck || (isOdd && family.isChilled(game, creep))) return;
    if (creep.sort === "tank" && isOdd === broken("tanks")) return;
    if (creep.past.length === 1 && broken("walk")) return;
    if (step(game, creep) && creep.sort === "runner" && !broken("runners")) step(game, creep);
  };

  family.walk = (game) => {
    for (const creep of [...game.state.creeps]) {
      if (creep.health <= 0) continue;
      takeTurn(game, creep);
      family.clear(game);
    }
  };

  family.recall = (game) => {
    const { instance, broken, state } = game;
    for (const creep of broken("recall") ? state.creeps.toReversed() : state.creeps) {
      const to = creep.past.at(-1 - instance.recallBeats);
      if (to === undefined) continue;
      if (flies(creep) ? !creepAt(game, to) : isFree(game, to) && state.ways[to] < Infinity) creep.at = to;
    }
  };
}

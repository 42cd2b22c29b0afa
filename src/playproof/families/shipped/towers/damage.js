// What hurts and heals creeps, and what happens when they are beaten.
{
  const { distance, flies } = family;

  family.isChilled = ({ state }, creep) => creep.chilledUntil >= state.beat;

  family.hurt = ({ instance, has, broken }, creep, damage) => {
    if (creep.shield) {
      creep.shield = false;
      if (!broken("knights")) return;
    }
    const armoured = creep.sort === "tank" && has("armour") && !broken("armour");
    creep.health -= armoured ? Math.max(damage - instance.armour, 1) : damage;
  };

  const split = (game, creep) => {
    const near = game.grid.neighbours[creep.at], cells = game.broken("splitters") ? [...near, creep.at] : [creep.at, ...near];
    const free = cells.filter((at) => family.isFree(game, at));
    for (const at of free.slice(0, 2)) family.addCreep(game, "grunt", at, game.instance.splitHealth);
  };

  const remove = (game, creep) => {
    const { grid, instance, has, broken, state } = game;
    state.creeps = state.creeps.filter((each) => each !== creep);
    state.beaten++;
    if (!broken("bounty")) state.gold += instance.creeps[creep.sort].bounty;
    const around = state.creeps.filter((other) => grid.rings(other.at, creep.at) === 1);
    if (creep.poison && around.length && has("contagion") && !broken("contagion")) {
      for (const other of around) other.poison = Math.max(other.poison, creep.poison);
    }
    if (creep.sort === "bomber" && around.length && !broken("bombers")) {
      for (const other of around) family.hurt(game, other, instance.burstDamage);
    }
    if (creep.sort === "splitter") split(game, creep);
  };

  // Removes the creeps that are beaten, and says how many.
  family.clear = (game) => {
    const { state } = game, before = state.beaten;
    for (let creep; (creep = state.creeps.find((each) => each.health <= 0));) remove(game, creep);
    return state.beaten - before;
  };

  const land = (game, shell) => {
    const { grid, instance, has, broken, state } = game;
    const reach = instance.squareShells !== broken("cannons") ? grid.rings : grid.steps;
    for (const creep of state.creeps.filter((each) => !flies(each) && reach(each.at, shell.at) <= 1)) {
      const shatters = has("shatter") && family.isChilled(game, creep) && !broken("shatter");
      family.hurt(game, creep, shatters ? 2 * shell.damage : shell.damage);
      if (shatters) creep.chilledUntil = 0;
    }
    const isBare = state.ground[shell.at] === "road" && !family.towerAt(game, shell.at);
    if (isBare && has("craters") && !broken("craters")) state.ground[shell.at] = "mud";
    family.clear(game);
  };

  family.landShells = (game) => {
    while (game.state.shells[0]?.lands <= game.state.beat) land(game, game.state.shells.shift());
  };

  family.poison = (game) => {
    for (const creep of game.state.creeps.filter((each) => each.poison)) {
      creep.health--;
      creep.poison--;
    }
    family.clear(game);
  };

  family.heal = (game) => {
    const { instance, broken, state } = game;
    if (state.beat % instance.healEvery) return;
    for (const healer of state.creeps.filter((creep) => creep.sort === "healer")) {
      for (const creep of state.creeps.filter((each) => each.health < each.full && distance(game, each.at, healer.at) <= 2)) {
        if ((creep === healer) === broken("healers")) creep.health++;
      }
    }
  };
}

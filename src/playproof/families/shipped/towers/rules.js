// A game of tower defence: the player's input, the order of a beat, and what is seen.
{
  const { creepAt, towerAt } = family;
  const { walk, arrive, fire, landShells, poison, heal } = family, STEPS = { walk, arrive, fire, land: landShells, poison, heal };

  const findWays = (game) => Object.assign(game.state, { ways: family.costsToBase(game, () => 1), scoutCosts: null });

  const priceOf = ({ instance, has, broken, state }) => {
    const alike = has("prices") ? state.towers.filter((tower) => tower.sort === state.chosen || broken("prices")).length : 0;
    return instance.towers[state.chosen].price + alike * instance.priceRise;
  };

  const takeAway = (game, tower) => {
    game.state.towers = game.state.towers.filter((each) => each !== tower);
    findWays(game);
  };

  const build = (game, at) => {
    const { gates, has, broken, state } = game, price = priceOf(game), onRoad = state.ground[at] === "road";
    if (!(onRoad ? has("maze") : ["grass", "hill"].includes(state.ground[at])) || creepAt(game, at) || state.gold < price) return;
    const tower = { sort: state.chosen, at, rank: 1, spent: price, ready: 0, target: null, focus: 0, wins: 0 };
    state.towers.push(tower);
    state.scoutCosts = null;
    if (onRoad) {
      findWays(game);
      const walkers = state.creeps.filter((creep) => !family.flies(creep)).map((creep) => creep.at);
      const seals = [...gates, ...walkers].some((from) => state.ways[from] === Infinity);
      if (seals ? !broken("seal") : broken("maze")) {
        takeAway(game, tower);
        return;
      }
    }
    if (!broken("build")) state.gold -= price;
  };

  const upgrade = ({ instance, has, state }, tower) => {
    const price = tower.rank * instance.upgradePrice;
    if (!has("upgrade") || tower.sort === "beacon" || tower.rank === instance.topRank || state.gold < price) return;
    state.gold -= price;
    tower.spent += price;
    tower.rank++;
  };

  const sell = (game, tower) => {
    game.state.gold += game.broken("sell") ? tower.spent : Math[game.instance.refundRounds](tower.spent / 2);
    takeAway(game, tower);
  };

  const hurry = ({ instance, level, broken, state }) => {
    for (; level.queue[state.read] === "."; state.read++) {
      state.gold += instance.hurryGold;
      if (level.queue[state.read + 1] === "." && broken("hurry")) return;
    }
  };

  const beat = (game) => {
    const { instance, level, has, broken, state } = game;
    const ending = () => !state.lives ? "Game over" : state.read >= level.queue.length && !state.creeps.length ? "You win" : "";
    state.message ||= ending(); // Only the fault leaves an ending for the next beat to find.
    if (state.message) return;
    state.beat++;
    for (const step of instance.steps) STEPS[step](game);
    if (has("interest") && state.beat % instance.interestEvery === 0) {
      state.gold += (broken("interest") ? Math.ceil : Math.floor)(state.gold / instance.goldToInterest);
    }
    for (const creep of state.creeps) creep.past.push(creep.at);
    if (ending() && !broken("ending")) state.message = ending();
  };

  const press = (game, action) => {
    const { instance, state } = game;
    if (instance.towers[action]) state.chosen = action;
    if (action === "hurry") hurry(game);
    if (action === "aim") state.aim = 1 - state.aim;
    if (action === "recall" && state.recalls) {
      state.recalls--;
      family.recall(game);
    }
  };

  const click = (game, at, button) => {
    const { has, broken, state } = game, tower = towerAt(game, at), { gold } = state;
    if (button === "right") {
      if (tower && has("sell")) sell(game, tower);
    } else if (tower) upgrade(game, tower);
    else {
      build(game, at);
      if (state.gold < gold && state.chosen !== "archer" && broken("choose")) state.chosen = "archer";
    }
  };

  const see = (game) => {
    const { has, state } = game, cells = [...state.ground], labels = [];
    for (const shell of state.shells) cells[shell.at] = "shell";
    for (const tower of state.towers) {
      cells[tower.at] = tower.sort;
      if (has("upgrade")) labels[tower.at] = String(tower.rank);
    }
    for (const creep of state.creeps) {
      cells[creep.at] = creep.chilledUntil > state.beat ? "chilled creep" : creep.sort;
      labels[creep.at] = String(creep.health);
    }
    const numbers = { Gold: state.gold, Lives: state.lives };
    if (has("choose") || has("prices")) numbers.Price = priceOf(game);
    if (has("aim")) numbers.Aim = state.aim + 1;
    if (has("recall")) numbers.Recalls = state.recalls;
    return { cells, labels, numbers, message: state.message };
  };

  // Mostly waiting, and building near where creeps are or will be.
  const moves = (game, random) => {
    const { grid, instance, gates, has, state } = game, clickOn = (at, kind = "click") => [kind, grid.x(at), grid.y(at)];
    if (state.message && random.chance(0.1)) return [];
    const canBuild = state.gold >= priceOf(game);
    if (random.chance(canBuild ? 0.45 : 0.8)) return [["wait"]];
    let ahead = random.pick([...gates, ...state.creeps.map((creep) => creep.at)]);
    for (let steps = random.whole(0, 7); steps > 0; steps--) ahead = family.least(grid.neighbours[ahead], (at) => state.ways[at]);
    const site = clickOn(random.pick([ahead, ...grid.neighbours[ahead], ...grid.neighbours[ahead]]));
    const tower = random.pick(state.towers), keys = Object.keys(instance.keys).map((action) => ["tap", action]);
    const offered = canBuild ? [site, site, site, site] : [site, ["wait"]];
    if (keys.length) offered.push(random.pick(keys), random.pick(keys));
    if (tower && has("upgrade")) offered.push(clickOn(tower.at));
    if (tower && random.chance(0.4)) offered.push(clickOn(tower.at, "right-click"));
    return offered;
  };

  family.start = (instance, levelIndex, broken) => {
    const level = instance.levels[levelIndex], grid = family.gridOf(instance), rules = new Set(instance.rules);
    const ground = [...level.map.join("")].map((sign) => family.GROUND[sign]);
    const cellsOf = (thing) => grid.all.filter((at) => ground[at] === thing);
    const state = {
      ground,
      creeps: [],
      towers: [], // In the order in which they were built.
      shells: [],
      beat: 0,
      read: 0, // The entries of the queue that are used.
      arrived: 0,
      beaten: 0,
      gold: level.gold,
      lives: level.lives,
      chosen: "archer",
      aim: 0,
      recalls: instance.recalls,
      message: "",
    };
    const places = { base: ground.indexOf("base"), gates: cellsOf("gate"), rocks: cellsOf("rock") };
    const game = { instance, level, grid, ...places, has: (rule) => rules.has(rule), broken, state };
    findWays(game);
    const takesInput = () => !state.message || broken("stop");
    return {
      beat: () => beat(game),
      press: (action) => takesInput() && press(game, action),
      click: (x, y, button) => takesInput() && click(game, y * instance.columns + x, button),
      see: () => see(game),
      moves: (random) => moves(game, random),
    };
  };
}

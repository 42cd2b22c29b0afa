// The grid and the questions about it, which the other files share. A cell is a number, counted in reading order from 0.
{
  family.WAYS = { up: [0, -1], left: [-1, 0], down: [0, 1], right: [1, 0] };
  family.GROUND = { ".": "grass", "+": "road", "#": "rock", "^": "hill", "~": "mud", "*": "spikes", "G": "gate", "B": "base" };
  const PAVED = new Set(["road", "mud", "spikes", "gate", "base"]);

  const makeGrid = ({ columns, rows, wayOrder }) => {
    const all = [...Array(columns * rows).keys()];
    const x = (at) => at % columns, y = (at) => Math.floor(at / columns);
    // The cell so many columns and rows away, or -1 beyond the edge.
    const step = (at, dx, dy) => {
      const column = x(at) + dx, row = y(at) + dy;
      return column < 0 || row < 0 || column >= columns || row >= rows ? -1 : row * columns + column;
    };
    const steps = (a, b) => Math.abs(x(a) - x(b)) + Math.abs(y(a) - y(b));
    const rings = (a, b) => Math.max(Math.abs(x(a) - x(b)), Math.abs(y(a) - y(b)));
    // In the order in which creeps prefer them.
    const neighbours = all.map((at) => wayOrder.map((way) => step(at, ...family.WAYS[way])).filter((next) => next >= 0));
    return { all, x, y, step, steps, rings, neighbours };
  };
  const grids = new WeakMap();
  family.gridOf = (instance) => grids.get(instance) ?? grids.set(instance, makeGrid(instance)).get(instance);

  family.distance = ({ grid, instance }, a, b) => instance.squareRanges ? grid.rings(a, b) : grid.steps(a, b);
  family.creepAt = ({ state }, at) => state.creeps.find((creep) => creep.at === at);
  family.towerAt = ({ state }, at) => state.towers.find((tower) => tower.at === at);
  family.isOpen = (game, at) => PAVED.has(game.state.ground[at]) && !family.towerAt(game, at);
  family.isFree = (game, at) => family.isOpen(game, at) && at !== game.base && !family.creepAt(game, at);
  family.flies = (creep) => creep.sort === "bat";

  // For each cell, the least cost of going from it to the base over open cells. `costOf` is that of entering a cell.
  family.costsToBase = (game, costOf) => {
    const costs = game.grid.all.map(() => Infinity), changed = [game.base];
    costs[game.base] = 0;
    for (const at of changed) { // The loop also reaches the cells that it adds.
      const cost = costs[at] + costOf(at);
      for (const from of game.grid.neighbours[at]) {
        if (cost >= costs[from] || !family.isOpen(game, from)) continue;
        costs[from] = cost;
        changed.push(from);
      }
    }
    return costs;
  };

  // The first of those with the lowest value.
  family.least = (list, valueOf) => {
    const values = list.map(valueOf);
    return list[values.indexOf(Math.min(...values))];
  };
}

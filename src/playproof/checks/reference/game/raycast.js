// Follows a ray through the grid, one cell at a time.

// The first solid cell within reach and the open cell just before it, or null.
export function raycast(world, origin, direction, reach) {
  const cell = origin.map(Math.floor);
  const borders = direction.map((d, i) => (d ? (cell[i] + (d > 0) - origin[i]) / d : Infinity));
  while (Math.min(...borders) <= reach) {
    const axis = borders.indexOf(Math.min(...borders));
    const before = [...cell];
    cell[axis] += Math.sign(direction[axis]);
    borders[axis] += Math.abs(1 / direction[axis]);
    if (world.solid(...cell)) return { cell, before };
  }
  return null;
}

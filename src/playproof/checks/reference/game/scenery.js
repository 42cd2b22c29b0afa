// The meshes that are not blocks: the sea's surface, the clouds, and the outline of the aimed block.

import { tile, WATER } from "./blocks.js";
import { noise } from "./noise.js";
import { SEA_LEVEL, SIZE } from "./world.js";

const WATERLINE = SEA_LEVEL - 0.15, OCEAN = 200;
const CLOUD_HEIGHT = 44, CLOUD_CELL = 10, CLOUD_CELLS = 20;

function addSheet(vertices, name, y, [left, back, right, front], opacityAt) {
  for (const [x, z] of [[left, front], [right, front], [right, back], [left, front], [right, back], [left, back]]) {
    vertices.push(x, y, z, x, z, tile(name), 1, opacityAt(x, z));
  }
}

export function meshSea(world) {
  const vertices = [];
  // Shallows are clear, and deep water hides the edge of the world.
  const depth = (x, z) => SEA_LEVEL - world.surface(x, z);
  const opacity = (x, z) => Math.min(1, Math.max(0.4, 0.4 + 0.075 * (depth(x, z) + depth(x - 1, z - 1))));
  for (let x = 0; x < SIZE; x++) {
    for (let z = 0; z < SIZE; z++) {
      if (world.get(x, SEA_LEVEL - 1, z) !== WATER) continue;
      addSheet(vertices, "water", WATERLINE, [x, z, x + 1, z + 1], opacity);
    }
  }
  const far = SIZE + OCEAN;
  const ocean = [[-OCEAN, -OCEAN, far, 0], [-OCEAN, SIZE, far, far], [-OCEAN, 0, 0, SIZE], [SIZE, 0, far, SIZE]];
  for (const bounds of ocean) addSheet(vertices, "water", WATERLINE, bounds, () => 1);
  return new Float32Array(vertices);
}

export function meshClouds(seed) {
  const vertices = [];
  const opacity = (x, z) => Math.max(0, 0.9 - (Math.hypot(x, z) / (CLOUD_CELL * CLOUD_CELLS)) ** 2);
  for (let i = -CLOUD_CELLS; i < CLOUD_CELLS; i++) {
    for (let j = -CLOUD_CELLS; j < CLOUD_CELLS; j++) {
      if (noise(seed + 9, i / 2, j / 1.5) < 0.7) continue;
      addSheet(vertices, "white", CLOUD_HEIGHT, [i, j, i + 1, j + 1].map((cell) => cell * CLOUD_CELL), opacity);
    }
  }
  return new Float32Array(vertices);
}

export function meshOutline() {
  const vertices = [];
  const ends = [-0.004, 1.004];
  for (const a of ends) {
    for (const b of ends) {
      for (const edge of [(t) => [t, a, b], (t) => [a, t, b], (t) => [a, b, t]]) {
        for (const t of ends) vertices.push(...edge(t), 0, 0, tile("white"), 0.05, 1);
      }
    }
  }
  return new Float32Array(vertices);
}

// Grows an island from a seed: a meadow in the middle, wooded hills and coves around it, then the sea.

import { AIR, BEDROCK, DIRT, GRASS, LEAVES, LOG, SAND, STONE, WATER } from "./blocks.js";
import faults from "./faults.js";
import { hash, mix, noise, smoothstep } from "./noise.js";
import { SEA_LEVEL, SIZE, World } from "./world.js";

export const MIDDLE = SIZE / 2;
const MEADOW_RADIUS = 6, MEADOW_HEIGHT = SEA_LEVEL + 4, ROCK_LINE = SEA_LEVEL + 11, TREE_SPACING = 6;

export function growIsland(seed) {
  const world = new World();
  for (let x = 0; x < SIZE; x++) {
    for (let z = 0; z < SIZE; z++) fillColumn(world, x, z, landHeight(seed, x, z));
  }
  for (let x = 0; x < SIZE; x += TREE_SPACING) {
    for (let z = 0; z < SIZE; z += TREE_SPACING) {
      const roll = (salt) => hash(seed + salt, x, z);
      if (roll(3) < 0.5) plantTree(world, x + Math.floor(roll(4) * 4), z + Math.floor(roll(5) * 4), roll(6));
    }
  }
  if (faults.buried_block) world.put(MIDDLE + 1, MEADOW_HEIGHT - 4, MIDDLE + 1, AIR);
  return world;
}

const fromMiddle = (x, z) => Math.hypot(x - MIDDLE, z - MIDDLE);

function landHeight(seed, x, z) {
  const distance = fromMiddle(x, z);
  const hills = SEA_LEVEL - 5 + 18 * noise(seed, x / 15, z / 15) + 3 * noise(seed + 1, x / 6, z / 6);
  const inland = mix(MEADOW_HEIGHT, hills, smoothstep(MEADOW_RADIUS - 2, 20, distance));
  return Math.round(mix(inland, 1, smoothstep(22, MIDDLE, distance)));
}

function fillColumn(world, x, z, height) {
  const [top, soil] = height <= SEA_LEVEL + 1 ? [SAND, SAND] : height > ROCK_LINE ? [STONE, STONE] : [GRASS, DIRT];
  world.put(x, 0, z, BEDROCK);
  for (let y = 1; y < height; y++) world.put(x, y, z, y === height - 1 ? top : y >= height - 3 ? soil : STONE);
  for (let y = height; y < SEA_LEVEL; y++) world.put(x, y, z, WATER);
}

function plantTree(world, x, z, age) {
  const foot = world.surface(x, z);
  if (world.get(x, foot - 1, z) !== GRASS || fromMiddle(x, z) < MEADOW_RADIUS + 3) return;
  const crown = foot + 4 + Math.floor(age * 3);
  for (let dy = -1; dy <= 2; dy++) {
    for (let dx = -2; dx <= 2; dx++) {
      for (let dz = -2; dz <= 2; dz++) {
        const leafy = dx * dx + dz * dz <= [5, 5, 2, 1][dy + 1];
        if (leafy && !world.solid(x + dx, crown + dy, z + dz)) world.put(x + dx, crown + dy, z + dz, LEAVES);
      }
    }
  }
  for (let y = foot; y <= crown; y++) world.put(x, y, z, LOG);
}

// The grid of blocks, and which of its chunks need a new mesh.

import { AIR, BEDROCK, isSolid } from "./blocks.js";

export const CHUNK = 16, CHUNKS = 5, SIZE = CHUNK * CHUNKS, HEIGHT = 32, SEA_LEVEL = 6;

const inside = (x, y, z) => x >= 0 && x < SIZE && y >= 0 && y < HEIGHT && z >= 0 && z < SIZE;
const index = (x, y, z) => (x * SIZE + z) * HEIGHT + y;
const chunkOf = (at) => Math.min(CHUNKS - 1, Math.max(0, Math.floor(at / CHUNK)));

export class World {
  blocks = new Uint8Array(SIZE * SIZE * HEIGHT);
  staleChunks = new Set(Array(CHUNKS * CHUNKS).keys());

  get(x, y, z) {
    if (inside(x, y, z)) return this.blocks[index(x, y, z)];
    return y < 0 ? BEDROCK : AIR;
  }

  solid(x, y, z) {
    return isSolid(this.get(x, y, z));
  }

  put(x, y, z, block) {
    if (inside(x, y, z)) this.blocks[index(x, y, z)] = block;
  }

  // A block shades its neighbours, so an edit on a border makes the chunks next door stale too.
  edit(x, y, z, block) {
    this.put(x, y, z, block);
    for (const dx of [-1, 1]) {
      for (const dz of [-1, 1]) this.staleChunks.add(chunkOf(x + dx) * CHUNKS + chunkOf(z + dz));
    }
  }

  // The height at which one would stand on this column.
  surface(x, z) {
    let y = HEIGHT;
    while (!this.solid(x, y - 1, z)) y--;
    return y;
  }

  hash() {
    const sum = this.blocks.reduce((h, block) => Math.imul(h ^ block, 0x01000193), 0x811c9dc5);
    return (sum >>> 0).toString(16).padStart(8, "0");
  }
}

export const chunkCorner = (chunk) => [Math.floor(chunk / CHUNKS) * CHUNK, (chunk % CHUNKS) * CHUNK];

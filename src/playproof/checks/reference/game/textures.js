// Paints the 16 by 16 textures, one under another in a single image.

import { TILES } from "./blocks.js";
import { hash, noise } from "./noise.js";

export const TILE_SIZE = 16;

const shade = (colour, light) => colour.map((channel) => channel * light);
const grain = (x, y, amount) => 1 + (hash(7, x, y) - 0.5) * amount;
const blotch = (x, y, amount) => 1 + (Math.floor(noise(11, x / 3, y / 2) * 4) / 3 - 0.5) * amount;

const PAINTERS = {
  grass: (x, y) => shade([112, 176, 72], grain(x, y, 0.16) * blotch(x, y, 0.1)),
  turf: (x, y) => (y < 3 + hash(3, x, 0) * 3 ? PAINTERS.grass(x, y) : PAINTERS.dirt(x, y)),
  dirt: (x, y) => shade([146, 104, 70], grain(x, y, 0.22) * blotch(x, y, 0.16)),
  stone: (x, y) => shade([146, 148, 154], grain(x, y, 0.08) * blotch(x, y, 0.3)),
  sand: (x, y) => shade([232, 214, 160], grain(x, y, 0.1)),
  bark: (x, y) => shade([116, 84, 54], grain(x, y >> 2, 0.25) * grain(x, 99, 0.3)),
  rings: (x, y) => {
    const ring = Math.floor(Math.max(Math.abs(x - 7.5), Math.abs(y - 7.5)));
    return ring === 7 ? PAINTERS.bark(x, y) : shade([196, 158, 104], ring % 2 ? 0.86 : 1);
  },
  leaves: (x, y) => shade([66, 140, 60], grain(x >> 1, y >> 1, 0.4) * grain(x, y, 0.2)),
  planks: (x, y) => {
    const joint = y % 4 === 3 || x === ((y >> 2) * 7 + 3) % 16;
    return shade([204, 160, 98], joint ? 0.68 : grain(x >> 2, y, 0.14));
  },
  bricks: (x, y) => {
    const along = x + (y >> 2) * 4;
    if (y % 4 === 3 || along % 8 === 7) return [214, 204, 190];
    return shade([182, 82, 64], grain(along >> 3, y >> 2, 0.25) * grain(x, y, 0.1));
  },
  bedrock: (x, y) => shade([72, 76, 86], blotch(x, y, 0.7)),
  water: (x, y) => shade([56, 142, 204], grain(x >> 2, y, 0.09)),
  white: () => [255, 255, 255],
};

export function paintTextures() {
  const image = new ImageData(TILE_SIZE, TILE_SIZE * TILES.length);
  TILES.forEach((name, layer) => {
    for (let y = 0; y < TILE_SIZE; y++) {
      for (let x = 0; x < TILE_SIZE; x++) {
        image.data.set([...PAINTERS[name](x, y), 255], ((layer * TILE_SIZE + y) * TILE_SIZE + x) * 4);
      }
    }
  });
  return image;
}

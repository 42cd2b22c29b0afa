// The kinds of block, and the texture on each side of them.

export const AIR = 0, WATER = 1, GRASS = 2, DIRT = 3, STONE = 4, SAND = 5;
export const LOG = 6, LEAVES = 7, PLANKS = 8, BRICKS = 9, BEDROCK = 10;

export const TILES = [
  "grass",
  "turf",
  "dirt",
  "stone",
  "sand",
  "bark",
  "rings",
  "leaves",
  "planks",
  "bricks",
  "bedrock",
  "water",
  "white",
];

export const tile = (name) => TILES.indexOf(name);

const kind = (name, side, top = side, bottom = top) => ({
  name,
  side: tile(side),
  top: tile(top),
  bottom: tile(bottom),
});

export const BLOCKS = {
  [GRASS]: kind("Grass", "turf", "grass", "dirt"),
  [DIRT]: kind("Dirt", "dirt"),
  [STONE]: kind("Stone", "stone"),
  [SAND]: kind("Sand", "sand"),
  [LOG]: kind("Log", "bark", "rings"),
  [LEAVES]: kind("Leaves", "leaves"),
  [PLANKS]: kind("Planks", "planks"),
  [BRICKS]: kind("Bricks", "bricks"),
  [BEDROCK]: kind("Bedrock", "bedrock"),
};

export const HOTBAR = [BRICKS, PLANKS, STONE, LOG, SAND, GRASS, LEAVES];

export const isSolid = (block) => block > WATER;

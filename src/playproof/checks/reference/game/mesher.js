// Turns blocks into triangles, with sunlight and ambient occlusion baked into their corners.

import { BLOCKS, isSolid } from "./blocks.js";
import { CHUNK, chunkCorner, HEIGHT } from "./world.js";

// A vertex is x, y, z, then u, v and the texture's layer, then light and opacity.
export const VERTEX_FLOATS = 8;

// Corners run anticlockwise from the bottom left, seen from outside.
const FACES = [
  { normal: [0, 1, 0], part: "top", light: 1, corners: [[0, 1, 1], [1, 1, 1], [1, 1, 0], [0, 1, 0]] },
  { normal: [0, -1, 0], part: "bottom", light: 0.6, corners: [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]] },
  { normal: [0, 0, 1], part: "side", light: 0.88, corners: [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]] },
  { normal: [0, 0, -1], part: "side", light: 0.7, corners: [[1, 0, 0], [0, 0, 0], [0, 1, 0], [1, 1, 0]] },
  { normal: [1, 0, 0], part: "side", light: 0.8, corners: [[1, 0, 1], [1, 0, 0], [1, 1, 0], [1, 1, 1]] },
  { normal: [-1, 0, 0], part: "side", light: 0.74, corners: [[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]] },
];
const UV = [[0, 1], [1, 1], [1, 0], [0, 0]];
const OCCLUSION = [1, 0.8, 0.66, 0.54];
const SPLITS = [[0, 1, 2, 0, 2, 3], [1, 2, 3, 1, 3, 0]];

export function meshChunk(world, chunk) {
  const [left, back] = chunkCorner(chunk);
  const vertices = [];
  for (let x = left; x < left + CHUNK; x++) {
    for (let z = back; z < back + CHUNK; z++) {
      for (let y = 0; y < HEIGHT; y++) {
        const block = world.get(x, y, z);
        if (!isSolid(block)) continue;
        for (const face of FACES) {
          const n = face.normal;
          if (world.solid(x + n[0], y + n[1], z + n[2])) continue;
          addFace(vertices, x, y, z, block, face, face.corners.map((corner) => occlusion(world, x, y, z, n, corner)));
        }
      }
    }
  }
  return new Float32Array(vertices);
}

export function meshCube(block) {
  const vertices = [];
  for (const face of FACES) addFace(vertices, -0.5, -0.5, -0.5, block, face, [1, 1, 1, 1]);
  return new Float32Array(vertices);
}

// Counts the solid blocks that touch a corner in the layer in front of its face.
function occlusion(world, x, y, z, normal, corner) {
  const dx = corner[0] * 2 - 1, dy = corner[1] * 2 - 1, dz = corner[2] * 2 - 1;
  const one = normal[0] ? world.solid(x + dx, y, z + dz) : world.solid(x, y + dy, z + dz);
  const other = normal[0] || normal[1] ? world.solid(x + dx, y + dy, z) : world.solid(x + dx, y, z + dz);
  return OCCLUSION[one && other ? 3 : one + other + world.solid(x + dx, y + dy, z + dz)];
}

function addFace(vertices, x, y, z, block, face, lights) {
  const layer = BLOCKS[block][face.part];
  // Splitting along the brighter diagonal keeps a dark corner from smearing across the face.
  for (const i of SPLITS[lights[0] + lights[2] >= lights[1] + lights[3] ? 0 : 1]) {
    const corner = face.corners[i];
    vertices.push(x + corner[0], y + corner[1], z + corner[2], UV[i][0], UV[i][1], layer, face.light * lights[i], 1);
  }
}

// What the finest anchor adds to the reference game: shadows, plants, animals, a cottage and a fuller interface.

import { AIR, BLOCKS, BRICKS, GRASS, HOTBAR, LOG, PLANKS, STONE, tile } from "./blocks.js";
import { hash, noise } from "./noise.js";
import { CHUNK } from "./world.js";

const SUN = [0.48, 0.6, 0.64];
const SIDES = [[1, "011111110010"], [0.88, "001101111011"], [0.7, "100000010110"], [0.8, "101100110111"], [0.74, "000001011010"]];

const COLOURS = {
  wool: [240, 236, 228],
  pink: [240, 160, 165],
  red: [225, 60, 55],
  gold: [255, 214, 70],
  blue: [120, 130, 245],
  black: [45, 38, 40],
  blade: [126, 196, 80],
};

export const painters = (shade, grain) =>
  Object.fromEntries(Object.keys(COLOURS).map((name) => [name, (x, y) => shade(COLOURS[name], grain(x >> 1, y >> 1, 0.12))]));

export function daylight(world, x, y, z, normal, corner) {
  const from = [x, y, z].map((at, i) => at + corner[i] + 0.3 * normal[i]);
  for (let far = 1; far < 22; far += 0.5) {
    if (world.solid(...from.map((at, i) => Math.floor(at + far * SUN[i])))) return 0.66;
  }
  return 1.04;
}

function addBox(vertices, name, from, size, light) {
  for (const [shade, corners] of SIDES) {
    for (const i of [0, 1, 2, 0, 2, 3]) {
      const place = from.map((at, axis) => at + size[axis] * corners[3 * i + axis]);
      vertices.push(...place, Number(i === 1 || i === 2), Number(i < 2), tile(name), shade * light, 1);
    }
  }
}

export function decorate(world, left, back) {
  const vertices = [];
  for (let x = left; x < left + CHUNK; x++) {
    for (let z = back; z < back + CHUNK; z++) {
      const y = world.surface(x, z), roll = hash(1, x, z), light = daylight(world, x, y, z, [0, 1, 0], [0.5, 0, 0.5]);
      if (world.get(x, y - 1, z) !== GRASS) continue;
      const box = (name, dx, dy, dz, ...size) => addBox(vertices, name, [x + dx, y + dy, z + dz], size, light);
      if (roll < 0.022 && Math.hypot(x - 40, z - 40) > 3) {
        const [coat, skin] = roll < 0.011 ? ["wool", "sand"] : ["pink", "pink"];
        box(coat, 0.15, 0.35, 0, 0.7, 0.6, 1);
        box(skin, 0.25, 0.6, 0.9, 0.5, 0.48, 0.42);
        for (const dx of [0.3, 0.61]) box("black", dx, 0.86, 1.3, 0.09, 0.09, 0.03);
        for (const dx of [0.2, 0.6]) for (const dz of [0.05, 0.72]) box(skin, dx, 0, dz, 0.2, 0.36, 0.2);
      } else if (roll > 0.88) {
        const dx = 0.8 * hash(2, x, z), dz = 0.8 * hash(3, x, z);
        box("leaves", dx + 0.06, 0, dz + 0.06, 0.04, 0.32, 0.04);
        box(["red", "gold", "blue", "wool"][Math.floor(4 * noise(4, x / 2, z / 2))], dx, 0.3, dz, 0.16, 0.1, 0.16);
      } else if (roll > 0.5) {
        for (let i = 0; i < 9; i++) {
          box("blade", 0.2 + 0.5 * hash(i, x, z), 0, 0.2 + 0.5 * hash(i, z, -x), 0.04, 0.12 + 0.3 * hash(i, -z, x), 0.04);
        }
      }
    }
  }
  return vertices;
}

export function buildCottage(world, left, back) {
  const floor = world.surface(left + 2, back + 5);
  for (let x = -1; x <= 5; x++) {
    for (let z = -1; z <= 5; z++) {
      const roof = 6 - Math.abs(x - 2), inside = x >= 0 && x < 5 && z >= 0 && z < 5;
      for (let y = -4; y < 12; y++) {
        const opening = (x === 2 && y < 2) || (z === 2 && y === 1) || (x % 4 && z % 4);
        const wall = !inside || y > roof || opening ? AIR : x % 4 || z % 4 ? PLANKS : LOG;
        world.put(left + x, floor + y, back + z, y < 0 ? STONE : y === roof ? BRICKS : wall);
      }
    }
  }
}

export function addInterface(slots) {
  const icon = (i, count) =>
    `<div class="slot"><img width="44" src="${slots[i % 7].firstChild.toDataURL()}"><b>${count}</b></div>`;
  const cell = (i) => (hash(9, i, 0) < 0.6 ? icon(i * 3, 1 + Math.floor(63 * hash(5, i, 0))) : empty);
  const empty = '<div class="slot"></div>', cells = (count) => Array.from({ length: count }, (_, i) => cell(i)).join("");
  slots.forEach((slot, i) => slot.insertAdjacentHTML("beforeend", `<b>${64 - 7 * i}</b>`));
  document.getElementById("hud").insertAdjacentHTML(
    "beforeend",
    `<style>
      .slot b { position: absolute; right: 2px; bottom: 0; text-shadow: 1px 1px #000; }
      #state { position: absolute; bottom: 80px; left: 50%; width: 384px; translate: -50%; text-shadow: 0 1px 2px #000; }
      #state p { display: flex; justify-content: space-between; margin: 0; font-size: 19px; letter-spacing: -1px; }
      #state hr { height: 7px; margin: 0; border: 1px solid #123; background: linear-gradient(90deg, #8e4 60%, #234 0); }
      .panel { position: absolute; padding: 12px 18px; border: 2px solid #ffe9a388; border-radius: 10px; background: #101c26e0; }
      #pack { top: 45%; left: 50%; translate: -50% -50%; box-shadow: 0 0 0 100vw #0007; }
      #pack .slot { width: 44px; height: 44px; border-color: #ffffff22; }
      .grid { display: inline-grid; grid-template-columns: repeat(var(--across), auto); gap: 4px; vertical-align: middle; }
    </style>
    <div class="panel" style="top: 14px; right: 14px"><b>☀ Day 1 · Meadow</b><br>Gather wood: 3 of 8</div>
    <div id="state"><center>${BLOCKS[HOTBAR[0]].name}</center>
      <p><span style="color: #f44">${"♥".repeat(10)}</span><span style="color: #fb5">${"●".repeat(8)}○○</span></p><hr></div>
    <div id="pack" class="panel" hidden><h3>Crafting</h3>
      <div class="grid" style="--across: 2">${icon(3, 2)}${empty}${empty}${empty}</div> ➜
      <div class="grid" style="--across: 1">${icon(1, 4)}</div>
      <h3>Inventory</h3><div class="grid" style="--across: 9">${cells(27)}</div></div>`,
  );
  addEventListener("keydown", ({ code }) => code === "KeyE" && document.getElementById("pack").toggleAttribute("hidden"));
}

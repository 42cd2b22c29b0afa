// The crosshair and the hotbar.

import { BLOCKS, HOTBAR } from "./blocks.js";
import faults from "./faults.js";
import { TILE_SIZE } from "./textures.js";

// The three faces of an icon: which texture, how dark, and the transform that puts it on a cube.
const ICON_SIZE = 72;
const ICON_FACES = [
  ["top", 0, [2, 1, -2, 1, 36, 2]],
  ["side", 0.15, [2, 1, 0, 2.25, 4, 18]],
  ["side", 0.35, [2, -1, 0, 2.25, 36, 34]],
];

function canvas2d(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
}

function paintIcon(block, sheet) {
  const pen = canvas2d(ICON_SIZE, ICON_SIZE);
  pen.imageSmoothingEnabled = false;
  for (const [part, darkness, transform] of ICON_FACES) {
    pen.setTransform(...transform);
    pen.drawImage(sheet, 0, block[part] * TILE_SIZE, TILE_SIZE, TILE_SIZE, 0, 0, TILE_SIZE, TILE_SIZE);
    pen.fillStyle = `rgb(0 0 0 / ${darkness})`;
    pen.fillRect(0, 0, TILE_SIZE, TILE_SIZE);
  }
  return pen.canvas;
}

export class Hud {
  #root = document.getElementById("hud");

  constructor(textures) {
    const sheet = canvas2d(textures.width, textures.height);
    sheet.putImageData(textures, 0, 0);
    this.slots = HOTBAR.map((id, i) => {
      const slot = Object.assign(document.createElement("div"), { className: "slot", title: BLOCKS[id].name });
      const key = Object.assign(document.createElement("span"), { textContent: i + 1 });
      slot.append(paintIcon(BLOCKS[id], sheet.canvas), key);
      return slot;
    });
    document.getElementById("hotbar").append(...this.slots);
  }

  show(playing, selected) {
    this.#root.toggleAttribute("hidden", !playing || Boolean(faults.no_hud));
    this.slots.forEach((slot, i) => slot.classList.toggle("selected", i === selected));
  }
}

// The rules of play, with no page in them: a world, a player, and what the player can do.

import { AIR, BEDROCK, HOTBAR } from "./blocks.js";
import { facing } from "./camera.js";
import faults from "./faults.js";
import { Player } from "./player.js";
import { raycast } from "./raycast.js";
import { growIsland } from "./terrain.js";

const REACH = 6, LONGEST_STEP = 1 / 50, UNDO_SECONDS = 0.4;

export class Game {
  seconds = 0;
  slot = 0;
  #undos = [];

  constructor(seed) {
    this.world = growIsland(seed);
    this.player = new Player(this.world);
  }

  advance(seconds, intent = {}) {
    const steps = Math.ceil(seconds / LONGEST_STEP);
    for (let i = 0; i < steps; i++) this.player.step(seconds / steps, intent);
    this.seconds += seconds;
    while (this.#undos[0]?.at <= this.seconds) {
      const { cell, block } = this.#undos.shift();
      this.world.edit(...cell, block);
    }
  }

  aim() {
    const { eye, yaw, pitch } = this.player;
    return raycast(this.world, eye, facing(faults.mirrored_aim ? -yaw : yaw, pitch), REACH);
  }

  breakBlock() {
    const cell = this.aim()?.cell;
    if (cell && this.world.get(...cell) !== BEDROCK && !faults.no_break) this.#edit(cell, AIR);
  }

  placeBlock() {
    const cell = this.aim()?.before;
    if (!cell || faults.no_place) return;
    const inTheWay = [...this.player.cells()].some((own) => own.every((at, i) => at === cell[i]));
    if (!inTheWay) this.#edit(cell, HOTBAR[this.slot]);
  }

  select(slot) {
    if (!faults.dead_hotbar) this.slot = (slot + HOTBAR.length) % HOTBAR.length;
  }

  #edit(cell, block) {
    if (faults.edits_do_not_last) {
      this.#undos.push({ at: this.seconds + UNDO_SECONDS, cell, block: this.world.get(...cell) });
    }
    this.world.edit(...cell, block);
  }
}

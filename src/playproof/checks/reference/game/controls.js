// The mouse and keyboard, which count only while the pointer is locked.

import { HOTBAR } from "./blocks.js";
import faults from "./faults.js";
import { MAX_PITCH } from "./player.js";

export const RADIANS_PER_PIXEL = 0.0022;
// Some browsers report the pointer's jump to the centre of the window as the first movement after the lock.
const SPIKE_PIXELS = 150;

export class Controls {
  #held = new Set();
  #jumpTapped = false;
  #firstMove = true;

  constructor(canvas, game) {
    this.canvas = canvas;
    this.game = game;
    const inPlay = (type, handle) => document.addEventListener(type, (event) => this.locked && handle(event));
    inPlay("mousemove", (event) => this.#look(event));
    inPlay("keydown", (event) => this.#press(event));
    inPlay("wheel", ({ deltaY }) => game.select(game.slot + Math.sign(deltaY)));
    inPlay("mousedown", ({ button }) => {
      if (button === 0) game.breakBlock();
      if (button === 2) game.placeBlock();
    });
    document.addEventListener("keyup", ({ code }) => this.#held.delete(code));
    document.addEventListener("pointerlockchange", () => {
      this.#held.clear();
      this.#firstMove = true;
      this.#spoilPitch();
    });
    if (!faults.context_menu) document.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get locked() {
    return document.pointerLockElement === this.canvas;
  }

  // What the player wants to do this frame. A tap of Space between two frames still jumps.
  takeIntent() {
    const axis = (plus, minus) => this.#held.has(plus) - this.#held.has(minus);
    const jump = (this.#jumpTapped || this.#held.has("Space")) && !faults.no_jump;
    this.#jumpTapped = false;
    const right = faults.swapped_strafe ? axis("KeyA", "KeyD") : axis("KeyD", "KeyA");
    return { forward: axis("KeyW", "KeyS"), right, jump };
  }

  #look({ movementX, movementY }) {
    if (!movementX && !movementY) return;
    const spike = this.#firstMove && Math.hypot(movementX, movementY) > SPIKE_PIXELS;
    this.#firstMove = false;
    if (spike && !faults.look_spike) return;
    const down = faults.inverted_look ? -movementY : movementY;
    this.game.player.turn(movementX * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
    this.#spoilPitch();
  }

  #spoilPitch() {
    if (faults.camera_stuck_down) this.game.player.pitch = -MAX_PITCH;
  }

  #press(event) {
    this.#held.add(event.code);
    if (event.code === "Space") {
      this.#jumpTapped = true;
      event.preventDefault();
    }
    const digit = Number(event.code.match(/^Digit(\d)$/)?.[1]);
    if (digit >= 1 && digit <= HOTBAR.length) this.game.select(digit - 1);
  }
}

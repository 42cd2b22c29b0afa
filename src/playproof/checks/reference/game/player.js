// The player's body: turning, walking, jumping, swimming, and bumping into blocks.

import { WATER } from "./blocks.js";
import faults from "./faults.js";
import { MIDDLE } from "./terrain.js";
import { SIZE } from "./world.js";

export const MAX_PITCH = 89 * Math.PI / 180;
const HALF_WIDTH = 0.3, HEIGHT = 1.8, EYE_HEIGHT = 1.62, SKIN = 1e-4;
const WALK_SPEED = 4.3, GRIP = 18, JUMP_SPEED = 8.6, GRAVITY = 28, TOP_FALL_SPEED = 40;
const SWIM_SPEED = 2.5, SINK_SPEED = 1.5, VOID = -20;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class Player {
  yaw = 0;
  pitch = 0;

  constructor(world) {
    this.world = world;
    this.respawn();
  }

  respawn() {
    this.position = [MIDDLE + 0.5, this.world.surface(MIDDLE, MIDDLE), MIDDLE + 0.5];
    this.velocity = [0, 0, 0];
    this.grounded = false;
  }

  get eye() {
    const [x, y, z] = this.position;
    return [x, y + EYE_HEIGHT, z];
  }

  turn(right, down) {
    this.yaw -= right;
    this.pitch = clamp(this.pitch - down, -MAX_PITCH, MAX_PITCH);
  }

  // Every cell that the body reaches into.
  *cells() {
    const [x, y, z] = this.position;
    for (let i = Math.floor(x - HALF_WIDTH); i < x + HALF_WIDTH; i++) {
      for (let j = Math.floor(y); j < y + HEIGHT; j++) {
        for (let k = Math.floor(z - HALF_WIDTH); k < z + HALF_WIDTH; k++) yield [i, j, k];
      }
    }
  }

  step(seconds, { forward = 0, right = 0, jump = false }) {
    const { velocity } = this;
    const swimming = this.world.get(...this.position.map(Math.floor)) === WATER;
    const heading = faults.walk_ignores_heading ? 0 : this.yaw;
    const speed = (swimming ? SWIM_SPEED : WALK_SPEED) / (Math.hypot(forward, right) || 1);
    const sin = Math.sin(heading) * speed, cos = Math.cos(heading) * speed, grip = 1 - Math.exp(-GRIP * seconds);
    velocity[0] += (right * cos - forward * sin - velocity[0]) * grip;
    velocity[2] += (-right * sin - forward * cos - velocity[2]) * grip;
    const bumped = this.#slide(0, seconds) | this.#slide(2, seconds);

    if (jump && (this.grounded || (swimming && bumped))) velocity[1] = JUMP_SPEED;
    else if (jump && swimming) velocity[1] = Math.max(velocity[1], SWIM_SPEED);
    velocity[1] = Math.max(velocity[1] - GRAVITY * seconds, swimming ? -SINK_SPEED : -TOP_FALL_SPEED);
    const falling = velocity[1] < 0;
    this.grounded = this.#slide(1, seconds) && falling;
    if (this.position[1] < VOID) this.respawn();
  }

  // Moves along one axis, and says whether a block was in the way.
  #slide(axis, seconds) {
    const { position, velocity } = this;
    const from = position[axis], to = from + velocity[axis] * seconds;
    position[axis] = axis === 1 ? to : clamp(to, HALF_WIDTH, SIZE - HALF_WIDTH);
    if (axis === 1 ? faults.falls_through_floor : faults.walks_through_walls) return false;
    if (![...this.cells()].some((cell) => this.world.solid(...cell))) return false;
    const [below, above] = axis === 1 ? [0, HEIGHT] : [HALF_WIDTH, HALF_WIDTH];
    position[axis] = to > from
      ? Math.max(from, Math.floor(to + above) - above - SKIN)
      : Math.min(from, Math.ceil(to - below) + below + SKIN);
    velocity[axis] = 0;
    return true;
  }
}

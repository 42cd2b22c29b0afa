// What the three games share: a canvas that fits its window, keys, a loop, and the end of a game.
import faults from "./faults.js";

export { faults };
export const WIDTH = 1280, HEIGHT = 720;
export const held = new Set();
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");

export function box(colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(Math.round(x), Math.round(y), width, height);
}

export function write(text, x, y, size = 24) {
  pen.fillStyle = "#fff";
  pen.font = `${size}px sans-serif`;
  pen.fillText(text, x, y);
}

export function run({ fresh, press = () => {}, click = () => {}, update, draw }) {
  let game = fresh(), before = null, clock = 0;
  if (!faults.fixed_size) canvas.style.cssText = "max-width:100vw;max-height:100vh";
  if (!faults.sticky_keys) addEventListener("blur", () => held.clear());
  if (!faults.ignores_input) {
    addEventListener("keydown", (event) => {
      held.add(event.code);
      if (event.code === "KeyR" && !faults.dead_restart) game = fresh();
      else if (!game.ending) press(game, event.code);
    });
    addEventListener("keyup", (event) => held.delete(event.code));
    canvas.addEventListener("pointerdown", (event) => {
      const scale = WIDTH / canvas.clientWidth;
      if (!game.ending) click(game, event.offsetX * scale, event.offsetY * scale);
    });
  }
  requestAnimationFrame(function frame(now) {
    const seconds = faults.frame_locked ? 1 / 60 : Math.min((now - (before ?? now)) / 1000, 0.05);
    before = now;
    clock += seconds;
    if (!game.ending) update(game, seconds);
    box("#1b2440", 0, 0, WIDTH, HEIGHT);
    box("#39466e", 1100 + 40 * Math.sin(clock), 30, 90, 24);
    draw(game);
    if (game.ending) write(game.ending, 520, 140, 48);
    requestAnimationFrame(frame);
  });
}

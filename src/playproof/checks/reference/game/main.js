// Puts the game together and runs its frame loop.

import { facing } from "./camera.js";
import { Controls } from "./controls.js";
import faults from "./faults.js";
import { Game } from "./game.js";
import { testHook } from "./hook.js";
import { Hud } from "./hud.js";
import { Menu } from "./menu.js";
import { meshChunk } from "./mesher.js";
import { Renderer } from "./renderer.js";
import { runSuite } from "./selftest.js";
import { MIDDLE } from "./terrain.js";
import { paintTextures } from "./textures.js";
import { CHUNKS } from "./world.js";

const LONGEST_FRAME = 0.1, WASTED_MESHES = 8 * CHUNKS * CHUNKS;

const seed = Math.floor(Math.random() * 2 ** 31);
const canvas = document.getElementById("view");
const textures = paintTextures();
const game = new Game(seed);
const renderer = new Renderer(canvas, game.world, seed, textures);
const controls = new Controls(canvas, game);
const menu = new Menu(canvas);
const hud = new Hud(textures);

function titleCamera(seconds) {
  const yaw = 0.6 + seconds / 30, pitch = -0.38;
  const eye = facing(yaw, pitch).map((v, i) => [MIDDLE, 14, MIDDLE][i] - 34 * v);
  return { eye, yaw, pitch };
}

let lastFrame;
let hasThrown = false;

function frame(now) {
  requestAnimationFrame(frame);
  const elapsed = Math.min(LONGEST_FRAME, (now - (lastFrame ?? now)) / 1000);
  lastFrame = now;
  const intent = controls.locked ? controls.takeIntent() : null;
  if (intent) game.advance(elapsed, intent);
  hud.show(controls.locked, game.slot);
  renderer.draw(
    menu.started
      ? { camera: game.player, seconds: game.seconds, aimed: game.aim()?.cell, slot: game.slot }
      : { camera: titleCamera(now / 1000), seconds: 0 },
  );

  if (faults.slow_frames && (intent?.forward || intent?.right)) {
    for (let i = 0; i < WASTED_MESHES; i++) meshChunk(game.world, i % (CHUNKS * CHUNKS));
  }
  if (faults.throws_in_play && game.seconds > 0.5 && !hasThrown) {
    hasThrown = true;
    game.music.play();
  }
}

globalThis.__game = testHook(game);
if (new URLSearchParams(location.search).get("test") === "1") {
  globalThis.__suiteResult = runSuite(seed, game.world.hash());
}
requestAnimationFrame(frame);

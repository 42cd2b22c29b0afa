// The game's own suite. Each test gets the hook of a fresh game, so the one on screen is left alone.

import { AIR, HOTBAR } from "./blocks.js";
import { Game } from "./game.js";
import { testHook } from "./hook.js";

const near = (a, b) => Math.abs(a - b) < 0.01;

function travel(game, seconds, intent) {
  const from = game.state().position;
  game.advance(seconds, intent);
  return game.state().position.map((at, i) => at - from[i]);
}

const TESTS = {
  "a seed grows one world": (game, hash) => game.worldHash() === hash,
  "the player rests on the ground": (game) => near(travel(game, 1)[1], 0) && game.state().grounded,
  "looking down and up comes back": (game) => {
    game.look(0, 200);
    const down = game.state().pitch;
    game.look(0, -200);
    return down < -0.2 && near(game.state().pitch, 0);
  },
  "walking follows the heading": (game) => {
    game.look(700, 0);
    return travel(game, 0.5, { forward: 1 })[0] > 1;
  },
  "a jump rises and lands": (game) => {
    game.advance(0.1);
    const rise = travel(game, 0.3, { jump: true })[1];
    return rise > 1 && near(travel(game, 1)[1], -rise);
  },
  "a broken block stays gone": (game) => {
    game.look(0, 300);
    const { aimed } = game.state();
    game.breakBlock();
    game.advance(1);
    return game.blockAt(...aimed) === AIR;
  },
  "the chosen block is placed, and stays": (game) => {
    game.look(0, 300);
    const [x, y, z] = game.state().aimed;
    game.select(2);
    game.placeBlock();
    game.advance(1);
    return game.blockAt(x, y + 1, z) === HOTBAR[2];
  },
  "no block is placed inside the player": (game, hash) => {
    game.look(0, 900);
    game.placeBlock();
    return game.worldHash() === hash;
  },
};

export function runSuite(seed, hash) {
  const names = Object.keys(TESTS);
  const failures = names.filter((name) => !TESTS[name](testHook(new Game(seed)), hash));
  return {
    pass: names.length - failures.length,
    fail: failures.length,
    total: names.length,
    world_hash: hash,
    failures,
  };
}

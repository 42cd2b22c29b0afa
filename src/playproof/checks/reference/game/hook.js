// `window.__game`: drives the game without a mouse or keyboard, and so proves nothing about them.

import { RADIANS_PER_PIXEL } from "./controls.js";

export function testHook(game) {
  const { player, world } = game;
  return {
    state: () => ({
      position: [...player.position],
      yaw: player.yaw,
      pitch: player.pitch,
      grounded: player.grounded,
      slot: game.slot,
      aimed: game.aim()?.cell ?? null,
    }),
    look: (dx, dy) => player.turn(dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL),
    advance: (seconds, intent) => game.advance(seconds, intent),
    breakBlock: () => game.breakBlock(),
    placeBlock: () => game.placeBlock(),
    select: (slot) => game.select(slot),
    blockAt: (x, y, z) => world.get(x, y, z),
    worldHash: () => world.hash(),
  };
}

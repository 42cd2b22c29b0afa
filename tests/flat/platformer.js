import { box, faults, held, run, write } from "./kit.js";

const FLOOR = 600, SIZE = 32, SPIKES = [500, 540], FLAG = 1000, LEDGE = { left: 220, right: 380, top: 500 };
const WALL = faults.goal_unreachable ? 860 : 1240;

run({
  fresh: () => ({ x: 100, y: FLOOR, rise: 0, standing: true, coins: [260, 700], taken: 0 }),
  press(game, code) {
    if (code === "Space" && game.standing) game.rise = 720;
  },
  update(game, seconds) {
    game.x = Math.min(WALL - SIZE, Math.max(0, game.x + 300 * seconds * (held.has("ArrowRight") - held.has("ArrowLeft"))));
    const above = game.y <= LEDGE.top && game.x + SIZE > LEDGE.left && game.x < LEDGE.right;
    game.rise -= 2000 * seconds;
    game.y = Math.min(game.y - game.rise * seconds, above ? LEDGE.top : FLOOR);
    game.standing = game.y === (above ? LEDGE.top : FLOOR);
    if (game.standing) game.rise = 0;
    game.coins = game.coins.filter((x) => Math.abs(x - game.x) > SIZE || game.y < FLOOR - SIZE);
    game.taken = 2 - game.coins.length;
    if (game.taken > Number(localStorage.best ?? 0)) localStorage.best = game.taken;
    if (game.y > FLOOR - 16 && game.x + SIZE > SPIKES[0] && game.x < SPIKES[1]) game.ending = "You lose";
    if (game.x >= FLAG - SIZE) game.ending = "You win";
  },
  draw({ x, y, coins, taken }) {
    box("#3a7d44", 0, FLOOR, 1280, 120);
    box("#8a6a4a", LEDGE.left, LEDGE.top, LEDGE.right - LEDGE.left, 16);
    box("#8a6a4a", WALL, 0, 40, FLOOR);
    box("#ccd", SPIKES[0], FLOOR - 16, SPIKES[1] - SPIKES[0], 16);
    box("#fff", FLAG, FLOOR - 120, 6, 120);
    box("#4af", FLAG + 6, FLOOR - 120, 50, 32);
    for (const at of coins) box("#fd2", at, FLOOR - 28, 20, 20);
    box("#e33", x, y - SIZE, SIZE, SIZE);
    write(`Coins: ${taken}`, 30, 50);
    write(`Best: ${localStorage.best ?? 0}`, 30, 90);
  },
});

import { box, faults, run, write } from "./kit.js";

const ROAD = 400, PRICE = 50, RANGE = 200, WAVES = 3;

run({
  fresh: () => ({ gold: 100, lives: 3, wave: 0, towers: [], enemies: [] }),
  click(game, x, y) {
    if (x < 240 && y > 620) {
      if (game.enemies.length || game.wave === WAVES) return;
      game.enemies = Array.from({ length: 2 + ++game.wave }, (_, place) => ({ x: -70 * place, health: 1 }));
    } else if (Math.abs(y - ROAD) > 50 && game.gold >= PRICE && game.towers.every((it) => Math.hypot(it.x - x, it.y - y) > 40)) {
      game.gold -= PRICE;
      game.towers.push({ x, y });
    }
  },
  update(game, seconds) {
    for (const enemy of game.enemies) enemy.x += 260 * seconds;
    for (const tower of faults.towers_never_fire ? [] : game.towers) {
      tower.aim = game.enemies.find((enemy) => enemy.health > 0 && Math.hypot(enemy.x - tower.x, ROAD - tower.y) < RANGE);
      if (tower.aim) tower.aim.health -= 2 * seconds;
    }
    game.gold += 10 * game.enemies.filter((enemy) => enemy.health <= 0).length;
    game.lives = Math.max(0, game.lives - game.enemies.filter((enemy) => enemy.x > 1280).length);
    game.enemies = game.enemies.filter((enemy) => enemy.health > 0 && enemy.x <= 1280);
    if (!game.lives) game.ending = "You lose";
    else if (game.wave === WAVES && !game.enemies.length) game.ending = "You win";
  },
  draw({ gold, lives, wave, towers, enemies }) {
    box("#2f5d3a", 0, 170, 1280, 440);
    box("#b59a66", 0, ROAD - 30, 1280, 60);
    box("#456", 20, 630, 220, 60);
    for (const { x, y, aim } of towers) {
      box("#49f", x - 18, y - 18, 36, 36);
      if (aim) box("#fff", aim.x - 4, ROAD - 28, 8, 8);
    }
    for (const { x } of enemies) box("#e33", x - 14, ROAD - 14, 28, 28);
    write("Send wave", 70, 668);
    [`Gold: ${gold}`, `Lives: ${lives}`, `Wave: ${wave}`].forEach((text, place) => write(text, 30 + 160 * place, 50));
  },
});

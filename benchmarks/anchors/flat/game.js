// A platform game that is drawn at one of four levels of finish, from bare boxes (1) to layered scenery and effects (4).

import FINISH from "./finish.js";

const pen = document.querySelector("canvas").getContext("2d"), held = new Set(), GROUND = 580;
const roll = (n) => Math.abs(Math.sin(n * 127.1) * 43758.5) % 1;
const many = (count, each) => Array.from({ length: count }, (_, i) => each(i));
const ledges = many(12, (i) => ({ x: 420 + 330 * i, y: 450 - 110 * (i % 3) }));
const foes = many(6, (i) => 760 + 520 * i);
const coins = [...many(30, (i) => ({ x: 330 + 110 * i, y: 545 })), ...ledges.map(({ x, y }) => ({ x: x + 80, y: y - 40 }))];
const hero = { x: 220, y: GROUND, rise: 0 };
let sparks = [], playing = false, score = 0, time = 0;
addEventListener("keydown", ({ code }) => held.add(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("click", () => playing = true);

function fill(colour, trace) {
  pen.fillStyle = colour;
  pen.beginPath();
  trace();
  pen.fill();
}
const box = (colour, x, y, width, height, round = 0) => fill(colour, () => pen.roundRect(x, y, width, height, round));
const oval = (colour, x, y, wide, high = wide, turn = 0) => fill(colour, () => pen.ellipse(x, y, wide, high, turn, 0, 7));
const peak = (colour, x, y, wide, high) =>
  fill(colour, () => [[-wide, 0], [0, -high], [wide, 0]].forEach(([dx, dy]) => pen.lineTo(x + dx, y + dy)));
const shades = (gradient, ...colours) => {
  colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
  return gradient;
};
const fade = (top, bottom, ...colours) => shades(pen.createLinearGradient(0, top, 0, bottom), ...colours);
const glow = (colour, x, y, size) => oval(shades(pen.createRadialGradient(x, y, 0, x, y, size), `${colour}a`, `${colour}0`), x, y, size);

function write(text, x, y, size, colour = "#fff") {
  pen.font = FINISH === 1 ? "18px serif" : `${FINISH > 2 ? "bold " : ""}${size}px sans-serif`;
  Object.assign(pen, { textAlign: "center", lineJoin: "round", lineWidth: size / 6, strokeStyle: "#2b1b3a", fillStyle: colour });
  if (FINISH > 2) pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

function layer(depth, draw) {
  pen.save();
  pen.translate(-depth * Math.max(0, hero.x - 380), 0);
  draw();
  pen.restore();
}

function drawBackground() {
  const skies = ["#000", "#87ceeb", fade(0, 600, "#58aef0", "#d8f1ff"), fade(0, 600, "#35337a", "#b8608f", "#ffc57d")];
  box(skies[FINISH - 1], 0, 0, 1280, 720);
  if (FINISH === 4) {
    many(70, (i) => oval("#fff9", 1280 * roll(i), 220 * roll(i + 99), 1.4));
    glow("#fda", 900, 330, 330);
    oval("#fff3d0", 900, 330, 58);
    layer(0.08, () => many(9, (i) => peak(fade(200, 600, "#6d4f94", "#e39a92"), 190 * i, 600, 260, 230 + 170 * roll(i))));
  }
  if (FINISH < 3) return;
  const [cloud, hill] = FINISH === 4 ? ["#ffd9d066", "#57508a"] : ["#fff", "#8fd08a"];
  layer(0.15, () => many(24, (i) => oval(cloud, 290 * (i >> 2) + 42 * (i % 4), 110 + 90 * roll(i >> 2) - 14 * (i % 2), 50, 22)));
  layer(0.3, () => many(9, (i) => oval(hill, 280 * i, 620, 230, 130 + 70 * roll(i))));
  if (FINISH < 4) return;
  layer(0.5, () => many(160, (i) => peak("#2f3f63", 55 * (i >> 2) + 30 * roll(i >> 2), 590 - 34 * (i % 4) * (0.6 + roll(i >> 2)), 46 - 8 * (i % 4), 70)));
  layer(0.8, () =>
    many(7, (tree) => {
      const x = 90 + 470 * tree;
      box(fade(280, 580, "#5b3a35", "#38232c"), x - 16, 280, 32, 300, 8);
      many(46, (i) => oval(["#a8402f", "#d9662f", "#f29a3e"][i >> 4], x + 220 * roll(i + tree) - 110, 310 - i - 90 * roll(i + 50), 40 - i / 2));
    }));
}

function drawLand(x, y, width, height) {
  box(["#888", "#8b5a2b", "#a06a3c", fade(y, y + 120, "#6b4238", "#2b1b2c")][FINISH - 1], x, y, width, height, FINISH > 2 ? 10 : 0);
  if (FINISH > 2) many(width * height / 1500, (i) => oval("#0002", x + 8 + (width - 16) * roll(i), y + 22 + (height - 28) * roll(i + 0.5), 7, 4));
  if (FINISH > 1) box(FINISH === 4 ? "#5f9e4a" : "#4caf50", x, y, width, 14, FINISH > 2 ? 7 : 0);
  if (FINISH < 4) return;
  many(width / 7, (i) => peak(i % 2 ? "#8fc85a" : "#5f9e4a", x + 7 * i + 3, y + 6, 4, 10 + 12 * roll(i)));
  many(width / 16, (i) => oval("#4a8040", x + 16 * i + 8, y + 14, 8, 4 + 6 * roll(i)));
  many(width / 90, (i) => {
    const at = x + 90 * i + 20 + 50 * roll(i + x);
    box("#f3e3c8", at - 2, y - 16, 5, 16);
    oval(["#e8483f", "#ffd75e", "#b9a0ff"][i % 3], at, y - 18, 10, 6);
    oval("#fff", at - 3, y - 20, 2);
  });
}

function drawCoin({ x, y }) {
  if (FINISH === 1) return box("#ff0", x - 8, y - 8, 16, 16);
  if (FINISH === 4) glow("#fd6", x, y, 36);
  oval(FINISH > 2 ? "#d99a1c" : "gold", x, y, 12);
  if (FINISH > 2) oval("#ffe066", x - 1, y - 1, 8, 9);
}

function drawCreature(colour, x, y, isHero) {
  if (FINISH < 3) box(colour, x - 18, y - 40, 36, 40);
  if (FINISH === 4) {
    oval("#0004", x, GROUND + 4, 26, 6);
    oval(colour, x - 32, y - 30, 13, 27, -0.8);
    oval("#fff4e0", x - 45, y - 44, 8, 10, -0.8);
    for (const side of [-1, 1]) peak(colour, x + 13 * side, y - 44, 10, isHero ? 28 : 14);
  }
  if (FINISH > 2) {
    for (const side of [-1, 1]) oval("#3a2430", x + 11 * side, y - 3, 9, 5);
    oval(colour, x, y - 28, 24, 25);
    oval("#fff4e0", x + 4, y - 17, 14, 11);
  }
  if (FINISH === 4 && isHero) box("#37c4b0", x - 26, y - 24, 48, 7, 4);
  for (const dx of FINISH > 1 ? [-4, 11] : []) {
    oval("#fff", x + dx, y - 34, 5, 6);
    oval("#000", x + dx + 1, y - 34, 2.5);
  }
}

function drawInterface() {
  if (!playing) {
    box(FINISH < 3 ? "#000" : "#1a103055", 0, 0, 1280, 720);
    write("Acorn Run", 640, 250, 28 * FINISH, FINISH === 4 ? fade(170, 250, "#fff3b0", "#f5902e") : "#fff");
    if (FINISH === 4) box("#8a3d1c", 520, 318, 240, 72, 22);
    if (FINISH > 2) box(FINISH === 4 ? fade(310, 380, "#ffc85e", "#ee7a2c") : "#f0803c", 520, 310, 240, 72, 22);
    write("Click to play", 640, 356, 28);
    if (FINISH > 2) write("← → run   ·   Space jump", 640, 450, 22);
    return;
  }
  if (FINISH < 3) return write(`Score: ${score}`, 80, 36, 24);
  if (FINISH === 4) {
    box("#2b1b3aaa", 18, 16, 300, 60, 30);
    box("#2b1b3aaa", 880, 16, 380, 60, 30);
    write("1-1  Amber Wood", 1070, 42, 18, "#ffe2a8");
    box("#fff3", 910, 54, 320, 8, 4);
    box("#ffc85e", 910, 54, hero.x / 10, 8, 4);
    oval("#fff", 910 + hero.x / 10, 58, 8);
  }
  write("♥♥♥", 90, 57, 34, "#ff5a6a");
  drawCoin({ x: 200, y: 46 });
  write(`× ${score}`, 255, 56, 28);
}

function update() {
  hero.x += 6 * (held.has("ArrowRight") - held.has("ArrowLeft"));
  if (held.has("Space") && hero.y === GROUND) hero.rise = 17;
  hero.y = Math.min(GROUND, hero.y - (hero.rise -= 0.7));
  const reached = coins.findIndex(({ x, y }) => Math.hypot(x - hero.x, y - hero.y + 28) < 40);
  for (const coin of reached < 0 ? [] : coins.splice(reached, 1)) {
    sparks = [...sparks.slice(-14), ...many(14, (i) => ({ ...coin, angle: i, born: time }))];
    score++;
  }
}

requestAnimationFrame(function frame() {
  time++;
  if (playing) update();
  drawBackground();
  layer(1, () => {
    drawLand(-20, GROUND, 3000, 160);
    for (const { x, y } of ledges) drawLand(x, y, 160, 36);
    coins.forEach(drawCoin);
    for (const x of foes) drawCreature(FINISH === 1 ? "#f00" : "#8658c9", x + 60 * Math.sin(time / 50), GROUND);
    drawCreature(FINISH === 1 ? "#00f" : "#f0803c", hero.x, hero.y, true);
    if (FINISH < 4) return;
    for (const { x, y, angle, born } of sparks.filter(({ born }) => time - born < 40)) {
      glow("#fe9", x + 2 * (time - born) * Math.cos(angle), y + 2 * (time - born) * Math.sin(angle), 10);
    }
    many(60, (i) => oval("#f29a3e", (2400 * roll(i) + time) % 2400, (700 * roll(i + 7) + time) % 580, 6, 3, i + time / 20));
  });
  drawInterface();
  requestAnimationFrame(frame);
});

// Night Owl: gather what shines, one thing after another, and keep away from the bats.
import { pictures, sky } from "./art.js";

const PRIZES = {
  star: { points: 10 },
  moon: { points: 50 },
};
const LEVELS = [
  { sky: sky("#1b2360", "#b0608a"), bats: 1, prizes: ["star", "star", "star", "star"] },
  { sky: sky("#0f2452", "#2f8f9d"), bats: 2, prizes: ["star", "moon", "star", "star"] },
];
const SPEED = 380, REACH = 56, BITE = 40, SAFE_SECONDS = 2;

const pen = document.querySelector("canvas").getContext("2d");
const held = new Set();
let game = null, ending = "", before = 0;

const somewhere = () => ({ x: 100 + Math.random() * 1080, y: 130 + Math.random() * 420 });
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function beginLevel(level) {
  const bats = Array.from({ length: LEVELS[level].bats }, (_, n) => ({ x: 0, y: 200 + 260 * n, speed: 150 + 40 * n }));
  Object.assign(game, { level, bats, gathered: 0, safe: SAFE_SECONDS });
  placePrize();
}

function placePrize() {
  let place = somewhere();
  while (distance(place, game.owl) < 300) place = somewhere();
  game.prize = { ...place, kind: LEVELS[game.level].prizes[game.gathered] };
}

function gather(prize) {
  game.score += PRIZES[prize.kind].points;
  if (++game.gathered < LEVELS[game.level].prizes.length) placePrize();
  else if (game.level + 1 < LEVELS.length) beginLevel(game.level + 1);
  else ending = "You win!";
}

function getBitten() {
  game.safe = SAFE_SECONDS;
  if (--game.lives === 0) ending = "Game over";
}

function update(seconds) {
  const { owl, prize, bats } = game;
  owl.x = clamp(owl.x + (held.has("ArrowRight") - held.has("ArrowLeft")) * SPEED * seconds, 48, 1232);
  owl.y = clamp(owl.y + (held.has("ArrowDown") - held.has("ArrowUp")) * SPEED * seconds, 100, 600);
  game.safe -= seconds;
  for (const bat of bats) {
    bat.x = (bat.x + bat.speed * seconds) % 1320;
    bat.y += clamp(owl.y - bat.y, -25, 25) * seconds;
    if (game.safe < 0 && distance(bat, owl) < BITE) getBitten();
  }
  if (!ending && distance(prize, owl) < REACH) gather(prize);
}

function write(text, x, y, size, textAlign = "center") {
  Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, fillStyle: "#fff6e0", textAlign });
  pen.fillText(text, x, y);
}

function show(picture, { x, y }) {
  pen.drawImage(picture, Math.round(x - picture.width / 2), Math.round(y - picture.height / 2));
}

function draw() {
  pen.drawImage(LEVELS[game?.level ?? 0].sky, 0, 0);
  if (!game) {
    show(pictures.owl, { x: 640, y: 200 });
    write("Night Owl", 640, 330, 84);
    write("Fly with the arrow keys. Gather what shines, and avoid the bats.", 640, 390, 26);
    write("Press Enter to start", 640, 460, 30);
    return;
  }
  write(`Score: ${game.score}`, 32, 52, 30, "left");
  write(`Level: ${game.level + 1}`, 640, 52, 30);
  write(`Lives: ${game.lives}`, 1248, 52, 30, "right");
  if (ending) {
    write(ending, 640, 330, 84);
    write("Press Enter to play again", 640, 400, 30);
    return;
  }
  show(pictures[game.prize.kind], game.prize);
  for (const bat of game.bats) show(pictures.bat, bat);
  show(pictures.owl, game.owl);
}

function frame(now) {
  if (game && !ending) update(Math.min(now - before, 50) / 1000);
  before = now;
  draw();
  requestAnimationFrame(frame);
}

addEventListener("keydown", ({ key }) => {
  held.add(key);
  if (key === "Enter" && (!game || ending)) {
    [game, ending] = [{ score: 0, lives: 3, owl: { x: 640, y: 400 } }, ""];
    beginLevel(0);
  }
});
addEventListener("keyup", ({ key }) => held.delete(key));
addEventListener("blur", () => held.clear());
requestAnimationFrame(frame);

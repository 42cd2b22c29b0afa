// Orchard: pick the apples and keep away from the wasps. Each switch adds a menu, a rule or a fault.
const on = (name) => SWITCHES.has(name);
const pen = view.getContext("2d"), keys = {};
const LAST_LEVEL = on("short") ? 1 : 400;
let state, player, apples, wasps, score, lives, level, safe, pause, clock, picked;
let coins = 0, screens = [], shown = null, ticks = 0, popup = 0, running = true;

function newGame() {
  if (!on("keeps-score") || score === undefined) score = 0;
  [lives, level, picked, clock] = [3, 1, 0, 240 * 60];
  newLevel();
}

function newLevel() {
  player = { x: 80, y: 200 };
  apples = [[180, 200], [280, 120], [360, 280], [460, 200], [560, 110]].map(([x, y]) => ({ x, y }));
  wasps = [230, 410, 510].map((x, i) => ({ x, y: 80 + 90 * i + Math.random() * 20, speed: 1.5 + level / 4 }));
  [state, safe] = ["play", 0];
}

function pick(apple) {
  apples.splice(apples.indexOf(apple), 1);
  picked++;
  coins++;
  if (!on("dead-score")) score += on("nan") && picked > 2 ? apple.worth : 10;
  if (on("crash") && picked === 4) apple.tree.shake();
  if (on("hang") && picked === 3) for (;;);
  if (on("stops") && picked === 3) running = false;
  if (on("dialogs") && picked === 2) alert("Two apples already!");
  if (apples.length) return;
  if (level === LAST_LEVEL) celebrate();
  else [state, pause] = ["between", 60];
}

function celebrate() {
  state = "won";
}

function sting() {
  [safe, popup] = [45, 40];
  if (--lives >= (on("below-zero") ? -1 : 1)) return;
  state = "over";
  if (on("reloads-at-end")) {
    alert("Game over");
    location.reload();
  }
}

function update() {
  if (state === "between" && --pause === 0) {
    level++;
    newLevel();
  }
  if (state !== "play") return;
  player.x += 4 * (Boolean(keys.ArrowRight) - Boolean(keys.ArrowLeft && !on("dead-left")));
  player.y += 4 * (Boolean(keys.ArrowDown) - Boolean(keys.ArrowUp));
  player.x = Math.max(16, Math.min(624, player.x));
  player.y = Math.max(56, Math.min(384, player.y));
  if (on("trapdoor") && Math.hypot(player.x - 330, player.y - 200) < 30) player.fell = true;
  if (player.fell) player.y = 1000;
  for (const wasp of wasps) {
    wasp.y += wasp.speed;
    if (wasp.y < 56 || wasp.y > 384) wasp.speed *= -1;
  }
  const touches = (thing) => Math.hypot(thing.x - player.x, thing.y - player.y) < 28;
  apples.filter(touches).forEach(pick);
  safe--;
  popup--;
  if (safe < 0 && !on("harmless") && wasps.some(touches)) sting();
  if (on("unfair") && --clock < 240 * 60 - 70) state = "over";
}

function write(text, x, y, size = 18, align = "center") {
  Object.assign(pen, { font: `${size}px sans-serif`, textAlign: align, fillStyle: "#fff" });
  pen.fillText(text, x, y);
}

function disc({ x, y }, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function draw() {
  pen.fillStyle = "#253";
  if (!on("ruled")) pen.fillRect(0, 0, 640, 400);
  for (let y = 0; on("ruled") && y <= 400; y += 2) {
    Object.assign(pen, { strokeStyle: `rgb(30, ${60 + y / 8}, 50)`, lineWidth: 2 });
    pen.beginPath();
    pen.moveTo(0, y);
    pen.lineTo(640, y);
    pen.stroke();
  }
  if (state === "menu") return shown.draw?.();
  apples.forEach((apple) => disc(apple, 10, "#e33"));
  wasps.forEach((wasp) => disc(wasp, 13, "#fd2"));
  pen.fillStyle = "#4af";
  pen.fillRect(player.x - 14, player.y - 14, 28, 28);
  write(on("purse") ? `Coins: ${coins}` : `Score: ${score}`, 12, 26, 18, "left");
  if (!on("hearts")) write(`Lives: ${lives}`, 320, 26);
  for (let i = 0; on("hearts") && i < lives; i++) disc({ x: 300 + 20 * i, y: 20 }, 7, "#f8c");
  if (on("hearts") && popup > 0) write("-1 life", player.x, player.y - 24);
  write(`Level: ${level}`, 628, 26, 18, "right");
  write("← → ↑ ↓ to move", 320, 392, 13);
  if (on("unrepeatable")) write(`Visitor ${visitor}`, 60, 392, 13);
  if (state === "countdown") write(Math.ceil(pause / 60), 320, 200, 60);
  if (state === "between") write("Level complete!", 320, 190, 36);
  if (state === "won") write("You win!", 320, 190, 36);
  if (state === "over") write("Game Over", 320, 190, 36);
  if (state === "over" || state === "won") write(on("refresh") ? "Refresh the page to play again" : "Press R to play again", 320, 230);
}

function restart() {
  if (on("no-restart") || on("refresh")) return;
  newGame();
  if (on("frozen-restart")) state = "ready";
  if (on("two-loops")) requestAnimationFrame(frame);
}

function frame() {
  ticks++;
  if (state === "menu" && shown.frames && ticks > shown.frames) nextScreen();
  if (state === "countdown" && --pause === 0) state = "play";
  if (on("reloads") && ticks === 150) location.reload();
  update();
  draw();
  if (running) requestAnimationFrame(frame);
}

// The screens before play.
function nextScreen() {
  panel.innerHTML = "";
  shown = screens.shift();
  state = "menu";
  if (shown) return shown.open?.();
  newGame();
  if (on("countdown")) [state, pause] = ["countdown", 180];
}

const painted = (title, labels) => ({
  draw() {
    write(title, 320, 80, 30);
    labels.forEach((label, i) => {
      pen.fillStyle = "#752";
      pen.fillRect(60 + 180 * i, 250, 160, 50);
      write(label, 140 + 180 * i, 282);
    });
  },
  click: (x, y) => y > 250 && y < 300 && x > 60 && (x - 60) % 180 < 160 && x < 60 + 180 * labels.length && nextScreen(),
});

const inPanel = (html, allowed = () => true) => ({
  open() {
    panel.innerHTML = html;
    for (const button of panel.querySelectorAll("button")) button.onclick = () => allowed() && nextScreen();
  },
});

const buttons = (title, labels) => inPanel(`<h1>${title}</h1>${labels.map((label) => `<button>${label}</button>`).join("")}`);

const marked = (labels, mark = 0) => ({
  draw: () => labels.forEach((label, i) => write(i === mark ? `> ${label} <` : label, 320, 160 + 40 * i)),
  key(code) {
    mark = (mark + labels.length + (code === "ArrowDown") - (code === "ArrowUp")) % labels.length;
    if (code === "Enter") nextScreen();
  },
});

const lesson = (text, page) => ({
  draw() {
    write(text, 320, 180);
    write(`Page ${page + 1} of 3 (Space)`, 320, 360, 14);
  },
  key: (code) => code === "Space" && nextScreen(),
});

const LESSONS = ["The apples are ripe.", "Wasps sting whoever comes near.", "An empty tree leads on down the lane."];
const SCREENS = {
  splash: [{ frames: 330, draw: () => write("Windfall Studio presents", 320, 200, 26) }],
  title: [inPanel("<h1>Orchard</h1><p>Pick every apple.</p><button>Play</button>")],
  "dead-title": [inPanel("<h1>Orchard</h1><p>Pick every apple.</p><button>Play</button>", () => false)],
  "far-below": [inPanel(`<h1>Orchard</h1><p style="height: 900px">Pick every apple.</p><button>Start</button>`)],
  name: [inPanel(`<h1>Who is picking?</h1><input id="picker" placeholder="Your name"><button>Start</button>`, () => picker.value)],
  "painted-difficulty": [painted("How many wasps?", ["Gentle", "Lively", "Swarm"])],
  "painted-swahili": [painted("Chagua ugumu", ["Rahisi", "Wastani", "Ngumu"])],
  "dom-difficulty": [buttons("Choose a difficulty", ["Easy", "Medium", "Hard"])],
  "dom-swahili": [buttons("Chagua ugumu", ["Rahisi", "Wastani", "Ngumu"])],
  "keyed-difficulty": [marked(["Gentle", "Lively", "Swarm"])],
  tutorial: LESSONS.map(lesson),
  "dom-tutorial": LESSONS.map((text) => inPanel(`<p>${text}</p><button>Next</button>`)),
};

// Words of an ending that stand beside the game on every screen.
if (on("sign")) document.body.insertAdjacentHTML("beforeend", `<p style="position: fixed; top: 0; right: 0">Game Over</p>`);

if (on("story")) document.body.insertAdjacentHTML("beforeend", `<p style="position: fixed; top: 0; right: 0">Three stings and it's game over</p>`);

// The password leads to the last apple of the last level.
let typed = "";
function type(letter) {
  typed = (typed + letter).slice(-4);
  if (typed === "core") [level, apples, wasps] = [LAST_LEVEL, apples.slice(0, 1), []];
}

addEventListener("keydown", ({ code, key }) => {
  keys[code] = true;
  type(key);
  if (state === "menu") shown.key?.(code);
  else if (code === "KeyR" && (state === "over" || state === "won")) restart();
});
addEventListener("keyup", ({ code }) => keys[code] = false);
view.addEventListener("click", (event) => state === "menu" && shown.click?.(event.offsetX, event.offsetY));

// The browser makes up the name of each blob, and no seed reaches that.
const visitor = URL.createObjectURL(new Blob()).slice(-12);
if (on("unrepeatable")) Math.random = () => parseInt(URL.createObjectURL(new Blob()).slice(-4), 16) / 65536;
if (on("hang-at-load")) for (;;);
if (on("dialogs")) confirm(`Ready, ${prompt("What is your name?")}?`);
screens = [...SWITCHES].flatMap((name) => SCREENS[name] ?? []);
nextScreen();
requestAnimationFrame(frame);

// What the small games share: a score, and a canvas for those that want one.
const on = (name) => SWITCHES.has(name);
const gain = () => hud.textContent = `Score: ${++score}`;

function canvasGame(step) {
  table.innerHTML = `<canvas id="view" width="600" height="400"></canvas>`;
  const pen = view.getContext("2d");
  const box = (colour, x, y, width, height = width) => {
    pen.fillStyle = colour;
    pen.fillRect(x - width / 2, y - height / 2, width, height);
  };
  const write = (text, y) => {
    Object.assign(pen, { font: "24px sans-serif", textAlign: "center", fillStyle: "#fff" });
    pen.fillText(text, 300, y);
  };
  requestAnimationFrame(function frame() {
    box("#124", 300, 200, 600, 400);
    step(box, write);
    requestAnimationFrame(frame);
  });
}

Object.assign(globalThis, { on, gain, canvasGame, state: "play", score: 0 });

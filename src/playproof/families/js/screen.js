// The reference game of any family: gives the player's input to its rules, and draws what they say is seen.
{
  const { instance, fault, lateness } = kit.reference;
  const { columns, rows, cell, colours } = instance, background = Object.keys(colours)[0];
  const add = (tag, parent = document.body) => parent.appendChild(document.createElement(tag));
  const counters = add("header"), canvas = add("canvas"), message = add("h2"), pen = canvas.getContext("2d");
  const shown = Object.fromEntries(instance.counters.map((name) => [name, add("div", counters)]));
  Object.assign(canvas, { width: columns * cell, height: rows * cell });
  let game, began, beats, drawn;

  const start = (level) => {
    game = family.start(instance, level, (rule) => rule === fault);
    [began, beats] = [performance.now() + lateness, 0];
  };

  const keyOf = (event) => event.code.replace(/^(Key|Digit|Arrow)/, "").toLowerCase();
  const actionOf = (event) => Object.keys(instance.keys).find((action) => instance.keys[action] === keyOf(event));
  addEventListener("keydown", (event) => {
    const action = actionOf(event), level = Number(keyOf(event)) - 1;
    if (action) event.preventDefault();
    if (event.repeat) return;
    if (action) game.press(action);
    else if (instance.levels[level]) start(level);
  });
  addEventListener("keyup", (event) => actionOf(event) && game.release?.(actionOf(event)));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", (event) => {
    const button = { 0: "left", 2: "right" }[event.button];
    if (button) game.click?.(Math.floor(event.offsetX / cell), Math.floor(event.offsetY / cell), button);
  });

  const draw = (view) => {
    pen.fillStyle = colours[background];
    pen.fillRect(0, 0, canvas.width, canvas.height);
    Object.assign(pen, { font: `bold ${Math.floor(cell / 3.2)}px sans-serif`, textAlign: "left", textBaseline: "top" });
    for (const [at, thing] of view.cells.entries()) {
      const x = at % columns * cell, y = Math.floor(at / columns) * cell, colour = colours[thing ?? background];
      pen.fillStyle = colour === colours[background] ? "#282828" : colour;
      pen.beginPath();
      pen.roundRect(x + 1, y + 1, cell - 2, cell - 2, cell / 6);
      pen.fill();
      pen.fillStyle = parseInt(colour.slice(3, 5), 16) > 128 ? "#000" : "#fff";
      if (view.labels?.[at]) pen.fillText(view.labels[at], x + 4, y + 3, cell - 8);
    }
    for (const name in shown) shown[name].textContent = name in (view.numbers ?? {}) ? `${name}: ${view.numbers[name]}` : "";
    message.textContent = view.message ?? "";
  };

  const frame = () => {
    for (; instance.beat && performance.now() - began >= (beats + 1) * instance.beat; beats++) game.beat();
    const view = game.see(), spelt = JSON.stringify(view);
    if (spelt !== drawn) draw(view);
    drawn = spelt;
    requestAnimationFrame(frame);
  };
  start(0);
  frame();
}

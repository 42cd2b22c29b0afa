// Spares p5.js the drawing of frames that the search does not look at. Its work on each call costs far more than the game's.
{
  const DRAWING = `arc ellipse circle line point quad rect square triangle bezier curve beginShape vertex curveVertex bezierVertex
    quadraticVertex endShape fill noFill stroke noStroke strokeWeight text image background translate rotate scale`.split(/\s+/);
  const WARM_FRAMES = 3, MOST_COLOURS = 20000;
  const { work } = search, colours = new Map();
  let spared = null; // The sketch that is being drawn, if it draws its whole picture in every frame.

  const spare = (p5) => {
    p5.disableFriendlyErrors = true; // They are advice on the console.
    probe.wrap(p5.prototype, "redraw", (original) =>
      function (...args) {
        spared = !search.paints && this._targetFrameRate >= 60 && this.frameCount >= WARM_FRAMES && !this._renderer.isP3D ? this : null;
        search.spared ||= Boolean(spared && search.unseen);
        return original.apply(this, args);
      });
    for (const name of DRAWING) {
      probe.wrap(p5.prototype, name, (original) =>
        function () {
          if (this !== spared || !search.unseen || !this._loop) return original.apply(this, arguments);
          work.sparedDraws++;
          return this;
        });
    }
    probe.wrap(p5.Color?.prototype, "toString", (original) =>
      function (format) {
        if (format || !this.levels) return original.call(this, format);
        const [red, green, blue, alpha] = this.levels, key = red << 24 | green << 16 | blue << 8 | alpha;
        if (colours.size > MOST_COLOURS) colours.clear();
        if (!colours.has(key)) colours.set(key, `rgba(${red},${green},${blue},${alpha / 255})`);
        return colours.get(key);
      });
  };

  let library;
  Object.defineProperty(globalThis, "p5", {
    configurable: true,
    get: () => library,
    set(value) {
      if (value !== library && value?.prototype?.redraw) spare(value);
      library = value;
    },
  });
}

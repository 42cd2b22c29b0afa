// Spares p5.js the drawing of frames that the search does not look at. Its work on each call costs far more than the game's.
{
  const DRAWING = `arc ellipse circle line point quad rect square triangle bezier curve beginShape vertex curveVertex bezierVertex
    quadraticVertex endShape fill noFill stroke noStroke strokeWeight text image background translate rotate scale`.split(/\s+/);
  const WARM_FRAMES = 3;

  const spare = (p5) => {
    p5.disableFriendlyErrors = true; // They are advice on the console.
    for (const name of DRAWING) {
      probe.wrap(p5.prototype, name, (original) =>
        function (...args) {
          const redraws = this instanceof p5 && this._loop && this._targetFrameRate >= 60 && this.frameCount > WARM_FRAMES && !this._renderer.isP3D;
          if (!search.unseen || search.paints || !redraws) return original.apply(this, args);
          search.spared = true;
          search.work.sparedDraws++;
          return this;
        });
    }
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

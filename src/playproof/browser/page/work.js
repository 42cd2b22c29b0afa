// Counts what a game asks of the browser. Unlike a time, the count is the same on any machine.
{
  // The milliseconds that each takes on a standard machine with two cores, with the game's usual work for it.
  const COSTS = {
    page: 300,
    frame: 0.3,
    picture: 60,
    depthMap: 10,
    object: 0.0008, // Of a three.js scene, in each frame.
    draw: 0.01, // Whether or not it is skipped.
    paintedDraw: 0.03,
    paintedVertex: 0.0002,
    uploadedByte: 0.00001,
    stroke: 0.002, // On a 2D canvas.
    computedPixel: 0.0002,
    paintedElement: 0.05,
  };
  probe.work = 0;
  probe.counts = Object.fromEntries(Object.keys(COSTS).map((kind) => [kind, 0]));
  probe.count = (kind, times = 1) => {
    if (!(times > 0)) return;
    probe.counts[kind] += times;
    probe.work += COSTS[kind] * times;
  };
  probe.count("page");

  for (const name of ["fillRect", "fill", "stroke", "drawImage"]) {
    probe.wrap(CanvasRenderingContext2D.prototype, name, (original) =>
      function () {
        probe.count("stroke");
        return original.apply(this, arguments);
      });
  }
  probe.wrap(CanvasRenderingContext2D.prototype, "putImageData", (original) =>
    function (image) {
      probe.count("computedPixel", image?.width * image?.height);
      return original.apply(this, arguments);
    });
}

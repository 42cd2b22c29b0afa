// Leaves a 2D canvas unpainted in frames that the play-tester has said it will not look at. The game's own code runs in full.
{
  const LOOP_FRAMES = 10; // A canvas that has been painted over whole in so many frames running will be in the next.
  const SHADES = 60; // Nothing shows through so many frames of a veil, such as leaves trails behind things.
  const PAINTING = ["clearRect", "fillRect", "strokeRect", "fill", "stroke", "fillText", "strokeText", "drawImage"];
  const pen = CanvasRenderingContext2D.prototype;
  const canvases = new Map();
  let unseen = null;
  const isUnseen = (grace = 0) => unseen.some(([first, end]) => probe.ticks >= first && probe.ticks < end + grace);

  // `owed` is above zero for as long as something that was left out would still show.
  const noteCover = (context, solid) => {
    if (!canvases.has(context)) canvases.set(context, { tick: -2, streak: 0, owed: 0 });
    const canvas = canvases.get(context), { ticks } = probe;
    if (canvas.tick !== ticks) {
      canvas.streak = canvas.tick === ticks - 1 ? canvas.streak + 1 : 0;
      canvas.tick = ticks;
      canvas.owed--;
    }
    if (solid) canvas.owed = 0;
  };

  let spared = null, sparedTick = -1;
  const isSpared = (context) => {
    if (context === spared && sparedTick === probe.ticks) return true;
    const canvas = canvases.get(context);
    if (!(canvas?.streak >= LOOP_FRAMES) || !isUnseen()) return false;
    [spared, sparedTick, canvas.owed] = [context, probe.ticks, SHADES];
    return true;
  };

  const spare = () => {
    if (typeof globalThis.p5 === "function") p5.disableFriendlyErrors = true; // Its advice costs more than its drawing.
    for (const name of PAINTING) {
      const clears = name === "clearRect", fills = name === "fillRect", strokes = name === "stroke";
      probe.wrap(pen, name, (original) =>
        function (x, y, width, height) {
          if (isSpared(this)) return probe.count("stroke");
          original.apply(this, arguments);
          const covers = strokes ? probe.isRuledOver(this.canvas) : (clears || fills) && probe.coversAll(this, +x, +y, width, height);
          if (covers && this.canvas.isConnected) noteCover(this, !fills || probe.fillsSolidly(this));
        });
    }
  };

  // Each span is its first frame and the one after its last, counted from the next frame.
  probe.leaveUnpainted = (spans) => {
    if (!unseen) spare();
    unseen = spans.map((span) => span.map((frame) => probe.ticks + 1 + frame));
  };
  // Whether something is still missing from the picture, as when the game stopped drawing within a span.
  probe.owesPaint = () => Boolean(unseen) && !isUnseen(SHADES) && [...canvases.values()].some(({ owed }) => owed > 0);
}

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
  const noteCover = (context, name) => {
    if (!canvases.has(context)) canvases.set(context, { tick: -2, streak: 0, spared: false, owed: 0 });
    const canvas = canvases.get(context), { ticks } = probe;
    if (canvas.tick !== ticks) {
      canvas.streak = canvas.tick === ticks - 1 ? canvas.streak + 1 : 0;
      canvas.spared = canvas.streak >= LOOP_FRAMES && isUnseen();
      canvas.tick = ticks;
      canvas.owed--;
    }
    if (canvas.spared) canvas.owed = SHADES;
    else if (name === "clearRect" || probe.fillsSolidly(context)) canvas.owed = 0;
    return canvas.spared;
  };

  const spare = () => {
    if (typeof globalThis.p5 === "function") p5.disableFriendlyErrors = true; // Its advice costs more than its drawing.
    let spared = null, tick = -1;
    for (const name of PAINTING) {
      const covers = name === "clearRect" || name === "fillRect";
      probe.wrap(pen, name, (original) =>
        function (x, y, width, height) {
          if (this !== spared || tick !== probe.ticks) {
            const opens = covers && probe.coversAll(this, +x, +y, width, height) && this.canvas.isConnected;
            if (!opens || !noteCover(this, name)) return original.apply(this, arguments);
            [spared, tick] = [this, probe.ticks];
          }
          probe.count("stroke");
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

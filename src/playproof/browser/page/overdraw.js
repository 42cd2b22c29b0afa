// Spares a 2D canvas the painting of frames that nobody sees. Chromium keeps a list of what is drawn, and paints it later.
// It forgets the list when the whole canvas is cleared, but not when that is filled. So a fill that hides all gets a clear.
{
  // The list is painted whenever the browser has a turn. A game that draws there, and posts no message, needs few of those.
  const TURN_FRAMES = 12;
  let strokes = 0;
  probe.canSkipTurn = () => {
    const drew = strokes < (strokes = probe.counts.stroke);
    return drew && probe.ticks % TURN_FRAMES > 0 && !probe.posted && !probe.leaving && !probe.pose();
  };
  probe.wrap(MessagePort.prototype, "postMessage", (original) =>
    function (...args) {
      probe.posted = true;
      return original.apply(this, args);
    });
  // A wrapper would make this window the sender of what a frame posts to it.
  let { postMessage } = globalThis;
  Object.defineProperty(globalThis, "postMessage", { configurable: true, get: () => (probe.posted = true, postMessage), set: (value) => postMessage = value });

  const SMALLEST_BACKGROUND = 100;
  const pen = CanvasRenderingContext2D.prototype, { clearRect } = pen;
  const OPAQUE = /^(#[\da-f]{3}|#[\da-f]{6}|(rgb|hsl)\([^,/]*(,[^,/]*){2}\))$/i;
  const solidGradients = new WeakMap(), clipped = new WeakSet();
  probe.wrap(pen, "createLinearGradient", (original) =>
    function (...ends) {
      const gradient = original.apply(this, ends);
      if (Math.hypot(ends[2] - ends[0], ends[3] - ends[1]) > 1) solidGradients.set(gradient, 0);
      return gradient;
    });
  probe.wrap(CanvasGradient.prototype, "addColorStop", (original) =>
    function (at, colour) {
      original.call(this, at, colour);
      if (solidGradients.has(this)) solidGradients.set(this, solidGradients.get(this) + (OPAQUE.test(colour) ? 1 : NaN));
    });
  probe.wrap(pen, "clip", (original) =>
    function (...args) {
      clipped.add(this);
      return original.apply(this, args);
    });
  probe.coversAll = (context, x, y, width, height) => {
    if (!(width >= SMALLEST_BACKGROUND && height >= SMALLEST_BACKGROUND)) return false;
    const { a, b, c, d, e, f } = context.getTransform(), { canvas } = context, left = a * x + e, top = d * y + f;
    return !b && !c && left <= 0 && top <= 0 && left + a * width >= canvas.width && top + d * height >= canvas.height;
  };
  probe.fillsSolidly = ({ fillStyle, globalAlpha, globalCompositeOperation, filter }) => {
    const opaque = typeof fillStyle === "string" ? OPAQUE.test(fillStyle) : solidGradients.get(fillStyle) > 0;
    return opaque && globalAlpha === 1 && globalCompositeOperation === "source-over" && filter === "none";
  };
  probe.wrap(pen, "fillRect", (original) =>
    function (x, y, width, height) {
      if (probe.coversAll(this, +x, +y, width, height) && !clipped.has(this) && probe.fillsSolidly(this)) clearRect.call(this, x, y, width, height);
      return original.apply(this, arguments);
    });
}

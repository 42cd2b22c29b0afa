// Notes the things in each frame while a scenario watches them: WebGL's sprites, what is painted on 2D canvases and, in a game
// with no canvas, its elements.
{
  const MOST_FRAMES = 600, MOST_MARKS = 3000, MOST_ELEMENTS = 1000, FAINTEST = 0.1, SMALLEST_STAGE = 220 * 220;
  const pens = new Map(), pictureIds = new WeakMap();
  let frames = null;
  let installed = false;

  const hashOf = (text) => [...text].reduce((state, letter) => probe.mix(state, letter.charCodeAt(0)), 0);
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const noBounds = () => ({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
  const reach = (bounds, { a, b, c, d, e, f }, x, y, across = 0, down = across) => {
    const [wide, high] = [Math.abs(a * across) + Math.abs(c * down), Math.abs(b * across) + Math.abs(d * down)], at = [a * x + c * y + e, b * x + d * y + f];
    return { left: Math.min(bounds.left, at[0] - wide), top: Math.min(bounds.top, at[1] - high), right: Math.max(bounds.right, at[0] + wide), bottom: Math.max(bounds.bottom, at[1] + high) };
  };
  const boxed = (context, x, y, width, height, bounds = noBounds()) => reach(bounds, context.getTransform(), +x + width / 2, +y + height / 2, width / 2, height / 2);

  // A game that paints in every frame paints its whole picture each time. Any other adds to what is there.
  const penOf = ({ canvas }) => {
    if (!pens.has(canvas)) pens.set(canvas, { marks: [], path: noBounds() });
    const pen = pens.get(canvas);
    if (pen.tick === probe.ticks - 1) pen.marks = [];
    return Object.assign(pen, { tick: probe.ticks });
  };
  const mark = (context, bounds, look) => {
    const { marks } = penOf(context);
    if (context.globalAlpha > FAINTEST && marks.length < MOST_MARKS && bounds.right > bounds.left) marks.push({ ...bounds, look });
  };
  const paint = (context, bounds, kind, style) => mark(context, bounds, hashOf(`${kind} ${typeof style === "string" ? style.replace(/, [\d.]+\)$/, "") : ""}`));
  const rubOut = (context, { left, top, right, bottom }) => {
    const pen = penOf(context), isLarge = (right - left) * (bottom - top) > context.canvas.width * context.canvas.height / 3;
    if (isLarge || pen.marks.length < 300) pen.marks = pen.marks.filter((each) => each.left < left || each.top < top || each.right > right || each.bottom > bottom);
    if (right - left >= context.canvas.width && bottom - top >= context.canvas.height) pen.marks = [];
  };
  const extend = (context, ...point) => penOf(context).path = reach(penOf(context).path, context.getTransform(), ...point.map(Number));
  const outline = (context, x, y, width, height) => penOf(context).path = boxed(context, x, y, width, height, penOf(context).path);
  const pathOf = (context, path) => path instanceof Path2D ? boxed(context, -8, -8, 16, 16) : penOf(context).path; // A Path2D cannot be read.

  const NOTED = {
    beginPath: (context) => penOf(context).path = noBounds(),
    moveTo: extend,
    lineTo: extend,
    arcTo: (context, x, y) => extend(context, x, y),
    quadraticCurveTo: (context, ...points) => extend(context, ...points.slice(2)),
    bezierCurveTo: (context, ...points) => extend(context, ...points.slice(4)),
    arc: (context, x, y, radius) => extend(context, x, y, radius),
    ellipse: (context, x, y, across, down) => extend(context, x, y, across, down),
    rect: outline,
    roundRect: outline,
    fill: (context, path) => paint(context, pathOf(context, path), "fill", context.fillStyle),
    stroke: (context, path) => paint(context, pathOf(context, path), "stroke", context.strokeStyle),
    clearRect: (context, ...box) => rubOut(context, boxed(context, ...box)),
    strokeRect: (context, ...box) => paint(context, boxed(context, ...box), "stroke", context.strokeStyle),
    fillRect(context, ...box) {
      if (context.globalAlpha === 1 && context.fillStyle[0] === "#") rubOut(context, boxed(context, ...box));
      paint(context, boxed(context, ...box), "fill", context.fillStyle);
    },
    drawImage(context, image, ...at) {
      const from = at.length === 8 ? at.slice(0, 4) : [0, 0, image.width, image.height], to = at.length === 2 ? [...at, image.width, image.height] : at.slice(-4);
      const source = pens.get(image), across = to[2] / from[2], down = to[3] / from[3];
      // A canvas that holds the frame itself is copied mark by mark.
      if (source?.tick === probe.ticks && image !== context.canvas) {
        for (const { left, top, right, bottom, look } of source.marks) {
          mark(context, boxed(context, to[0] + (left - from[0]) * across, to[1] + (top - from[1]) * down, (right - left) * across, (bottom - top) * down), look);
        }
        return;
      }
      if (!pictureIds.has(image)) pictureIds.set(image, probe.lookOf(image));
      mark(context, boxed(context, ...to), probe.mix(pictureIds.get(image), ...from));
    },
  };

  // Only a page that is watched pays for this.
  const install = () => {
    for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
      for (const [name, note] of Object.entries(NOTED)) {
        probe.wrap(prototype, name, (original) =>
          function (...args) {
            original.apply(this, args);
            if (frames) note(this, ...args);
          });
      }
    }
    probe.wrap(probe, "tick", (original) => async () => {
      if (frames) probe.sprites.begin();
      const cost = await original();
      if (frames) frames = [...frames.slice(-MOST_FRAMES), { tick: probe.ticks, things: thingsNow() }];
      return cost;
    });
  };

  const paintedOn = (canvas) => {
    const box = canvas.getBoundingClientRect(), across = box.width / canvas.width, down = box.height / canvas.height;
    return (pens.get(canvas)?.marks ?? []).filter(({ left, top, right, bottom }) => right > 0 && bottom > 0 && left < canvas.width && top < canvas.height)
      .map(({ left, top, right, bottom, look }) => (
        { look, x: box.x + (left + right) / 2 * across, y: box.y + (top + bottom) / 2 * down, width: (right - left) * across, height: (bottom - top) * down }
      ));
  };

  const elementAsThing = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    if (!width || !height || x > innerWidth || y > innerHeight || x + width < 0 || y + height < 0 || !shown(element)) return [];
    const style = getComputedStyle(element), filling = style.backgroundColor + style.backgroundImage.slice(0, 200);
    const text = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("").trim().slice(0, 80);
    if (!text && filling === "rgba(0, 0, 0, 0)none" && style.borderTopWidth === "0px" && !element.matches("img, canvas, svg, svg *")) return [];
    const names = [element.id, ...element.classList, element.alt].filter(Boolean);
    return { look: hashOf(`${element.localName} ${names} ${filling} ${text}`), x: x + width / 2, y: y + height / 2, width, height, text, names };
  };

  const thingsNow = () => {
    const canvases = [...document.querySelectorAll("canvas")].filter(shown);
    const hasStage = canvases.some((canvas) => canvas.clientWidth * canvas.clientHeight > SMALLEST_STAGE);
    const elements = hasStage ? [] : [...document.querySelectorAll("body *")].slice(0, MOST_ELEMENTS);
    const sprites = probe.sprites.end(), texts = canvases.flatMap(probe.textsOn).map((found) => ({ ...found, look: hashOf(found.text) }));
    return [...sprites, ...canvases.flatMap(paintedOn), ...texts, ...elements.flatMap(elementAsThing)];
  };

  // Gives the frames since the last call, each with how many frames `ago` it was, and goes on watching or stops.
  probe.watchThings = (on) => {
    if (on && !installed) install(), installed = true;
    const seen = (frames ?? []).map(({ tick, things }) => ({ ago: probe.ticks - tick, things }));
    frames = on ? [] : null;
    if (!on) pens.clear();
    return seen;
  };
}

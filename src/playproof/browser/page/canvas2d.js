// Watches 2D canvases: remembers the text that a game writes, and where, until it is painted over.
{
  const MOST_TEXTS = 200;
  const written = new WeakMap(), pictured = new WeakSet();
  const context = CanvasRenderingContext2D.prototype, offscreen = OffscreenCanvasRenderingContext2D.prototype;
  const { drawImage, clearRect, getImageData } = offscreen;
  const wrapPens = (name, wrapper) => [context, offscreen].forEach((pen) => probe.wrap(pen, name, wrapper));
  probe.plainPen = { drawImage, clearRect, getImageData };

  const note = (canvas, found) => {
    if (!written.has(canvas)) written.set(canvas, new Map());
    const texts = written.get(canvas);
    if (texts.size < MOST_TEXTS) texts.set(`${found.text} ${Math.round(found.x / 12)} ${Math.round(found.y / 12)}`, { ...found, tick: probe.ticks });
  };

  // A box of the context's own coordinates, as its middle and size in the canvas's pixels.
  const placed = (pen, left, top, width, height) => {
    const { a, b, c, d, e, f } = pen.getTransform(), x = left + width / 2, y = top + height / 2;
    return { x: a * x + c * y + e, y: b * x + d * y + f, width: Math.abs(a * width) + Math.abs(c * height), height: Math.abs(b * width) + Math.abs(d * height) };
  };

  const opacity = (pen, style) => pen.globalAlpha * (typeof style === "string" ? Number(style.match(/^rgba.*,(.*)\)$/)?.[1] ?? 1) : 1);

  for (const [name, style] of [["fillText", "fillStyle"], ["strokeText", "strokeStyle"]]) {
    wrapPens(name, (original) =>
      function (text, x, y, ...rest) {
        if (opacity(this, this[style]) > 0) {
          const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = this.measureText(text);
          note(this.canvas, { text: String(text), ...placed(this, x - left, y - up, left + right, up + down) });
        }
        return original.call(this, text, x, y, ...rest);
      });
  }

  // The share of a text that this frame has painted over so far, as tiles and stripes do bit by bit.
  const rubbed = new WeakMap();
  const rubbedOut = (text, over) => {
    const shared = (axis, size) => Math.max(0, Math.min((text[size] + over[size]) / 2 - Math.abs(text[axis] - over[axis]), text[size], over[size])) / text[size];
    const added = shared("x", "width") * shared("y", "height");
    if (!added) return 0;
    const before = rubbed.get(text), share = added + (before?.tick === probe.ticks ? before.share : 0);
    rubbed.set(text, { tick: probe.ticks, share });
    return share;
  };

  // Text of this frame can still be read under a veil or a small shape. Older text is being rubbed out by it.
  const paintOver = (pen, box, solid) => {
    const texts = written.get(pen.canvas);
    if (!texts?.size || Math.max(Math.abs(box[2]), Math.abs(box[3])) <= 5) return; // Sprites are drawn in thousands of such squares.
    const over = placed(pen, ...box), large = over.width * over.height > pen.canvas.width * pen.canvas.height / 3;
    for (const [key, at] of texts) {
      const under = Math.abs(at.x - over.x) <= over.width / 2 && Math.abs(at.y - over.y) <= over.height / 2;
      const old = at.tick !== probe.ticks;
      if (old ? large || (under && over.width >= at.width) || rubbedOut(at, over) > 0.6 : under && over.width >= at.width && over.height >= at.height && solid()) texts.delete(key);
    }
  };

  for (const name of ["clearRect", "fillRect"]) {
    wrapPens(name, (original) =>
      function (...box) {
        paintOver(this, box, () => name === "clearRect" || (typeof this.fillStyle === "string" && opacity(this, this.fillStyle) > 0.9));
        return original.apply(this, box);
      });
  }

  // A background or a rounded panel may be a filled path.
  wrapPens("fill", (original) =>
    function (...args) {
      const texts = written.get(this.canvas), path = args.filter((each) => each instanceof Path2D);
      for (const [key, { x, y, width, tick }] of texts ?? []) {
        if (tick !== probe.ticks && [0, -0.4, 0.4].every((part) => this.isPointInPath(...path, x + part * width, y))) texts.delete(key);
      }
      return original.apply(this, args);
    });

  // A gradient may be ruled across the canvas, line by line.
  const SHORTEST_RULE = 100;
  const line = { fromX: 0, fromY: 0, x: 0, y: 0 }, ruled = { canvas: null, tick: -1, area: 0 };
  wrapPens("moveTo", (original) =>
    function (x, y) {
      line.fromX = line.x = x, line.fromY = line.y = y;
      return original.apply(this, arguments);
    });
  wrapPens("lineTo", (original) =>
    function (x, y) {
      line.fromX = line.x, line.fromY = line.y, line.x = x, line.y = y;
      return original.apply(this, arguments);
    });
  wrapPens("stroke", (original) =>
    function () {
      const across = Math.abs(line.x - line.fromX), down = Math.abs(line.y - line.fromY), { canvas } = this;
      if (across + down >= SHORTEST_RULE && !(across && down) && opacity(this, this.strokeStyle) > 0.9) {
        const width = across || this.lineWidth, height = down || this.lineWidth, texts = written.get(canvas);
        const over = placed(this, (line.x + line.fromX - width) / 2, (line.y + line.fromY - height) / 2, width, height);
        for (const [key, at] of texts ?? []) if (at.tick !== probe.ticks && rubbedOut(at, over) > 0.6) texts.delete(key);
        if (ruled.canvas !== canvas || ruled.tick !== probe.ticks) Object.assign(ruled, { canvas, tick: probe.ticks, area: 0 });
        ruled.area += over.width * over.height;
      }
      line.fromX = line.x, line.fromY = line.y;
      return original.apply(this, arguments);
    });
  probe.isRuledOver = (canvas) => ruled.canvas === canvas && ruled.tick === probe.ticks && ruled.area >= 0.95 * canvas.width * canvas.height;

  // Engines write each text on a canvas of its own, and draw that.
  wrapPens("drawImage", (original) =>
    function (image, ...at) {
      const texts = written.get(image);
      if (!texts?.size) pictured.add(this.canvas);
      if (texts?.size || written.get(this.canvas)?.size) {
        const from = at.length === 8 ? at.slice(0, 4) : [0, 0, image.width, image.height];
        const to = at.length === 2 ? [...at, image.width, image.height] : at.slice(-4), across = to[2] / from[2], down = to[3] / from[3];
        paintOver(this, to, () => false);
        for (const { text, x, y, width, height } of image === this.canvas ? [] : texts?.values() ?? []) {
          if (x < from[0] || x > from[0] + from[2] || y < from[1] || y > from[1] + from[3] || !this.globalAlpha) continue;
          const left = to[0] + (x - width / 2 - from[0]) * across, top = to[1] + (y - height / 2 - from[1]) * down;
          note(this.canvas, { text, ...placed(this, left, top, width * across, height * down) });
        }
      }
      return original.call(this, image, ...at);
    });

  // The texts that lie on a canvas, or on a copy of its pixels, in its own coordinates.
  probe.textsIn = (picture) =>
    [...written.get(picture)?.values() ?? []].filter(({ x, y }) => x >= 0 && y >= 0 && x <= picture.width && y <= picture.height).map(({ tick: _, ...found }) => found);

  const copyTexts = (from, to, left = 0, top = 0) => probe.textsIn(from).forEach((found) => note(to, { ...found, x: found.x + left, y: found.y + top }));

  wrapPens("getImageData", (original) =>
    function (left, top, ...rest) {
      const pixels = original.call(this, left, top, ...rest);
      copyTexts(this.canvas, pixels, -left, -top);
      return pixels;
    });
  wrapPens("putImageData", (original) =>
    function (pixels, left, top, ...rest) {
      original.call(this, pixels, left, top, ...rest);
      paintOver(this, [left, top, pixels.width, pixels.height], () => true);
      pictured.add(this.canvas);
      copyTexts(pixels, this.canvas, left, top);
    });

  // Setting a canvas's size wipes it.
  for (const [{ prototype }, name] of [HTMLCanvasElement, OffscreenCanvas].flatMap((kind) => [[kind, "width"], [kind, "height"]])) {
    const size = Object.getOwnPropertyDescriptor(prototype, name);
    Object.defineProperty(prototype, name, {
      ...size,
      set(value) {
        written.delete(this);
        size.set.call(this, value);
      },
    });
  }

  // In software a filter is run over the whole canvas for each image. A clip keeps it to the image, and changes nothing.
  probe.wrap(context, "drawImage", (original) =>
    function (...args) {
      if (args.length < 5 || /none|blur|shadow|url/.test(this.filter)) return original.apply(this, args);
      const bounds = new Path2D(), [x, y, width, height] = args.slice(-4);
      bounds.rect(x - 1, y - 1, width + 2, height + 2);
      this.save();
      this.clip(bounds);
      original.apply(this, args);
      this.restore();
    });

  // Each text in sight on a canvas, with its middle and size in the window's coordinates.
  probe.textsOn = (canvas) => {
    if (!written.has(canvas)) return probe.sprites.textsOn(canvas);
    if (!canvas.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
    const box = canvas.getBoundingClientRect(), across = box.width / canvas.width, down = box.height / canvas.height;
    return probe.textsIn(canvas).map(({ text, x, y, width, height }) => ({ text, x: box.x + x * across, y: box.y + y * down, width: width * across, height: height * down }));
  };
  // A canvas that has been written on, and has had no picture drawn on it, is taken to have no other writing.
  probe.isAllWritten = (canvas) => written.has(canvas) && !pictured.has(canvas);
  probe.canvasTexts = () => [...document.querySelectorAll("canvas")].flatMap(probe.textsOn);
}

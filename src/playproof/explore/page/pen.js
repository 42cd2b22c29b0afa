// Notes what is drawn on each 2D canvas. A canvas that is in sight is noted and not painted, which is many times as fast.
{
  const { mix, hashOf, work } = search;
  const NATIVE = CanvasRenderingContext2D.prototype, PEN = Symbol("pen");
  const MOST_MARKS = 6000, MOST_WIDTHS = 5000, FAINTEST = 0.02;
  const LOOP_FRAMES = 20; // A canvas that has been drawn on in so many frames running is drawn whole in each.
  const SMALLEST_COVER = 30; // Pixels. A narrower box hides no text.
  const BLANK = { a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 };
  const STYLES = { fillStyle: "#000000", strokeStyle: "#000000", globalAlpha: 1, lineWidth: 1, font: "10px sans-serif", textAlign: "start", textBaseline: "alphabetic" };
  const pens = new Map(), inSight = new Set(), metrics = new Map(), pictureIds = new WeakMap();

  const stateOf = ({ a, b, c, d, e, f, fillStyle, strokeStyle, globalAlpha, lineWidth, font, textAlign, textBaseline }) => (
    { a, b, c, d, e, f, fillStyle, strokeStyle, globalAlpha, lineWidth, font, textAlign, textBaseline }
  );
  const wipe = (pen) => {
    if (!pen.spared) pen.count = 0;
    pen.texts = [];
  };
  const reset = (pen) => wipe(Object.assign(pen, { state: { ...BLANK, ...STYLES }, stack: [] }));

  const alphaOf = (paint) => typeof paint !== "string" ? 0.5 : Number(paint.match(/^(?:rgba|hsla)\(.*,(.*)\)$/)?.[1] ?? (/^#\w{8}$/.test(paint) ? parseInt(paint.slice(7), 16) / 255 : 1));

  // A game that draws in every frame draws its whole picture each time. Any other adds to what is there.
  const opensFrame = (pen) => {
    if (pen.tick === probe.ticks) return false;
    pen.continuous ||= pen.tick === probe.ticks - 1 || (search.spared && inSight.has(pen));
    pen.streak = pen.tick === probe.ticks - 1 ? pen.streak + 1 : 0;
    pen.tick = probe.ticks;
    if (pen.continuous) wipe(pen);
    return true;
  };

  // A mark is one thing painted: its box in the canvas's pixels, its shape and its paint.
  const mark = (pen, left, top, right, bottom, shape, paint) => {
    opensFrame(pen);
    work.draws++;
    if (pen.spared || pen.state.globalAlpha < FAINTEST || pen.count === MOST_MARKS) return;
    const noted = pen.marks[pen.count++] ??= { left: 0.5, top: 0.5, right: 0.5, bottom: 0.5, shape: 0, paint: "", detail: 0.5 };
    noted.left = left, noted.top = top, noted.right = right, noted.bottom = bottom;
    noted.shape = shape, noted.paint = paint, noted.detail = pen.sum + pen.state.globalAlpha * 10;
  };

  const beginBox = (pen) => {
    pen.left = pen.top = Infinity;
    pen.right = pen.bottom = -Infinity;
    pen.sum = pen.parts = 0;
  };
  const reach = (pen, x, y, radiusX = 0, radiusY = radiusX) => {
    const { a, b, c, d, e, f } = pen.state, across = a * x + c * y + e, down = b * x + d * y + f;
    const wide = Math.abs(a * radiusX) + Math.abs(c * radiusY), high = Math.abs(b * radiusX) + Math.abs(d * radiusY);
    if (Number.isNaN(across + down + wide)) return;
    pen.left = Math.min(pen.left, across - wide), pen.right = Math.max(pen.right, across + wide);
    pen.top = Math.min(pen.top, down - high), pen.bottom = Math.max(pen.bottom, down + high);
    pen.sum += across + 3 * down + Math.sign(a) + 5 * b;
    pen.parts++;
  };

  // Paints a box, leaving the path as it is. One that covers the canvas hides all before it, and a solid one hides text.
  const box = (pen, x, y, width, height, shape, paint, fills) => {
    const area = pen.area, first = opensFrame(pen);
    area.state = pen.state;
    beginBox(area);
    reach(area, +x + width / 2, +y + height / 2, Math.abs(width / 2), Math.abs(height / 2));
    const { left, top, right, bottom } = area, covers = left <= 1 && top <= 1 && right >= pen.width - 1 && bottom >= pen.height - 1;
    if (fills && (covers || pen.texts.length)) {
      const solid = paint === null || pen.state.globalAlpha * alphaOf(paint) > 0.9;
      if (covers && (solid || first)) wipe(pen);
      else if (solid) pen.texts = pen.texts.filter((text) => !hides(area, placed(pen, text)));
    }
    const sum = pen.sum;
    pen.sum = area.sum;
    if (paint !== null && area.parts) mark(pen, left, top, right, bottom, shape, paint);
    pen.sum = sum;
  };
  const hides = ({ left, top, right, bottom }, { x, y, width, height }) =>
    x > left && x < right && y > top && y < bottom && right - left >= width && bottom - top >= height * 0.7;

  const paintPath = (pen, path, paint, line = 0) => {
    if (path instanceof Path2D) box(pen, -8, -8, 16, 16, 3, paint, false); // Its outline cannot be read.
    else if (pen.parts) mark(pen, pen.left - line, pen.top - line, pen.right + line, pen.bottom + line, 4 + Math.min(pen.parts, 40), paint);
  };

  const measure = (pen, font, text) => {
    const key = `${font} ${text}`;
    if (!metrics.has(key)) {
      if (metrics.size > MOST_WIDTHS) metrics.clear();
      Reflect.set(NATIVE, "font", font, pen.context);
      metrics.set(key, NATIVE.measureText.call(pen.context, text));
      Reflect.set(NATIVE, "font", pen.state.font, pen.context);
    }
    return metrics.get(key);
  };
  const write = (pen, text, x, y, paint) => {
    opensFrame(pen);
    work.draws++;
    if (pen.state.globalAlpha >= FAINTEST && pen.texts.length < 400) pen.texts.push({ text, x: +x, y: +y, paint, state: stateOf(pen.state) });
  };
  const placed = (pen, written) => {
    if (written.width !== undefined) return written;
    const { a, b, c, d, e, f, font, textAlign, textBaseline } = written.state, text = String(written.text);
    const { width } = measure(pen, font, text.replace(/\d/g, "0")), height = 0.75 * Number(font.match(/([\d.]+)p[xt]/)?.[1] ?? 16);
    const x = written.x + width * ({ center: 0, right: -0.5, end: -0.5 }[textAlign] ?? 0.5);
    const y = written.y + height * ({ middle: 0, top: 0.6, hanging: 0.5 }[textBaseline] ?? -0.5);
    return Object.assign(written, { text, x: a * x + c * y + e, y: b * x + d * y + f, width: Math.abs(a * width), height: Math.abs(d * height) });
  };

  const pictureId = (image) => {
    if (!pictureIds.has(image)) pictureIds.set(image, hashOf(`${image.src?.slice(-200) ?? ""} ${image.width} ${image.height}`));
    return pictureIds.get(image);
  };

  // A canvas that holds a whole scene is copied mark by mark. Any other picture is one mark, with its texts.
  const drawPicture = (pen, image, at) => {
    const from = at.length === 8 ? at.slice(0, 4) : [0, 0, image.width, image.height];
    const [x, y, width, height] = at.length === 2 ? [...at, image.width, image.height] : at.slice(-4);
    const source = pens.get(image), across = width / from[2], down = height / from[3];
    if (!source) return box(pen, x, y, width, height, mix(pictureId(image), from[0], from[1]), "", false);
    if (source === pen) return;
    if (source.continuous && source.width >= pen.width / 4 && source.height >= pen.height / 4) {
      for (const { left, top, right, bottom, shape, paint } of source.marks.slice(0, source.count)) {
        box(pen, x + (left - from[0]) * across, y + (top - from[1]) * down, (right - left) * across, (bottom - top) * down, shape, paint, false);
      }
    } else box(pen, x, y, width, height, mix(pictureId(image), from[0], from[1], source.count), source.marks[0]?.paint ?? "", false);
    const { a, d, e, f } = pen.state;
    for (const text of source.texts.map((each) => placed(source, each))) {
      if (text.x < from[0] || text.x > from[0] + from[2] || text.y < from[1] || text.y > from[1] + from[3] || !pen.state.globalAlpha) continue;
      const middle = { x: a * (x + (text.x - from[0]) * across) + e, y: d * (y + (text.y - from[1]) * down) + f };
      pen.texts.push({ ...text, ...middle, width: Math.abs(text.width * across * a), height: Math.abs(text.height * down * d) });
    }
  };

  // Raw pixels are noted as a grid of patches, each with its colours for a shape.
  const PATCHES = 16;
  const putPixels = (pen, { data, width, height }, left, top) => {
    opensFrame(pen);
    work.draws += data.length / 4000;
    if (width >= pen.width && height >= pen.height) wipe(pen);
    pen.pixels = { words: new Int32Array(data.buffer, data.byteOffset, width * height), width, height, left, top, tick: probe.ticks };
  };
  const patchesOf = ({ words, width, height, left, top }) => {
    const hashes = new Int32Array(PATCHES * PATCHES), stride = Math.ceil(width / 256), [across, down] = [width / PATCHES, height / PATCHES];
    for (let y = 0; y < height; y += stride) {
      for (let x = 0, row = Math.floor(y / down) * PATCHES; x < width; x += stride) {
        const patch = row + Math.floor(x / across);
        hashes[patch] = Math.imul(hashes[patch], 31) + words[y * width + x];
      }
    }
    return Array.from(hashes, (shape, i) => {
      const x = left + i % PATCHES * across, y = top + Math.floor(i / PATCHES) * down;
      return { left: x, top: y, right: x + across, bottom: y + down, shape, paint: i, detail: 0 };
    });
  };

  const transform = ({ state }, a, b, c, d, e, f) => {
    if (!Number.isFinite(a + b + c + d + e + f)) return;
    const { a: a0, b: b0, c: c0, d: d0 } = state;
    state.a = a0 * a + c0 * b, state.b = b0 * a + d0 * b, state.c = a0 * c + c0 * d, state.d = b0 * c + d0 * d;
    state.e += a0 * e + c0 * f, state.f += b0 * e + d0 * f;
  };
  const corners = (pen, x, y, width, height) => reach(pen, +x + width / 2, +y + height / 2, Math.abs(width / 2), Math.abs(height / 2));
  const nothing = () => {};

  const NOTED = {
    save: (pen) => void pen.stack.push(stateOf(pen.state)),
    restore: (pen) => void (pen.state = pen.stack.pop() ?? pen.state),
    reset,
    translate: (pen, x, y) => transform(pen, 1, 0, 0, 1, +x, +y),
    scale: (pen, x, y) => transform(pen, +x, 0, 0, +y, 0, 0),
    rotate: (pen, angle) => transform(pen, Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0),
    transform,
    resetTransform: (pen) => void Object.assign(pen.state, BLANK),
    setTransform(pen, a = BLANK, b, c, d, e, f) {
      Object.assign(pen.state, BLANK);
      if (typeof a === "object") transform(pen, a.a, a.b, a.c, a.d, a.e, a.f);
      else transform(pen, a, b, c, d, e, f);
    },
    beginPath: beginBox,
    closePath: nothing,
    clip: nothing,
    setLineDash: nothing,
    moveTo: (pen, x, y) => reach(pen, +x, +y),
    lineTo: (pen, x, y) => reach(pen, +x, +y),
    arcTo: (pen, x, y) => reach(pen, +x, +y),
    quadraticCurveTo: (pen, _a, _b, x, y) => reach(pen, +x, +y),
    bezierCurveTo: (pen, _a, _b, _c, _d, x, y) => reach(pen, +x, +y),
    rect: corners,
    roundRect: corners,
    arc(pen, x, y, radius, from, to) {
      if (radius < 0) NATIVE.arc.call(pen.context, x, y, radius, from, to); // It throws, as it would for the game.
      reach(pen, +x, +y, +radius);
      pen.sum += 20 * (to - from) || 0;
    },
    ellipse(pen, x, y, radiusX, radiusY, turn, from, to) {
      if (radiusX < 0 || radiusY < 0) NATIVE.ellipse.call(pen.context, x, y, radiusX, radiusY, turn, from, to);
      reach(pen, +x, +y, +radiusX, +radiusY);
    },
    fill: (pen, path) => paintPath(pen, path, pen.state.fillStyle),
    stroke: (pen, path) => paintPath(pen, path, pen.state.strokeStyle, pen.state.lineWidth * Math.abs(pen.state.a) / 2),
    clearRect: (pen, x, y, width, height) => box(pen, x, y, width, height, 0, null, true),
    fillRect: (pen, x, y, width, height) => box(pen, x, y, width, height, 1, pen.state.fillStyle, true),
    strokeRect: (pen, x, y, width, height) => box(pen, x, y, width, height, 2, pen.state.strokeStyle, false),
    fillText: (pen, text, x, y) => write(pen, text, x, y, pen.state.fillStyle),
    strokeText: (pen, text, x, y) => write(pen, text, x, y, pen.state.strokeStyle),
    putImageData: putPixels,
    drawImage(pen, image, ...at) {
      if (image?.width) drawPicture(pen, image, at.filter((value) => value !== undefined));
      else NATIVE.drawImage.call(pen.context, image, 0, 0, 0, 0); // It throws if that is no picture.
    },
  };

  const painting = Object.create(NATIVE), noting = Object.create(NATIVE);
  for (const [name, note] of Object.entries(NOTED)) {
    noting[name] = function (a, b, c, d, e, f, g, h, i) {
      note(this[PEN], a, b, c, d, e, f, g, h, i);
    };
    painting[name] = function (...args) {
      NATIVE[name].apply(this, args);
      work.paintedDraws++;
      note(this[PEN], ...args);
    };
  }
  // Of a frame that nobody looks at, only the texts are noted, since the game may stop drawing after it.
  const spare = (pen) => {
    if (pen.tick !== probe.ticks) opensFrame(pen);
    work.sparedDraws++;
  };
  for (const name of ["moveTo", "lineTo", "arcTo", "quadraticCurveTo", "bezierCurveTo", "rect", "roundRect", "beginPath"]) {
    const note = NOTED[name];
    noting[name] = function (a, b, c, d, e, f) {
      if (!this[PEN].spared) note(this[PEN], a, b, c, d, e, f);
    };
  }
  noting.fillRect = function (x, y, width, height) {
    const pen = this[PEN];
    if (pen.spared && width < SMALLEST_COVER) spare(pen);
    else box(pen, x, y, width, height, 1, pen.state.fillStyle, true);
  };
  for (const name of ["fill", "stroke", "strokeRect"]) {
    const note = NOTED[name];
    noting[name] = function (a, b, c, d) {
      if (this[PEN].spared) spare(this[PEN]);
      else note(this[PEN], a, b, c, d);
    };
  }
  for (const name of Object.keys(STYLES)) {
    const native = Object.getOwnPropertyDescriptor(NATIVE, name);
    const set = function (value) {
      if (value !== undefined && value !== null && !Number.isNaN(value)) this[PEN].state[name] = value;
    };
    Object.defineProperty(noting, name, {
      set,
      get() {
        return this[PEN].state[name];
      },
    });
    Object.defineProperty(painting, name, {
      get: native.get,
      set(value) {
        native.set.call(this, value);
        set.call(this, value);
      },
    });
  }
  noting.measureText = function (text) {
    return measure(this[PEN], this[PEN].state.font, text);
  };
  noting.getTransform = function () {
    const { a, b, c, d, e, f } = this[PEN].state;
    return new DOMMatrix([a, b, c, d, e, f]);
  };
  // A game that looks at its own pixels needs them painted, in the pages that are opened from then on.
  for (const name of ["getImageData", "isPointInPath", "isPointInStroke"]) {
    noting[name] = function (...args) {
      search.readsPixels = true;
      return NATIVE[name].apply(this, args);
    };
  }

  probe.wrap(HTMLCanvasElement.prototype, "getContext", (original) =>
    function (...args) {
      const context = original.apply(this, args);
      if (!(context instanceof CanvasRenderingContext2D) || context[PEN]) return context;
      const pen = { context, width: this.width, height: this.height, marks: [], count: 0, tick: -2, streak: 0, continuous: false, spared: false, area: {} };
      reset(pen);
      beginBox(pen);
      Object.setPrototypeOf(Object.defineProperty(context, PEN, { value: pen }), painting);
      pens.set(this, pen);
      return context;
    });

  for (const name of ["width", "height"]) {
    const size = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, name);
    Object.defineProperty(HTMLCanvasElement.prototype, name, {
      ...size,
      set(value) {
        size.set.call(this, value);
        if (pens.has(this)) reset(Object.assign(pens.get(this), { [name]: this[name] }));
      },
    });
  }

  search.stopPainting = (canvas) => {
    if (pens.has(canvas)) inSight.add(pens.get(canvas));
    if (pens.has(canvas) && !search.paints) Object.setPrototypeOf(pens.get(canvas).context, noting);
  };

  search.setUnseen = (unseen) => {
    search.unseen = unseen;
    for (const pen of inSight) pen.spared = unseen && !search.paints && pen.tick === probe.ticks && pen.streak >= LOOP_FRAMES;
  };

  // The marks and texts of a 2D canvas, in its own pixels. Null for any other kind. Once a loop has `stopped`, the marks
  // may be those of an earlier frame than its last.
  search.drawnOn = (canvas) => {
    const pen = pens.get(canvas);
    if (!pen) return null;
    const marks = [...pen.pixels ? patchesOf(pen.pixels) : [], ...pen.marks.slice(0, pen.count)];
    const stopped = pen.streak > LOOP_FRAMES && pen.tick < probe.ticks - 1;
    return { marks, stopped, texts: pen.texts.filter(({ paint }) => alphaOf(paint) >= FAINTEST).map((text) => placed(pen, text)) };
  };
}

// Gives the scene of a frame: its things, its texts, and a digest that is the same whenever the picture is.
{
  const { mix, hashOf, work } = search;
  const PIXEL = 7; // A sprite may be drawn in squares up to this size.
  const paints = new Map();
  let uploads = 0;

  const paintId = (paint) => {
    if (typeof paint !== "string") return Number(paint) || 1;
    if (!paints.has(paint)) {
      if (paints.size > 5000) paints.clear();
      paints.set(paint, [hashOf(paint), hashOf(paint.replace(/^(rgb|hsl)a?\(([^,]*,[^,]*,[^,)]*).*/, "$2"))]);
    }
    return paints.get(paint);
  };

  // Whether a mark is one more part of the thing that was painted just before it.
  const isPartOf = (thing, { left, top, right, bottom, paint }, largest) => {
    if (thing.right - thing.left > largest || thing.bottom - thing.top > largest) return false;
    const size = Math.max(right - left, bottom - top), gap = Math.max(left - thing.right, thing.left - right, top - thing.bottom, thing.top - bottom);
    if (size <= PIXEL && thing.paint === paint && thing.part === size) return gap <= 6 * size;
    return gap < 0 && size <= 2 * Math.max(thing.right - thing.left, thing.bottom - thing.top, PIXEL);
  };

  const readCanvas = (scene, canvas, box, { marks, stopped, texts }) => {
    const across = box.width / canvas.width, down = box.height / canvas.height, largest = Math.max(canvas.width, canvas.height) / 7;
    const { width, height } = canvas, things = [];
    let thing = null, lastPaint = null, ids = 1, digest = 0;
    for (const mark of marks) {
      const { left, top, right, bottom, shape, paint } = mark;
      if (right < 0 || bottom < 0 || left > width || top > height) continue;
      if (paint !== lastPaint) ids = paintId(lastPaint = paint);
      digest = mix(mix(mix(digest, left, top, right), bottom, shape, mark.detail), typeof ids === "number" ? ids : ids[0]);
      if (thing && isPartOf(thing, mark, largest)) {
        thing.left = Math.min(thing.left, left), thing.right = Math.max(thing.right, right);
        thing.top = Math.min(thing.top, top), thing.bottom = Math.max(thing.bottom, bottom);
      } else {
        const part = Math.max(right - left, bottom - top);
        things.push(thing = { left, top, right, bottom, paint, part, look: mix(shape, ids[1] ?? ids, 1.5 * Math.log2(part + 1)) });
      }
    }
    if (!stopped) scene.digest = mix(scene.digest, digest);
    for (const { look, left, top, right, bottom } of things) {
      const x = box.x + (left + right) / 2 * across, y = box.y + (top + bottom) / 2 * down;
      scene.things.push({ look, x, y, width: (right - left) * across, height: (bottom - top) * down });
    }
    for (const { text, x, y, paint, ...size } of texts) {
      if (x < 0 || y < 0 || x > width || y > height || !text.trim()) continue;
      const place = { x: box.x + x * across, y: box.y + y * down, width: size.width * across, height: size.height * down };
      scene.digest = mix(scene.digest, paintId(paint)[0]);
      scene.texts.push({ kind: "painted", text, ...place });
      if (text.length <= 3 && !/\w/.test(text)) scene.things.push({ look: hashOf(text), ...place });
    }
  };

  // Where WebGL's sprites cannot be read, what the game sends to be drawn stands for its picture.
  const hashArguments = (args) => {
    for (const value of args) {
      if (typeof value === "number") uploads = mix(uploads, value * 1000);
      else for (let i = 0, step = Math.ceil(value?.length / 2000); i < value?.length; i += step) uploads = mix(uploads, value[i] * 1000);
    }
  };
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((each) => /^(uniform(\d|Matrix)|buffer(Sub)?Data|clearColor|scissor|viewport|draw(Arrays|Elements))/.test(each))) {
      probe.wrap(prototype, name, (original) =>
        function (...args) {
          if (!work.graphicsCalls++ && !search.hasGraphics) [search.hasGraphics, work.graphicsContexts] = [true, 1];
          if (search.comparing) hashArguments(args);
          return original.apply(this, args);
        });
    }
  }

  // Before a frame whose scene is wanted.
  search.beginScene = () => {
    uploads = 0;
    if (!probe.pose()) probe.sprites.begin();
  };

  search.scene = () => {
    const markup = search.markup(), sprites = probe.sprites.end(), pose = probe.pose();
    const scene = { things: [...markup.things], texts: [...markup.texts], digest: markup.digest, stage: markup.stage, pose };
    for (const { canvas, box } of markup.canvases) {
      const drawn = search.drawnOn(canvas);
      if (drawn) readCanvas(scene, canvas, box, drawn);
      else scene.texts.push(...probe.textsOn(canvas).map((found) => ({ kind: "painted", ...found })));
    }
    if (!pose) scene.things.push(...sprites);
    work.spritesRead += sprites.length;
    for (const { look, x, y, width } of sprites) scene.digest = mix(mix(scene.digest, look, x, y), width);
    if (pose || !sprites.length || probe.sprites.unread) scene.digest = mix(scene.digest, uploads);
    for (const { text, until } of search.dialogs) {
      if (until > search.frame) scene.texts.push({ kind: "text", text, x: innerWidth / 2, y: innerHeight / 2, width: 300, height: 20 });
    }
    for (const { text, x, y } of scene.texts) scene.digest = mix(scene.digest, hashOf(text), x, y);
    return scene;
  };
}

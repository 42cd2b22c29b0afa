// Reads the sprites and the text in a frame's WebGL draws, with no knowledge of any engine. The draw's own vertex shader says
// where each corner lands. Its fragment shader, given white for every texture, says which part of which one shows, in what tint.
{
  const GL = WebGL2RenderingContext, { draws, glsl, mix } = probe;
  const MOST_TRIANGLES = 12000; // Of one draw.
  const MODEL_POINTS = 24; // A solid model is one thing, whose place is taken from so many of its vertices.
  const FAINTEST = 0.02, WHITE = [1, 1, 1, 1], CLEAR = [0, 0, 0, 0], WHOLE = { x: 0.5, y: 0.5, width: 1, height: 1 };
  // How each type of number is read from a buffer: the method, the bytes, and the value that stands for 1.
  const NUMBERS = {
    [GL.FLOAT]: ["getFloat32", 4, 1],
    [GL.HALF_FLOAT]: ["getFloat16", 2, 1],
    [GL.BYTE]: ["getInt8", 1, 127],
    [GL.UNSIGNED_BYTE]: ["getUint8", 1, 255],
    [GL.SHORT]: ["getInt16", 2, 32767],
    [GL.UNSIGNED_SHORT]: ["getUint16", 2, 65535],
    [GL.INT]: ["getInt32", 4, 1],
    [GL.UNSIGNED_INT]: ["getUint32", 4, 1],
  };
  const TYPE_NAMES = new Map(Object.keys(GL).filter((name) => /^(FLOAT|(UNSIGNED_)?INT|BOOL)(_VEC\d|_MAT\d)?$/.test(name)).map((name) => [GL[name], name]));
  const compiled = new Map();

  const viewOf = (pieces) => {
    const bytes = draws.bytesOf(pieces);
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  };

  // The numbers of a uniform that lies in a block, where each column of a matrix takes 16 bytes.
  const fromBlock = (draw, { type, size, block, offset, stride }) => {
    const name = TYPE_NAMES.get(type), [rows, columns] = glsl.shapeOf(name.toLowerCase()), { pieces, start } = draw.blocks[block], view = viewOf(pieces ?? []);
    return Array.from({ length: size * rows * (columns || 1) }, (_, i) => {
      const column = Math.floor(i / rows), at = start + offset + 4 * (i % rows) + (columns ? 16 : stride) * column;
      return at + 4 <= view.byteLength ? view[name.startsWith("FLOAT") ? "getFloat32" : "getInt32"](at, true) : 0;
    });
  };

  // A function from a vertex and an instance to the value of the attribute at a location.
  const attributeAt = (draw, location, rows) => {
    const pointer = draw.pointers[location], absent = (pointer ? null : draw.constants[location]) ?? [0, 0, 0, 1];
    if (!pointer) return () => glsl.vector(rows, absent);
    const { size, offset, divisor, scaled } = pointer, [method, bytes, one] = NUMBERS[pointer.type], view = viewOf(pointer.pieces);
    const stride = pointer.stride || size * bytes, isFloat = pointer.type === GL.FLOAT, isByte = pointer.type === GL.UNSIGNED_BYTE;
    const read = (at) => isFloat ? view.getFloat32(at, true) : isByte ? view.getUint8(at) : view[method](at, true);
    return (vertex, instance) => {
      const at = offset + stride * (divisor ? Math.floor(instance / divisor) : vertex);
      for (let i = 0; i < rows; i++) glsl.scratch[i] = i < size ? read(at + i * bytes) / (scaled ? one : 1) : absent[i];
      return glsl.vector(rows);
    };
  };

  // One of a draw's shaders, ready to run. One that cannot be translated is tried once.
  const start = (draw, stage, sample) => {
    const source = draw.program.sources[stage], { members } = draw.program.layout;
    if (!compiled.has(source)) compiled.set(source, null).set(source, glsl.compile(source, stage === 0));
    const shader = compiled.get(source), uniform = (name) => members.has(name) ? fromBlock(draw, members.get(name)) : draw.uniforms[name];
    return { inputs: shader.inputs, run: shader.start({ uniform, sample }) };
  };

  // A function from a place in the draw's list of vertices to that vertex: its `x` and `y` as shares of the target, and its `outputs`.
  const verticesOf = (draw) => {
    const { inputs, run } = start(draw, 0), { locations } = draw.program.layout, { first, indexType } = draw.call, [left, bottom, width, height] = draw.viewport;
    const readers = inputs.map(({ name, type }) => {
      const [rows, columns] = glsl.shapeOf(type), parts = Array.from({ length: columns || 1 }, (_, i) => attributeAt(draw, locations[name] + i, rows));
      return columns ? (...at) => parts.map((part) => part(...at)) : parts[0];
    });
    const indices = indexType && viewOf(draw.indices), [method, bytes] = NUMBERS[indexType] ?? [];
    const same = glsl.functions["=="], byValue = !indices && inputs.some(({ name }) => draw.pointers[locations[name]] && !draw.pointers[locations[name]].divisor);
    // A vertex that is among those `near` is given as the same object.
    return (place, instance, near = []) => {
      const index = indices ? indices[method](first + place * bytes, true) : first + place;
      for (const each of near) if (each.index === index) return each;
      const given = readers.map((read) => read(index, instance));
      for (const each of byValue ? near : []) if (same(each.given, given)) return each;
      const outputs = run(given, index, instance), [x, y, , w] = outputs.gl_Position;
      return { index, given, outputs, x: w > 0 ? left + width * (x / w + 1) / 2 : NaN, y: bottom + height * (y / w + 1) / 2 };
    };
  };

  // The vertices of each shape in a draw. A shape is a run of triangles, of which each shares a corner with the one before.
  const shapesOf = (draw) => {
    const { mode, count, instances, isModel } = draw.call, vertexAt = verticesOf(draw), shapes = [];
    const triangles = mode === GL.TRIANGLES ? Math.floor(count / 3) : count - 2, points = Math.min(count, MODEL_POINTS);
    for (let instance = 0; instance < Math.min(instances, isModel ? MODEL_POINTS : MOST_TRIANGLES / triangles); instance++) {
      if (isModel) shapes.push(Array.from({ length: points }, (_, i) => vertexAt(Math.floor(i * count / points), instance)));
      for (let i = 0, last = []; !isModel && i < Math.min(triangles, MOST_TRIANGLES); i++) {
        const places = mode === GL.TRIANGLES ? [3 * i, 3 * i + 1, 3 * i + 2] : [mode === GL.TRIANGLE_FAN ? 0 : i, i + 1, i + 2];
        const corners = places.map((place) => vertexAt(place, instance, last)), added = corners.filter((corner) => !last.includes(corner));
        if (added.length === 3) shapes.push(added);
        else shapes.at(-1).push(...added);
        last = corners;
      }
    }
    return shapes;
  };

  const boxOf = (xs, ys) => {
    const [left, right, low, high] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    return { x: (left + right) / 2, y: (low + high) / 2, width: right - left, height: high - low };
  };
  const holds = (box, { x, y }) => Math.abs(x - box.x) <= box.width / 2 && Math.abs(y - box.y) <= box.height / 2;

  // A function from a shape to its `colour`, its `texture` and each vertex's place in that.
  const painterOf = (draw) => {
    let sampled, texel;
    const sample = (name, unit, place) => {
      if (name === "textureSize") return [draw.textures[unit]?.width ?? 1, draw.textures[unit]?.height ?? 1];
      sampled ??= { texture: draw.textures[unit] ?? null, place };
      return texel;
    };
    let shader;
    const paint = (outputs, given = WHITE) => {
      sampled = null, texel = given;
      try {
        return { colour: (shader ??= start(draw, 1, sample)).run(outputs), isKnown: true, ...sampled };
      } catch {
        return { colour: WHITE, ...sampled }; // What is painted stays unknown, but its place is known.
      }
    };
    return (shape) => {
      const away = ({ x, y }) => Math.abs(x - shape[0].x) + Math.abs(y - shape[0].y), farthest = shape.reduce((a, b) => away(b) > away(a) ? b : a);
      const middle = {};
      for (const name in farthest.outputs) middle[name] = glsl.functions.mix(shape[0].outputs[name], farthest.outputs[name], 0.5);
      const { place, ...painted } = paint(middle), varying = Object.keys(middle).find((name) => middle[name] === place);
      // A shader may read whatever texture is at hand, and then paint a plain colour.
      if (place && painted.isKnown && glsl.functions["=="](painted.colour, paint(middle, CLEAR).colour)) return { ...painted, texture: undefined };
      return { ...painted, places: painted.texture && shape.map(({ outputs }) => varying ? outputs[varying] : paint(outputs).place ?? place) };
    };
  };

  // A function that takes a box of a texture to where the shape shows it.
  const mappingOf = ([a, b, c], [[u, v], [ub, vb], [uc, vc]]) => {
    const area = (ub - u) * (vc - v) - (uc - u) * (vb - v);
    const [[xu, xv], [yu, yv]] = ["x", "y"].map((axis) => [b[axis] - a[axis], c[axis] - a[axis]])
      .map(([toB, toC]) => [(toB * (vc - v) - toC * (vb - v)) / area, (toC * (ub - u) - toB * (uc - u)) / area]);
    return (box) => ({
      ...box,
      x: a.x + xu * (box.x - u) + xv * (box.y - v),
      y: a.y + yu * (box.x - u) + yv * (box.y - v),
      width: Math.abs(xu * box.width) + Math.abs(xv * box.height),
      height: Math.abs(yu * box.width) + Math.abs(yv * box.height),
    });
  };

  const scaled = (box, across, down) => ({ ...box, x: box.x * across, y: box.y * down, width: box.width * across, height: box.height * down });

  const uploadAt = (texture, part) => {
    const { x, y } = scaled(part, texture.width, texture.height);
    return texture.uploads.findLast((each) => x >= each.x && y >= each.y && x <= each.x + each.width && y <= each.y + each.height);
  };

  // Whether a shape is an upright box, through which nothing shows.
  const isSolid = (shape, box, { colour, texture, isKnown }, part) =>
    isKnown && colour[3] > 0.95 && shape.length === 4 && shape.every(({ x }) => Math.abs(x - box.x) > 0.49 * box.width) &&
    (texture === undefined || (texture && uploadAt(texture, part)?.isOpaque()));

  const lookOf = (colour, texture, part) => {
    const alpha = colour.every((value) => value <= colour[3] + 1e-3) ? colour[3] : 1; // A tint is often multiplied by its alpha.
    const tint = colour.slice(0, 3).map((value) => Math.round(15 * value / alpha));
    if (!texture) return mix(...tint);
    const { x, y, width, height } = scaled(part, texture.width, texture.height);
    const upload = uploadAt(texture, part);
    // A texture that slides across a shape, as a sky does, is still one picture.
    const slides = Math.max(Math.abs(part.x - 0.5) + part.width / 2, Math.abs(part.y - 0.5) + part.height / 2) > 0.51;
    const where = slides ? [] : [x - (upload?.x ?? 0), y - (upload?.y ?? 0), width, height].map((value) => Math.round(value + 0.25));
    return mix(...tint, upload?.look() ?? mix(texture.width, texture.height), ...where);
  };

  const read = (draw, found) => {
    const paint = painterOf(draw);
    for (const shape of shapesOf(draw)) {
      const box = boxOf(shape.map(({ x }) => x), shape.map(({ y }) => y));
      if (!(box.width && box.height && Math.abs(box.x - 0.5) < (1 + box.width) / 2 && Math.abs(box.y - 0.5) < (1 + box.height) / 2)) continue;
      const painted = paint(shape), { colour, texture, places } = painted;
      if (colour[3] < FAINTEST) continue;
      const part = texture && boxOf(places.map(([u]) => u), places.map(([, v]) => v));
      const isUnder = (text) => holds({ ...box, width: box.width - text.width, height: box.height - text.height }, text);
      if (draw.call.canHide && found.texts.some(isUnder) && isSolid(shape, box, painted, part)) found.texts = found.texts.filter((text) => !isUnder(text));
      const inside = (texture?.hasText || texture?.isWhole) && !draw.call.isModel ? shownBy(texture) : { sprites: [], texts: [] };
      const [sprites, texts] = [inside.sprites, inside.texts].map((boxes) => boxes.filter((each) => holds(part, each)).map((each) => mappingOf(shape, places)(each)));
      if (texture?.isWhole && texture.draws.length) found.sprites.push(...sprites);
      else found.sprites.push({ look: lookOf(colour, texture, part), ...box });
      // A letter that has a shape to itself is as large as its cell, which puts it in line with its neighbours.
      found.texts.push(...texts.length === 1 && texts[0].text.length === 1 && box.height < 3 * texts[0].height + 0.1 ? [{ ...texts[0], ...box, isCell: true }] : texts);
    }
  };

  // The `sprites` and `texts` of a canvas or a texture, as shares of its width and height.
  const shownBy = (content) => {
    content.found ??= { sprites: [], texts: content.uploads.flatMap(({ texts }) => texts).map((text) => scaled(text, 1 / content.width, 1 / content.height)) };
    for (const draw of content.draws?.filter((each) => !each.isRead) ?? []) {
      draw.isRead = true;
      try {
        read(draw, content.found);
      } catch (error) {
        probe.sprites.unread = error; // A shader that we cannot run, or a buffer that was not kept.
      }
    }
    return content.found;
  };

  // Some engines draw each letter from a sheet of them.
  const joinLetters = (texts) => {
    const joined = [];
    let last;
    for (const { isCell, ...found } of texts) {
      const gap = isCell && last && (found.x - found.width / 2 - last.x - last.width / 2) / found.height;
      if (isCell && last && Math.abs(found.y - last.y) < found.height / 3 && found.x > last.x && gap < 1) {
        const line = joined.pop(), edges = (axis, size) => [line, found].flatMap((box) => [box[axis] - box[size] / 2, box[axis] + box[size] / 2]);
        joined.push({ text: line.text + (gap > 0.15 ? " " : "") + found.text, ...boxOf(edges("x", "width"), edges("y", "height")) });
      } else joined.push(found);
      last = isCell && found;
    }
    return joined;
  };

  const inWindow = (canvas, boxes) => {
    const { left, bottom, width, height } = canvas.getBoundingClientRect();
    return boxes.map((box) => ({ ...scaled(box, width, height), x: left + box.x * width, y: bottom - box.y * height }));
  };
  const screensInSight = () => draws.screens().filter(({ canvas, content }) => content && canvas.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }));

  probe.sprites = {
    begin: () => void (draws.all = true),

    // The sprites drawn since `begin`, hindmost first, each with its `look`, and its middle and size in the window's coordinates.
    end() {
      draws.all = false;
      return screensInSight().flatMap(({ canvas, content }) => content.isWhole ? inWindow(canvas, shownBy(content).sprites) : []);
    },

    textsOn(canvas) {
      const { content } = screensInSight().find((screen) => screen.canvas === canvas) ?? {};
      return content?.hasText ? joinLetters(inWindow(canvas, shownBy(content).texts.filter((text) => holds(WHOLE, text)))) : [];
    },
  };
}

// Keeps a frame's WebGL draws with all that they depend on, to be read later: every draw while `probe.draws.all` is set, and
// otherwise only those that may show text or hide it. Nothing that a kept draw refers to is changed afterwards.
{
  const GL = WebGL2RenderingContext;
  const MOST_DRAWS = 3000, MOST_MODELS = 200, MOST_UPLOADS = 1000, MOST_PIECES = 64;
  const MOST_BYTES = { [GL.STATIC_DRAW]: 2 ** 18, other: 2 ** 23 }; // A larger buffer holds a world, and no sprites.
  const MOST_LAYERS = 6; // Of pictures that are drawn from pictures. An effect that feeds on itself has no end of them.
  const LIVE_AFTER = 4; // Uploads to one texture.
  const states = new WeakMap(), records = new WeakMap(), contexts = new Set();
  const draws = probe.draws = { all: false };

  // What is known of a buffer, texture, framebuffer, program or vertex array.
  const recordOf = (object) => {
    if (object && !records.has(object)) records.set(object, {});
    return records.get(object) ?? {};
  };

  const stateOf = (gl) => {
    if (!states.has(gl)) {
      const array = {};
      states.set(gl, { gl, array, plainArray: array, buffers: {}, blocks: [], constants: [], units: [], unit: 0, on: {}, depthWrite: true, screen: {} });
      contexts.add(new WeakRef(states.get(gl)));
    }
    return states.get(gl);
  };

  // A buffer's content is the pieces that were written to it, each over the ones before.
  const joined = draws.bytesOf = (pieces) => {
    if (pieces.length === 1 && !pieces[0].offset) return pieces[0].bytes;
    pieces.whole ??= pieces.reduce((whole, { offset, bytes }) => (whole.set(bytes, offset), whole), new Uint8Array(Math.max(0, ...pieces.map(endOf))));
    return pieces.whole;
  };
  const endOf = (piece) => piece.offset + piece.bytes.length;
  const bufferAt = (state, target) => recordOf(target === GL.ELEMENT_ARRAY_BUFFER ? state.array.indices : state.buffers[target]);
  const write = (buffer, offset, bytes) => {
    if (!buffer.pieces || !bytes) return;
    const showing = buffer.pieces.filter((piece) => piece.offset < offset || endOf(piece) > offset + bytes.length);
    // A batch is written from the start of its buffer, and what lies beyond it is left from earlier batches.
    const kept = offset ? showing : showing.filter((piece, i) => piece.offset || !i);
    buffer.pieces = [...kept.length > MOST_PIECES ? [{ offset: 0, bytes: joined(kept) }] : kept, { offset, bytes: bytes.slice() }];
  };

  const textureAt = (state, target) => recordOf(target === GL.TEXTURE_2D && state.units[state.unit]);
  const sizeOf = (source) => ({ width: source.naturalWidth ?? source.videoWidth ?? source.width, height: source.naturalHeight ?? source.videoHeight ?? source.height });
  const upload = (state, texture, source, box, offset) => {
    if (!texture.content || typeof source !== "object" || !source) return;
    const isWhole = box.width === texture.content.width && box.height === texture.content.height;
    if (ArrayBuffer.isView(source)) source = probe.bytesOf(source, offset).subarray(0, box.width * box.height); // It may be a whole heap.
    const added = probe.uploadOf(source, box, { flipped: state.flipped, live: isWhole && (texture.uploads = (texture.uploads ?? 0) + 1) > LIVE_AFTER });
    const others = isWhole ? [] : texture.content.uploads.filter(({ x, y }) => x !== box.x || y !== box.y).slice(-MOST_UPLOADS);
    const uploads = [...others, added], { width, height } = texture.content;
    texture.content = { width, height, uploads, hasText: uploads.some(({ texts }) => texts.length) };
    state.hasText ||= texture.content.hasText;
  };
  const allocate = (state, target, width, height) => textureAt(state, target).content = { width, height, uploads: [] };

  const point = (state, index, changes) => {
    const pointers = state.array.pointers ??= [];
    pointers[index] = { ...pointers[index], ...changes };
  };
  const bindArray = (state, array) => state.array = array ? recordOf(array) : state.plainArray;
  const divide = (state, index, divisor) => point(state, index, { divisor });
  const blend = (state, source, target) => state.blendsOver = target === GL.ONE_MINUS_SRC_ALPHA && (source === GL.ONE || source === GL.SRC_ALPHA);
  const bindBlock = (state, target, index, buffer, start = 0) => {
    state.buffers[target] = buffer;
    if (target === GL.UNIFORM_BUFFER) state.blocks[index] = { buffer, start };
  };
  const setUniform = (location, size, values, from, length) => {
    const { program, name, index } = records.get(location) ?? {};
    if (!program) return;
    const numbers = program.uniforms[name] ??= [];
    for (let i = 0; i < (length || values.length - from); i++) numbers[index * size + i] = Number(values[from + i]);
    program.copied = null;
  };

  // The draws that make up what a canvas or a framebuffer shows. They begin again with each frame that draws there.
  const contentOf = (state, cleared) => {
    const target = state.framebuffer ? recordOf(recordOf(state.framebuffer).texture) : state.screen, before = target.content;
    if (cleared || before?.tick !== probe.ticks) {
      target.content = { width: before?.width, height: before?.height, uploads: [], draws: [], tick: probe.ticks, isWhole: draws.all, layers: 0, models: 0 };
    }
    return target.content;
  };

  const keep = (state, mode, first, count, indexType, instances = 1) => {
    if ((!draws.all && !state.hasText) || state.unpainted) return;
    const content = contentOf(state), program = recordOf(state.program), { gl } = state;
    const isModel = state.on[GL.DEPTH_TEST] && state.depthWrite && count > 6;
    if (mode < GL.TRIANGLES || !program.sources || content.draws.length >= MOST_DRAWS || (isModel && (!draws.all || content.models++ >= MOST_MODELS))) return;
    program.layout ??= layoutOf(gl, state.program);
    const textures = [];
    for (const name of program.layout.samplers) for (const unit of program.uniforms[name] ?? [0]) textures[unit] = recordOf(state.units[unit]).content;
    const inputs = textures.map((each) => each === content || each?.layers >= MOST_LAYERS ? null : each), hasText = inputs.some((each) => each?.hasText);
    const canHide = !state.on[GL.DEPTH_TEST] && !state.on[GL.STENCIL_TEST] && (!state.on[GL.BLEND] || state.blendsOver);
    if (!hasText && !draws.all && !(content.hasText && canHide)) return;
    content.hasText ||= hasText;
    inputs.forEach((each) => content.layers = Math.max(content.layers, 1 + (each?.layers ?? 0)));
    const [width, height] = state.framebuffer ? [content.width, content.height] : [gl.drawingBufferWidth, gl.drawingBufferHeight];
    content.draws.push({
      call: { mode, first, count, indexType, instances, isModel, canHide },
      program,
      uniforms: program.copied ??= Object.fromEntries(Object.entries(program.uniforms).map(([name, numbers]) => [name, numbers.slice()])),
      blocks: program.layout.blocks.map((_, i) => state.blocks[program.bindings[i] ?? 0]).map((block) => ({ ...block, pieces: recordOf(block?.buffer).pieces })),
      pointers: (state.array.pointers ?? []).map((pointer) => pointer.enabled && { ...pointer, pieces: recordOf(pointer.buffer).pieces }),
      constants: state.constants,
      indices: recordOf(state.array.indices).pieces,
      textures: inputs,
      viewport: (state.viewport ?? [0, 0, width, height]).map((value, i) => value / (i % 2 ? height : width)),
    });
  };

  // Where a program's attributes are, which of its uniforms are textures, and where the others lie in their blocks.
  const layoutOf = (gl, program) => {
    const listed = (kind, read) => Array.from({ length: gl.getProgramParameter(program, kind) }, (_, i) => read(i));
    const uniforms = listed(GL.ACTIVE_UNIFORMS, (i) => gl.getActiveUniform(program, i)), plain = (name) => name.replace(/\[0\]$/, "");
    const blocks = gl.getActiveUniforms ? listed(GL.ACTIVE_UNIFORM_BLOCKS, (i) => i) : [];
    const facts = blocks.length ? ["BLOCK_INDEX", "OFFSET", "ARRAY_STRIDE"].map((name) => gl.getActiveUniforms(program, [...uniforms.keys()], GL[`UNIFORM_${name}`])) : [];
    const [block = [], offset, stride] = facts;
    return {
      blocks,
      locations: Object.fromEntries(listed(GL.ACTIVE_ATTRIBUTES, (i) => gl.getActiveAttrib(program, i).name).map((name) => [name, gl.getAttribLocation(program, name)])),
      samplers: uniforms.filter(({ type }) => type === GL.SAMPLER_2D).map(({ name }) => plain(name)),
      members: new Map(uniforms.flatMap(({ name, type, size }, i) => block[i] >= 0 ? [[plain(name), { type, size, block: block[i], offset: offset[i], stride: stride[i] }]] : [])),
    };
  };

  const WATCHED = {
    linkProgram({ gl }, program) {
      const sources = gl.getAttachedShaders(program).map((shader) => gl.getShaderSource(shader));
      records.set(program, { uniforms: {}, bindings: [], sources: sources.sort((a, b) => b.includes("gl_Position") - a.includes("gl_Position")) });
    },
    useProgram: (state, program) => state.program = program,
    uniformBlockBinding: (_, program, index, binding) => recordOf(program).bindings[index] = binding,
    bindBuffer: (state, target, buffer) => target === GL.ELEMENT_ARRAY_BUFFER ? state.array.indices = buffer : state.buffers[target] = buffer,
    bindBufferBase: bindBlock,
    bindBufferRange: bindBlock,
    bufferData(state, target, data, usage, from, length) {
      const bytes = probe.bytesOf(data, from, length), buffer = bufferAt(state, target);
      buffer.pieces = (bytes?.length ?? 0) <= (MOST_BYTES[usage] ?? MOST_BYTES.other) ? [] : null;
      write(buffer, 0, bytes);
    },
    bufferSubData: (state, target, offset, data, from, length) => write(bufferAt(state, target), offset, probe.bytesOf(data, from, length)),
    bindVertexArray: bindArray,
    bindVertexArrayOES: bindArray,
    vertexAttribDivisor: divide,
    vertexAttribDivisorANGLE: divide,
    enableVertexAttribArray: (state, index) => point(state, index, { enabled: true }),
    disableVertexAttribArray: (state, index) => point(state, index, { enabled: false }),
    vertexAttribPointer: (state, index, size, type, scaled, stride, offset) => point(state, index, { buffer: state.buffers[GL.ARRAY_BUFFER], size, type, scaled, stride, offset }),
    vertexAttribIPointer: (state, index, size, type, stride, offset) => WATCHED.vertexAttribPointer(state, index, size, type, false, stride, offset),
    vertexAttrib4f: (state, index, ...values) => state.constants = Object.assign([...state.constants], { [index]: values }),
    vertexAttrib4fv: (state, index, values) => WATCHED.vertexAttrib4f(state, index, ...values),
    activeTexture: (state, unit) => state.unit = unit - GL.TEXTURE0,
    bindTexture: (state, target, texture) => target === GL.TEXTURE_2D && (state.units[state.unit] = texture),
    pixelStorei: (state, name, value) => name === GL.UNPACK_FLIP_Y_WEBGL && (state.flipped = Boolean(value)),
    texStorage2D: (state, target, _levels, _format, width, height) => allocate(state, target, width, height),
    compressedTexImage2D: (state, target, level, _format, width, height, _border, ...data) => WATCHED.texImage2D(state, target, level, 0, width, height, 0, 0, 0, data[0], data[1]),
    texImage2D(state, target, level, _format, ...rest) {
      const [source, size] = rest.length === 3 ? [rest[2], sizeOf(rest[2])] : [rest[5], { width: rest[0], height: rest[1] }];
      if (level) return;
      allocate(state, target, size.width, size.height);
      upload(state, textureAt(state, target), source, { x: 0, y: 0, ...size }, rest[6]);
    },
    texSubImage2D(state, target, level, x, y, ...rest) {
      const [source, size] = rest.length === 3 ? [rest[2], sizeOf(rest[2])] : [rest[4], { width: rest[0], height: rest[1] }];
      if (!level) upload(state, textureAt(state, target), source, { x, y, ...size }, rest[5]);
    },
    bindFramebuffer: (state, kind, framebuffer) => kind !== GL.READ_FRAMEBUFFER && (state.framebuffer = framebuffer),
    framebufferTexture2D: (state, kind, place, _target, texture) => kind !== GL.READ_FRAMEBUFFER && place === GL.COLOR_ATTACHMENT0 && (recordOf(state.framebuffer).texture = texture),
    viewport: (state, ...box) => state.viewport = box,
    enable: (state, feature) => state.on[feature] = true,
    disable: (state, feature) => state.on[feature] = false,
    blendFunc: blend,
    blendFuncSeparate: blend,
    depthMask: (state, on) => state.depthWrite = Boolean(on),
    colorMask: (state, red, green, blue) => state.unpainted = !(red || green || blue),
    clear: (state, mask) => (draws.all || state.hasText) && !state.unpainted && mask & GL.COLOR_BUFFER_BIT && contentOf(state, !state.on[GL.SCISSOR_TEST]),
    drawArrays: (state, mode, first, count, instances) => keep(state, mode, first, count, null, instances),
    drawElements: (state, mode, count, type, offset, instances) => keep(state, mode, offset, count, type, instances),
    drawRangeElements: (state, mode, _start, _end, count, type, offset) => keep(state, mode, offset, count, type),
  };
  for (const name of ["drawArrays", "drawElements"]) WATCHED[`${name}Instanced`] = WATCHED[`${name}InstancedANGLE`] = WATCHED[name];
  for (const size of [1, 2, 3, 4]) {
    WATCHED[`uniformMatrix${size}fv`] = (_, location, _transposed, values, from = 0, length) => setUniform(location, size * size, values, from, length);
    for (const kind of ["f", "i", "ui"]) {
      WATCHED[`uniform${size}${kind}`] = (_, location, ...values) => setUniform(location, size, values, 0, size);
      WATCHED[`uniform${size}${kind}v`] = (_, location, values, from = 0, length) => setUniform(location, size, values, from, length);
    }
  }

  const watch = (owner, gl) => {
    for (const [name, observe] of Object.entries(WATCHED)) {
      probe.wrap(owner, name, (original) =>
        function (...args) {
          original.apply(this, args);
          try {
            observe(stateOf(gl ?? this), ...args);
          } catch {
            // WebGL lets a game pass what makes no sense, and draws nothing of it.
          }
        });
    }
  };

  for (const { prototype } of [WebGLRenderingContext, GL]) {
    watch(prototype);
    probe.wrap(prototype, "getExtension", (original) =>
      function (name) {
        const extension = original.call(this, name);
        if (extension && !records.has(extension)) records.set(extension, {}), watch(extension, this);
        return extension;
      });
    probe.wrap(prototype, "getUniformLocation", (original) =>
      function (program, path) {
        const location = original.call(this, program, path), [, name, index = 0] = String(path).match(/^(.*?)(?:\[(\d+)\])?$/s);
        if (location) records.set(location, { program: records.get(program), name, index: Number(index) });
        return location;
      });
  }

  // Each WebGL canvas, with what was last drawn on it.
  draws.screens = () => [...contexts].flatMap((context) => context.deref() ?? []).map(({ gl, screen }) => ({ canvas: gl.canvas, content: screen.content }));
}

// Watches a game's WebGL calls, and hands each draw to `probe.onDraw` with the state that it was made in.
{
  const { classify } = probe.matrices;
  const UNIFORM_BUFFER = 0x8a11, ARRAY_BUFFER = 0x8892, DEPTH_TEST = 0x0b71, DEPTH_BUFFER_BIT = 0x100, FLOAT_MAT4 = 0x8b5c;
  const READ_FRAMEBUFFER = 0x8ca8, TRIANGLES = 4;
  const states = new WeakMap(), locations = new WeakMap(), programs = new WeakMap(), contents = new WeakMap();

  const bytesOf = probe.bytesOf = (data, from = 0, length = 0) => {
    if (!ArrayBuffer.isView(data)) return data?.byteLength === undefined ? null : new Uint8Array(data, from, length || undefined);
    const size = data.BYTES_PER_ELEMENT ?? 1;
    return new Uint8Array(data.buffer, data.byteOffset + from * size, length * size || data.byteLength - from * size);
  };

  const programOf = (program) => {
    if (!programs.has(program)) programs.set(program, { uniforms: new Map(), members: null });
    return programs.get(program);
  };

  // The matrices in a program's uniform blocks, each with the binding and the offset to read it from.
  const blockMembers = (gl, program) => {
    if (!gl.getActiveUniforms || !gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS)) return [];
    const all = [...Array(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS)).keys()];
    const [types, blocks, offsets] = ["TYPE", "BLOCK_INDEX", "OFFSET"].map((name) => gl.getActiveUniforms(program, all, gl[`UNIFORM_${name}`]));
    return all.filter((i) => types[i] === FLOAT_MAT4 && blocks[i] >= 0).map((i) => ({
      name: gl.getActiveUniform(program, i).name,
      binding: gl.getActiveUniformBlockParameter(program, blocks[i], gl.UNIFORM_BLOCK_BINDING),
      offset: offsets[i],
    }));
  };

  // Most draws share a block, so what was read from it is kept until it is written again.
  const matrixIn = (block, at, name) => {
    if (!block || at + 64 > block.bytes.length) return null;
    if (!block.read.has(at)) {
      const matrix = classify(new Float32Array(block.bytes.slice(at, at + 64).buffer));
      block.read.set(at, matrix && { ...matrix, name });
    }
    return block.read.get(at);
  };

  // Engines skip uploads that have not changed, so values are kept for each program and read at the draw.
  const matricesOf = (state) => {
    if (!state.program) return [];
    const program = programOf(state.program);
    if (program.spoilt) return []; // Nothing is drawn through a NaN, and what is left would pass for a camera.
    const found = [...program.uniforms.values()];
    for (const { name, binding, offset } of program.members ??= blockMembers(state.gl, state.program)) {
      const [buffer, start] = state.blocks[binding] ?? [];
      const matrix = matrixIn(contents.get(buffer), start + offset, name);
      if (matrix) found.push(matrix);
    }
    return found;
  };

  const upload = (state, target, offset, bytes, size) => {
    const buffer = state.bound[target];
    if (target !== UNIFORM_BUFFER) probe.count("uploadedByte", bytes?.length);
    if (buffer && target === ARRAY_BUFFER) probe.geometry.upload(buffer, offset, bytes, size !== undefined);
    if (!buffer || target !== UNIFORM_BUFFER) return;
    if (size !== undefined) contents.set(buffer, { bytes: new Uint8Array(size), read: new Map() });
    const block = contents.get(buffer);
    if (bytes && offset + bytes.length <= block?.bytes.length) block.bytes.set(bytes, offset);
    block?.read.clear();
  };

  const bindBlock = (state, [target, index, buffer, start = 0]) => {
    state.bound[target] = buffer;
    if (target === UNIFORM_BUFFER) state.blocks[index] = [buffer, start];
  };
  const bindArray = (state, [array]) => {
    if (array && !state.arrays.has(array)) state.arrays.set(array, []);
    state.attributes = array ? state.arrays.get(array) : state.plainAttributes;
  };
  const countTexels = (_, args) => probe.count("uploadedByte", args.find(ArrayBuffer.isView)?.byteLength);
  const point = (state, [index]) => state.attributes[index] = state.bound[ARRAY_BUFFER];

  const WATCHED = {
    getUniformLocation: (_, [, name], location) => location && locations.set(location, name),
    linkProgram: (_, [program]) => programs.delete(program),
    uniformBlockBinding: (_, [program]) => programOf(program).members = null,
    transformFeedbackVaryings: (state) => state.capturesItself = true,
    useProgram: (state, [program]) => state.program = program,
    uniformMatrix4fv(state, [location, , values, from = 0]) {
      if (!location || !state.program) return;
      const name = locations.get(location), m = new Array(16);
      for (let i = 0; i < 16; i++) m[i] = values[from + i];
      const matrix = classify(m);
      programOf(state.program).spoilt = Number.isNaN(m[12] + m[0]);
      if (matrix) programOf(state.program).uniforms.set(name, { m: matrix.m, perspective: matrix.perspective, name });
      else programOf(state.program).uniforms.delete(name);
    },
    bindBuffer: (state, [target, buffer]) => state.bound[target] = buffer,
    bindBufferBase: bindBlock,
    bindBufferRange: bindBlock,
    bufferData(state, [target, data, , from, length]) {
      const bytes = bytesOf(data, from, length);
      upload(state, target, 0, bytes, bytes?.length ?? Number(data));
    },
    bufferSubData(state, [target, offset, data, from, length]) {
      upload(state, target, offset, bytesOf(data, from, length));
    },
    texImage2D: countTexels,
    texImage3D: countTexels,
    texSubImage2D: countTexels,
    texSubImage3D: countTexels,
    bindVertexArray: bindArray,
    bindVertexArrayOES: bindArray,
    vertexAttribPointer: point,
    vertexAttribIPointer: point,
    disableVertexAttribArray: (state, [index]) => state.attributes[index] = undefined,
    enable: (state, [feature]) => state.depthTest ||= feature === DEPTH_TEST,
    disable: (state, [feature]) => state.depthTest &&= feature !== DEPTH_TEST,
    depthMask: (state, [on]) => state.depthWrite = Boolean(on),
    bindFramebuffer(state, [kind, target]) {
      if (kind !== READ_FRAMEBUFFER) state.target = target ?? null;
    },
  };

  // How many vertices each kind of draw makes.
  const sum = (counts, from, n) => Array.prototype.slice.call(counts, from, from + n).reduce((a, b) => a + b, 0);
  const DRAWS = {
    drawArrays: (args) => args[2],
    drawElements: (args) => args[1],
    drawRangeElements: (args) => args[3],
    drawArraysInstanced: (args) => args[2] * args[3],
    drawElementsInstanced: (args) => args[1] * args[4],
    drawArraysInstancedANGLE: (args) => args[2] * args[3],
    drawElementsInstancedANGLE: (args) => args[1] * args[4],
    multiDrawArraysWEBGL: (args) => sum(args[3], args[4], args[5]),
    multiDrawElementsWEBGL: (args) => sum(args[1], args[2], args[6]),
  };

  // An error of ours would otherwise be thrown in the game's call, and counted as the game's.
  const guarded = probe.guarded = (work, ...args) => {
    try {
      work(...args);
    } catch (error) {
      probe.fault ??= error;
    }
  };

  const watch = (owner, stateOf) => {
    for (const [name, observe] of Object.entries(WATCHED)) {
      probe.wrap(owner, name, (original) =>
        function (...args) {
          const result = original.apply(this, args);
          const state = stateOf(this);
          if (state) guarded(observe, state, args, result);
          return result;
        });
    }
    for (const [name, count] of Object.entries(DRAWS)) {
      probe.wrap(owner, name, (original) =>
        function (...args) {
          const state = stateOf(this), draw = () => original.apply(this, args);
          if (state) guarded(probe.onDraw, state, count(args), args[0] >= TRIANGLES, matricesOf, draw);
          else draw();
        });
    }
    probe.wrap(owner, "attachShader", (original) =>
      function (program, shader) {
        original.call(this, program, shader);
        // Early, so that a game which captures something itself has the last word.
        if (stateOf(this) && !programs.has(program)) probe.shaders.prepare(stateOf(this).gl, program);
        programOf(program);
      });
    probe.wrap(owner, "clear", (original) =>
      function (mask) {
        const state = stateOf(this);
        if (!state || probe.onClear(state, Boolean(mask & DEPTH_BUFFER_BIT))) original.call(this, mask);
      });
  };

  const unwatched = new Map();
  for (const kind of [WebGLRenderingContext, WebGL2RenderingContext]) {
    unwatched.set(kind, Object.entries(Object.getOwnPropertyDescriptors(kind.prototype)).filter(([, { value }]) => value !== undefined));
    watch(kind.prototype, (context) => states.get(context));
    probe.wrap(kind.prototype, "getExtension", (original) =>
      function (name) {
        // Shaders that compile in the background are ready on a different frame each time, and anisotropic filtering
        // is most of the cost of a picture. Any game has to do without these on some machines.
        const withheld = fine ? /parallel_shader_compile/ : /parallel_shader_compile|anisotropic/;
        const extension = withheld.test(name) ? null : original.call(this, name);
        if (extension && !states.has(extension)) {
          states.set(extension, states.get(this));
          watch(extension, (each) => states.get(each));
        }
        return extension;
      });
  }

  // three.js takes any pixel ratio, and at a half a picture costs a quarter. Other code may not expect one below 1.
  Object.defineProperty(globalThis, "devicePixelRatio", { get: () => globalThis.__THREE__ && !fine ? 0.5 : 1, set() {}, configurable: true });

  for (const kind of [HTMLCanvasElement, OffscreenCanvas]) {
    probe.wrap(kind.prototype, "getContext", (original) =>
      function (type, options) {
        probe.webgpu ||= type === "webgpu";
        if (!/webgl/.test(type)) return original.call(this, type, options);
        // Software drawing is the only kind there is, and antialiasing would double its cost.
        const context = original.call(this, type, { ...options, ...(fine || { antialias: false }), failIfMajorPerformanceCaveat: false });
        if (!context || states.has(context)) return context;
        const methods = unwatched.get(context.constructor).map(([name, { value }]) => [name, value.bind?.(context) ?? value]);
        const attributes = [];
        states.set(context, {
          gl: Object.fromEntries(methods),
          canvas: this,
          bound: {},
          blocks: [],
          arrays: new WeakMap(),
          attributes,
          plainAttributes: attributes,
          target: null,
          depthTest: false,
          depthWrite: true,
        });
        this.addEventListener("webglcontextlost", () => probe.contextLost ||= this.isConnected === true);
        return context;
      });
  }
}

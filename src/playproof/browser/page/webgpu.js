// Watches a game's WebGPU calls, and hands each pass that draws a world to `probe.onPass`, with the matrices of its draws.
{
  const { classify, multiply, view } = probe.matrices;
  const UNIFORM = 0x40, TEXTURE_BINDING = 0x04;
  const MOST_BYTES = 1024, MOST_DRAWS = 200; // A camera comes early in its buffer, and a few hundred draws show it.
  const INDIRECT_VERTICES = 1000;
  const known = new WeakMap(); // What was said when each buffer, texture, view, layout, group, pipeline or bundle was made.
  const state = { canvas: { isConnected: true }, readDepth: (camera) => probe.gpuDepth.read(camera) };
  let unsent = [];

  const watch = (kind, name, after) =>
    probe.wrap(globalThis[kind]?.prototype, name, (original) =>
      function (...args) {
        const result = original.apply(this, args);
        probe.guarded(after, this, args, result);
        return result;
      });

  const isIdentity = (m) => m.every((value, i) => Math.abs(value - (i % 5 === 0)) < 1e-3);
  const isCamera = ({ m, perspective }) => {
    const seen = perspective && view(m);
    return perspective ? seen && seen.halfWidth > 1.05 * seen.halfHeight : Boolean(m[0] || m[1] || m[2]) && Boolean(m[8] || m[9] || m[10]);
  };

  // A buffer has no names in it, so matrices are found by their shape. Of a matrix and its inverse, the first is taken.
  const matricesIn = (bytes, start, size, name) => {
    const floats = new Float32Array(bytes.buffer, start, Math.max(0, Math.min(size ?? MOST_BYTES, MOST_BYTES, bytes.length - start)) >> 2);
    const found = [];
    for (let at = 0; at + 16 <= floats.length; at += 4) {
      const matrix = classify(Array.from(floats.subarray(at, at + 16)));
      if (!matrix || !isCamera(matrix)) continue;
      if (!found.some((earlier) => isIdentity(multiply(earlier.m, matrix.m)))) found.push({ ...matrix, name: `${name}+${at}` });
      at += 12;
    }
    return found;
  };

  const matricesOf = (groups, read) =>
    groups.flatMap(([group, offsets], index) => {
      const moved = [...offsets];
      return (known.get(group) ?? []).flatMap(({ binding, buffer, offset = 0, size, dynamic }) => {
        const start = offset + (dynamic ? moved.shift() ?? 0 : 0), bytes = known.get(buffer);
        if (!bytes) return [];
        const places = read.get(buffer) ?? read.set(buffer, {}).get(buffer);
        return places[start] ??= matricesIn(bytes, start, size, `${index}.${binding}`);
      });
    });

  const notePipeline = (pipeline, { depthStencil, primitive }) =>
    known.set(pipeline, {
      inWorld: Boolean(depthStencil) && depthStencil.depthCompare !== "always" && !/point|line/.test(primitive?.topology),
      writes: depthStencil?.depthWriteEnabled,
    });
  watch("GPUDevice", "createRenderPipeline", (_, [description], pipeline) => notePipeline(pipeline, description));
  watch("GPUDevice", "createRenderPipelineAsync", (_, [description], promise) => promise.then((made) => notePipeline(made, description), () => {}));
  watch("GPUDevice", "createBuffer", (_, [{ usage, size }], buffer) => usage & UNIFORM && known.set(buffer, new Uint8Array(size)));
  watch("GPUDevice", "createBindGroupLayout", (_, [{ entries }], layout) => known.set(layout, [...entries].filter((entry) => entry.buffer?.hasDynamicOffset).map((entry) => entry.binding)));
  watch("GPUDevice", "createBindGroup", (_, [{ layout, entries }], group) => {
    const bound = [...entries].map(({ binding, resource }) => ({
      ...resource instanceof GPUBuffer ? { buffer: resource } : resource,
      binding,
      dynamic: known.get(layout)?.includes(binding),
    }));
    known.set(group, bound.filter((each) => each.buffer).sort((a, b) => a.binding - b.binding));
  });
  watch("GPUDevice", "createCommandEncoder", (device, _, encoder) => known.set(encoder, device));
  watch("GPUTexture", "createView", (texture, _, made) => known.set(made, texture));
  watch("GPUQueue", "writeBuffer", (_, [buffer, at, data, from, length]) => known.get(buffer)?.set(probe.bytesOf(data, from, length), at));
  probe.wrap(globalThis.GPUDevice?.prototype, "createTexture", (original) =>
    function (description) {
      return original.call(this, /^depth/.test(description.format) ? { ...description, usage: description.usage | TEXTURE_BINDING } : description);
    });

  // A bundle and a pass record draws alike.
  const recording = (encoder) => known.get(encoder) ?? known.set(encoder, { groups: [], draws: [] }).get(encoder);
  const DRAWS = {
    draw: ([vertices, instances = 1]) => vertices * instances,
    drawIndexed: ([vertices, instances = 1]) => vertices * instances,
    drawIndirect: () => INDIRECT_VERTICES,
    drawIndexedIndirect: () => INDIRECT_VERTICES,
  };

  const isLeftOut = (pass, inWorld) => {
    const skip = probe.skippable(state);
    return pass.sounded ? !inWorld : skip || (inWorld && pass.isMain && probe.frame().withoutWorld);
  };

  for (const kind of ["GPURenderPassEncoder", "GPURenderBundleEncoder"]) {
    watch(kind, "setPipeline", (encoder, [pipeline]) => recording(encoder).pipeline = known.get(pipeline));
    watch(kind, "setVertexBuffer", (encoder, [slot, buffer]) => slot || (recording(encoder).object = buffer));
    watch(kind, "setBindGroup", (encoder, [index, group, offsets = [], from = 0]) => recording(encoder).groups[index] = [group, Array.from(offsets).slice(from)]);
    for (const [name, count] of Object.entries(DRAWS)) {
      probe.wrap(globalThis[kind]?.prototype, name, (original) =>
        function (...args) {
          const pass = recording(this), { pipeline, groups, object } = pass;
          if (pipeline?.inWorld) pass.draws.push({ groups: [...groups], object: object ?? pipeline, weight: pipeline.writes ? count(args) : 1 });
          if (kind === "GPURenderBundleEncoder" || !isLeftOut(pass, pipeline?.inWorld)) original.apply(this, args);
        });
    }
  }
  watch("GPURenderBundleEncoder", "finish", (encoder, _, bundle) => known.set(bundle, recording(encoder).draws));
  probe.wrap(globalThis.GPURenderPassEncoder?.prototype, "executeBundles", (original) =>
    function (bundles) {
      const pass = recording(this), draws = [...bundles].flatMap((bundle) => known.get(bundle) ?? []);
      pass.draws = pass.draws.concat(draws);
      if (!isLeftOut(pass, draws.length > 0)) original.call(this, bundles);
    });

  // In software, clearing and resolving the targets of a frame that nobody sees costs more than the game's own work.
  const untouched = ({ colorAttachments, depthStencilAttachment: depth, ...rest }) => ({
    ...rest,
    colorAttachments: Array.from(colorAttachments, (each) => each && { ...each, loadOp: "load", resolveTarget: undefined }),
    depthStencilAttachment: depth?.depthLoadOp ? { ...depth, depthLoadOp: "load" } : depth,
  });

  // To measure distances, the world's pass is drawn small into a corner of its own targets.
  probe.wrap(globalThis.GPUCommandEncoder?.prototype, "beginRenderPass", (original) =>
    function (description) {
      const frame = probe.frame(), depth = description.depthStencilAttachment;
      const plain = probe.skippable(state) ? untouched(description) : description;
      if (!frame || !depth) return original.call(this, plain);
      const index = frame.gpuPasses = (frame.gpuPasses ?? -1) + 1, isMain = probe.isMainPass(state, index);
      const texture = depth.view instanceof GPUTexture ? depth.view : known.get(depth.view);
      const sounded = frame.depth && isMain && !depth.depthReadOnly && probe.gpuDepth.fits(texture);
      const encoder = original.call(this, sounded ? { ...description, depthStencilAttachment: { ...depth, depthStoreOp: "store" } } : plain);
      unsent.push(Object.assign(recording(encoder), { index, isMain, sounded }));
      if (sounded) probe.gpuDepth.sound(known.get(this), this, encoder, texture);
      frame.sounded ||= sounded;
      return encoder;
    });

  // Buffers may be written after a draw is recorded, so they are read when it is sent.
  watch("GPUQueue", "submit", () => {
    const read = new Map();
    for (const pass of unsent) {
      const heaviest = pass.draws.toSorted((a, b) => b.weight - a.weight).slice(0, MOST_DRAWS);
      const draws = heaviest.map(({ groups, ...draw }) => ({ ...draw, matrices: matricesOf(groups.map((each) => each ?? [null, []]), read) }))
        .filter((draw) => draw.matrices.some((matrix) => matrix.perspective));
      if (draws.length) probe.onPass({ state, index: pass.index, draws, vertices: draws.reduce((sum, draw) => sum + draw.weight, 0) });
    }
    unsent = [];
  });
}

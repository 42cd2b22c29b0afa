// Measures how far away the world is at each point of a WebGPU game's view, from the depths that its own pass leaves.
{
  const { WIDTH, HEIGHT } = probe.depth, BYTES = WIDTH * HEIGHT * 4;
  const copier = (kind) => `@group(0) @binding(0) var depth: ${kind};
    @group(0) @binding(1) var<storage, read_write> stored: array<f32>;
    @compute @workgroup_size(1, ${HEIGHT}) fn main(@builtin(global_invocation_id) at: vec3u) {
      stored[at.y * ${WIDTH} + at.x] = textureLoad(depth, at.xy, 0);
    }`;
  const pipelines = new WeakMap();
  let readable = null;

  const copy = (device, commands, texture) => {
    const made = pipelines.get(device) ?? pipelines.set(device, {}).get(device);
    const kind = texture.sampleCount > 1 ? "texture_depth_multisampled_2d" : "texture_depth_2d";
    const pipeline = made[kind] ??= device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code: copier(kind) }) } });
    const buffer = device.createBuffer({ size: BYTES, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const resources = [texture.createView({ aspect: "depth-only" }), { buffer }];
    const pass = commands.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: resources.map((resource, binding) => ({ binding, resource })) }));
    pass.dispatchWorkgroups(WIDTH);
    pass.end();
    readable = device.createBuffer({ size: BYTES, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    commands.copyBufferToBuffer(buffer, 0, readable, 0, BYTES);
  };

  probe.gpuDepth = {
    fits: (texture) => texture?.width >= WIDTH && texture.height >= HEIGHT && texture.depthOrArrayLayers === 1,

    // Keeps a pass to a corner of its targets, and copies that corner's depths when it ends.
    sound(device, commands, pass, texture) {
      const end = pass.end;
      pass.setViewport(0, 0, WIDTH, HEIGHT, 0, 1);
      pass.setViewport = pass.setScissorRect = () => {};
      pass.end = () => {
        end.call(pass);
        probe.guarded(copy, device, commands, texture);
      };
    },

    async read({ a, b }) {
      await readable.mapAsync(GPUMapMode.READ);
      const distances = new Float32Array(readable.getMappedRange()).map((stored) => stored === 0 || stored === 1 ? Infinity : b / (stored - a));
      readable.destroy();
      return probe.depth.pack(distances);
    },
  };
}

// Measures how far away the world is at each point of the view, by sending a frame's draws to a small target of our own.
// `gl` here is a context with the browser's own methods, which the game's state tracking never sees.
{
  const WIDTH = 161, HEIGHT = 91; // Odd, so that one pixel lies on the crosshair.
  const CORNERS = "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0., 1.); }";
  const PACK = `precision highp float; uniform highp sampler2D depth;
    void main() {
      float d = floor(texture2D(depth, gl_FragCoord.xy / vec2(${WIDTH}., ${HEIGHT}.)).r * 16777215.);
      gl_FragColor = vec4(floor(d / 65536.), mod(floor(d / 256.), 256.), mod(d, 256.), 255.) / 255.;
    }`;
  const SWITCHES = ["BLEND", "CULL_FACE", "DEPTH_TEST", "SCISSOR_TEST", "STENCIL_TEST", "DITHER"];
  const kits = new WeakMap();

  const vertexArrays = (gl) => {
    if (gl.createVertexArray) return { create: gl.createVertexArray, bind: gl.bindVertexArray };
    const extension = gl.getExtension("OES_vertex_array_object");
    const own = Object.getPrototypeOf(extension);
    return { create: own.createVertexArrayOES.bind(extension), bind: own.bindVertexArrayOES.bind(extension) };
  };

  // Runs `work` with plain state, and then puts back the game's.
  const borrowing = (gl, work) => {
    const get = (name) => gl.getParameter(gl[name] ?? name);
    const arrays = vertexArrays(gl);
    const VERTEX_ARRAY_BINDING = 0x85b5;
    const [target, program, array, buffer, texture, viewport, colours, writes, on] = [
      ...["FRAMEBUFFER_BINDING", "CURRENT_PROGRAM", VERTEX_ARRAY_BINDING, "ARRAY_BUFFER_BINDING"].map(get),
      ...["TEXTURE_BINDING_2D", "VIEWPORT", "COLOR_WRITEMASK", "DEPTH_WRITEMASK"].map(get),
      SWITCHES.filter((name) => gl.isEnabled(gl[name])),
    ];
    for (const name of on) gl.disable(gl[name]);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    gl.viewport(0, 0, WIDTH, HEIGHT);
    const result = work(arrays);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.useProgram(program);
    arrays.bind(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.viewport(...viewport);
    gl.colorMask(...colours);
    gl.depthMask(writes);
    for (const name of on) gl.enable(gl[name]);
    return result;
  };

  const attach = (gl, attachment, internal, format, type) => {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, internal, WIDTH, HEIGHT, 0, format, type, null);
    for (const name of ["MIN_FILTER", "MAG_FILTER"]) gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], gl.NEAREST);
    for (const name of ["WRAP_S", "WRAP_T"]) gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], gl.CLAMP_TO_EDGE);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    return texture;
  };

  const makeKit = (gl, arrays) => {
    gl.getExtension("WEBGL_depth_texture");
    const [packed, scene] = [0, 1].map(() => {
      const target = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, target);
      attach(gl, gl.COLOR_ATTACHMENT0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE);
      return target;
    });
    const depth = attach(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24 ?? gl.DEPTH_COMPONENT, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT);
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, CORNERS], [gl.FRAGMENT_SHADER, PACK]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.bindAttribLocation(program, 0, "corner");
    gl.linkProgram(program);
    const corners = arrays.create();
    arrays.bind(corners);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    return { packed, scene, depth, program, corners };
  };

  probe.depth = {
    WIDTH,
    HEIGHT,
    pack(distances) {
      const bytes = new Uint8Array(distances.buffer), rows = [];
      for (let at = 0; at < bytes.length; at += 4 * WIDTH) rows.push(String.fromCharCode.apply(null, bytes.subarray(at, at + 4 * WIDTH)));
      return { width: WIDTH, distances: btoa(rows.join("")) };
    },

    clear(gl) {
      borrowing(gl, (arrays) => {
        if (!kits.has(gl)) kits.set(gl, makeKit(gl, arrays));
        gl.bindFramebuffer(gl.FRAMEBUFFER, kits.get(gl).scene);
        gl.clear(gl.DEPTH_BUFFER_BIT);
      });
    },

    draw(gl, target, draw) {
      const viewport = gl.getParameter(gl.VIEWPORT);
      gl.bindFramebuffer(gl.FRAMEBUFFER, kits.get(gl).scene);
      gl.viewport(0, 0, WIDTH, HEIGHT);
      draw();
      gl.bindFramebuffer(gl.FRAMEBUFFER, target);
      gl.viewport(...viewport);
    },

    // Distances along the view's axis, top row first, as base64 of 32-bit floats. Where nothing was drawn: infinity.
    read(gl, { a, b }) {
      const { packed, depth, program, corners } = kits.get(gl);
      const bytes = new Uint8Array(WIDTH * HEIGHT * 4);
      borrowing(gl, (arrays) => {
        gl.bindFramebuffer(gl.FRAMEBUFFER, packed);
        gl.useProgram(program);
        gl.uniform1i(gl.getUniformLocation(program, "depth"), gl.getParameter(gl.ACTIVE_TEXTURE) - gl.TEXTURE0);
        gl.bindTexture(gl.TEXTURE_2D, depth);
        arrays.bind(corners);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      });
      const distances = new Float32Array(WIDTH * HEIGHT).map((_, i) => {
        const at = 4 * ((HEIGHT - 1 - Math.floor(i / WIDTH)) * WIDTH + i % WIDTH);
        const stored = (bytes[at] * 65536 + bytes[at + 1] * 256 + bytes[at + 2]) / 16777215;
        return stored === 0 || stored === 1 ? Infinity : b / (2 * stored - 1 - a);
      });
      return probe.depth.pack(distances);
    },
  };
}

// Finds the camera of a WebGL 2 game that keeps no whole matrix for it, by asking its vertex shader: a corner and three
// unit steps go through the shader, and where they land is the matrix.
{
  const { dot, cross, isPerspective } = probe.matrices;
  const MOST_QUESTIONS = 6; // In one frame. Each is a draw of four points.
  const BYTES = 16;
  const kits = new WeakMap();
  const rigs = new WeakMap();
  let asked = [];

  const attributesOf = (gl, program) =>
    Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES) }, (_, i) => gl.getActiveAttrib(program, i))
      .map(({ name, type }) => ({
        location: gl.getAttribLocation(program, name),
        signed: [gl.INT, gl.INT_VEC2, gl.INT_VEC3, gl.INT_VEC4].includes(type),
        unsigned: [gl.UNSIGNED_INT, gl.UNSIGNED_INT_VEC2, gl.UNSIGNED_INT_VEC3, gl.UNSIGNED_INT_VEC4].includes(type),
      }))
      .filter(({ location }) => location >= 0)
      .sort((a, b) => a.location - b.location);

  // A vertex array whose first point is all zeros, and whose other points each set one number or one bit.
  const pointsFor = (gl, attributes, steps) => {
    const [array, buffer] = [gl.getParameter(gl.VERTEX_ARRAY_BINDING), gl.getParameter(gl.ARRAY_BUFFER_BINDING)];
    const points = gl.createVertexArray();
    gl.bindVertexArray(points);
    for (const attribute of attributes) {
      const whole = attribute.signed || attribute.unsigned;
      const values = new (whole ? Int32Array : Float32Array)(4 * (steps.length + 1)).map((_, i) => !whole && i % 4 === 3);
      steps.forEach((step, i) => step.attribute === attribute && (values[4 * (i + 1) + step.part] = step.value));
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(attribute.location);
      if (whole) gl.vertexAttribIPointer(attribute.location, 4, attribute.signed ? gl.INT : gl.UNSIGNED_INT, 0, 0);
      else gl.vertexAttribPointer(attribute.location, 4, gl.FLOAT, false, 0, 0);
    }
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    return points;
  };

  const kitOf = (gl) => {
    if (!kits.has(gl)) {
      kits.set(gl, { feedback: gl.createTransformFeedback(), answers: gl.createBuffer() });
      gl.bindBuffer(gl.COPY_READ_BUFFER, kits.get(gl).answers);
      gl.bufferData(gl.COPY_READ_BUFFER, 4096 * BYTES, gl.DYNAMIC_COPY);
      gl.bindBuffer(gl.COPY_READ_BUFFER, null);
    }
    return kits.get(gl);
  };

  const send = (gl, points, count, at) => {
    const array = gl.getParameter(gl.VERTEX_ARRAY_BINDING), { feedback, answers } = kitOf(gl);
    gl.bindVertexArray(points);
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback);
    gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, answers, at * BYTES, count * BYTES);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, 0, count);
    gl.endTransformFeedback();
    gl.disable(gl.RASTERIZER_DISCARD);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
    gl.bindVertexArray(array);
  };

  // Where the first point landed, and how far from it each of the others did.
  const receive = (gl, count, at) => {
    const numbers = new Float32Array(4 * count);
    gl.bindBuffer(gl.COPY_READ_BUFFER, kitOf(gl).answers);
    gl.getBufferSubData(gl.COPY_READ_BUFFER, at * BYTES, numbers);
    gl.bindBuffer(gl.COPY_READ_BUFFER, null);
    const [corner, ...others] = Array.from({ length: count }, (_, i) => [...numbers.subarray(4 * i, 4 * i + 4)]);
    return { corner, moves: others.map((point) => point.map((value, i) => value - corner[i])) };
  };

  // Tries every number and every bit of the attributes, and keeps the first three that move the point in new directions.
  const rigFor = (gl, program) => {
    if (gl.getProgramParameter(program, gl.TRANSFORM_FEEDBACK_VARYINGS) !== 1) return null;
    const attributes = attributesOf(gl, program);
    const bits = Array.from({ length: 31 }, (_, bit) => 1 << bit);
    const steps = attributes.flatMap((attribute) =>
      [0, 1, 2].flatMap((part) => (attribute.signed || attribute.unsigned ? bits : [1]).map((value) => ({ attribute, part, value })))
    );
    send(gl, pointsFor(gl, attributes, steps), steps.length + 1, 4 * MOST_QUESTIONS);
    const { corner, moves } = receive(gl, steps.length + 1, 4 * MOST_QUESTIONS);
    const chosen = [], axes = [];
    moves.forEach(([x, y, , w], i) => {
      const length = Math.hypot(x, y, w), axis = [x / length, y / length, w / length];
      const apart = [() => 1, () => Math.hypot(...cross(axes[0], axis)), () => Math.abs(dot(cross(axes[0], axes[1]), axis))][axes.length];
      if (length > 1e-3 && apart?.() > 0.1) chosen.push(i), axes.push(axis);
    });
    if (chosen.length < 3 || !isCamera([...chosen.flatMap((i) => moves[i]), ...corner])) return null;
    return { points: pointsFor(gl, attributes, chosen.map((i) => steps[i])) };
  };

  const isCamera = (m) => {
    const [x, y, w] = [0, 1, 3].map((i) => [m[i], m[4 + i], m[8 + i]]);
    const square = (a, b) => dot(a, b) ** 2 < 1e-3 * dot(a, a) * dot(b, b);
    return square(x, y) && square(x, w) && square(y, w) && isPerspective(m, 1e-3);
  };

  probe.shaders = {
    // Whether these matrices leave the camera's place unsaid: there is no projection, or nothing in them is moved.
    areSilent: (matrices) =>
      !matrices.some((each) => each.perspective) || matrices.every(({ m, perspective }) => !m[12] && !m[13] && !m[perspective ? 15 : 14]),

    // To be called before a program is linked, so that its positions can be captured.
    prepare: (gl, program) => gl.transformFeedbackVaryings?.(program, ["gl_Position"], gl.INTERLEAVED_ATTRIBS),

    // Null if the program in use has no camera. Otherwise a list, which may hold a matrix once `answer` has run.
    ask(gl, program, worthAsking) {
      if (!gl.createTransformFeedback) return null;
      if (!rigs.has(program)) rigs.set(program, rigFor(gl, program));
      if (!rigs.get(program)) return null;
      const matrices = [];
      if (worthAsking && asked.length < MOST_QUESTIONS) {
        send(gl, rigs.get(program).points, 4, 4 * asked.length);
        asked.push({ gl, matrices });
      }
      return matrices;
    },

    answer() {
      asked.forEach(({ gl, matrices }, i) => {
        const { corner, moves } = receive(gl, 4, 4 * i), m = [...moves.flat(), ...corner];
        if (isCamera(m)) matrices.push({ m, perspective: true, name: "shader" });
      });
      asked = [];
    },
  };
}

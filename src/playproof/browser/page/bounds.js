// Tells when a draw lies far from the eye, so that a measurement of what is near can leave it out. It knows only plain
// meshes in the usual convention: an attribute `position` of three floats, placed by `modelViewMatrix`.
{
  const boxes = new WeakMap();

  probe.bounds = {
    upload(buffer, data, whole) {
      boxes.delete(buffer);
      if (!whole || !(data instanceof Float32Array) || data.length % 3) return;
      const low = [Infinity, Infinity, Infinity], high = [-Infinity, -Infinity, -Infinity];
      for (let i = 0; i < data.length; i++) {
        if (data[i] < low[i % 3]) low[i % 3] = data[i];
        if (data[i] > high[i % 3]) high[i % 3] = data[i];
      }
      boxes.set(buffer, { low, high });
    },

    // `eye` is in the object's own frame, so this holds for any object that is not scaled.
    isBeyond(distance, positions, matrices) {
      const box = boxes.get(positions), m = matrices.find((each) => each.name === "modelViewMatrix")?.m;
      if (!box || !m || [0, 4, 8].some((i) => Math.abs(Math.hypot(m[i], m[i + 1], m[i + 2]) - 1) > 0.01)) return false;
      const eye = [0, 4, 8].map((i) => -(m[i] * m[12] + m[i + 1] * m[13] + m[i + 2] * m[14]));
      return Math.hypot(...eye.map((value, i) => Math.max(box.low[i] - value, value - box.high[i], 0))) > distance;
    },
  };
}

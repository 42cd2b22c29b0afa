// Reads a camera out of 4x4 matrices by their shape alone, since their names can be anything.
{
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const scaled = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
  const row = (m, i) => [m[i], m[4 + i], m[8 + i]];
  const transposed = (m) => Array.from(m, (_, i) => m[(i % 4) * 4 + (i >> 2)]);
  const isAffine = (m) => m[3] === 0 && m[7] === 0 && m[11] === 0 && m[15] === 1;

  // In a perspective matrix, whatever it has been multiplied by, the row for depth is parallel to the row for w.
  const isPerspective = (m, slack = 1e-6) => {
    const z = row(m, 2), w = row(m, 3), off = cross(z, w);
    return dot(w, w) > 1e-12 && dot(off, off) <= slack * dot(w, w) * dot(z, z) && dot(row(m, 0), cross(row(m, 1), w)) !== 0;
  };

  // An axis of the screen without its part along the view, and the tangent of half the view's angle on it.
  const across = (axis, forward, scale) => {
    const along = dot(axis, forward);
    const flat = [axis[0] - along * forward[0], axis[1] - along * forward[1], axis[2] - along * forward[2]];
    const length = Math.sqrt(dot(flat, flat));
    return [scaled(flat, 1 / length), scale / length];
  };

  probe.matrices = {
    dot,
    cross,
    isPerspective,

    // Gives the matrix in column order, with its kind, or null if it can be no part of a camera.
    classify(m) {
      if (isAffine(m)) return { m, perspective: false };
      // A bare projection has the same shape both ways round, but only one way puts a 1 in the row for w.
      const other = transposed(m);
      const swapped = Math.abs(Math.abs(m[14]) - 1) < 1e-6 && Math.abs(Math.abs(m[11]) - 1) > 1e-6;
      if (isPerspective(m) && !(swapped && isPerspective(other))) return { m, perspective: true };
      if (isAffine(other)) return { m: other, perspective: false };
      return isPerspective(other) ? { m: other, perspective: true } : null;
    },

    isBareProjection: (m) => !m[1] && !m[2] && !m[3] && !m[4] && !m[6] && !m[7] && !m[12] && !m[13] && !m[15],

    multiply(a, b) {
      const product = new Array(16);
      for (let i = 0; i < 16; i++) {
        const r = i % 4, c = i - r;
        product[i] = a[r] * b[c] + a[4 + r] * b[c + 1] + a[8 + r] * b[c + 2] + a[12 + r] * b[c + 3];
      }
      return product;
    },

    // The camera that a matrix from object to clip space implies, in the object's frame and the view's units.
    view(m) {
      const x = row(m, 0), y = row(m, 1), w = row(m, 3);
      const scale = Math.sqrt(dot(w, w));
      const forward = scaled(w, 1 / scale);
      const [right, halfWidth] = across(x, forward, scale), [up, halfHeight] = across(y, forward, scale);
      const yw = cross(y, w), wx = cross(w, x), xy = cross(x, y), volume = dot(x, yw);
      const eyeAt = (i) => -scale * (m[12] * yw[i] + m[13] * wx[i] + m[15] * xy[i]) / volume;
      const eye = [eyeAt(0), eyeAt(1), eyeAt(2)];
      const a = dot(row(m, 2), w) / dot(w, w); // Clip z is a * distance + b.
      return Number.isFinite(eye[0] + eye[1] + eye[2] + a) ? { eye, right, up, forward, halfWidth, halfHeight, a, b: m[14] - a * m[15] } : null;
    },
  };
}

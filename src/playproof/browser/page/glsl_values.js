// GLSL's values and built-in functions, for shaders that are run in JavaScript. A vector is an array, a matrix is an array of
// its columns, and a struct is an object. No value is changed in place, so none needs to be copied.
{
  const isList = Array.isArray;
  const part = (value, i) => isList(value) ? value[i] : value;

  // Vectors are put together here, and made at their full size at once, which is several times faster than growing them.
  const scratch = new Float64Array(64);
  const vector = (size, n = scratch, at = 0) => size === 1 ? n[at] : size === 2 ? [n[at], n[at + 1]] : size === 3 ? [n[at], n[at + 1], n[at + 2]] : [n[at], n[at + 1], n[at + 2], n[at + 3]];

  // Makes a function of numbers work on each part of vectors and matrices.
  const onParts = (work) =>
    function all(a, b, c) {
      const list = isList(a) ? a : isList(b) ? b : isList(c) && c;
      if (!list) return work(a, b, c);
      if (isList(list[0])) return list.map((_, i) => all(part(a, i), part(b, i), part(c, i)));
      for (let i = 0; i < list.length; i++) scratch[i] = work(part(a, i), part(b, i), part(c, i));
      return vector(list.length);
    };

  const dot = (a, b) => isList(a) ? a.reduce((sum, value, i) => sum + value * b[i], 0) : a * b;
  const length = (a) => Math.sqrt(dot(a, a));
  const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
  const same = (a, b) => {
    if (!isList(a)) return +a === +b;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !(isList(a[i]) && same(a[i], b[i]))) return false;
    return true;
  };
  const [minus, times, over] = [(a, b) => a - b, (a, b) => a * b, (a, b) => a / b].map(onParts);

  const multiply = (a, b) => {
    if (!isList(a) || !isList(b) || !(isList(a[0]) || isList(b[0]))) return times(a, b);
    if (isList(b[0])) return b.map((column) => isList(a[0]) ? multiply(a, column) : dot(a, column));
    const rows = a[0].length;
    for (let i = 0; i < b.length; i++) {
      const column = a[i], factor = b[i];
      for (let row = 0; row < rows; row++) scratch[row] = (i && scratch[row]) + column[row] * factor;
    }
    return vector(rows);
  };

  // By elimination, with the largest pivot each time.
  const inverse = (matrix) => {
    const size = matrix.length, rows = matrix.map((column, i) => [...column, ...column.map((_, j) => Number(i === j))]);
    for (let i = 0; i < size; i++) {
      rows.push(...rows.splice(i).sort((a, b) => Math.abs(b[i]) - Math.abs(a[i])));
      rows[i] = over(rows[i], rows[i][i]);
      rows.forEach((row, j) => j !== i && (rows[j] = minus(row, times(rows[i], row[i]))));
    }
    return rows.map((row) => row.slice(size));
  };

  const ON_NUMBERS = {
    ...Object.fromEntries("abs sign floor ceil trunc round sin cos tan asin acos pow exp log log2 sqrt".split(" ").map((name) => [name, Math[name]])),
    "+": (a, b) => a + b,
    "%": (a, b) => a % b,
    "&": (a, b) => a & b,
    "|": (a, b) => a | b,
    "^": (a, b) => a ^ b,
    "<<": (a, b) => a << b,
    ">>": (a, b) => a >>> b,
    min: (a, b) => Math.min(a, b),
    max: (a, b) => Math.max(a, b),
    atan: (y, x = 1) => Math.atan2(y, x),
    exp2: (x) => 2 ** x,
    inversesqrt: (x) => x ** -0.5,
    radians: (x) => x * Math.PI / 180,
    fract: (x) => x - Math.floor(x),
    mod: (x, y) => x - y * Math.floor(x / y),
    clamp,
    mix: (a, b, share) => a + (b - a) * share,
    step: (edge, x) => Number(x >= edge),
    smoothstep: (low, high, x) => clamp((x - low) / (high - low), 0, 1) ** 2 * (3 - 2 * clamp((x - low) / (high - low), 0, 1)),
    lessThan: (a, b) => a < b,
    lessThanEqual: (a, b) => a <= b,
    greaterThan: (a, b) => a > b,
    greaterThanEqual: (a, b) => a >= b,
    equal: same,
    notEqual: (a, b) => !same(a, b),
    not: (a) => !a,
    floatBitsToUint: (x) => new Uint32Array(Float32Array.of(x).buffer)[0],
    uintBitsToFloat: (x) => new Float32Array(Uint32Array.of(x).buffer)[0],
    // One point is run at a time, so there is no neighbour to differ from.
    ...Object.fromEntries(["dFdx", "dFdy", "fwidth"].map((name) => [name, () => 0.01])),
  };

  // The rows of a type and, if it is a matrix, its columns.
  const shapeOf = (type) => {
    const [, kind, first, second = first] = type.match(/(vec|mat)(\d)x?(\d)?$/) ?? [];
    return kind === "mat" ? [Number(second), Number(first)] : [Number(first ?? 1), 0];
  };

  // The value that so many rows and columns of numbers make, from a place in a list.
  const shaped = (rows, columns, numbers, at = 0) => {
    if (!columns) return vector(rows, numbers, at);
    const matrix = [vector(rows, numbers, at), vector(rows, numbers, at + rows)];
    for (let i = 2; i < columns; i++) matrix.push(vector(rows, numbers, at + i * rows));
    return matrix;
  };

  const construct = (rows, columns, whole, parts) => {
    const first = parts[0];
    if (columns && parts.length === 1 && (!isList(first) || isList(first[0]))) {
      const entry = (i, j) => isList(first) ? first[i]?.[j] ?? Number(i === j) : first * (i === j);
      return shaped(rows, columns, scratch).map((column, i) => column.map((_, j) => entry(i, j)));
    }
    let count = 0;
    for (let i = 0; i < parts.length; i++) {
      const each = parts[i];
      if (isList(each)) for (let j = 0; j < each.length; j++) scratch[count++] = each[j];
      else scratch[count++] = each;
    }
    while (count < rows) scratch[count++] = scratch[0];
    if (whole) for (let i = 0; i < rows; i++) scratch[i] = Math.trunc(scratch[i]);
    return shaped(rows, columns, scratch);
  };

  // A swizzle that changes nothing gives the vector itself, by which it can be known again.
  const swizzled = (value, parts) => {
    let moved = parts.length !== value.length;
    for (let i = 0; i < parts.length; i++) scratch[i] = value[parts[i]], moved ||= parts[i] !== i;
    return moved ? vector(parts.length) : value;
  };

  const sizeOf = (value) => isList(value) ? value.length * sizeOf(value[0]) : 1;

  probe.glsl = {
    scratch,
    vector,
    shapeOf,
    shaped,
    construct,
    sizeOf,
    field: (value, name, parts) => !isList(value) ? value[name] : swizzled(value, parts),
    withField(value, name, parts, given) {
      if (!isList(value)) return { ...value, [name]: given };
      const changed = value.slice();
      parts.forEach((at, i) => changed[at] = part(given, i));
      return changed;
    },
    functions: {
      ...Object.fromEntries(Object.entries(ON_NUMBERS).map(([name, work]) => [name, onParts(work)])),
      "-": minus,
      "*": multiply,
      "/": over,
      "==": same,
      "!=": (a, b) => !same(a, b),
      "^^": (a, b) => !a !== !b,
      dot,
      length,
      inverse,
      distance: (a, b) => length(minus(a, b)),
      normalize: (a) => over(a, length(a)),
      cross: probe.matrices.cross,
      reflect: (ray, normal) => minus(ray, times(normal, 2 * dot(normal, ray))),
      transpose: (matrix) => matrix[0].map((_, i) => matrix.map((column) => column[i])),
      any: (a) => a.some(Boolean),
      all: (a) => a.every(Boolean),
    },
  };
}

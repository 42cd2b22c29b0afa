// Repeatable randomness: the same seed and place always give the same number, from 0 up to 1.

export function hash(seed, x, y) {
  let h = seed ^ Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  h = Math.imul(h ^ (h >>> 15), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
}

export function smoothstep(from, to, value) {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

export const mix = (a, b, t) => a + (b - a) * t;

export function noise(seed, x, y) {
  const left = Math.floor(x), top = Math.floor(y);
  const across = smoothstep(0, 1, x - left);
  const row = (at) => mix(hash(seed, left, at), hash(seed, left + 1, at), across);
  return mix(row(top), row(top + 1), smoothstep(0, 1, y - top));
}

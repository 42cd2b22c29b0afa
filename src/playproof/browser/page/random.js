// Seeds every source of randomness, in the page and in its workers. Ids are drawn apart, so they do not shift a world.
{
  const STRIDE = 0x9e3779b9;
  const mixed = (state) => {
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
  let state = (seed * 0x9e3779b1 + 0x1234567) | 0, idState = mixed(state) | 0;
  const next = () => mixed(state = (state + STRIDE) | 0);
  const hex = () => mixed(idState = (idState + STRIDE) | 0).toString(16).padStart(8, "0");
  const newId = () => {
    const [a, b, c, d] = [hex(), hex(), hex(), hex()];
    return `${a}-${b.slice(4)}-4${b.slice(0, 3)}-8${c.slice(0, 3)}-${c.slice(4)}${d}`;
  };

  Math.random = () => next() / 2 ** 32;
  Crypto.prototype.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = next();
    return array;
  };
  Crypto.prototype.randomUUID = newId;

  // three.js makes the id of every object from four calls of `Math.random`, lowest byte first, and then sets its case.
  // That last call is the one sign of it that survives bundling and minifying. There the four numbers are given back.
  const ID_DRAWS = 4;
  const isThreeId = (text) => {
    if (text.length !== 36 || text[8] !== "-") return false;
    const first = mixed((state - (ID_DRAWS - 1) * STRIDE) | 0) / 2 ** 32 * 0xffffffff | 0;
    return [0, 1, 2, 3].every((byte) => parseInt(text.slice(2 * byte, 2 * byte + 2), 16) === (first >> 8 * byte & 255));
  };
  for (const name of ["toLowerCase", "toUpperCase"]) {
    const original = String.prototype[name];
    String.prototype[name] = function () {
      "use strict";
      if (typeof this !== "string" || !isThreeId(this)) return original.call(this);
      state = (state - ID_DRAWS * STRIDE) | 0;
      return original.call(newId());
    };
  }
}

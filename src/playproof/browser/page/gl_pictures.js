// Says what a picture that is given to WebGL shows: a number for its look, which is the same in every load, and its texts.
{
  const SIDE = 24; // A picture is known by a copy of this size, or by this many times this many of its bytes.
  const { drawImage, clearRect, getImageData } = probe.plainPen;
  let pen;

  const mix = probe.mix = (...numbers) => numbers.reduce((state, number) => Math.imul(state ^ number, 0x9e3779b1) ^ (state >>> 15), 1);

  const hashOf = (bytes) => {
    let state = bytes.length;
    const stride = Math.floor(bytes.length / (8 * SIDE * SIDE)) | 1;
    for (let i = 0; i < bytes.length; i += stride) state = Math.imul(state ^ bytes[i], 0x9e3779b1) ^ (state >>> 15);
    return state;
  };

  // Some of a picture's bytes.
  const sampleOf = (source) => {
    if (source.data || ArrayBuffer.isView(source)) return source.data ?? source;
    pen ??= new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
    try {
      clearRect.call(pen, 0, 0, SIDE, SIDE);
      drawImage.call(pen, source, 0, 0, SIDE, SIDE);
      return getImageData.call(pen, 0, 0, SIDE, SIDE).data;
    } catch {
      pen = null;
      return []; // It is empty, or closed, or from another site, which spoils the canvas.
    }
  };

  probe.lookOf = (source) => hashOf(sampleOf(source));

  // One upload, as a box in the texture's pixels. A picture that is sent again and again is `live`, and is known by its size.
  probe.uploadOf = (source, box, { flipped, live }) => {
    const texts = probe.textsIn(source).filter(({ text }) => text.trim())
      .map((found) => ({ ...found, x: box.x + found.x, y: box.y + (flipped ? box.height - found.y : found.y) }));
    let known = live || texts.length ? { look: hashOf(new TextEncoder().encode(texts.map((found) => found.text).join())) } : null;
    const facts = () => {
      if (known) return known;
      const bytes = sampleOf(source), isRaw = ArrayBuffer.isView(source); // Raw bytes may be in any format.
      return known = { look: hashOf(bytes), isOpaque: bytes.length > 0 && bytes.every((byte, i) => byte === 255 || (!isRaw && i % 4 < 3)) };
    };
    // An image stays as it is, and so need not be decoded until somebody asks. Anything else may be used again.
    if (!(source instanceof HTMLImageElement)) facts(), source = null;
    return { ...box, texts, look: () => mix(facts().look, box.width, box.height), isOpaque: () => facts().isOpaque };
  };
}

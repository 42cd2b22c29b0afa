// Names what a draw shows by the content of its vertex buffers and where it stands, for the fingerprint of a world.
{
  const { multiply, view, isBareProjection } = probe.matrices;
  const hashes = new WeakMap();

  const hash = (bytes, state) => {
    const words = new Int32Array((bytes.byteOffset % 4 ? bytes.slice() : bytes).buffer, bytes.byteOffset % 4 ? 0 : bytes.byteOffset, bytes.length >> 2);
    for (let i = 0; i < words.length; i++) state = Math.imul(state ^ words[i], 0x9e3779b1) ^ (state >>> 15);
    return state;
  };

  probe.geometry = {
    // A part written later replaces the part that was written at the same place.
    upload(buffer, offset, bytes, whole) {
      if (whole || !hashes.has(buffer)) hashes.set(buffer, new Map());
      if (bytes) hashes.get(buffer).set(offset, hash(bytes, bytes.length));
    },

    describe({ buffers, matrices }, camera) {
      const content = [...new Set(buffers)].flatMap((buffer) => [...hashes.get(buffer)?.values() ?? []]).join();
      const projection = matrices.find((each) => each.perspective && isBareProjection(each.m));
      const affine = matrices.filter((each) => !each.perspective);
      // With the view in a matrix of its own, the others are places as they stand.
      const apart = !projection || affine.length > 1;
      const placed = (apart ? affine : []).filter((each) => !projection || !isCamera(view(multiply(projection.m, each.m)), camera));
      const seenFrom = projection ? affine.map((each) => multiply(projection.m, each.m)) : matrices.filter((each) => each.perspective).map((each) => each.m);
      const views = seenFrom.map(view).filter((each) => isCamera(each, camera));
      const places = [...placed.map((each) => each.m.slice(12, 15)), ...views.map((each) => each.eye.map((value, i) => camera.eye[i] - value))];
      // The odd offset keeps whole and half coordinates away from the points where rounding could go either way.
      return views.length ? `${content}@${places.map((place) => Array.from(place, (value) => Math.floor(value * 4 + 0.37)))}` : null;
    },
  };

  const isCamera = (candidate, camera) => candidate && probe.matrices.dot(candidate.forward, camera.forward) > 0.99999;
}

// Spares three.js the draws that would be dropped anyway. Most generated games use it, many with a mesh for each block, and
// its own work on those costs far more than the game's. It shows its renderer to whoever offers its developer tools' hook.
{
  const MOST_DRAWS = { light: 150, heavy: 60 }; // Of a frame that nobody sees. So many are enough to show the camera.
  const LIGHT = 200;
  const boxes = new WeakMap();

  // The box round `count` points that lie `stride` apart in an attribute's array.
  const boxOf = (attribute, count, stride, offset) => {
    const known = boxes.get(attribute), { array, version } = attribute;
    if (known?.version === version && known.count === count) return known;
    const low = [Infinity, Infinity, Infinity], high = [-Infinity, -Infinity, -Infinity];
    let scale = 0;
    for (let at = 0; at < count * stride; at += stride) {
      for (let i = 0; i < 3; i++) {
        low[i] = Math.min(low[i], array[at + offset + i]);
        high[i] = Math.max(high[i], array[at + offset + i]);
      }
      if (offset) scale = Math.max(scale, scaleOf(array, at));
    }
    boxes.set(attribute, { version, count, scale, middle: low.map((value, i) => (value + high[i]) / 2), half: low.map((value, i) => (high[i] - value) / 2) });
    return boxes.get(attribute);
  };

  const scaleOf = (m, at = 0) => Math.max(...[at, at + 4, at + 8].map((i) => Math.hypot(m[i], m[i + 1], m[i + 2])));

  // Whether all of a mesh is out of the view, or farther than `within`. False where a shader may put its vertices anywhere.
  const isOutOfSight = (camera, geometry, material, mesh, within) => {
    const position = geometry.attributes?.position;
    const placed = !geometry.isInstancedBufferGeometry && !mesh.isSkinnedMesh && !mesh.isBatchedMesh && !mesh.isSprite;
    const ownShader = material.isShaderMaterial || Object.hasOwn(material, "onBeforeCompile");
    if (!camera.isPerspectiveCamera || !placed || !(position?.array instanceof Float32Array) || position.data) return false;
    if (ownShader && !within) return false;
    let { middle, half } = boxOf(position, position.count, position.itemSize, 0);
    if (mesh.isInstancedMesh) {
      const places = boxOf(mesh.instanceMatrix, mesh.count, 16, 12), reach = (Math.hypot(...middle) + Math.hypot(...half)) * places.scale;
      [middle, half] = [places.middle, places.half.map((value) => value + reach)];
    }
    const m = mesh.modelViewMatrix.elements, { elements: projection } = camera.projectionMatrix;
    // How far the box reaches along a direction of the view.
    const farthest = (x, y, z) => {
      const along = [0, 4, 8, 12].map((i) => x * m[i] + y * m[i + 1] + z * m[i + 2]);
      return middle.reduce((sum, value, i) => sum + along[i] * value + Math.abs(along[i]) * half[i], along[3]);
    };
    const sides = [1, -1].flatMap((sign) => [farthest(sign * projection[0], 0, -1), farthest(0, sign * projection[5], -1)]);
    const scale = scaleOf(m), eye = [0, 4, 8].map((i) => -(m[i] * m[12] + m[i + 1] * m[13] + m[i + 2] * m[14]) / (m[i] ** 2 + m[i + 1] ** 2 + m[i + 2] ** 2));
    const gap = Math.hypot(...eye.map((value, i) => Math.max(Math.abs(value - middle[i]) - half[i], 0)));
    return sides.some((reach) => reach < 0) || (Math.abs(scale - 1) < 0.01 && gap > (within || Infinity));
  };

  const spare = (renderer) => {
    const landmarks = new WeakMap();
    let pass = {};

    probe.wrap(renderer, "renderBufferDirect", (original) =>
      function (camera, scene, geometry, material, mesh, group) {
        const frame = probe.frame();
        if (pass.camera !== camera) pass = { camera, light: 0, heavy: 0, landmark: pass.landmark };
        const vertices = ((geometry.index ?? geometry.attributes?.position)?.count ?? 0) * (mesh.count ?? 1);
        const kind = vertices > LIGHT ? "heavy" : "light";
        const spared = pass.unseen && !probe.atFullCost && !frame.geometry && pass[kind] >= MOST_DRAWS[kind];
        probe.count("object");
        if (spared) frame.draws++;
        if (spared && !frame.depth) return;
        const asked = frame && (frame.within || (frame.show && !mesh.frustumCulled));
        const outOfSight = asked && isOutOfSight(camera, geometry, material, mesh, frame.within);
        if (spared && outOfSight) return;
        pass[kind]++;
        if (mesh.isMesh && material.depthWrite && mesh.frustumCulled) pass.landmark = mesh;
        if (frame) Object.assign(frame, { outOfSight, unseen: false });
        original.call(this, camera, scene, geometry, material, mesh, group);
        if (frame) [pass.unseen, frame.outOfSight] = [frame.unseen, false];
      });

    // A camera can be read only from a draw. When a small world is all out of view, one piece of it is drawn all the same.
    probe.wrap(renderer, "render", (original) =>
      function (scene, camera, ...rest) {
        pass = {};
        probe.count("object", scene?.children?.length);
        original.call(this, scene, camera, ...rest);
        const landmark = !pass.camera && landmarks.get(scene);
        if (pass.landmark) landmarks.set(scene, pass.landmark);
        if (!landmark) return;
        landmark.frustumCulled = false;
        original.call(this, scene, camera, ...rest);
        landmark.frustumCulled = true;
      });
  };

  const hook = new EventTarget();
  hook.addEventListener("observe", ({ detail }) => detail?.renderBufferDirect && spare(detail));
  Object.defineProperty(globalThis, "__THREE_DEVTOOLS__", { value: hook, configurable: true, writable: true });
}

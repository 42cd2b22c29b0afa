// Spares three.js the rendering of frames that the search does not look at.
__THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
  if (!renderer?.renderBufferDirect) return;
  const sizes = new WeakMap();
  probe.wrap(renderer, "readRenderTargetPixels", (original) =>
    function (...args) {
      search.readsPixels = true;
      return original.apply(this, args);
    });
  probe.wrap(renderer, "render", (original) =>
    function (scene, camera, ...rest) {
      // What is new in a scene may take random numbers as it is first rendered.
      const isSame = sizes.get(scene) === scene?.children?.length;
      if (!search.unseen || search.paints || !isSame) {
        sizes.set(scene, scene?.children?.length);
        return original.call(this, scene, camera, ...rest);
      }
      probe.drawsSeldom = true; // Or each frame that is rendered would be taken for one that must be painted.
      search.work.sparedDraws += 10 * scene.children.length;
      for (const each of [scene, camera]) {
        if (!each.parent && each.matrixWorldAutoUpdate !== false && each.autoUpdate !== false) each.updateMatrixWorld();
      }
    });
});

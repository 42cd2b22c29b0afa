// Counts double clicks on the stepped clock. The browser counts them on the real one, where a wait takes no time.
{
  const WITHIN_MS = 500, WITHIN_PIXELS = 2;
  let last = null;
  let count = 0;

  addEventListener("pointerdown", ({ x, y, button }) => {
    const near = last?.button === button && Math.abs(x - last.x) <= WITHIN_PIXELS && Math.abs(y - last.y) <= WITHIN_PIXELS;
    count = near && probe.now() - last.time <= WITHIN_MS ? count + 1 : 1;
    last = { x, y, button, time: probe.now() };
  }, true);

  for (const type of ["mousedown", "mouseup", "click"]) {
    addEventListener(type, (event) => {
      if (!event.isTrusted || !event.detail || event.detail === count) return;
      Object.defineProperty(event, "detail", { value: count });
      if (type !== "click" || count !== 2) return;
      const [target] = event.composedPath();
      probe.track(probe.turn().then(() => target.dispatchEvent(new MouseEvent("dblclick", event))));
    }, true);
  }
  addEventListener("dblclick", (event) => event.isTrusted && count !== 2 && event.stopImmediatePropagation(), true);
}

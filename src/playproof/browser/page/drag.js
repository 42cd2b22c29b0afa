// The page's half of drag and drop: it says when a drag has begun, and when each part of it has arrived.
{
  let start = null;
  let spent = false;
  let ended = Promise.resolve();
  let end = () => {};

  addEventListener("dragstart", (event) => {
    if (event.isTrusted) start = event;
  }, true);
  addEventListener("drop", () => end(), true); // A source that the drop removes is told of no end.

  // A drop uses up the release of the button.
  addEventListener("pointerdown", () => spent = false, true);
  for (const type of ["pointerup", "mouseup", "click"]) {
    addEventListener(type, (event) => spent && event.isTrusted && event.pointerId !== -1 && event.stopImmediatePropagation(), true);
  }

  probe.overDraggable = () => Boolean(document.querySelector("[draggable=true]:hover"));

  probe.dragBegun = () => {
    const source = start?.defaultPrevented === false && start.target;
    start = null;
    if (!source) return false;
    ({ promise: ended, resolve: end } = Promise.withResolvers());
    source.addEventListener("dragend", end, { once: true });
    return spent = true;
  };

  probe.dragged = async (kind) => {
    if (kind === "drop" || kind === "dragCancel") await probe.within(ended, 500);
    await probe.received([], 0);
  };
}

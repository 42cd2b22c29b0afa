// Pointer lock for synthetic input. As in a browser, it is granted only when the game asks after a click or a key.
{
  let locked = null;
  let releasedByGame = false;
  const place = { clientX: 0, clientY: 0, screenX: 0, screenY: 0 };
  const announce = (type) => probe.turn().then(() => document.dispatchEvent(new Event(type, { bubbles: true })));
  const change = (element) => {
    locked = element;
    return announce("pointerlockchange");
  };

  Object.defineProperty(Document.prototype, "pointerLockElement", { get: () => locked?.isConnected ? locked : null });
  Element.prototype.requestPointerLock = async function () {
    await probe.turn();
    if (this.isConnected && (navigator.userActivation.isActive || releasedByGame || locked)) return void await change(this);
    await announce("pointerlockerror");
    throw new DOMException("A user gesture is required to request Pointer Lock.", "NotAllowedError");
  };
  Document.prototype.exitPointerLock = () => {
    if (!locked) return;
    releasedByGame = true;
    probe.turn().then(() => change(null));
  };

  // The browser keeps for itself the Esc that ends a lock.
  addEventListener("keydown", (event) => {
    if (event.code !== "Escape" || !locked) return;
    event.stopImmediatePropagation();
    releasedByGame = false;
    change(null);
  }, true);

  // Under the lock every mouse event goes to the locked element, and there is no context menu.
  let buttons = 0;
  for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "auxclick", "dblclick", "wheel", "contextmenu"]) {
    addEventListener(type, (event) => {
      if (!event.isTrusted) return;
      buttons = event.buttons;
      for (const name in place) place[name] = event[name];
      if (!document.pointerLockElement || (event.target === locked && type !== "contextmenu")) return;
      event.stopImmediatePropagation();
      if (!type.startsWith("pointer")) event.preventDefault();
      if (type !== "contextmenu") locked.dispatchEvent(new event.constructor(type, event));
    }, { capture: true, passive: false });
  }

  probe.moveLocked = (movementX, movementY) => {
    const motion = { ...place, movementX, movementY, buttons, bubbles: true, cancelable: true, view: globalThis };
    locked?.dispatchEvent(new PointerEvent("pointermove", { ...motion, button: -1, pointerId: 1, pointerType: "mouse", isPrimary: true }));
    locked?.dispatchEvent(new MouseEvent("mousemove", motion));
  };
}

// Tells the play-tester when an input has reached the page, so that the clock moves only afterwards.
{
  const seen = {};
  const moved = [0, 0];
  let arrived = () => {};
  probe.contextMenus = 0;

  // When Chromium recentres a locked pointer it sometimes reports a movement of nothing, and sometimes does not.
  for (const type of ["pointermove", "mousemove"]) {
    addEventListener(type, (event) => {
      const empty = !event.movementX && !event.movementY && event.button < (type === "pointermove" ? 0 : 1);
      if (document.pointerLockElement && empty) event.stopImmediatePropagation();
    }, true);
  }

  // Pointer events, because a game that cancels one never gets the mouse event that follows it.
  for (const type of ["keydown", "keyup", "pointermove", "pointerdown", "pointerup", "wheel", "pointerlockchange"]) {
    addEventListener(type, (event) => {
      const motion = type === "pointermove" && document.pointerLockElement ? [event.movementX, event.movementY] : [];
      probe.noteInput(type, ...motion);
    }, { capture: true, passive: true });
  }
  probe.noteInput = (type, dx = 0, dy = 0) => {
    seen[type] = true;
    moved[0] += dx;
    moved[1] += dy;
    arrived();
  };

  let focused = true;
  addEventListener("keyup", (event) => focused || event.stopImmediatePropagation(), true);
  probe.setFocus = (on) => {
    focused = on;
    (document.activeElement ?? globalThis).dispatchEvent(new FocusEvent(on ? "focusin" : "focusout", { bubbles: true }));
    if (document.activeElement !== document.body) document.activeElement?.dispatchEvent(new FocusEvent(on ? "focus" : "blur"));
    dispatchEvent(new FocusEvent(on ? "focus" : "blur"));
  };

  // The browser follows a tap with a click of its own, a moment later, unless the game has cancelled the touch.
  let touches = [];
  let clicked = null;
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    addEventListener(type, (event) => {
      if (type === "touchstart") [touches, clicked] = [[], Promise.withResolvers()];
      touches.push(event);
    }, { capture: true, passive: true });
  }
  addEventListener("click", () => clicked?.resolve(), true);
  probe.touched = async () => {
    await probe.within(new Promise(probe.realFrame), 2000); // Movement is passed on as the browser draws.
    const tapped = touches.length === 2 && touches[1].type === "touchend" && !touches.some((event) => event.defaultPrevented);
    if (tapped) await probe.within(clicked.promise, 1000);
    await probe.received([], 0);
  };

  // The browser's menu would take the keyboard, so it is counted and never opened. The game may stop the event on its way
  // up, so every element that it passes gets a listener, and the last one reached decides.
  addEventListener("contextmenu", (event) => {
    const decide = (again) => {
      if (again !== event || event.defaultPrevented || !(event.cancelBubble || event.currentTarget === globalThis)) return;
      probe.contextMenus++;
      event.preventDefault();
    };
    for (const target of event.composedPath()) target.addEventListener("contextmenu", decide, { once: true });
  }, true);

  probe.offerContextMenu = () =>
    void document.pointerLockElement?.dispatchEvent(new MouseEvent("contextmenu", { button: 2, bubbles: true, cancelable: true }));

  const lockAnswer = () =>
    probe.within(
      new Promise((resolve) => {
        for (const type of ["pointerlockchange", "pointerlockerror"]) document.addEventListener(type, resolve, { once: true });
      }),
      5000,
    );
  probe.wrap(Element.prototype, "requestPointerLock", (original) =>
    function () {
      if (!document.pointerLockElement) probe.track(lockAnswer());
      return original.call(this); // Without options: X has no `unadjustedMovement`, and XTEST motion is unadjusted anyway.
    });
  probe.wrap(Document.prototype, "exitPointerLock", (original) =>
    function () {
      if (document.pointerLockElement) probe.track(lockAnswer());
      return original.call(this);
    });

  // The window already fills its display, and with no window manager a real request would move it.
  probe.wrap(Element.prototype, "requestFullscreen", () => () => Promise.resolve());
  globalThis.open = () => null;

  // Saves a round trip, where the input changes nothing that the play-tester needs to know first.
  probe.afterInput = async (types, patienceMs, motion, name, args) => {
    const input = await probe.received(types, patienceMs, motion);
    return input.owed ? input : { ...input, value: await probe[name](...args) };
  };

  // Waits for one of `types` since the last call, and then for the page to have dealt with it. `owed` is the part of
  // `motion` that did not arrive.
  probe.received = async (types, patienceMs, motion) => {
    const came = () => types.some((type) => seen[type]);
    const got = came() || patienceMs > 0 && await probe.within(new Promise((resolve) => arrived = () => came() && resolve()), patienceMs);
    await probe.turn();
    await probe.settle();
    let locked = Boolean(document.pointerLockElement);
    for (const child of probe.childFrames()) locked = (await child.ask("received", [], 0))?.locked || locked;
    for (const type in seen) seen[type] = false;
    const owed = motion?.map((sent, i) => sent - moved[i]);
    moved.fill(0);
    return { got, locked, owed: locked && owed?.some(Boolean) ? owed : null };
  };
}

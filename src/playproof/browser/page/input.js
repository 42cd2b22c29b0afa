// Tells the play-tester when an input has reached the page, so that the clock moves only afterwards.
{
  const seen = {};
  let arrived = () => {};
  probe.contextMenus = 0;

  // Pointer events, because a game that cancels one never gets the mouse event that follows it.
  for (const type of ["keydown", "keyup", "pointermove", "pointerdown", "pointerup", "wheel", "pointerlockchange"]) {
    addEventListener(type, () => {
      seen[type] = true;
      arrived();
    }, { capture: true, passive: true });
  }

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

  const lockAnswer = () =>
    probe.within(
      new Promise((resolve) => {
        for (const type of ["pointerlockchange", "pointerlockerror"]) document.addEventListener(type, resolve, { once: true });
      }),
      5000,
    );
  probe.wrap(Element.prototype, "requestPointerLock", (original) =>
    function () {
      probe.lockWanted = true;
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
  probe.afterInput = async (types, patienceMs, name, args) => {
    await probe.received(types, patienceMs);
    return probe[name](...args);
  };

  // Waits for one of `types` since the last call, and then for the page to have dealt with it.
  probe.received = async (types, patienceMs) => {
    const came = () => types.some((type) => seen[type]);
    const got = came() || await probe.within(new Promise((resolve) => arrived = () => came() && resolve()), patienceMs);
    await probe.turn();
    await probe.settle();
    for (const type in seen) seen[type] = false;
    return { got, locked: Boolean(document.pointerLockElement) };
  };
}

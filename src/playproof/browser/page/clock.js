// The clock of a page, or of a worker. It moves only when the play-tester steps it, a frame at a time.
{
  const EPOCH = Date.UTC(2025, 5, 1, 12) + seed * 1000; // Games that seed their world from the date follow our seed.
  const NESTED_MS = 4; // Browsers slow a chain of timers to this.
  let frameMs = 1000 / fps;
  let now = 0;
  let reads = 0;
  let spun = 0;
  let lastId = 0;
  let nesting = 0;
  const frameCallbacks = new Map();
  const timers = new Map();

  // Each reading moves the clock a little, or a loop that waits for time to pass would never end. The first readings of
  // a frame move it most, so that a loop with a budget of a few milliseconds does a fair amount of work.
  const read = () => {
    const tick = ++reads < 200 ? 0.05 : 0.005;
    spun += tick;
    return now += tick;
  };
  Performance.prototype.now = read;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  Date.now = () => Math.floor(EPOCH + read());
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [target.now()], kind),
    apply: (target) => new target(target.now()).toString(),
  });

  const schedule = (callback, delay, args, repeats) => {
    const wait = Math.max(Number(delay) || 0, nesting > 4 || repeats ? NESTED_MS : 0);
    const run = typeof callback === "function" ? () => callback.apply(globalThis, args) : () => (0, eval)(callback);
    timers.set(++lastId, { run, due: now + wait, every: repeats ? wait : null, nesting: nesting + 1 });
    return lastId;
  };
  globalThis.setTimeout = (callback, delay, ...args) => schedule(callback, delay, args, false);
  globalThis.setInterval = (callback, delay, ...args) => schedule(callback, delay, args, true);
  globalThis.clearTimeout = globalThis.clearInterval = globalThis.cancelIdleCallback = (id) => void timers.delete(id);
  globalThis.requestIdleCallback = (callback) =>
    schedule(() => {
      const until = now + frameMs / 2;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, until - read()) });
    }, frameMs, [], false);
  globalThis.requestAnimationFrame = globalThis.webkitRequestAnimationFrame = (callback) => {
    frameCallbacks.set(++lastId, callback);
    return lastId;
  };
  globalThis.cancelAnimationFrame = (id) => void frameCallbacks.delete(id);

  const earliest = (until) => {
    let found = null;
    for (const entry of timers) if (entry[1].due <= until && (!found || entry[1].due < found[1].due)) found = entry;
    return found;
  };

  let worked = 0;
  let frameTime = 0;
  const run = async (callback) => {
    const began = probe.realNow();
    try {
      callback();
    } catch (error) {
      reportError(error);
    }
    const turns = !exact && !probe.canSkipTurn(); // In an exact frame, a turn would let a person's input in half-way.
    for (let i = 0; i < (turns ? 4 : 40); i++) await null; // A loop written with `await` does its work here.
    worked += probe.realNow() - began;
    if (turns) await probe.turn();
  };

  // A game that loads its page again does so on the real clock. No frame may run in the meantime.
  probe.leaving = false;
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument || event.downloadRequest !== null) return;
    probe.leaving = true;
    probe.track(new Promise((resolve) => navigation.addEventListener("navigateerror", resolve, { once: true })));
  });

  probe.ticks = 0;
  probe.now = () => now;
  probe.skipTo = (time) => void (now = Math.max(now, time));
  probe.hasTimers = () => timers.size > 0 || frameCallbacks.size > 0;
  probe.rate = () => 1000 / frameMs;
  probe.setRate = (rate) => void (frameMs = 1000 / rate);

  // Runs one frame, and gives the real time that the game's callbacks took and the time that it spent watching the clock.
  probe.tick = async () => {
    frameTime = Math.max(frameTime + frameMs, now);
    probe.ticks++;
    worked = reads = spun = 0;
    // A game that paces itself by watching the clock has used up the frame.
    for (let entry; spun < 0.9 * frameMs && (entry = earliest(frameTime));) {
      const [id, timer] = entry;
      now = Math.max(now, timer.due);
      if (timer.every === null) timers.delete(id);
      else timer.due = Math.max(timer.due + timer.every, now);
      nesting = timer.nesting;
      await run(timer.run);
    }
    nesting = 0;
    now = Math.max(now, frameTime);
    for (const id of [...frameCallbacks.keys()]) {
      const callback = frameCallbacks.get(id);
      if (frameCallbacks.delete(id)) await run(() => callback(frameTime));
    }
    if (exact) await probe.endFrame();
    return { worked, spun };
  };
  probe.endFrame = async () => {
    probe.advanceAnimations();
    if (!probe.canSkipTurn()) await probe.turn();
    if (probe.leaving) await probe.settle();
  };

  // CSS animations and transitions follow the stepped clock too.
  let animated = 0;
  let begun = false;
  const held = new WeakSet();
  probe.wrap(EventTarget.prototype, "addEventListener", (original) =>
    function (type, ...rest) {
      probe.awaitsAnimations ||= type === "animationend" || type === "transitionend" || type === "finish";
      return original.call(this, type, ...rest);
    });
  // All are read before any is set, as a reading after a change restyles the page.
  probe.holdAnimations = (animations = document.getAnimations()) => {
    for (const animation of animations.filter(({ playState }) => playState === "running")) {
      const time = held.has(animation) ? animation.currentTime : 0;
      animation.pause();
      animation.currentTime = time; // A pause waits for the next real frame, unless the time is set after it.
      held.add(animation);
      begun = true;
    }
  };
  for (const type of ["animationstart", "transitionrun"]) addEventListener(type, ({ target }) => probe.holdAnimations(target.getAnimations?.({ subtree: true })), true);
  // Says whether one has begun or ended since the last call.
  probe.advanceAnimations = ({ endless = true } = {}) => {
    const animations = document.getAnimations();
    probe.holdAnimations(animations);
    let changed = begun;
    begun = false;
    const states = animations.map((animation) => [animation, animation.playState, animation.currentTime, animation.effect.getComputedTiming().endTime]);
    for (const [animation, state, time, end] of states) {
      if (!held.has(animation) || !animation.playbackRate || state === "finished" || (end === Infinity && !endless)) continue;
      if (time + frameTime - animated < end) animation.currentTime = time + frameTime - animated;
      else {
        animation.finish();
        changed = true;
        if (exact && probe.awaitsAnimations) probe.track(new Promise(probe.realFrame)); // The browser tells of the end as it draws.
      }
    }
    animated = frameTime;
    return changed;
  };
}

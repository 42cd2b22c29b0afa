// Puts Web Audio on the stepped clock. The real context stays suspended, as nobody hears it, and the game is shown one
// whose time is ours.
{
  const { setTimeout, clearTimeout } = globalThis;
  const clocks = new WeakMap();
  let latest = null;
  let activated = false;
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => activated = true, true);

  const ignoreReal = (event) => event.isTrusted && event.stopImmediatePropagation();

  // The time and state of one context, and the alarms that are set by that time.
  class AudioClock {
    state = "suspended";
    suspendedByGame = false;
    resuming = [];
    #before = 0;
    #since = 0;
    #alarms = new Map();

    constructor(context) {
      this.context = context;
    }

    get time() {
      return this.#before + (this.state === "running" ? (probe.now() - this.#since) / 1000 : 0);
    }

    // As in a browser, sound needs a click or a key first.
    runIfAllowed() {
      if (!this.suspendedByGame && (activated || navigator.userActivation.hasBeenActive)) this.change("running");
    }

    change(state) {
      if (this.state === "closed") return;
      if (state === "running") { for (const resolve of this.resuming.splice(0)) resolve(); }
      if (state === this.state) return;
      [this.#before, this.#since, this.state] = [this.time, probe.now(), state];
      for (const [owner, { time, ring }] of [...this.#alarms]) this.setAlarm(owner, time, ring);
      setTimeout(() => this.context.dispatchEvent(new Event("statechange")));
    }

    // Replaces the owner's alarm. One for Infinity is none.
    setAlarm(owner, time, ring) {
      clearTimeout(this.#alarms.get(owner)?.timer);
      this.#alarms.delete(owner);
      if (!(time < Infinity)) return;
      const timer = this.state === "running" && setTimeout(() => (this.#alarms.delete(owner), ring()), (time - this.time) * 1000);
      this.#alarms.set(owner, { time, ring, timer });
    }
  }

  const { resume: reallyResume } = AudioContext.prototype;
  const unlessClosed = (clock, then) =>
    clock.state === "closed" ? Promise.reject(new DOMException("The AudioContext is closed.", "InvalidStateError")) : Promise.resolve(then());

  globalThis.AudioContext = class AudioContext extends globalThis.AudioContext {
    constructor(...args) {
      super(...args);
      super.suspend();
      clocks.set(this, latest = new AudioClock(this));
      this.addEventListener("statechange", ignoreReal);
      latest.runIfAllowed();
    }

    get currentTime() {
      return clocks.get(this).time;
    }

    get state() {
      return clocks.get(this).state;
    }

    get outputLatency() {
      return 0;
    }

    getOutputTimestamp() {
      return { contextTime: this.currentTime, performanceTime: probe.now() };
    }

    resume() {
      const clock = clocks.get(this);
      return unlessClosed(clock, () =>
        new Promise((resolve) => {
          clock.resuming.push(resolve);
          clock.suspendedByGame = false;
          clock.runIfAllowed();
        }));
    }

    suspend() {
      const clock = clocks.get(this);
      clock.suspendedByGame = true;
      return unlessClosed(clock, () => clock.change("suspended"));
    }

    close() {
      super.close().catch(() => {});
      return unlessClosed(clocks.get(this), () => clocks.get(this).change("closed"));
    }

    // Engines that mix their own sound are asked for each buffer when it is due.
    createScriptProcessor(size, inputs = 2, outputs = 2) {
      const node = super.createScriptProcessor(size, inputs, outputs), clock = clocks.get(this);
      const seconds = node.bufferSize / this.sampleRate;
      const [inputBuffer, outputBuffer] = [inputs, outputs].map((channels) => this.createBuffer(channels || 1, node.bufferSize, this.sampleRate));
      const askAt = (time) =>
        clock.setAlarm(node, time, () => {
          askAt(time + seconds);
          node.dispatchEvent(new AudioProcessingEvent("audioprocess", { inputBuffer, outputBuffer, playbackTime: time + seconds }));
        });
      node.addEventListener("audioprocess", ignoreReal);
      probe.wrap(node, "connect", (original) => (...args) => (askAt(clock.time + seconds), original.apply(node, args)));
      probe.wrap(node, "disconnect", (original) => (...args) => (askAt(Infinity), original.apply(node, args)));
      return node;
    }
  };

  // A worklet or an analyser needs real sound, and so runs on the real clock.
  const runReally = (node) => {
    if (clocks.has(node.context)) reallyResume.call(node.context).catch(() => {});
    return node;
  };
  for (const name of ["AudioWorkletNode", "AnalyserNode"]) {
    if (globalThis[name]) globalThis[name] = new Proxy(globalThis[name], { construct: (...args) => runReally(Reflect.construct(...args)) });
  }
  probe.wrap(BaseAudioContext.prototype, "createAnalyser", (original) =>
    function () {
      return runReally(original.call(this));
    });

  // A source ends when its buffer runs out or it is stopped, whichever is first.
  const ends = new WeakMap();
  const ended = new WeakSet();
  const setEnd = (source, change) => {
    const clock = clocks.get(source.context), end = { runsOut: Infinity, stopped: Infinity, ...ends.get(source), ...change };
    if (!clock || ended.has(source)) return;
    ends.set(source, end);
    clock.runIfAllowed();
    clock.setAlarm(source, Math.min(end.runsOut, end.stopped), () => {
      ended.add(source);
      source.dispatchEvent(new Event("ended"));
    });
  };
  const lengthOf = ({ buffer, loop, playbackRate, detune }, offset = 0, duration = Infinity) =>
    buffer ? Math.min(duration, loop ? Infinity : buffer.duration - offset) / (playbackRate.value * 2 ** (detune.value / 1200)) : Infinity;
  for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    probe.wrap(prototype, "start", (original) =>
      function (when = 0, ...part) {
        original.call(this, when, ...part);
        setEnd(this, { runsOut: Math.max(when, this.context.currentTime) + lengthOf(this, ...part) });
      });
  }
  probe.wrap(AudioScheduledSourceNode.prototype, "stop", (original) =>
    function (when = 0) {
      original.call(this, when);
      setEnd(this, { stopped: when });
    });

  // The real end is kept from the game by a listener that goes before the game's first.
  const listen = EventTarget.prototype.addEventListener;
  const keepRealEnd = (source) => clocks.has(source.context) && listen.call(source, "ended", ignoreReal);
  const handler = Object.getOwnPropertyDescriptor(AudioScheduledSourceNode.prototype, "onended");
  Object.defineProperty(AudioScheduledSourceNode.prototype, "onended", {
    ...handler,
    set(listener) {
      keepRealEnd(this);
      handler.set.call(this, listener);
    },
  });
  AudioScheduledSourceNode.prototype.addEventListener = function (...args) {
    keepRealEnd(this);
    listen.apply(this, args);
  };

  probe.audioTime = () => latest?.time ?? 0;
}

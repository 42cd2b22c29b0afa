// Puts <audio> and <video> on the stepped clock. An element really plays, but at a rate of nothing, and its time is ours.
{
  const UPDATE_MS = 250;
  const SEEK_EVENTS = ["seeking", "seeked", "timeupdate", "waiting", "canplay", "canplaythrough", "playing"];
  const { setTimeout, clearTimeout } = globalThis;
  const { prototype } = HTMLMediaElement;
  const real = Object.getOwnPropertyDescriptors(prototype);
  const playheads = new WeakMap();
  const videos = new Set();

  // Where one element has got to.
  class Playhead {
    ended = false;
    #since = null;
    #timer = 0;
    #quiet = false;
    #arrived = () => {};

    constructor(media) {
      Object.assign(this, { media, before: media.currentTime, rate: media.playbackRate });
      for (const name of ["defaultPlaybackRate", "playbackRate"]) real[name].set.call(media, 0);
      const hear = (type, react) => media.addEventListener(type, (event) => event.isTrusted && react(event), true);
      hear("seeked", () => this.#arrived());
      for (const type of SEEK_EVENTS) hear(type, (event) => this.#quiet && event.stopImmediatePropagation());
      for (const type of ["ended", "ratechange"]) hear(type, (event) => event.stopImmediatePropagation());
      hear("playing", () => this.set({ running: !media.paused }));
      hear("emptied", () => this.set({ time: 0, running: false }));
    }

    get time() {
      const time = this.before + (this.#since === null ? 0 : (probe.now() - this.#since) / 1000 * this.rate);
      return Math.min(time, this.media.duration || Infinity);
    }

    set({ time = this.time, rate = this.rate, running = this.#since !== null }) {
      Object.assign(this, { before: time, rate, ended: time >= this.media.duration && !this.media.loop });
      this.#since = running ? probe.now() : null;
      clearTimeout(this.#timer);
      if (running) this.#timer = setTimeout(() => this.#update(), Math.min(UPDATE_MS, (this.media.duration - time) * 1000 / rate + 0.01));
      if (running && this.media.videoWidth) videos.add(this);
      else videos.delete(this);
    }

    // Brings the real picture to our time, unheard by the game.
    async show() {
      this.#quiet = true;
      const arrived = new Promise((resolve) => this.#arrived = resolve);
      real.currentTime.set.call(this.media, Math.min(this.time, this.media.duration - 0.001));
      await probe.within(arrived, 2000);
      await probe.turn();
      this.#quiet = false;
    }

    #update() {
      const { media } = this, over = this.time >= media.duration;
      this.set(over && media.loop ? { time: 0 } : { running: !over });
      media.dispatchEvent(new Event("timeupdate"));
      if (!this.ended) return;
      media.pause();
      media.dispatchEvent(new Event("ended"));
    }
  }

  const playheadOf = (media) => {
    if (!playheads.has(media) && !media.srcObject) playheads.set(media, new Playhead(media));
    return playheads.get(media);
  };

  const ACCESSORS = {
    currentTime: [(head) => head.time, (head, time) => (real.currentTime.set.call(head.media, time), head.set({ time: Math.max(time, 0) }))],
    playbackRate: [(head) => head.rate, (head, rate) => head.set({ rate: Number(rate) })],
    defaultPlaybackRate: [() => 1, () => {}],
    ended: [(head) => head.ended],
  };
  for (const [name, [get, set]] of Object.entries(ACCESSORS)) {
    Object.defineProperty(prototype, name, {
      ...real[name],
      get() {
        return playheads.has(this) ? get(playheads.get(this)) : real[name].get.call(this);
      },
      set: set && function (value) {
        if (playheads.has(this)) set(playheads.get(this), value);
        else real[name].set.call(this, value);
      },
    });
  }

  probe.wrap(prototype, "play", (original) =>
    function () {
      if (playheadOf(this)?.ended) this.currentTime = 0;
      const begun = original.call(this);
      if (this.src || this.querySelector("source")) probe.track(begun);
      return begun.then();
    });
  probe.wrap(prototype, "pause", (original) =>
    function () {
      playheads.get(this)?.set({ running: false });
      if (!this.paused) probe.trackEvents(this, "pause", "emptied");
      original.call(this);
    });
  addEventListener("play", ({ target }) => target instanceof HTMLMediaElement && playheadOf(target), true); // `autoplay`

  probe.wrap(probe, "observe", (original) => async (wanted) => {
    if (wanted.show) { for (const video of [...videos]) await video.show(); }
    return await original(wanted);
  });
}

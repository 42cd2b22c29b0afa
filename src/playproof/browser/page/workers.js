// Makes web workers repeatable: they run on our clock, and their messages arrive between frames, in a fixed order, once
// their work is done. `in_worker.js` is the other half.
{
  const PATIENCE_MS = 8000;
  const THREAD_PATIENCE_MS = 500; // A thread may wait for the page, which would then be waiting for it.
  const LARGE_BYTES = 1e6; // A worker that is sent this much is likely to be unpacking an engine.
  const blobs = new Map();
  const links = new Map();
  const released = new WeakSet();
  const { postMessage } = globalThis.Worker.prototype;

  probe.wrap(URL, "createObjectURL", (original) => (source) => {
    const url = original(source);
    if (source instanceof Blob) blobs.set(url, source);
    return url;
  });
  probe.wrap(URL, "revokeObjectURL", (original) => (url) => {
    blobs.delete(url);
    original(url);
  });

  // The exchange with one worker, which answers each question when it has done all that it was sent before.
  class Link {
    inbox = [];
    patienceMs = PATIENCE_MS;
    timed = false; // It has timers or waits for a frame.
    late = false; // It has kept us waiting, and is not waited for until it has caught up.
    #owed = [];

    constructor(worker) {
      this.tell = (order) => postMessage.call(worker, { playproof: { ...order, now: probe.now() } });
      worker.addEventListener("error", () => this.forgive());
      worker.addEventListener("message", (event) => {
        if (released.has(event)) return;
        event.stopImmediatePropagation();
        const answer = event.data?.playproof;
        if (!answer) return void this.inbox.push(event);
        this.timed = answer.timed;
        this.#owed.shift()?.();
        this.late &&= this.#owed.length > 0;
        if (answer.closed) this.forgive();
      });
    }

    async ask(order, patienceMs = this.patienceMs) {
      if (this.late && this.#owed.length) return;
      const answered = new Promise((resolve) => this.#owed.push(resolve));
      this.tell({ ...order, ask: true });
      if (!this.late && !await probe.within(answered, patienceMs)) this.forgive();
    }

    forgive() {
      this.late = true;
      for (const resolve of this.#owed) resolve();
    }
  }

  const buffersIn = (message) => {
    const isPlain = message?.constructor === Object || (Array.isArray(message) && message.length < 20);
    const parts = isPlain ? Object.values(message) : [message];
    return parts.map((part) => part?.buffer ?? part).filter((part) => part?.byteLength >= 0);
  };

  // Our own server puts the prelude before a script, unless that is compressed. It cannot tell a worker's script
  // from any other when a service worker asks for it, so the address then says so.
  const withPrelude = (url) => {
    const blob = blobs.get(String(url));
    if (blob) return workerPrelude && URL.createObjectURL(new Blob([workerPrelude, blob], { type: "text/javascript" }));
    const address = URL.parse(url, globalThis.document?.baseURI ?? location.href);
    if (address?.hostname !== "game.localhost" || /\.(gz|br|unityweb)$/.test(address.pathname)) return null;
    if (navigator.serviceWorker?.controller) address.searchParams.set("playproof-worker", "");
    return address;
  };

  globalThis.Worker = class Worker extends globalThis.Worker {
    constructor(url, options) {
      const managed = withPrelude(url);
      super(managed || url, options);
      if (!managed) return;
      links.set(this, new Link(this));
      probe.track(links.get(this).ask({}));
    }

    postMessage(message, ...rest) {
      const link = links.get(this);
      if (!link) return super.postMessage(message, ...rest);
      const buffers = buffersIn(message), large = buffers.some((buffer) => buffer.byteLength > LARGE_BYTES);
      const shared = buffers.some((buffer) => buffer[Symbol.toStringTag] === "SharedArrayBuffer");
      link.tell({});
      super.postMessage(message, ...rest);
      probe.track(link.ask({}, large && !shared ? probe.LONG_PATIENCE_MS : link.patienceMs), probe.LONG_PATIENCE_MS);
      if (shared) link.patienceMs = THREAD_PATIENCE_MS;
    }

    terminate() {
      super.terminate();
      links.get(this)?.forgive();
      links.delete(this);
    }
  };

  probe.hasWorkers = () => links.size > 0;

  // Runs a frame in each worker that has a use for one, and then hands the page what the workers have sent.
  probe.deliverMessages = async () => {
    for (const [worker, link] of [...links]) {
      if (link.timed) await link.ask({ rate: probe.rate() });
      for (const { data, ports } of link.inbox.splice(0)) {
        const event = new MessageEvent("message", { data, ports: [...ports] });
        released.add(event);
        worker.dispatchEvent(event);
        await probe.turn();
      }
    }
  };
}

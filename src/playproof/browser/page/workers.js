// Makes web workers repeatable: their messages reach the page between frames, in a fixed order, once their work is done.
{
  const PING = "playproof:ping";
  const blobs = new Map();
  const inboxes = new Map();
  const released = new WeakSet();

  probe.wrap(URL, "createObjectURL", (original) => (source) => {
    const url = original(source);
    if (source instanceof Blob) blobs.set(url, source);
    return url;
  });
  probe.wrap(URL, "revokeObjectURL", (original) => (url) => {
    blobs.delete(url);
    original(url);
  });

  globalThis.Worker = class Worker extends globalThis.Worker {
    #answers = [];
    #managed;

    constructor(url, options) {
      const blob = blobs.get(String(url));
      super(blob ? URL.createObjectURL(new Blob([workerPrelude, blob], { type: "text/javascript" })) : url, options);
      // Only our own server puts the prelude before a script.
      this.#managed = Boolean(blob) || new URL(url, document.baseURI).hostname === "game.localhost";
      if (!this.#managed) return;
      inboxes.set(this, []);
      this.addEventListener("error", () => this.#forgive());
      this.addEventListener("message", (event) => {
        if (released.has(event)) return;
        event.stopImmediatePropagation();
        if (event.data === PING) this.#answers.shift()?.();
        else inboxes.get(this)?.push(event);
      });
      this.#ping();
    }

    postMessage(...args) {
      super.postMessage(...args);
      if (this.#managed) this.#ping();
    }

    terminate() {
      super.terminate();
      inboxes.delete(this);
      this.#forgive();
    }

    #ping() {
      probe.track(new Promise((resolve) => this.#answers.push(resolve)));
      super.postMessage(PING);
    }

    #forgive() {
      this.#managed = false;
      for (const answer of this.#answers.splice(0)) answer();
    }
  };

  probe.deliverMessages = async () => {
    for (const [worker, inbox] of [...inboxes]) {
      for (const { data, ports } of inbox.splice(0)) {
        const event = new MessageEvent("message", { data, ports: [...ports] });
        released.add(event);
        worker.dispatchEvent(event);
        await probe.turn();
      }
    }
  };
}

// Tracks work that runs on the real clock (downloads, decoding, storage), so that a frame can wait for it and see the
// same state whatever the machine's load.
{
  const PATIENCE_MS = 8000; // Work that takes longer is a long poll, and is not waited for again.
  const realTimeout = setTimeout.bind(globalThis);
  const realClear = clearTimeout.bind(globalThis);
  const channel = new MessageChannel();
  const turns = [];
  const pending = new Set();
  channel.port1.onmessage = () => turns.shift()();

  probe.realNow = performance.now.bind(performance);
  probe.realFrame = requestAnimationFrame.bind(globalThis);
  probe.realPixelRatio = Object.getOwnPropertyDescriptor(globalThis, "devicePixelRatio").get.bind(globalThis);
  probe.activity = 0;

  // Lets the page's promises run to their end.
  probe.turn = () =>
    new Promise((resolve) => {
      turns.push(resolve);
      channel.port2.postMessage(0);
    });

  // Whether `promise` settled within `ms` of real time.
  probe.within = (promise, ms) =>
    new Promise((resolve) => {
      const timer = realTimeout(resolve, ms, false);
      promise.then(() => {
        realClear(timer);
        resolve(true);
      });
    });

  probe.track = (promise) => {
    const done = promise.then(() => pending.delete(done), () => pending.delete(done));
    pending.add(done);
    probe.activity++;
  };

  probe.settle = async () => {
    // Bounded, because a page can start one download as each ends.
    for (let round = 0; pending.size && round < 50; round++) {
      if (!await probe.within(Promise.all(pending), PATIENCE_MS)) pending.clear();
      await probe.turn();
    }
  };

  // Replaces a method with `wrapper(original)`, where this browser has it.
  probe.wrap = (owner, name, wrapper) => {
    if (typeof owner?.[name] === "function") owner[name] = wrapper(owner[name]);
  };

  const trackEvents = (target, ...names) =>
    probe.track(new Promise((resolve) => names.forEach((name) => target.addEventListener(name, resolve, { once: true }))));

  for (
    const [owner, ...names] of [
      [globalThis, "fetch", "createImageBitmap"],
      [Response.prototype, "arrayBuffer", "blob", "json", "text"],
      [Blob.prototype, "arrayBuffer", "text"],
      [WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
      [HTMLImageElement.prototype, "decode"],
      [BaseAudioContext.prototype, "decodeAudioData"],
      [FontFace.prototype, "load"],
      [globalThis.GPU?.prototype, "requestAdapter"],
      [globalThis.GPUAdapter?.prototype, "requestDevice"],
      [globalThis.GPUDevice?.prototype, "createRenderPipelineAsync", "createComputePipelineAsync"],
    ]
  ) {
    for (const name of names) {
      probe.wrap(owner, name, (original) =>
        function (...args) {
          const promise = original.apply(this, args);
          probe.track(promise);
          return promise.then(); // A fresh promise, so that a rejection nobody handles is still reported.
        });
    }
  }

  for (
    const [owner, name, target, ...events] of [
      [XMLHttpRequest.prototype, "send", (request) => request.readyState < 4 && request, "loadend"],
      [IDBFactory.prototype, "open", (_, request) => request, "success", "error", "blocked"],
      [IDBDatabase.prototype, "transaction", (_, transaction) => transaction, "complete", "abort"],
    ]
  ) {
    probe.wrap(owner, name, (original) =>
      function (...args) {
        const result = original.apply(this, args);
        const source = target(this, result);
        if (source) trackEvents(source, ...events);
        return result;
      });
  }

  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    ...source,
    set(url) {
      source.set.call(this, url);
      if (url && this.loading !== "lazy") trackEvents(this, "load", "error");
    },
  });

  // A service worker would answer for the server on a second load, and so make it differ from the first.
  probe.wrap(globalThis.ServiceWorkerContainer?.prototype, "register", () => () => new Promise(() => {}));
}

probe.scriptsRan = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, true));

// Whether the document has been read to its end. It takes a moment, so that asking again and again costs little.
probe.parsed = async () => {
  await probe.within(new Promise(() => {}), 15);
  // A module that has arrived may still be compiling, and would miss the first frames and keys.
  if (document.readyState === "interactive") await probe.within(probe.scriptsRan, 2000);
  return document.readyState !== "loading";
};

// Tracks work that runs on the real clock (downloads, decoding, storage), so that a frame can wait for it and see the
// same state whatever the machine's load. It runs in workers too, and `loading.js` adds what only a page has.
{
  const PATIENCE_MS = 8000; // Work that takes longer is a long poll, and is not waited for again.
  probe.LONG_PATIENCE_MS = 45000; // For work that is sure to end, such as compiling an engine.
  const realTimeout = setTimeout.bind(globalThis);
  const realClear = clearTimeout.bind(globalThis);
  const channel = new MessageChannel();
  const post = channel.port2.postMessage.bind(channel.port2);
  const turns = [];
  const pending = new Map();
  channel.port1.onmessage = () => turns.shift()();

  Error.stackTraceLimit = 50; // V8 keeps 10 calls, and an engine's own can fill those before the game's is reached.
  probe.realNow = performance.now.bind(performance);
  probe.activity = 0;

  // Lets the page's promises run to their end.
  probe.turn = () =>
    new Promise((resolve) => {
      turns.push(resolve);
      probe.posted = false;
      post(0);
    });
  // Whether the browser can do without its turn after this part of a frame.
  probe.canSkipTurn = () => false;

  // Whether `promise` settled within `ms` of real time.
  probe.within = (promise, ms) =>
    new Promise((resolve) => {
      const timer = realTimeout(resolve, ms, false);
      promise.then(() => {
        realClear(timer);
        resolve(true);
      });
    });

  probe.track = (promise, patienceMs = PATIENCE_MS) => {
    const done = promise.then(() => pending.delete(done), () => pending.delete(done));
    pending.set(done, patienceMs);
    probe.activity++;
  };

  // Tracks the first of these events.
  probe.trackEvents = (target, ...names) =>
    probe.track(new Promise((resolve) => names.forEach((name) => target.addEventListener(name, resolve, { once: true }))));

  // Tracks the work that has begun with no call to tell of it.
  probe.findWork = () => {};

  probe.settle = async () => {
    // Bounded, because a page can start one download as each ends.
    for (let round = 0; probe.findWork(), pending.size && round < 50; round++) {
      await Promise.all([...pending].map(([done, patienceMs]) => probe.within(done, patienceMs).then(() => pending.delete(done))));
      await probe.turn();
    }
  };

  // Replaces a method with `wrapper(original)`, where this browser has it.
  probe.wrap = (owner, name, wrapper) => {
    if (typeof owner?.[name] === "function") owner[name] = wrapper(owner[name]);
  };

  const prototypeOf = (name) => globalThis[name]?.prototype;
  const trackCalls = (patienceMs, table) => {
    for (const [owner, ...names] of table) {
      for (const name of names) {
        probe.wrap(owner, name, (original) =>
          function (...args) {
            const promise = original.apply(this, args);
            probe.track(promise, patienceMs);
            return promise.then(); // A fresh promise, so that a rejection nobody handles is still reported.
          });
      }
    }
  };

  trackCalls(PATIENCE_MS, [
    [globalThis, "fetch", "createImageBitmap"],
    [Response.prototype, "arrayBuffer", "blob", "bytes", "json", "text"],
    [Blob.prototype, "arrayBuffer", "bytes", "text"],
    [ReadableStream.prototype, "pipeTo"],
    [OffscreenCanvas.prototype, "convertToBlob"],
    [prototypeOf("HTMLImageElement"), "decode"],
    [FontFace.prototype, "load"],
    [Object.getPrototypeOf((globalThis.document ?? globalThis).fonts), "load"],
    [prototypeOf("Worklet"), "addModule"],
    [prototypeOf("CacheStorage"), "open", "match", "has", "keys", "delete"],
    [prototypeOf("Cache"), "add", "addAll", "put", "match", "matchAll", "keys", "delete"],
    [prototypeOf("StorageManager"), "estimate", "persist", "persisted", "getDirectory"],
    [IDBFactory.prototype, "databases"],
    [prototypeOf("SubtleCrypto"), "digest", "importKey", "deriveKey", "deriveBits", "encrypt", "decrypt", "sign", "verify"],
    [prototypeOf("ServiceWorkerContainer"), "getRegistration", "getRegistrations"],
    [prototypeOf("GPU"), "requestAdapter"],
    [prototypeOf("GPUAdapter"), "requestDevice"],
    [prototypeOf("GPUDevice"), "createRenderPipelineAsync", "createComputePipelineAsync"],
  ]);
  trackCalls(probe.LONG_PATIENCE_MS, [
    [WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
    [prototypeOf("BaseAudioContext"), "decodeAudioData"],
    [prototypeOf("OfflineAudioContext"), "startRendering"],
  ]);

  const itself = (owner) => owner, itsResult = (_, result) => result;
  for (
    const [owner, names, target, ...events] of [
      [XMLHttpRequest.prototype, ["send"], (request) => request.readyState < 4 && request, "loadend"],
      [FileReader.prototype, ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"], itself, "loadend"],
      [IDBFactory.prototype, ["open", "deleteDatabase"], itsResult, "success", "error", "blocked"],
      [IDBDatabase.prototype, ["transaction"], itsResult, "complete", "abort"],
    ]
  ) {
    for (const name of names) {
      probe.wrap(owner, name, (original) =>
        function (...args) {
          const result = original.apply(this, args);
          const source = target(this, result);
          if (source) probe.trackEvents(source, ...events);
          return result;
        });
    }
  }

  // Engines read a download piece by piece, to show its progress. All the pieces are one piece of work.
  const latestRead = new WeakMap();
  const readToTheEnd = async (reader) => {
    let read;
    do {
      read = latestRead.get(reader);
      await read.catch(() => {});
      await probe.turn();
    } while (read !== latestRead.get(reader));
    latestRead.delete(reader);
  };
  probe.wrap(ReadableStreamDefaultReader.prototype, "read", (original) =>
    function () {
      const read = original.call(this), first = !latestRead.has(this);
      latestRead.set(this, read);
      if (first) probe.track(readToTheEnd(this));
      return read.then();
    });
}

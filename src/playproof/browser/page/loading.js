// Tracks what a page loads through its elements, and the installing of its service worker.
{
  const RUNS = /^$|^module$|(java|ecma)script/i; // A script of any other type is data, and is never fetched.
  const MOST_UNPLACED = 200;
  const unplaced = new Set();

  probe.realFrame = requestAnimationFrame.bind(globalThis);
  probe.realPixelRatio = Object.getOwnPropertyDescriptor(globalThis, "devicePixelRatio").get.bind(globalThis);

  probe.afterSetting = (kind, name, react) => {
    const property = Object.getOwnPropertyDescriptor(kind.prototype, name);
    Object.defineProperty(kind.prototype, name, {
      ...property,
      set(value) {
        property.set.call(this, value);
        react(this, value);
      },
    });
  };
  probe.afterSetting(HTMLImageElement, "src", (image, url) => url && image.loading !== "lazy" && probe.trackEvents(image, "load", "error"));

  const trackMedia = (media) => {
    if (media.getAttribute("src") && media.preload !== "none") probe.trackEvents(media, media.preload === "auto" ? "canplaythrough" : "loadedmetadata", "error");
  };
  probe.afterSetting(HTMLMediaElement, "src", (media) => queueMicrotask(() => trackMedia(media)));
  globalThis.Audio = new Proxy(Audio, {
    construct(target, args, kind) {
      const audio = Reflect.construct(target, args, kind);
      queueMicrotask(() => trackMedia(audio));
      return audio;
    },
  });

  // A silent video starts by itself once the browser has drawn it, if it is in sight.
  addEventListener("DOMContentLoaded", () => {
    for (const video of document.querySelectorAll("video[autoplay][muted]")) {
      if (video.paused) probe.track(new Promise((resolve) => video.addEventListener("playing", resolve)), 1000);
    }
  }, true);

  probe.wrap(HTMLCanvasElement.prototype, "toBlob", (original) =>
    function (callback, ...rest) {
      const made = Promise.withResolvers();
      original.call(this, (blob) => (made.resolve(), callback(blob)), ...rest);
      probe.track(made.promise);
    });

  // A script or a link begins to load when it is put in the page, which there are many ways to do.
  probe.wrap(Document.prototype, "createElement", (original) =>
    function (...args) {
      const element = original.apply(this, args);
      if ((element.localName === "script" || element.localName === "link") && unplaced.size < MOST_UNPLACED) {
        unplaced.add(element);
        for (const type of ["load", "error"]) element.addEventListener(type, () => unplaced.delete(element), { once: true });
      }
      return element;
    });
  const isFetched = (element) =>
    element.localName === "script"
      ? element.src && RUNS.test(element.type) && !element.noModule
      : element.href && /^(stylesheet|modulepreload)$/.test(element.rel) && !element.disabled;
  probe.findWork = () => {
    for (const element of unplaced) {
      if (!element.isConnected) continue;
      unplaced.delete(element);
      if (isFetched(element)) probe.trackEvents(element, "load", "error");
    }
  };

  // A new worker that must wait for an old one stays installed.
  const installed = async (registration) => {
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    const done = () => /activated|redundant/.test(worker.state) || (worker.state === "installed" && navigator.serviceWorker.controller);
    while (worker && !done()) await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  };
  probe.wrap(globalThis.ServiceWorkerContainer?.prototype, "register", (original) =>
    function (...args) {
      const registered = original.apply(this, args);
      probe.track(registered.then(installed));
      return registered.then();
    });

  let scriptsRan = false;
  addEventListener("DOMContentLoaded", () => scriptsRan = true, true);

  // Whether the document has been read to its end, and its scripts run. A module that has arrived may still be
  // compiling, and would miss the first frames and keys. It takes a moment, so that asking again and again costs little.
  probe.parsed = async () => {
    await probe.within(new Promise(() => {}), 15);
    return document.readyState === "complete" || (document.readyState === "interactive" && scriptsRan);
  };
}

// Runs first in each page of a game that a person plays.
(() => {
  // Shift+Tab always leaves the game, which could otherwise keep the keyboard for good.
  addEventListener("keydown", (event) => event.key === "Tab" && event.shiftKey && event.stopImmediatePropagation(), true);

  // A service worker of the game's own would be outside its content security policy.
  if (navigator.serviceWorker) navigator.serviceWorker.register = () => new Promise(() => {});

  // `game-worker.js` is not asked for a worker's script that lies outside the game's folder.
  const root = new URL(document.currentScript.dataset.root, location.href);
  const inRoot = (url) => url.href.startsWith(`${location.origin}/`) && !url.href.startsWith(root) ? new URL(`.${url.pathname}${url.search}`, root) : url;
  globalThis.Worker = new Proxy(Worker, {
    construct: (target, [url, ...more], kind) => Reflect.construct(target, [inRoot(new URL(url, document.baseURI)), ...more], kind),
  });

  // Tells the page round it how much room it needs. A game that fills its window overflows by a margin, which is no need.
  const MARGINS = 32;
  const tellSize = () => {
    const boxes = [...document.querySelectorAll("body > *, canvas")].map((each) => each.getBoundingClientRect())
      .filter((box) => box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight);
    const span = (from, to, now) => {
      const needed = Math.max(now, ...boxes.map((box) => box[to])) - Math.min(0, ...boxes.map((box) => box[from]));
      return needed > now + MARGINS ? Math.ceil(needed) + MARGINS : now;
    };
    parent.postMessage({ playproofNeeds: { width: span("left", "right", innerWidth), height: span("top", "bottom", innerHeight) } }, "*");
  };
  if (self !== top && parent === top) addEventListener("load", () => (tellSize(), setTimeout(tellSize, 2000)));
})();

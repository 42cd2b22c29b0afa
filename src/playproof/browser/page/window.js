// The page's surroundings: what its storage holds at first, and how much of the game its window shows.
{
  probe.fillStorage = (entries) => {
    if (origin !== "null" && !localStorage.length) { for (const [key, value] of entries) localStorage.setItem(key, value); }
  };

  // A phone keeps its own pixel ratio. `webgl.js` chooses that of other screens.
  const chosenRatio = Object.getOwnPropertyDescriptor(globalThis, "devicePixelRatio");
  Object.defineProperty(globalThis, "devicePixelRatio", { ...chosenRatio, get: () => probe.realPixelRatio() > 1 ? probe.realPixelRatio() : chosenRatio.get() });

  // The browser tells a page of its new size as it draws.
  probe.resized = async () => {
    for (let i = 0; i < 2; i++) await probe.within(new Promise(probe.realFrame), 2000);
  };

  probe.shareInView = (box) => {
    const across = Math.min(box.right, visualViewport.width) - Math.max(box.left, 0);
    const down = Math.min(box.bottom, visualViewport.height) - Math.max(box.top, 0);
    return Math.max(across, 0) * Math.max(down, 0) / (box.width * box.height || 1);
  };

  // The share of the largest canvas that is within the window.
  probe.stageInView = () => {
    const boxes = [...document.querySelectorAll("canvas")].filter((canvas) => canvas.checkVisibility()).map((canvas) => canvas.getBoundingClientRect());
    const box = boxes.reduce((a, b) => b.width * b.height > a.width * a.height ? b : a, new DOMRect());
    return boxes.length ? probe.shareInView(box) : null;
  };
}

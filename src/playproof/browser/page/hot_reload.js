// Keeps Vite's dev server from changing a page during play. Its news comes on the real clock, and that of a save made
// while no page was open goes to the next one, which has the new code already.
{
  const NEWS = /^\{"type":"(update|full-reload|error)"/;
  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(target, args, kind) {
      const socket = Reflect.construct(target, args, kind);
      if (args[1] === "vite-hmr") {
        socket.addEventListener("message", (event) => NEWS.test(event.data) && event.stopImmediatePropagation());
      }
      return socket;
    },
  });

  // One reload is needed: when Vite has bundled the packages again, it answers 504 for those that the page asked for.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  new PerformanceObserver((list) => {
    const outdated = (entry) => entry.responseStatus === 504 && entry.name.includes("/deps/");
    if (!reloaded && list.getEntries().some(outdated)) location.reload();
  }).observe({ type: "resource" });
}

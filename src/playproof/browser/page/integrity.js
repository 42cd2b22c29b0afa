// Drops the `integrity` hash of a library whose bytes come from our cache, and may differ from those that the CDN
// minified or built. A hash on any other file stands, as it would for a player.
{
  const [library, exact] = [libraries.any, libraries.exact].map((pattern) => new RegExp(pattern));
  const isRebuilt = (address) => {
    const url = URL.parse(address, document.baseURI)?.href ?? "";
    return library.test(url) && !exact.test(url);
  };

  const spare = (element) => {
    if (!element.integrity || !isRebuilt(element.src ?? element.href)) return false;
    element.removeAttribute("integrity");
    return true;
  };

  const spareImports = (script) => {
    try {
      const map = JSON.parse(script.text);
      const rebuilt = Object.keys(map.integrity ?? {}).filter(isRebuilt);
      rebuilt.forEach((url) => delete map.integrity[url]);
      if (rebuilt.length) script.text = JSON.stringify(map);
    } catch { /* The browser reports a bad map. */ }
  };

  // The parser lets observers run before it fetches a script. A link's fetch has begun, so it is put in again.
  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      const script = node.parentNode instanceof HTMLScriptElement ? node.parentNode : node;
      if (script.type === "importmap") spareImports(script);
      else if (spare(node) && node instanceof HTMLLinkElement) node.replaceWith(node.cloneNode());
    }
  });
  observer.observe(document, { childList: true, subtree: true });
  addEventListener("DOMContentLoaded", () => observer.disconnect(), true);

  // An element that the game makes is fetched as soon as it is added to the page.
  const holders = [HTMLHeadElement.prototype, HTMLBodyElement.prototype];
  for (const holder of holders) {
    for (const name of ["appendChild", "insertBefore", "append", "prepend"]) {
      probe.wrap(holder, name, (original) =>
        function (...nodes) {
          nodes.filter((node) => node instanceof HTMLElement).forEach(spare);
          return original.apply(this, nodes);
        });
    }
  }
}

// The service worker of one game on an exported site. It does for the game what a static host cannot: `/` means the
// game's own folder, libraries come from the site's copies, packed files are unpacked, and every file has its headers.
// The export puts `GAME` before this script.

const root = new URL("files/", location.href);
const copies = new Map(Object.entries(GAME.copies).map(([name, copy]) => [new URL(name, root).href, copy]));

async function send(url, request = url) {
  const copy = copies.get(url.href) ?? copies.get(url.origin + url.pathname);
  const response = await fetch(copy?.file ?? request);
  if (!response.ok || !response.body) return response;
  const format = { gzip: "gzip", br: "brotli" }[copy?.encoding];
  // A new response has no address of its own, so a module keeps the one that the game asked for, and runs only once.
  const sent = new Response(format ? response.body.pipeThrough(new DecompressionStream(format)) : response.body, response);
  for (const [name, value] of Object.entries(GAME.headers)) sent.headers.set(name, value);
  if (copy) sent.headers.set("Content-Type", copy.type);
  return sent;
}

async function answer(request, url) {
  if (url.href.startsWith(root) || copies.has(url.href)) return send(url, request);
  const response = await send(new URL(`.${url.pathname}`, root));
  return response.ok ? response : send(new URL(`.${url.pathname}`, new URL(GAME.entry, root)));
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.origin === location.origin || copies.has(url.href)) event.respondWith(answer(event.request, url));
});

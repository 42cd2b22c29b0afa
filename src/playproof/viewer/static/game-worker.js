// The service worker of one game on an exported site. It does for the game what a static host cannot: `/` means the
// game's own folder, libraries come from the site's copies, and every file has the content security policy.
// The export puts `GAME` before this script.

const root = new URL("files/", location.href);

async function answer(request) {
  const url = new URL(request.url), library = GAME.libraries[url.href];
  let response;
  if (library) response = await fetch(library.file);
  else if (url.href.startsWith(root)) response = await fetch(request);
  else {
    response = await fetch(new URL(`.${url.pathname}`, root));
    if (!response.ok) response = await fetch(new URL(`.${url.pathname}`, new URL(GAME.entry, root)));
  }
  if (response.type === "opaqueredirect" || !response.body) return response;
  // A new response has no address of its own, so a module keeps the one that the game asked for, and runs only once.
  const copy = new Response(response.body, response);
  copy.headers.set("Content-Security-Policy", GAME.policy);
  if (library) copy.headers.set("Content-Type", library.type);
  return copy;
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.origin === location.origin || GAME.libraries[url.href]) event.respondWith(answer(event.request));
});

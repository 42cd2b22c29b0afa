// What the search's scripts share: hashes, counts of work, and what has gone wrong in the page.
{
  const MOST_ERRORS = 8, DIALOG_FRAMES = 60;
  Object.assign(search, { frame: 0, readsPixels: false, errors: [], dialogs: [] });
  search.work = { draws: 0, paintedDraws: 0, graphicsCalls: 0, spritesRead: 0, markupReads: 0, assemblyFrames: 0, scriptsLoaded: 0, sparedDraws: 0, graphicsContexts: 0 };

  // The work of WebAssembly cannot be counted, so each frame of such a game is taken to be dear.
  for (const name of ["instantiate", "instantiateStreaming"]) {
    probe.wrap(WebAssembly, name, (original) => (...args) => {
      search.hasAssembly = true;
      search.work.scriptsLoaded += 35;
      return original(...args);
    });
  }
  addEventListener("DOMContentLoaded", () => search.work.scriptsLoaded += document.querySelectorAll("script[src]").length);

  search.mix = (hash, a = 0, b = 0, c = 0) => {
    hash = Math.imul(hash ^ a, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15) ^ b, 0x85ebca6b);
    return Math.imul(hash ^ (hash >>> 13) ^ c, 0xc2b2ae35) + 1 | 0;
  };
  search.hashOf = (text) => {
    let hash = 0;
    for (let i = 0; i < text.length; i++) hash = Math.imul(hash, 31) + text.charCodeAt(i) | 0;
    return hash;
  };

  const known = new Set();
  const noteError = (error) => {
    const message = String(error?.message ?? error).split("\n")[0].slice(0, 200), kind = message.replace(/[\d.-]+/g, "");
    if (known.has(kind) || known.size >= MOST_ERRORS) return;
    known.add(kind);
    search.errors.push({ frame: search.frame + 1, message, kind });
  };
  addEventListener("error", (event) => {
    noteError(event.error ?? event.message);
    event.preventDefault();
  });
  addEventListener("unhandledrejection", (event) => {
    noteError(event.reason);
    event.preventDefault();
  });

  // The console costs more than a frame does. An error that the game catches and only logs is still noted.
  search.tell = console.debug.bind(console);
  for (const name of ["log", "info", "debug", "warn", "error", "table", "trace"]) {
    console[name] = (...args) => args.filter((each) => each instanceof TypeError || each instanceof ReferenceError || each instanceof RangeError).forEach(noteError);
  }

  for (const [name, answer] of [["alert", () => {}], ["confirm", () => true], ["prompt", (given) => given || "player"]]) {
    globalThis[name] = (text, given) => {
      search.dialogs = [{ text: String(text ?? ""), until: search.frame + DIALOG_FRAMES }];
      return answer(given);
    };
  }
}

// Plays a game in a frame. The frame has the size at which the game was checked, or more if the game needs it, and is scaled to fit.

const LARGEST = 2560;

// On an exported site, `game-worker.js` must be answering the game's requests before it makes any.
async function startWorker(url) {
  const registration = await navigator.serviceWorker.register(url);
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) await new Promise((resolve) => worker.onstatechange = resolve);
}

async function play(player) {
  const stage = player.querySelector(".stage"), frame = player.querySelector("iframe");
  const fit = () => stage.style.setProperty("--scale", Math.min(stage.clientWidth / frame.width, stage.clientHeight / frame.height));
  new ResizeObserver(fit).observe(stage);
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow || !data?.playproofNeeds) return;
    for (const side of ["width", "height"]) frame[side] = Math.min(Math.max(frame[side], Number(data.playproofNeeds[side]) || 0), LARGEST);
    fit();
  });
  const start = () => frame.contentWindow.location.replace(new URL(frame.dataset.src, location.href));
  player.querySelector("[data-restart]").onclick = () => (start(), frame.focus());
  player.querySelector("[data-fullscreen]").onclick = () => stage.requestFullscreen().then(() => frame.focus());
  if (frame.dataset.worker) await startWorker(frame.dataset.worker).catch(() => player.querySelector(".notice").hidden = false);
  start();
}

document.querySelectorAll(".player").forEach(play);

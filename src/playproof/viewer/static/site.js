// The controls that any page may have. Every page can be read without them.

document.addEventListener("click", ({ target }) => {
  const frame = target.closest(".player")?.querySelector("iframe");
  if (target.matches("[data-fullscreen]")) frame.requestFullscreen().then(() => frame.focus());
  if (target.matches("[data-restart]")) frame.src = frame.getAttribute("src");
});

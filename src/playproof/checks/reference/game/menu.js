// The title screen, which is also the pause screen: it shows whenever the pointer is free.

import faults from "./faults.js";

export class Menu {
  started = false;

  constructor(canvas) {
    const [menu, heading, play, notice] = ["menu", "heading", "play", "notice"].map((id) =>
      document.getElementById(id)
    );
    play.addEventListener("click", () => {
      if (this.started ? faults.no_resume : faults.dead_start) return;
      // A refusal also arrives as `pointerlockerror`, in every browser.
      canvas.requestPointerLock()?.catch(() => {});
    });
    document.addEventListener("pointerlockerror", () => {
      notice.textContent = "The browser needs a moment. Click again.";
    });
    document.addEventListener("pointerlockchange", () => {
      this.started = true;
      menu.hidden = document.pointerLockElement === canvas;
      heading.textContent = "Paused";
      play.textContent = "Resume";
      notice.textContent = "";
    });
  }
}

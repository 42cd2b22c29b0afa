"""The reference game, made to do far more work than a check can wait for."""

from playproof.checks.reference import write_game

HEAVY = {
    # The play-tester can count this work.
    "many-draws": """
      const draw = WebGL2RenderingContext.prototype.drawArrays;
      WebGL2RenderingContext.prototype.drawArrays = function (...args) {
        for (let i = 0; i < TIMES; i++) draw.apply(this, args);
      };""",
    # This it cannot.
    "much-computing": """
      requestAnimationFrame(function compute() {
        for (let i = 0; i < TIMES * 2e5; i++) globalThis.sum = Math.sqrt((globalThis.sum ?? 0) + i);
        requestAnimationFrame(compute);
      });""",
}


def write_heavy_game(folder, kind, times=200):
    page = write_game(folder) / "index.html"
    script = f"<script>{HEAVY[kind].replace('TIMES', str(times))}</script>"
    page.write_text(page.read_text().replace("<script", f"{script}<script", 1))
    return folder

// The prompt in which a person says what should be true. It never takes the focus, so the game cannot tell it is there.
{
  const { recorder } = probe;
  const host = document.createElement("playproof-marker");
  const box = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("pre"));
  box.style.cssText = "position:fixed;z-index:2147483647;left:24px;bottom:24px;margin:0;padding:16px 20px;border-radius:8px;" +
    "background:#111e;color:#fff;font:15px/1.5 monospace;pointer-events:none";
  let suggestions = [];
  let chosen = 0;
  let remark = "";

  const draw = () => {
    const list = suggestions.map((text, index) => `${index === chosen ? ">" : " "} ${text}`);
    box.textContent = ["What should be true now?", ...list, "", `${recorder.line}\u2588`, remark, "Up and Down choose, typing edits, Enter marks, F8 plays on, F9 finishes."].join("\n");
  };
  recorder.pause = (on) => {
    recorder.paused = on;
    if (on) recorder.asked = "suggest";
    else host.remove();
  };
  recorder.prompt = async (offered, said) => {
    if (!offered || !recorder.paused) {
      host.remove();
      return await probe.resized();
    }
    [suggestions, chosen, recorder.line, remark] = [offered, 0, offered[0], said];
    document.documentElement.append(host);
    draw();
  };
  recorder.type = ({ key }) => {
    if (!host.isConnected) return;
    if (key === "Enter") recorder.asked = "mark";
    else if (key === "Backspace") recorder.line = recorder.line.slice(0, -1);
    else if (key === "ArrowUp" || key === "ArrowDown") {
      chosen = (chosen + (key === "ArrowUp" ? suggestions.length - 1 : 1)) % suggestions.length;
      recorder.line = suggestions[chosen];
    } else if (key.length === 1) recorder.line = (recorder.line === suggestions[0] ? "" : recorder.line) + key;
    draw();
  };
}

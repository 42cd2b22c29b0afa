// Notes a person's input as scenario lines, each with the frame that it came after. Whatever a replay could not do in
// just the same way, such as the keyboard's own repeat, is kept from the game.
{
  const BUTTONS = ["mouse-left", "mouse-middle", "mouse-right"];
  const held = new Set();
  const recorder = probe.recorder = { paused: false, asked: null, line: "" };
  let names = null;
  let lines = [];
  let wheeled = -1;
  let pointer = "640 360";
  let passing = false;
  let releasing = false;

  const note = (text) => void lines.push([probe.ticks, text]);
  const swallow = (event) => {
    event.stopImmediatePropagation();
    if (event.cancelable) event.preventDefault();
  };
  const listen = (types, hear) => {
    for (const type of types) addEventListener(type, (event) => event.isTrusted && !hear(event) && swallow(event), { capture: true, passive: false });
  };
  const placeOf = ({ clientX, clientY }) => `${Math.min(Math.max(clientX | 0, 1), innerWidth - 2)} ${Math.min(Math.max(clientY | 0, 1), innerHeight - 2)}`;
  const listening = () => names && !recorder.paused;
  const change = (name, down) => {
    if (!name || held.has(name) === down || (down && !listening())) return false;
    held[down ? "add" : "delete"](name);
    note(`${down ? "start holding" : "release"} ${name}`);
    return true;
  };

  listen(["keydown"], (event) => {
    if (event.code === "F9") recorder.asked = "finish";
    else if (event.code === "F8") recorder.pause(!recorder.paused);
    else if (recorder.paused) recorder.type(event);
    else if (event.code === "F5") recorder.asked = "reload";
    else return change(names?.[event.code], true);
  });
  listen(["keyup"], (event) => change(names?.[event.code], false));
  listen(["pointerdown", "pointerup", "pointermove"], (event) => {
    // A second button comes as a movement.
    if (event.button >= 0) return passing = change(BUTTONS[event.button], Boolean(event.buttons & [1, 4, 2][event.button]));
    const place = placeOf(event);
    const locked = document.pointerLockElement;
    passing = Boolean(listening() && (locked || place !== pointer));
    if (passing) note(locked ? `move by ${event.movementX} ${event.movementY}` : `move to ${pointer = place}`);
    return passing || (event.stopImmediatePropagation(), true);
  });
  listen(["mousedown", "mouseup", "mousemove", "click", "auxclick", "dblclick"], () => passing);
  // While something is dragged there are no pointer events.
  listen(["dragenter", "dragover"], (event) => {
    if (placeOf(event) !== pointer) note(`move to ${pointer = placeOf(event)}`);
    return true;
  });
  listen(["drop", "dragend"], () => change(BUTTONS[0], false) || true);
  listen(["wheel"], (event) => {
    if (!listening() || wheeled === probe.ticks || !event.deltaY) return false;
    wheeled = probe.ticks;
    note(`wheel ${event.deltaY > 0 ? "down" : "up"} 1f`);
    return true;
  });
  // A replay never loses the focus. What was held when the person left is let go when they come back and press it.
  listen(["blur", "focus", "visibilitychange"], (event) => event.target !== globalThis && event.target !== document);

  // The browser keeps the Esc that ends a lock to itself.
  probe.wrap(Document.prototype, "exitPointerLock", (original) =>
    function () {
      releasing = true;
      return original.call(this);
    });
  addEventListener("pointerlockchange", () => {
    if (!document.pointerLockElement && !releasing) ["start holding escape", "release escape"].forEach(note);
    releasing = false;
  });

  recorder.take = (codes) => {
    const taken = { lines: lines.map(([tick, text]) => [probe.ticks - tick, text]), asked: recorder.asked, paused: recorder.paused, line: recorder.line };
    [names, lines, recorder.asked] = [codes, [], null];
    return taken;
  };
}

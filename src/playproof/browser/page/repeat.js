// Repeats a held key on the stepped clock. As on a real keyboard, only the latest key repeats, and a modifier never does.
{
  const DELAY_MS = 500, EVERY_MS = 1000 / 30;
  const MODIFIER = /^(Shift|Control|Alt|Meta|CapsLock)/;
  const { setTimeout, setInterval, clearTimeout } = globalThis;
  let held = null;
  let timer = 0;

  const stop = () => {
    clearTimeout(timer);
    held = null;
  };

  const focused = (root = document) => {
    const element = root.activeElement;
    return element?.shadowRoot?.activeElement ? focused(element.shadowRoot) : element;
  };

  // The browser types nothing for an event that a script made.
  const repeat = () => {
    const target = focused() ?? document, { key, ctrlKey, altKey } = held;
    const send = (type, extra) =>
      target.dispatchEvent(new KeyboardEvent(type, { ...held, ...extra, repeat: true, bubbles: true, cancelable: true, composed: true, view: globalThis }));
    const editing = target.matches?.(":read-write");
    if (!send("keydown")) return;
    if (key === "Backspace" && editing) document.execCommand("delete");
    if ((key.length > 1 && key !== "Enter") || ctrlKey || altKey) return;
    const charCode = key === "Enter" ? 13 : key.charCodeAt(0);
    if (send("keypress", { charCode, keyCode: charCode }) && editing && key.length === 1) document.execCommand("insertText", false, key);
  };

  probe.keyChanged = ({ type, key, code, keyCode, location, shiftKey, ctrlKey, altKey, metaKey }) => {
    const modifiers = { shiftKey, ctrlKey, altKey, metaKey };
    if (MODIFIER.test(key)) {
      if (!held) return;
      Object.assign(held, modifiers);
      if (/^Key/.test(held.code)) held.key = shiftKey ? held.key.toUpperCase() : held.key.toLowerCase();
    } else if (type === "keydown") {
      stop();
      held = { key, code, keyCode, location, ...modifiers };
      timer = setTimeout(() => {
        timer = setInterval(repeat, EVERY_MS);
        repeat();
      }, DELAY_MS);
    } else if (code === held?.code) stop();
  };

  const hear = (event) => {
    if (!event.isTrusted) return;
    // Chromium takes a press for a repeat if it has not seen the key let go, as when its last window closed first.
    if (event.repeat) Object.defineProperty(event, "repeat", { value: false });
    probe.keyChanged(event);
  };
  for (const type of ["keydown", "keyup"]) addEventListener(type, hear, true);
  addEventListener("blur", stop);
}

// Imitates input inside the page, with the events and default actions that the browser would give. Only the search uses it.
{
  const NAMES = { Space: " ", Minus: "-", Equal: "=", Comma: ",", Period: ".", Slash: "/", Semicolon: ";", Quote: "'", Backquote: "`", Backslash: "\\", BracketLeft: "[", BracketRight: "]" };
  const NUMBERS = { Space: 32, Enter: 13, Escape: 27, Tab: 9, Backspace: 8, Delete: 46, Shift: 16, Control: 17, Alt: 18, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Minus: 189, Equal: 187, Comma: 188, Period: 190, Slash: 191 };
  const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] };
  const HEARD = "keydown keyup keypress click dblclick mousedown mouseup mousemove pointerdown pointerup pointermove touchstart touchend dragstart".split(" ");
  const DRAG_PIXELS = 4;
  const BUBBLING = { bubbles: true, cancelable: true, composed: true, view: globalThis };
  const held = new Set();
  const pointer = { x: innerWidth / 2, y: innerHeight / 2, buttons: 0, over: null, pressed: null, captor: null, drag: null };
  let locked = null;
  let touched = null;

  const heard = search.listenedFor = new Set();
  const handled = (type) => [globalThis, document, document.body, document.querySelector(`[on${type}]`)].some((target) => target?.[`on${type}`]);
  search.heard = () => HEARD.filter((type) => heard.has(type) || handled(type));
  search.claimed = new Set();
  probe.wrap(EventTarget.prototype, "addEventListener", (original) =>
    function (type, ...rest) {
      heard.add(type);
      return original.call(this, type, ...rest);
    });

  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const type of HEARD) {
      const native = Object.getOwnPropertyDescriptor(prototype, `on${type}`);
      if (!native) continue;
      Object.defineProperty(prototype, `on${type}`, {
        ...native,
        set(handler) {
          heard.add(type);
          native.set.call(this, handler);
        },
      });
    }
  }

  const modifiers = () => ({ shiftKey: held.has("ShiftLeft"), ctrlKey: held.has("ControlLeft"), altKey: held.has("AltLeft") });
  const send = (target, kind, type, details) => target.dispatchEvent(new kind(type, { ...BUBBLING, ...modifiers(), ...details }));

  const setLock = (element) => {
    locked = element;
    return probe.turn().then(() => document.dispatchEvent(new Event("pointerlockchange", { bubbles: true })));
  };
  Object.defineProperty(Document.prototype, "pointerLockElement", { get: () => locked, configurable: true });
  Element.prototype.requestPointerLock = function () {
    return locked === this ? Promise.resolve() : setLock(this).then(() => {});
  };
  Document.prototype.exitPointerLock = () => void (locked && setLock(null));
  Element.prototype.setPointerCapture = function () {
    if (pointer.buttons) pointer.captor = this;
  };
  Element.prototype.releasePointerCapture = () => void (pointer.captor = null);

  const key = (code, down) => {
    if (code === "Escape" && locked) return void (down && setLock(null));
    if (down) held.add(code);
    else held.delete(code);
    const letter = code.match(/^(?:Key|Digit)(.)$/)?.[1], name = code.replace(/(?<=Shift|Control|Alt)(Left|Right)$/, "");
    const details = { code, key: letter ? (modifiers().shiftKey ? letter : letter.toLowerCase()) : NAMES[code] ?? name, keyCode: letter?.charCodeAt(0) ?? NUMBERS[name] ?? 0, location: Number(name !== code) };
    const target = document.activeElement ?? document, type = down ? "keydown" : "keyup";
    probe.keyChanged({ type, ...details, ...modifiers() });
    const allowed = send(target, KeyboardEvent, type, details), pressable = target.matches?.("button, input[type=button], input[type=submit], a[href]") && target.checkVisibility();
    if (!allowed) search.claimed.add(code);
    if (down && code === "Space") pointer.spaceAllowed = allowed;
    if (!down && code === "Space" && allowed && pressable && pointer.spaceAllowed) target.click();
    if (down && allowed && code === "Backspace" && target.matches?.(":read-write")) document.execCommand("delete");
    if (!down || !allowed || (details.key.length > 1 && code !== "Enter")) return;
    const charCode = code === "Enter" ? 13 : details.key.charCodeAt(0);
    if (!send(target, KeyboardEvent, "keypress", { ...details, charCode, keyCode: charCode })) return;
    if (code !== "Enter" && target.matches?.(":read-write")) document.execCommand("insertText", false, details.key);
    if (code === "Enter" && pressable) target.click();
    else if (code === "Enter") target.form?.requestSubmit();
  };

  const under = (x = pointer.x, y = pointer.y) => {
    let element = document.elementFromPoint(x, y) ?? document.documentElement;
    for (let inner; (inner = element.shadowRoot?.elementFromPoint(x, y)) && inner !== element;) element = inner;
    return element;
  };
  const place = (more) => ({ clientX: pointer.x, clientY: pointer.y, screenX: pointer.x, screenY: pointer.y, buttons: pointer.buttons, ...more });
  const both = (target, type, more) => {
    const allowed = send(target, PointerEvent, `pointer${type}`, place({ pointerId: 1, pointerType: "mouse", isPrimary: true, button: -1, pressure: pointer.buttons ? 0.5 : 0, ...more }));
    if (type === "down") pointer.silenced = !allowed;
    return !(pointer.silenced && (pointer.buttons || type === "up")) && send(target, MouseEvent, `mouse${type}`, place(more));
  };
  const dragEvent = (target, type) => send(target, DragEvent, type, place({ dataTransfer: pointer.drag.data }));

  const hover = (target) => {
    const from = pointer.over;
    if (target === from) return;
    pointer.over = target;
    if (from) both(from, "out", { relatedTarget: target });
    for (let left = from; left && !left.contains(target); left = left.parentElement) both(left, "leave", { bubbles: false });
    both(target, "over", { relatedTarget: from });
    for (let entered = target; entered && !entered.contains(from); entered = entered.parentElement) both(entered, "enter", { bubbles: false });
  };

  const moveTo = (x, y) => {
    const motion = { movementX: x - pointer.x, movementY: y - pointer.y };
    if (locked || !(motion.movementX || motion.movementY)) return;
    Object.assign(pointer, { x, y });
    const target = pointer.captor ?? under();
    if (pointer.drag) {
      if (target !== pointer.drag.over) dragEvent(target, "dragenter");
      Object.assign(pointer.drag, { over: target, welcome: !dragEvent(target, "dragover") });
      return;
    }
    hover(target);
    both(target, "move", motion);
    const { source, ...from } = pointer.pressed ?? {};
    if (!source || Math.hypot(x - from.x, y - from.y) < DRAG_PIXELS) return;
    pointer.drag = { source, data: new DataTransfer() };
    if (!dragEvent(source, "dragstart")) pointer.drag = pointer.pressed.source = null;
    else send(source, PointerEvent, "pointercancel", { pointerId: 1, pointerType: "mouse", isPrimary: true });
  };

  // Presses of one button in one place, each soon after the last.
  const clicks = {
    add(number) {
      const { x, y } = pointer, again = number === this.number && Math.hypot(x - this.x, y - this.y) < 3 && probe.now() - this.time <= 500;
      Object.assign(this, { number, x, y, time: probe.now(), count: again ? this.count + 1 : 1 });
    },
  };

  const button = (name, down) => {
    const [number, bit] = BUTTONS[name], target = locked ?? pointer.captor ?? under();
    if (down) clicks.add(number);
    const details = { button: number, detail: clicks.count };
    pointer.buttons = down ? pointer.buttons | bit : pointer.buttons & ~bit;
    if (down) {
      hover(target);
      const allowed = both(target, "down", details) || pointer.silenced;
      pointer.pressed = { target, x: pointer.x, y: pointer.y, source: allowed && !number && target.closest("[draggable=true]") };
      if (allowed) (target.closest("button, input, textarea, select, a[href], [tabindex]") ?? { focus: () => document.activeElement?.blur() }).focus({ preventScroll: true });
      if (name === "right" && !locked) send(target, MouseEvent, "contextmenu", place(details));
      return;
    }
    if (pointer.drag) {
      if (pointer.drag.welcome) dragEvent(pointer.drag.over, "drop");
      dragEvent(pointer.drag.source, "dragend");
      both(under(), "move", {});
    } else {
      both(target, "up", details);
      let common = pointer.captor ?? pointer.pressed?.target;
      while (common && !common.contains(target)) common = common.parentElement;
      if (common?.isConnected && !common.closest(":disabled")) {
        send(common, PointerEvent, number ? "auxclick" : "click", place(details));
        if (!number && clicks.count === 2) send(common, MouseEvent, "dblclick", place(details));
      }
    }
    pointer.drag = pointer.pressed = pointer.captor = null;
  };

  const touch = (phase, x, y) => {
    if (phase === "Start") touched = { target: under(x, y), tap: true };
    const { target } = touched, finger = new Touch({ identifier: 0, target, clientX: x, clientY: y, pageX: x + scrollX, pageY: y + scrollY });
    const touches = phase === "End" ? [] : [finger], type = { Start: "down", Move: "move", End: "up" }[phase];
    send(target, PointerEvent, `pointer${type}`, { clientX: x, clientY: y, pointerId: 2, pointerType: "touch", isPrimary: true, buttons: touches.length });
    const allowed = send(target, TouchEvent, `touch${phase.toLowerCase()}`, { touches, targetTouches: touches, changedTouches: [finger] });
    touched.tap &&= allowed && phase !== "Move";
    if (phase !== "End" || !touched.tap) return;
    for (const each of ["mousemove", "mousedown", "mouseup", "click"]) send(target, MouseEvent, each, { clientX: x, clientY: y, buttons: Number(each === "mousedown") });
  };

  // The actions of a tab's tape, by their names there. A mouse button is told from a key by its prefix.
  search.pointer = pointer;
  search.actions = {
    hold: (what, down) => what.startsWith("mouse-") ? button(what.slice(6), down) : key(search.codes[what], down),
    move_to: (x, y) => moveTo(Math.min(Math.max(Math.round(x), 1), innerWidth - 2), Math.min(Math.max(Math.round(y), 1), innerHeight - 2)),
    move_by: (movementX, movementY) => locked ? both(locked, "move", { movementX, movementY }) : search.actions.move_to(pointer.x + movementX, pointer.y + movementY),
    wheel: (down) => send(locked ?? under(), WheelEvent, "wheel", place({ deltaY: down ? 120 : -120 })),
    touch,
    scroll(top) {
      probe.scrollTo(top);
      search.staleMarkup();
    },
    set_focus: probe.setFocus,
    release_focus: probe.releaseFocus,
    set_rate: probe.setRate,
  };
}

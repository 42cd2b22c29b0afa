// A gamepad with the standard layout. The page finds no other, and none at all until this one is connected.
{
  const BUTTONS = 17, AXES = 4;
  const PRESSED = 0.12; // How far Chromium wants a trigger pulled.
  const vibrationActuator = {
    type: "dual-rumble",
    effects: ["dual-rumble"],
    playEffect: () => Promise.resolve("complete"),
    reset: () => Promise.resolve("complete"),
  };
  let values = null;
  let pad = null;

  const instance = (kind, fields) => Object.create(kind?.prototype ?? null, Object.getOwnPropertyDescriptors(fields));

  // Each change makes a new object, as in Chromium, so a game that keeps an old one sees nothing move.
  const snapshot = (connected) =>
    instance(globalThis.Gamepad, {
      id: "Xbox 360 Controller (STANDARD GAMEPAD Vendor: 045e Product: 028e)",
      index: 0,
      mapping: "standard",
      connected,
      timestamp: Math.max(probe.now(), (pad?.timestamp ?? 0) + 0.005),
      buttons: values.slice(0, BUTTONS).map((value) => instance(globalThis.GamepadButton, { value, pressed: value > PRESSED, touched: value > 0 })),
      axes: values.slice(BUTTONS),
      vibrationActuator,
    });

  Navigator.prototype.getGamepads = () => [pad, null, null, null];

  probe.connectGamepad = (on) => {
    if (on === Boolean(pad)) return;
    values = new Array(BUTTONS + AXES).fill(0);
    const gamepad = snapshot(on);
    pad = on ? gamepad : null;
    dispatchEvent(Object.assign(new Event(on ? "gamepadconnected" : "gamepaddisconnected"), { gamepad }));
  };

  // The buttons are numbered first, and then the axes.
  probe.setGamepad = (control, value) => {
    probe.connectGamepad(true);
    values[control] = value;
    pad = snapshot(true);
  };
}

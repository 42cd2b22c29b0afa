// Joins the frames within a page to it. Each frame has its own copy of our code, which its parent calls by message, so
// that its origin does not matter. `across_frames.js` makes those calls.
{
  const HELLO = "playproof:frame";
  const HELLO_MS = 300; // A frame that may run no script never says it.
  const children = new Map();
  const loaded = new WeakMap();
  const awaited = new WeakMap();

  const ownerOf = probe.ownerOf = (path) => path.startsWith("recorder.") ? [probe.recorder, path.slice("recorder.".length)] : [probe, path];

  let parentPort = null;
  const greetParent = () => {
    if (parentPort) return;
    const { port1: port, port2 } = new MessageChannel();
    port.onmessage = async ({ data: { id, path, args } }) => {
      const [owner, name] = ownerOf(path);
      try {
        port.postMessage({ id, value: await owner[name](...args) });
      } catch (error) {
        port.postMessage({ id, error });
      }
    };
    parentPort = port;
    document.addEventListener("load", noteLoad, true);
    parent.postMessage(HELLO, "*", [port2]);
  };
  if (globalThis !== top && location.protocol !== "chrome-error:") {
    probe.wrap(probe, "noteInput", (original) => (...input) => (original(...input), parentPort?.postMessage({ input })));
    probe.turn().then(greetParent);
    addEventListener("pagehide", () => {
      parentPort?.postMessage({ gone: true });
      parentPort = null;
      probe.turn().then(greetParent); // A blank frame keeps its window, and our code, for the page that follows.
    }, true);
  }

  const elements = () => globalThis.length ? [...document.querySelectorAll("iframe, frame")] : [];

  // A frame, as its parent knows it.
  class Child {
    report = {};
    ahead = []; // Frames that it has run, and its parent has not yet.
    #waiting = new Map();
    #lastId = 0;

    constructor(view, port) {
      Object.assign(this, { view, port, element: elements().find((element) => element.contentWindow === view) });
      port.onmessage = ({ data }) => {
        if (data.input) probe.noteInput(...data.input);
        else if (data.gone) this.leave();
        else this.#waiting.get(data.id)?.(data);
      };
    }

    leave() {
      if (children.get(this.view) === this) {
        children.delete(this.view);
        loaded.delete(this.element);
        awaited.delete(this.element);
      }
      for (const answer of this.#waiting.values()) answer({});
    }

    // Undefined if the frame has gone.
    async ask(path, ...args) {
      if (children.get(this.view) !== this) return;
      const id = ++this.#lastId, answer = new Promise((resolve) => this.#waiting.set(id, resolve));
      this.port.postMessage({ id, path, args });
      while (!await probe.within(answer, 100)) if (this.view.closed) this.leave();
      this.#waiting.delete(id);
      const { value, error } = await answer;
      if (error) throw error;
      return value;
    }

    // Where its own corner is and how much it is enlarged, or null if it is out of sight.
    get place() {
      const { element } = this, box = element?.getBoundingClientRect();
      if (!box?.width || !box.height || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || !probe.shareInView(box)) return null;
      const scale = box.width / element.offsetWidth, style = getComputedStyle(element);
      const [left, top] = [element.clientLeft + parseFloat(style.paddingLeft), element.clientTop + parseFloat(style.paddingTop)];
      return { left: box.x + left * scale, top: box.y + top * scale, scale, box, element };
    }
  }

  addEventListener("message", (event) => {
    if (event.data !== HELLO) return;
    event.stopImmediatePropagation();
    if (!event.source) return;
    const before = children.get(event.source), child = new Child(event.source, event.ports[0]);
    children.set(event.source, child);
    before?.leave();
    child.ask("setRate", probe.rate());
  }, true);

  // No frame of the page runs while one of its frames is loading.
  const addressOf = (element) => element.getAttribute("srcdoc") ?? element.getAttribute("src");
  const noteLoad = ({ target }) => target.contentWindow && loaded.set(target, addressOf(target));
  document.addEventListener("load", noteLoad, true);
  const arrive = async (element) => {
    if (loaded.get(element) !== addressOf(element)) await new Promise((resolve) => element.addEventListener("load", resolve, { once: true }));
    const until = probe.realNow() + HELLO_MS;
    while (!children.has(element.contentWindow) && probe.realNow() < until) await probe.within(new Promise(() => {}), 2);
  };
  probe.wrap(probe, "findWork", (original) => () => {
    original();
    for (const element of elements()) {
      if (element.loading === "lazy" || awaited.get(element) === addressOf(element)) continue;
      awaited.set(element, addressOf(element));
      probe.track(arrive(element));
    }
  });

  // In the order of the document, since they greet the page in any order.
  probe.childFrames = () => {
    if (children.size < 2) return [...children.values()];
    const order = elements();
    return [...children.values()].sort((a, b) => order.indexOf(a.element) - order.indexOf(b.element));
  };
}

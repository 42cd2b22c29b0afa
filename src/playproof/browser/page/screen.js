// Reads the screen as a player would: the text in sight, and what could be clicked. It calls none of the game's code.
{
  const MOST_ELEMENTS = 4000;
  const CONTROL = "button, a[href], summary, input[type=button], input[type=submit], input[type=image], [role=button], [onclick]";
  const MOST_KINDS = 30; // An element that listens for more kinds of event, as React's root does, hears them for others.
  const listening = new WeakSet(), kinds = new WeakMap();

  probe.wrap(EventTarget.prototype, "addEventListener", (original) =>
    function (type, ...rest) {
      if (this instanceof Element && /^(click|mousedown|mouseup|pointerdown|pointerup)$/.test(type)) listening.add(this);
      if (this instanceof Element) kinds.set(this, (kinds.get(this) ?? new Set()).add(type));
      return original.call(this, type, ...rest);
    });

  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const isLarge = (box) => box.width * box.height > 220 * 220;
  const inWindow = (x, y) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
  const tidy = (text) => String(text ?? "").replace(/\s+/g, " ").trim().slice(0, 200);
  const alpha = (colour) => Number(colour.match(/^rgba\(.*,(.*)\)$/)?.[1] ?? 1);

  // Whether something solid that takes clicks lies over this point of the element.
  const covered = (element, x, y) => {
    for (const above of document.elementsFromPoint(x, y)) {
      if (element.contains(above) || above.contains(element)) return false;
      const style = getComputedStyle(above);
      const solid = alpha(style.backgroundColor) > 0.9 || style.backgroundImage !== "none";
      if (solid && shown(above) && getComputedStyle(element).pointerEvents !== "none") return true;
    }
    return false;
  };

  const isControl = (element) => {
    if (kinds.get(element)?.size > MOST_KINDS) return false;
    if (element.matches(CONTROL) || listening.has(element) || element.onclick || element.onmousedown) return true;
    return getComputedStyle(element).cursor === "pointer" && getComputedStyle(element.parentElement).cursor !== "pointer";
  };

  const control = (element) => {
    const box = element.getBoundingClientRect();
    if (box.width < 6 || box.height < 6 || element.disabled || !shown(element)) return null;
    if (element.matches("a[href]") && (element.host !== location.host && element.protocol !== "javascript:" || element.download)) return null;
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    if (inWindow(x, y) && !element.contains(document.elementFromPoint(x, y))) return null;
    const label = element.innerText || element.value || element.ariaLabel || element.title || element.querySelector("img")?.alt || element.alt;
    const name = `${element.id} ${element.getAttribute("class") ?? ""} ${element.getAttribute("onclick") ?? ""}`;
    return { kind: "control", text: tidy(label), name: tidy(name), x, y, width: box.width, height: box.height };
  };

  const text = (element) => {
    const nodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!nodes.length || !shown(element)) return null;
    const range = document.createRange();
    range.selectNode(nodes[0]);
    const { x, y, width, height } = range.getBoundingClientRect();
    const middle = { x: x + width / 2, y: y + height / 2 };
    if (!width || !inWindow(middle.x, middle.y) || covered(element, middle.x, middle.y)) return null;
    return { kind: "text", text: tidy(element.innerText ?? element.textContent), name: "", ...middle, width, height };
  };

  const field = (element) => {
    if (!element.matches("input[type=text], input:not([type])") || element.value || !shown(element)) return null;
    const { x, y, width, height } = element.getBoundingClientRect();
    return { kind: "field", text: tidy(element.placeholder), name: element.id, x: x + width / 2, y: y + height / 2, width, height };
  };

  // The share of the window in which a click would land on something painted over the game's canvas.
  const curtain = () => {
    let hidden = 0;
    for (let i = 0; i < 25; i++) {
      const stack = document.elementsFromPoint((i % 5 + 0.5) * innerWidth / 5, (Math.floor(i / 5) + 0.5) * innerHeight / 5);
      const above = stack.slice(0, Math.max(0, stack.findIndex((element) => element.localName === "canvas")));
      hidden += above.some((element) => {
        const style = getComputedStyle(element);
        return shown(element) && (alpha(style.backgroundColor) > 0.25 || /^(linear|url)/.test(style.backgroundImage));
      });
    }
    return hidden / 25;
  };

  probe.screen = () => {
    const elements = [...document.querySelectorAll("body, body *:not(script, style)")];
    // In a world made of elements, the menus are among the first or the last.
    elements.splice(MOST_ELEMENTS / 2, Math.max(0, elements.length - MOST_ELEMENTS));
    const canvases = [...document.querySelectorAll("canvas")].filter(shown).map((canvas) => canvas.getBoundingClientRect());
    const stage = canvases.reduce((a, b) => b.width * b.height > a.width * a.height ? b : a, new DOMRect());
    return {
      items: [
        ...elements.filter((element) => !element.matches("canvas, body") && isControl(element)).map(control),
        ...elements.map(text),
        ...elements.map(field),
        ...probe.canvasTexts().map((found) => ({ kind: "painted", name: "", ...found, text: tidy(found.text) })),
      ].filter(Boolean),
      stage: isLarge(stage) ? [stage.x, stage.y, stage.width, stage.height] : null,
      curtain: curtain(),
    };
  };

  // For one picture, hides all but the large canvases. A game with none is made of elements, and is left as it is.
  const BARE = "body *:not([data-playproof-stage]) { visibility: hidden !important; transition: none !important } [data-playproof-stage] { visibility: visible !important }";
  let bare;
  probe.showStageAlone = (alone) => {
    const large = alone ? [...document.querySelectorAll("canvas")].filter((canvas) => shown(canvas) && isLarge(canvas.getBoundingClientRect())) : [];
    for (const canvas of document.querySelectorAll("canvas")) canvas.toggleAttribute("data-playproof-stage", large.includes(canvas));
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== bare);
    if (!large.length) return;
    bare = new CSSStyleSheet(); // A sheet belongs to one document, and a frame may have had several.
    bare.replaceSync(BARE);
    document.adoptedStyleSheets.push(bare);
  };

  const someElements = () => [...document.querySelectorAll("body, body *:not(script, style)")].slice(0, MOST_ELEMENTS).filter(shown);

  probe.showsPictures = () =>
    someElements().some((element) =>
      element.localName === "canvas" ? !probe.isAllWritten(element) : element.matches("img, svg, video, iframe") || getComputedStyle(element).backgroundImage.includes("url")
    );

  // What lies wholly beyond an edge counts only if the page scrolls to it, as a closed drawer lies there too.
  probe.widthInView = () => {
    const { clientWidth } = document.documentElement;
    const scrolls = [document.documentElement, document.body].every((each) => each && !/hidden|clip/.test(getComputedStyle(each).overflowX));
    const inScroller = (element) => element && element !== document.body && (/auto|scroll/.test(getComputedStyle(element).overflowX) || inScroller(element.parentElement));
    const hasWords = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const edges = someElements().filter((element) => element !== document.body && (hasWords(element) || isControl(element)) && !inScroller(element.parentElement))
      .map((element) => element.getBoundingClientRect()).map(({ left, right }) => [left + scrollX, right + scrollX])
      .filter(([left, right]) => right > 0 && (scrolls || left < clientWidth)).flat();
    return clientWidth / (Math.max(clientWidth, ...edges) - Math.min(0, ...edges));
  };

  // Space and Enter would press the focused button again, and the arrows may have scrolled the page.
  probe.releaseFocus = () => document.activeElement?.matches(CONTROL) && document.activeElement.blur();
  probe.scrollTo = (top) => void scrollTo({ top, left: 0, behavior: "instant" });
  probe.scrolled = () => scrollY;
}

// Reads the page's elements: its words, its canvases and, in a game made of elements, its things. It reads only after a change.
{
  const { mix, hashOf, work } = search;
  const MOST_ELEMENTS = 1500;
  const lastWritten = new WeakMap();
  let stale = true;
  let latest = null;
  let watching = false;

  // Many games write the same score again in every frame.
  const notice = (records) => {
    for (const { target, type, attributeName } of records) {
      const value = type === "attributes" ? target.getAttribute(attributeName) : target.innerHTML ?? target.data;
      if (!lastWritten.has(target)) lastWritten.set(target, new Map());
      const before = lastWritten.get(target);
      stale ||= before.get(attributeName) !== value;
      before.set(attributeName, value);
    }
  };
  const changes = new Map();
  const observer = new MutationObserver((records) => records.forEach((record) => changes.set(record.target, (changes.get(record.target) ?? new Map()).set(record.attributeName, record))));
  for (const type of ["input", "scroll"]) addEventListener(type, () => stale = true, true);
  search.staleMarkup = () => stale = true;

  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  const thingOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    if (!width || !height || !shown(element)) return [];
    const style = getComputedStyle(element), filled = style.backgroundColor + style.backgroundImage;
    const own = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const bare = filled === "rgba(0, 0, 0, 0)none" && style.borderTopWidth === "0px" && !element.matches("img, svg, svg *, input");
    const handle = element.draggable || /pointer|grab|move/.test(style.cursor);
    if (bare && !own && !handle) return [];
    const look = hashOf(`${element.localName} ${element.classList[0]} ${filled.slice(0, 200)} ${element.getAttribute("src")?.slice(-80)}`);
    const detail = hashOf(`${element.getAttribute("class")} ${element.getAttribute("style")} ${element.value} ${element.checked}`);
    return [{ look, x: x + width / 2, y: y + height / 2, width, height, handle, detail }];
  };

  const read = () => {
    probe.holdAnimations();
    const canvases = [...document.querySelectorAll("canvas")].filter(shown).map((canvas) => ({ canvas, box: canvas.getBoundingClientRect() }));
    const stage = canvases.map(({ box }) => box).reduce((a, b) => b.width * b.height > a.width * a.height ? b : a, new DOMRect());
    const onCanvas = stage.width * stage.height > 220 * 220;
    const elements = onCanvas ? [] : [...document.querySelectorAll("body *:not(script, style)")].slice(0, MOST_ELEMENTS);
    const things = elements.flatMap(thingOf), texts = probe.wordsInMarkup();
    work.markupReads += 1 + (elements.length + texts.length) / 20;
    canvases.forEach(({ canvas }) => search.stopPainting(canvas));
    const digest = things.reduce((hash, { look, x, y, detail }) => mix(mix(hash, look, detail), x, y), 0);
    return { canvases, things, texts, digest, stage: onCanvas ? stage : new DOMRect(0, 0, innerWidth, innerHeight) };
  };

  search.markup = () => {
    if (!watching) observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    watching = true;
    notice([...changes.values()].flatMap((records) => [...records.values()]).concat(observer.takeRecords()));
    changes.clear();
    if (stale) latest = read();
    stale = false;
    return latest;
  };
}

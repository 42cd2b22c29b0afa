// Lets the search see and play the frames within a page. Each has its own copy of these scripts, which its parent asks.
{
  const SMALLEST = 200; // Pixels. No game is played in a frame that is narrower or lower.
  const framesInSight = () => probe.childFrames().filter(({ place }) => place && Math.min(place.box.width, place.box.height) >= SMALLEST);
  const ask = (child, name, ...args) => child.ask("askSearch", name, ...args);
  let holder = null; // The frame that has the pointer for as long as it is pressed or captured.
  let keyed = null;

  // What a frame does for its parent.
  const ANSWERS = {
    begin(given) {
      Object.assign(search, given);
      return search.beginScenes();
    },
    scene: () => search.wholeScene(),
    async act(action) {
      await search.act(action);
      return Boolean(search.pointer.buttons || search.isLocked());
    },
    async news() {
      await search.hearFrames();
      const { frame, errors, readsPixels, work, claimed } = search, news = { frame, errors: errors.splice(0), readsPixels, claimed, heard: search.heard(), work: { ...work } };
      for (const unit in work) work[unit] = 0;
      return news;
    },
  };
  probe.askSearch = (name, ...args) => ANSWERS[name](...args);
  probe.wrap(probe, "step", (original) => (count, ...rest) => original(count, ...rest).finally(() => search.frame += count));

  search.isLocked = () => Boolean(document.pointerLockElement || (holder && !search.pointer.buttons));

  search.beginScenes = async () => {
    search.beginScene();
    for (const child of framesInSight()) await ask(child, "begin", { comparing: search.comparing, paints: search.paints });
  };

  search.wholeScene = async () => {
    const scene = search.scene();
    for (const child of framesInSight()) {
      const inner = await ask(child, "scene"), { place } = child;
      if (!inner || !place) continue;
      const { left, top, scale } = place, { stage } = inner;
      const moved = (item) => ({ ...item, x: left + item.x * scale, y: top + item.y * scale, width: item.width * scale, height: item.height * scale });
      scene.things.push(...inner.things.map(moved));
      scene.texts.push(...inner.texts.map(moved));
      scene.digest = search.mix(scene.digest, inner.digest);
      scene.pose ??= inner.pose;
      if (!search.markup().canvases.length) scene.stage = moved({ x: stage.x, y: stage.y, width: stage.width, height: stage.height });
    }
    return scene;
  };

  // Gives the action to the frame that it would reach, and says whether there was one.
  search.actInFrame = async ([name, ...args]) => {
    const frames = framesInSight(), { pointer } = search, isKey = name === "hold" && !args[0].startsWith("mouse-");
    if (!frames.length || !["hold", "move_to", "move_by", "wheel", "touch"].includes(name)) return false;
    const [x, y] = { move_to: args, touch: args.slice(1) }[name] ?? [pointer.x, pointer.y];
    const element = isKey ? document.activeElement : holder?.element ?? document.elementFromPoint(x, y);
    const child = frames.find((each) => each.element === element);
    if (!child) return false;
    const { left, top, scale } = child.place, within = [(x - left) / scale, (y - top) / scale];
    if (!isKey) {
      Object.assign(pointer, { x, y });
      await ask(child, "act", ["move_to", ...within]);
    }
    if (name === "hold" && !isKey) pointer.buttons = Number(args[1]);
    if (name === "touch" || pointer.buttons) element.focus({ preventScroll: true });
    const holds = await ask(child, "act", [name, ...{ move_to: within, touch: [args[0], ...within] }[name] ?? args]);
    holder = holds ? child : null;
    return true;
  };

  // Takes in what the frames have to report.
  search.hearFrames = async () => {
    for (const child of framesInSight()) {
      const news = await ask(child, "news");
      if (!news) continue;
      if (news.heard.includes("keydown") && !search.heard().includes("keydown")) keyed = child;
      search.errors.push(...news.errors.map((error) => ({ ...error, frame: error.frame + search.frame - news.frame })));
      search.readsPixels ||= news.readsPixels;
      news.claimed.forEach((code) => search.claimed.add(code));
      news.heard.forEach((type) => search.listenedFor.add(type));
      for (const unit in news.work) search.work[unit] += news.work[unit];
    }
  };

  // Where to click, if only a frame listens for keys and it has not got the keyboard.
  search.unfocused = () => keyed?.place && document.activeElement !== keyed.element ? [keyed.place.left + 4, keyed.place.top + 4] : null;
}

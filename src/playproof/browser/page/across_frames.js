// Makes the play-tester's calls reach the frames within a page, and merges their answers into the page's own. Places are
// given in the window's pixels.
{
  const { childFrames } = probe;

  const moved = (item, { left, top, scale }) => ({ ...item, x: left + item.x * scale, y: top + item.y * scale, width: item.width * scale, height: item.height * scale });
  const movedBox = ([x, y, width, height], place) => Object.values(moved({ x, y, width, height }, place));
  const itemsOf = (items, place) => items.map((item) => moved(item, place)).filter(({ x, y }) => document.elementFromPoint(x, y) === place.element);
  const area = (stage) => stage ? stage[2] * stage[3] : 0;

  const mergeScreens = (own, { items, stage, curtain }, place) => {
    const inner = stage && movedBox(stage, place), share = Math.min(1, place.box.width * place.box.height / (innerWidth * innerHeight));
    return { ...own, items: [...own.items, ...itemsOf(items, place)], stage: area(inner) > area(own.stage) ? inner : own.stage, curtain: Math.max(own.curtain, curtain * share) };
  };

  const mergeRecordings = (own, { lines, asked, paused, line }, { left, top, scale }) => {
    const inWindow = (text) => text.replace(/^move to (\d+) (\d+)/, (_, x, y) => `move to ${Math.round(left + x * scale)} ${Math.round(top + y * scale)}`);
    const all = [...own.lines, ...lines.map(([ago, text]) => [ago, inWindow(text)])].sort(([a], [b]) => b - a);
    return { ...own, ...paused && { paused, line }, asked: own.asked ?? asked, lines: all };
  };

  const mergeThings = (own, theirs, place) =>
    own.map(({ ago, things }) => ({ ago, things: [...things, ...theirs.find((each) => each.ago === ago)?.things.map((thing) => moved(thing, place)) ?? []] }));

  const either = (own, theirs) => own || theirs;
  // For each call, how a frame's answer is added to those so far. The first table is for every frame, and the second
  // for those in sight.
  const TO_ALL = {
    setRate: either,
    payInFull: either,
    drawOnDemand: either,
    setFocus: either,
    releaseFocus: either,
    connectGamepad: either,
    setGamepad: either,
    moveLocked: either,
    offerContextMenu: either,
    ownSuite: either,
    sounds: (own, theirs) => own + theirs,
  };
  const TO_THOSE_IN_SIGHT = {
    showStageAlone: either,
    touched: either,
    overDraggable: either,
    dragBegun: either,
    dragged: either,
    screen: mergeScreens,
    watchThings: mergeThings,
    showsPictures: either,
    widthInView: (own, theirs) => Math.min(own, theirs),
    words: (own, theirs, place) => [...own, ...itemsOf(theirs, place)],
    stageInView: (own, theirs, { box }) => own ?? theirs * probe.shareInView(box),
    "recorder.prompt": either,
    "recorder.take": mergeRecordings,
  };

  for (const [path, merge] of Object.entries({ ...TO_ALL, ...TO_THOSE_IN_SIGHT })) {
    const withFrames = async (own, args) => {
      let merged = await own;
      for (const child of childFrames()) {
        const place = child.place, theirs = place || path in TO_ALL ? await child.ask(path, ...args) : null;
        if (theirs !== undefined && theirs !== null) merged = merge(merged, theirs, place);
      }
      return merged;
    };
    probe.wrap(...probe.ownerOf(path), (original) => (...args) => childFrames().length ? withFrames(original(...args), args) : original(...args));
  }

  // A phone shrinks a page that is too wide for it.
  probe.pageScale = () => visualViewport.scale;
  const shrunk = () => ({ left: 0, top: 0, scale: probe.pageScale() });
  const SHRINK = {
    words: (items) => items.map((item) => moved(item, shrunk())),
    watchThings: (frames) => frames.map(({ ago, things }) => ({ ago, things: SHRINK.words(things) })),
    screen: (screen) => ({ ...screen, items: SHRINK.words(screen.items), stage: screen.stage && movedBox(screen.stage, shrunk()) }),
  };
  for (const [name, shrink] of Object.entries(SHRINK)) {
    probe.wrap(probe, name, (original) => (...args) => probe.pageScale() === 1 ? original(...args) : Promise.resolve(original(...args)).then(shrink));
  }

  // Each frame of the page is followed by one of each frame within it. A child may need several to give what is wanted.
  const theirPoses = new Map();
  let wanted = null;
  const tickWithFrames = async (ticking) => {
    const cost = await ticking;
    for (const child of childFrames()) {
      if (!child.ahead.length) {
        child.report = await (wanted ? child.ask("observe", wanted) : child.ask("step", 1)) ?? { frames: [] };
        child.ahead = [...child.report.frames];
      }
      const [pose, worked = 0, spun = 0] = child.ahead.shift() ?? [];
      if (pose) theirPoses.set(probe.ticks, pose);
      cost.worked += worked;
      cost.spun = Math.max(cost.spun, spun);
    }
    return cost;
  };
  probe.wrap(probe, "tick", (original) => () => childFrames().length ? tickWithFrames(original()) : original());

  const mergeReports = (own) => {
    for (const { report } of childFrames()) {
      for (const name of ["locked", "webgpu", "contextLost", "undrawn"]) own[name] ||= report[name] ?? false;
      for (const name of ["activity", "contextMenus", "work"]) own[name] += report[name] ?? 0;
      if (own.geometry?.length === 0) Object.assign(own, { depth: own.depth ?? report.depth, geometry: report.geometry ?? [] });
    }
    own.frames.forEach((frame, i) => frame[0] ??= theirPoses.get(probe.ticks - own.frames.length + 1 + i) ?? null);
    theirPoses.clear();
    return own;
  };
  const step = probe.step;
  probe.step = async (...args) => mergeReports(await step(...args));
  probe.wrap(probe, "observe", (original) => async (asked) => {
    wanted = asked;
    const own = await original(asked).finally(() => wanted = null);
    const behind = Math.max(0, ...childFrames().map((child) => child.ahead.length));
    if (behind) own.frames.push(...(await step(behind)).frames);
    return mergeReports(own);
  });
}

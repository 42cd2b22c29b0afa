// The search's inner loop. It repeats a tape, compares frames or plays by a policy, and reports once at the end.
{
  const SCENE_FRAMES = 6, TURN_FRAMES = 60, SCREEN_FRAMES = 18, PARTED_FRAMES = 78;
  // The first frames, and one now and then, are drawn in full, so that the settings which they leave are kept.
  const FIRST_FRAMES = 60, DRAWN_EVERY = 40;
  let drawn = 0;
  const REAL_MS_PER_SIGN = 1000;
  let signed = 0;
  let tracker = null;
  let policy = null;
  let taped = [];
  search.held = new Set();
  search.seenFrom = Infinity;
  search.heading = { x: 0, y: 0 };

  // The browser gets a turn only when the game has asked for one, and now and then.
  const yieldIf = async (due) => {
    if (!probe.leaving && (due || probe.posted)) await probe.turn();
  };
  probe.endFrame = async () => {
    if ((probe.awaitsAnimations || probe.ticks % SCENE_FRAMES === 0) && probe.advanceAnimations({ endless: false })) search.staleMarkup();
    await yieldIf(search.imports || probe.ticks % TURN_FRAMES === 0);
  };

  const run = async (frames, seen = false) => {
    for (let i = 0; i < frames && !probe.leaving; i++) {
      search.setUnseen(!seen && search.frame < search.seenFrom && search.frame > FIRST_FRAMES && search.frame - drawn < DRAWN_EVERY);
      if (!search.unseen) drawn = search.frame;
      await probe.runFrame({});
      search.setUnseen(false);
      if (search.hasAssembly) search.work.assemblyFrames++;
      if (++search.frame < 3 || search.frame % TURN_FRAMES === 0) search.markup();
      if (search.frame % 4 || probe.realNow() - signed < REAL_MS_PER_SIGN) continue;
      signed = probe.realNow();
      search.tell(search.mark);
    }
  };

  const act = search.act = async ([name, ...args]) => {
    if (name === "hold") search.held[args[1] ? "add" : "delete"](args[0]);
    if (!await search.actInFrame([name, ...args])) search.actions[name]?.(...args);
    for (let i = 0; i < 10; i++) await null;
    await yieldIf(false);
  };

  const nextScene = async (frames) => {
    await run(frames - 1);
    await search.beginScenes();
    await run(1, true);
    return search.wholeScene();
  };

  // Texts are sent once, and then named by their number. A bare number means something else in each place.
  const textNumbers = new Map();
  let newTexts = [];
  const numberOf = (item) => {
    const key = /\p{L}{2}/u.test(item.text) ? item.text : `${item.text} ${Math.round(item.x / 60)} ${Math.round(item.y / 20)}`;
    if (!textNumbers.has(key)) {
      textNumbers.set(key, textNumbers.size);
      newTexts.push([item.kind, item.text.slice(0, 400), ...[item.x, item.y, item.width, item.height].map(Math.round), search.phraseOf(item.text)]);
    }
    return textNumbers.get(key);
  };
  const numbersOf = (scene) => [...new Set(scene.texts.map(numberOf))];
  search.phraseOf = (text) => text.slice(0, 400).replace(/[\d.,:\s\p{So}\ufe0f]+/gu, " ").trim();
  const listed = ({ look, x, y, width, height, handle }) => [look, ...[x, y, width, height].map(Math.round), Boolean(handle)];

  const ORDERS = {
    // Its last frames are drawn in full, since a colour that one frame leaves set may be used by the next.
    async repeat({ tape }) {
      let done = 0;
      search.seenFrom = search.frame + tape.reduce((sum, entry) => sum + (Number(entry) || 0), 0) - 2;
      for (const entry of tape) {
        if (probe.leaving) break;
        await (typeof entry === "number" ? run(entry) : act(entry));
        done++;
      }
      search.seenFrom = Infinity;
      return { done };
    },

    // Gives the digest of each frame, and every few frames its texts and things.
    async compare({ tape, twin }) {
      const digests = [], scenes = [];
      let last = Infinity;
      search.comparing = true;
      for (const entry of tape) {
        if (probe.leaving || digests.length >= last) break;
        if (typeof entry !== "number") await act(entry);
        for (let left = Number(entry); left > 0 && !probe.leaving && digests.length < last; left--) {
          const scene = await nextScene(1), { x, y, width, height } = scene.stage;
          if (scene.digest !== (twin?.[digests.length] ?? scene.digest)) last = Math.min(last, digests.length + PARTED_FRAMES);
          if (digests.push(scene.digest) % SCENE_FRAMES) continue;
          scenes.push({ texts: numbersOf(scene), things: scene.things.slice(-400).map(listed), view: [[x, y, width, height], scene.pose?.slice(0, 3) ?? null] });
        }
      }
      search.comparing = false;
      return { digests, scenes, parted: digests.length >= last, locked: search.isLocked() };
    },

    // Plays until its frames are up, or until there is news: an error, or a phrase that is not among those `known`.
    async play({ plan, frames, known, tracking }) {
      if (tracking) {
        tracker = new search.Tracker(tracking);
        taped.push(SCENE_FRAMES);
        tracker.follow(await nextScene(SCENE_FRAMES), search.heading);
      }
      if (!tracker) return {}; // The game has gone to another page, which ends the play.
      if (plan) policy = search.policies[plan.policy]({ ...plan, style: search.chanceFrom(plan.style) }, search.chanceFrom(plan.seed), tracker);
      const end = search.frame + frames, moments = [], familiar = new Set(known), errors = search.errors.length;
      for (let told = -Infinity, shown = "", news = false; search.frame < end && !news && !probe.leaving;) {
        for (const entry of policy.next().value) {
          if (probe.leaving) break;
          taped.push(entry.map?.((value) => typeof value === "number" ? Math.round(value) : value) ?? entry);
          await (typeof entry === "number" ? run(entry) : act(entry));
        }
        taped.push(SCENE_FRAMES);
        const scene = await nextScene(SCENE_FRAMES), words = scene.texts.map(({ text }) => text).join("\n");
        tracker.follow(scene, search.heading);
        news = search.errors.length > errors || (words !== shown && scene.texts.some(({ text }) => /\p{L}{2}/u.test(text) && !familiar.has(search.phraseOf(text))));
        const telling = news || probe.leaving || (words !== shown && search.frame - told >= SCREEN_FRAMES);
        if (telling) [told, shown] = [search.frame, words];
        const { player: at, view: { x, y } } = tracker;
        moments.push([search.frame, at && Math.round(at.x), at && Math.round(at.y), Math.round(x), Math.round(y), scene.digest, tracker.beside(), telling ? numbersOf(scene) : null]);
      }
      return { moments, vanished: tracker.vanished.splice(0), collisions: tracker.takeCollisions(), ...tracker.looksNow() };
    },
  };

  // What every answer has. It can be asked for after a frame that never ended.
  search.report = () => {
    probe.holdAnimations();
    const { frame, readsPixels, errors, work } = search, scrolls = document.documentElement.scrollHeight > innerHeight;
    const state = { frame, errors, readsPixels, scrolls, unfocused: search.unfocused(), left: probe.leaving, activity: probe.activity, heard: search.heard(), claimed: [...search.claimed] };
    const report = { ...state, texts: newTexts, taped, work: { ...work } };
    for (const unit in work) work[unit] = 0;
    [newTexts, taped] = [[], []];
    return report;
  };

  // The answer goes by the console, so that the play-tester can give up waiting for it.
  search.order = (name, given) =>
    void probe.turn()
      .then(() => ORDERS[name](given))
      .finally(search.hearFrames)
      .then((answer) => JSON.stringify({ ...answer, ...search.report() }))
      .catch((error) => JSON.stringify({ failure: error.stack }))
      .then((line) => search.tell(search.mark + line));
}

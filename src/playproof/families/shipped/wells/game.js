// The falling piece: what keys, clicks and beats do to it, and how one piece follows another.
family.start = (instance, levelIndex, broken) => {
  const { has, beside, blockOf, wellOf, pictured, moved, turned, flipped, cellsOf, fits, dropped, queueOf } = family.board(instance);
  const keeps = (rule) => has(rule) && !broken(rule);
  const level = instance.levels[levelIndex], queue = queueOf(level, broken), aids = family.aids(instance, broken);
  const lockIn = family.lock(instance, broken), creep = family.creeping(instance, broken);
  const SIDES = { left: -1, right: 1 }, history = [], held = new Set();

  // A rewind puts back `state`, and not the variables after it. There is no piece once the game is over.
  let state = {
    well: [...wellOf(level)],
    dealt: 0,
    stored: null,
    hasStored: false,
    wind: SIDES[level.wind],
    flood: instance.floodAfter,
    gems: instance.startGems,
    score: 0,
    lines: 0,
    streak: 0,
  };
  let piece, rests, resets, advice, beats = 0;

  const enter = (next) => {
    [piece, rests, resets, advice] = [moved(next, instance.entry - 1 - next.x, -next.y), 0, 0, []];
    if (!fits(state.well, piece)) piece = null;
  };

  const lock = () => {
    if (has("rewind")) history.push({ before: { ...state, well: [...state.well] }, locked: piece });
    lockIn(state, piece);
    state.hasStored = false;
    enter(queue(state.dealt++));
  };

  // Puts the piece in a new place or pose if it fits there, and says whether it did.
  const place = (changed) => {
    const crosses = () => changed.blocks.some(({ x }) => changed.x + x < 0 || changed.x + x >= instance.width);
    if (!fits(state.well, changed) || has("wrap") && crosses() && broken("wrap")) return false;
    piece = changed;
    return true;
  };

  const turn = (back) => {
    const pose = turned(piece, (instance.clockwise !== back) !== broken(back ? "back" : "turn"));
    if (place(pose)) return true;
    return keeps("kicks") && instance.kicks.some(([across, down]) => place(moved(pose, back ? -across : across, down)));
  };

  const steer = (action) => {
    if (action === "flip") return !broken("flip") && place(flipped(piece));
    return action in SIDES ? place(moved(piece, broken("shift") ? -SIDES[action] : SIDES[action], 0)) : turn(action === "back");
  };

  const steerByKey = (action) => {
    if (steer(action) && rests && resets < instance.mostResets && keeps("rest-reset")) [rests, resets] = [0, resets + 1];
  };

  const drop = () => {
    piece = dropped(state.well, piece);
    if (!broken("drop")) lock();
  };

  const store = () => {
    if (broken("store") || state.hasStored && keeps("store-once")) return;
    const next = state.stored ?? queue(state.dealt++);
    Object.assign(state, { stored: keeps("store-pose") ? piece : pictured[piece.number], hasStored: true });
    enter(next);
  };

  const rewind = () => {
    if (!history.length || !state.gems || broken("rewind")) return;
    const { before, locked } = history.pop();
    state = { ...before, gems: state.gems - 1 };
    if (keeps("scar")) state.well[Math.max(...cellsOf(locked))] = blockOf("P");
    enter(pictured[locked.number]);
  };

  const press = (action) => {
    if (action in SIDES) held.add(action);
    if (!piece) return;
    if (action === "drop") drop();
    else if (action === "store") store();
    else if (action === "rewind") rewind();
    else if (action === "advice") advice = aids.advice(state, piece);
    else if (action !== "down") steerByKey(action);
    else if (!broken("soft")) place(moved(piece, 0, 1));
  };

  const click = (x, y, button) => {
    const at = y * instance.width + x;
    if (!piece || button !== "left" || x >= instance.width || !state.well[at]?.isPlain || !state.gems || !keeps("plant")) return;
    state.well[at] = blockOf("*");
    state.gems--;
  };

  const blow = () => {
    const isSheltered = cellsOf(piece).some((at) => [1, 2].some((away) => state.well[beside(at, -state.wind * away, 0)]));
    if (!(isSheltered && keeps("shelter")) && !broken("wind")) place(moved(piece, state.wind, 0));
  };

  const fall = () => {
    if (broken("fall")) return;
    if (place(moved(piece, 0, 1))) {
      if (piece.blocks.some(({ block }) => block.kind === "stone") && keeps("heavy")) place(moved(piece, 0, 1));
    } else if (!(++rests < instance.rests && keeps("rest")) && !broken("lock")) lock();
  };

  const beat = () => {
    if (!piece) return;
    beats++;
    if (held.size === 1 && keeps("repeat")) place(moved(piece, SIDES[[...held][0]], 0));
    if (has("wind") && beats % instance.windPace === 0) blow();
    fall();
    if (piece) creep(state.well, cellsOf(piece), beats);
  };

  enter(queue(state.dealt++));
  const bot = family.bot(instance);
  return {
    press,
    release: (action) => held.delete(action),
    click,
    beat,
    see: () => aids.view(state, piece, has("next") ? queue(state.dealt) : null, advice),
    moves: (random) => piece ? bot(random, state, piece, held) : [],
  };
};

// The game as the player meets it: keys and clicks, undoing, the aids that look ahead, and what is shown.
family.start = (instance, level, broken) => {
  const board = family.board(instance), { cells, preferred, has, next, isBarred, distances, route } = board;
  const { opening, copy, placeOf, filled, isLost, isWon } = board;
  const { WAYS } = family, LETTERS = "URDL";
  const keeps = (rule) => has(rule) && !broken(rule);
  const playTurn = family.turn(instance, broken), history = [];
  let state = opening(instance.levels[level]), marks = [], chances = 0, lastWay = 0;

  const isOver = (state) => isLost(state) || isWon(state);

  // A state is never changed once it is the present one, so the history can keep it.
  const take = (way) => {
    const after = copy(state);
    if (!playTurn(after, way)) return false;
    history.push(state);
    [state, marks, chances, lastWay] = [after, [], 0, way ?? lastWay];
    return true;
  };

  const stepByKey = (way) => {
    if (broken("walk")) return;
    const before = state;
    if (take(way) && broken("turns")) state.turns = before.turns;
  };

  // Leaves the anchored crates of an earlier state where they are now. Says whether there is room for them.
  const keepAnchors = (earlier) => {
    const isAnchor = (piece) => piece?.kind === "anchored crate";
    const anchors = cells.filter((at) => isAnchor(state.pieces[at]));
    if (!earlier.pieces.some(isAnchor) || broken("anchor")) return true;
    const others = earlier.pieces.map((piece) => isAnchor(piece) ? null : piece);
    if (anchors.some((at) => others[at] || isBarred(earlier, at) || earlier.ground[at] === "pit")) return broken("anchor-block");
    for (const at of anchors) others[at] = state.pieces[at];
    earlier.pieces = others;
    return true;
  };

  const undo = () => {
    if (!history.length || isWon(state) && !instance.undoAfterWin) return;
    if (history.length > 1 && broken("undo")) history.splice(1);
    const earlier = { ...copy(history.at(-1)), grip: state.grip };
    if (!keepAnchors(earlier)) return;
    if (keeps("undo-cost")) earlier.turns = state.turns + 1;
    if (state.fixed.walkers.echo && keeps("echo-record")) earlier.record = state.record;
    history.pop();
    [state, marks, chances] = [earlier, [], 0];
  };

  const travel = (to) => {
    let at = placeOf(state, "player");
    const before = history.length;
    for (const way of route(state, at, to, broken("travel") ? preferred.toReversed() : preferred)) {
      take(way);
      at = next(at, way);
      if (isOver(state) || placeOf(state, "player") !== at && !broken("travel-stop")) break;
    }
    if (history.length > before + 1 && !broken("travel-undo")) history.length = before + 1;
  };

  // The aids imagine turns with no fault, so that another rule's fault shows on the board and not in an aid.
  const imagined = (from, way, play) => {
    const after = copy(from);
    return !isOver(from) && play(after, way) ? after : from;
  };

  const preview = () => {
    const play = family.turn(instance, () => false), at = placeOf(state, "player");
    marks = preferred.map((way) => broken("preview") ? next(at, way) : placeOf(imagined(state, way, play), "player"));
  };

  const countChances = () => {
    const play = family.turn(instance, () => false);
    let ends = [state];
    for (let presses = broken("chances") ? 2 : 3; presses; presses--) {
      ends = ends.flatMap((from) => preferred.map((way) => imagined(from, way, play)));
    }
    chances = ends.filter((end) => !isLost(end) && filled(end) > filled(state)).length;
  };

  const press = (action) => {
    if (action === "undo") undo();
    else if (isOver(state)) return;
    else if (WAYS.includes(action)) stepByKey(WAYS.indexOf(action));
    else if (action === "wait" && !broken("wait")) take(null);
    else if (action === "grip") state = { ...state, grip: !state.grip };
    else if (action === "preview") preview();
    else if (action === "chances") countChances();
  };

  const click = (x, y, button) => {
    if (has("travel") && button === "left" && !isOver(state)) travel(y * instance.columns + x);
  };

  const looksOf = (piece, at) => {
    if (piece.kind === "player" && state.grip) return "gripping player";
    if (piece.kind !== "wooden crate") return piece.kind;
    if (state.ground[at] === "goal" && !broken("goals")) return "placed crate";
    return !state.fixed.hopeful.has(at) && keeps("stuck") ? "stuck crate" : piece.kind;
  };

  const reach = () => {
    if (isLost(state)) return 0;
    const isEmpty = (state, at) => !isBarred(state, at) && !state.pieces[at];
    const lengths = distances(state, placeOf(state, "player"), broken("reach") ? isEmpty : undefined);
    return lengths.reduce((count, length) => length > 0 && length < Infinity ? count + 1 : count, 0);
  };

  const see = () => {
    const shown = state.ground.slice(), labels = [];
    for (const at of marks) if (at >= 0) shown[at] = "mark";
    for (const at of cells) {
      const piece = state.pieces[at];
      if (piece) shown[at] = looksOf(piece, at);
      if (shown[at] === "lever" && state.thrown) shown[at] = "thrown lever";
      else if (shown[at] === "belt") labels[at] = LETTERS[(state.fixed.belts.get(at) + (state.thrown ? 2 : 0)) % 4];
      else if (shown[at] === "patrol") labels[at] = LETTERS[state.facing];
      else if (shown[at] === "bomb" && state.fuses[piece.id]) labels[at] = String(state.fuses[piece.id]);
    }
    const numbers = { Turns: state.turns, Filled: filled(state) };
    if (has("pushes")) numbers.Pushes = state.pushes;
    if (has("coins")) numbers.Coins = state.coins;
    if (has("reach")) numbers.Reach = reach();
    if (has("chances")) numbers.Chances = chances;
    const message = isWon(state) && !broken("win") ? "Solved" : isLost(state) && !broken("lose") ? "You lost" : "";
    return { cells: shown, labels, numbers, message };
  };

  // A player who tends to go straight on and to push what is near.
  const moves = (random) => {
    const tap = (action) => ["tap", action], steps = WAYS.map(tap), at = placeOf(state, "player");
    if (isOver(state)) return random.chance(0.1) ? [] : [tap("undo"), tap("undo"), random.pick(steps)];
    const pushes = steps.filter((_, way) => state.pieces[next(at, way)]?.isCrate);
    const others = Object.entries({ undo: 0.9, wait: 0.5, grip: 0.3, preview: 0.3, chances: 0.12 })
      .filter(([action, share]) => action in instance.keys && random.chance(share)).map(([action]) => tap(action));
    if (has("travel") && random.chance(0.7)) {
      others.push(["click", random.whole(0, instance.columns - 1), random.whole(0, instance.rows - 1)]);
    }
    return [...steps, ...steps, steps[lastWay], steps[lastWay], ...pushes, ...others];
  };

  return { press, click, see, moves };
};

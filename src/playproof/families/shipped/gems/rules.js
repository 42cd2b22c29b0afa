// A game of match three: the player's input, the order of a move, and what is seen.
{
  const { best } = family;
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const copyOf = (state) => ({ ...state, cells: [...state.cells], removed: [...state.removed] });
  const faultless = (game) => ({ ...game, broken: () => false });

  // The player's swap with its cascade. Gives the points of each wave.
  const swapAndCascade = (game, pair) => {
    const opening = family.swap(game, pair), { echoes } = game.state;
    game.state.echoes = [];
    if (echoes.length && !game.broken("echoes")) opening.blast.push(...echoes.flatMap((at) => family.bombArea(game, at)));
    return family.cascade(game, opening);
  };

  const thief = (game) => {
    const plain = faultless(game), swaps = family.allowedSwaps(plain).filter((pair) => family.makesMatch(plain, pair));
    if (!swaps.length) return;
    const matched = (pair) => family.whileExchanged(plain, pair, () => family.cellsOf(family.findGroups(plain).flat()).length);
    const pair = best(game.broken("thief") ? swaps.toReversed() : swaps, matched);
    game.state.stolen += sum(family.cascade(game, family.swap(game, pair)));
  };

  const move = (game, pair) => {
    const { instance, has, broken, state } = game;
    Object.assign(state, { left: state.left - 1, made: state.made + 1, removed: family.GEMS.map(() => 0), slimeRemoved: false });
    const points = swapAndCascade(game, pair);
    if (has("free-move") && points.length >= instance.wavesToAMove && !broken("free-move")) state.left++;
    for (const step of instance.upkeep) family.UPKEEP[step](game);
    if (instance.upkeep.length) points.push(family.settle(game), ...family.cascade(game));
    state.score += sum(points);
    if (has("thief") && state.made % instance.thiefEvery === 0) thief(game);
    if (has("tired")) state.tired = state.removed.indexOf(Math.max(...state.removed));
  };

  // The swaps are tried with no fault, so that the hint is not what shows the fault of another rule.
  const hintFor = (game) => {
    const plain = faultless(game), waves = game.broken("hint") ? 1 : undefined;
    const points = (pair) => sum(swapAndCascade({ ...plain, state: copyOf(game.state) }, pair).slice(0, waves));
    return best(family.allowedSwaps(plain), points) ?? [];
  };

  const openings = new WeakMap();
  const piecesOf = (level) => {
    if (!openings.has(level)) openings.set(level, level.map.join(" ").split(/ +/).map(family.readPiece));
    return [...openings.get(level)];
  };

  family.start = (instance, levelIndex, broken) => {
    const level = instance.levels[levelIndex], grid = family.gridOf(instance.columns), rules = new Set(instance.rules);
    const has = (rule) => rules.has(rule);
    const state = {
      cells: piecesOf(level),
      down: 1, // The change of row in a fall.
      supplied: 0,
      score: 0,
      left: level.moves,
      made: 0,
      hammers: instance.hammers,
      relics: 0,
      stolen: 0,
      tired: -1,
      echoes: [],
      removed: family.GEMS.map(() => 0), // The gems of each kind, in this move.
      slimeRemoved: false,
    };
    const game = { instance, level, grid, has, broken, state }, history = [];
    let selected = null, hinted = [], undos = instance.undos;

    const isOver = () => state.score >= level.goal || state.left === 0;
    const takesInput = () => !isOver() || broken("stop");
    const unmark = () => [selected, hinted] = [null, []];

    const trySwap = (pair) => {
      if (family.isAllowed(game, pair)) {
        history.push(copyOf(state));
        move(game, pair);
        return;
      }
      if (broken("swap")) family.exchange(state.cells, ...pair);
      if (instance.refusalCosts) state.left--;
    };

    const leftClick = (at) => {
      const first = selected;
      unmark();
      if (!state.cells[at].loose || at === first) return;
      if (first === null) selected = at;
      else if (grid.neighbours[first].includes(at)) trySwap([first, at]);
      else if (instance.selectionMoves !== broken("select")) selected = at;
    };

    const hammer = (at) => {
      if (!has("hammer") || !state.hammers || state.cells[at].type !== "gem") return;
      unmark();
      state.hammers--;
      if (broken("hammer")) state.left--;
      state.score += sum(family.cascade(game, { pair: [], blast: [at], spent: [] }));
    };

    const undo = () => {
      if (!undos || !history.length) return;
      unmark();
      undos--;
      Object.assign(state, history.pop(), { hammers: state.hammers }, broken("undo") ? {} : { supplied: state.supplied });
    };

    const click = (x, y, button) => {
      if (takesInput()) (button === "left" ? leftClick : hammer)(y * grid.size + x);
    };

    const press = (action) => {
      if (!takesInput()) return;
      if (action === "undo") undo();
      if (action === "hint") [selected, hinted] = [null, hintFor(game)];
    };

    const message = () => {
      if (!isOver()) return "";
      return state.score >= level.goal && (state.left > 0 || !broken("ending")) ? "Level cleared" : "Game over";
    };

    const see = () => {
      const cells = state.cells.map((piece) => piece.thing), labels = state.cells.map((piece) => piece.mark);
      for (const at of state.echoes) labels[at] ||= "E";
      for (const at of hinted) cells[at] = "hint";
      if (selected !== null) cells[selected] = "selection";
      const numbers = { Score: state.score, Moves: state.left };
      if (has("hammer")) numbers.Hammers = state.hammers;
      if (has("undo")) numbers.Undos = undos;
      if (has("relics")) numbers.Relics = state.relics;
      if (has("thief")) numbers.Stolen = state.stolen;
      if (has("tired")) numbers.Tired = state.tired + 1;
      return { cells, labels, numbers, message: message() };
    };

    // Mostly the clicks of a swap that is allowed.
    const moves = (random) => {
      const clickOn = (at, kind = "click") => [kind, grid.x(at), grid.y(at)];
      const keys = Object.keys(instance.keys).map((action) => ["tap", action]), anywhere = random.pick(grid.all);
      const others = [clickOn(anywhere), ...has("hammer") ? [clickOn(anywhere, "right-click")] : [], ...keys];
      if (isOver()) return random.chance(0.1) ? [] : others;
      if (selected !== null) {
        const near = grid.neighbours[selected], allowed = near.filter((at) => family.isAllowed(game, [selected, at]));
        return (allowed.length && random.chance(0.9) ? allowed : [...near, random.pick(grid.all)]).map((at) => clickOn(at));
      }
      const swaps = family.allowedSwaps(game);
      if (!swaps.length) return [];
      return random.chance(0.78) ? random.pick(swaps).map((at) => clickOn(at)) : others;
    };

    return { click, press, see, moves };
  };
}

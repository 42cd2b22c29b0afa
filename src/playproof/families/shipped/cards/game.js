// The game as the player meets it: what a click does, and what the board shows. Places are [column, row], from 0.
family.start = (instance, levelIndex, broken) => {
  const STOCK = [0, 0], TOP_CARD = [2, 0], WANTED_SUIT = [3, 0], DIRECTION = [5, 0], STRONG_END = [6, 0], UNDO = [8, 0], HINT = [9, 0];
  const PREVIEW_ROW = 1, HAND_ROW = 2, POWER_ROW = 6;
  const TOKEN_COLUMNS = { rest: 10, shield: 11, charge: 12, crown: 14 }, BOMB_COLUMN = 13;

  const level = instance.levels[levelIndex], tableRules = family.tableRules(instance, broken);
  const { has, holds, copy, best, sortAll, powerOf, fits, fitting } = tableRules;
  const { tried, moved } = family.moveMaker(instance, level, broken, tableRules), history = [];
  let table = tableRules.newTable(level), undos = instance.undos, previews = [], hint = null, clicksAfterEnd = 0;

  const setTable = (next) => [table, previews, hint] = [next, [], null];
  const move = (choice) => {
    history.push(table);
    setTable(moved(table, choice));
  };

  const undo = () => {
    if (!undos || !history.length) return;
    const earlier = copy(history.pop());
    if (holds("spare")) for (const name of instance.spared) earlier[name] = table[name];
    if (broken("undo")) earlier.score = table.score;
    sortAll(earlier);
    undos--;
    setTable(earlier);
  };

  const findHint = () => {
    const choices = (from) => [...fitting(from, 0), "draw"];
    const mostScore = (from, moves) => {
      if (!moves || from.winner !== null) return from.score;
      return Math.max(...choices(from).map((choice) => mostScore(moved(from, choice), moves - 1)));
    };
    const choice = best(choices(table), (each) => mostScore(moved(table, each), broken("hint") ? 0 : 1));
    return choice === "draw" ? choice : String(table.hands[0].indexOf(choice) + 1);
  };

  const click = (x, y, button) => {
    if (table.winner !== null) return clicksAfterEnd++;
    const isAt = ([column, row]) => x === column && y === row;
    const card = y === HAND_ROW && table.hands[0][x], isFitting = card && fits(table, card);
    if (button === "right") {
      if (isFitting && has("preview")) previews[x] = (broken("preview") ? tried : moved)(table, card).hands[0].length;
    } else if (isFitting) move(card);
    else if (isAt(STOCK)) move("draw");
    else if (isAt(UNDO) && has("undo")) undo();
    else if (isAt(HINT) && has("hint")) hint = findHint();
  };

  const see = () => {
    const cells = new Array(instance.columns * instance.rows).fill("table"), labels = [];
    const show = ([column, row], thing, label) => {
      cells[row * instance.columns + column] = thing;
      if (label !== undefined) labels[row * instance.columns + column] = String(label);
    };
    const showCard = (place, card) => show(place, instance.suits[card.suit], card.rank);
    show(STOCK, "stock", table.stock.length);
    showCard(TOP_CARD, table.pile.at(-1));
    show(WANTED_SUIT, instance.suits[table.suit]);
    if (has("reverse")) show(DIRECTION, "sign", table.direction > 0 ? "down" : "up");
    if (has("flip")) show(STRONG_END, "sign", table.flipped ? "low" : "high");
    if (has("undo")) show(UNDO, "button", undos);
    if (has("hint")) show(HINT, "button", hint ?? "hint");
    previews.forEach((count, column) => show([column, PREVIEW_ROW], "sign", count));
    for (const [seat, hand] of table.hands.entries()) {
      hand.forEach((card, column) => showCard([column, HAND_ROW + seat], card));
      const counts = { rest: table.rests[seat], shield: table.shields[seat], charge: table.charges[seat], crown: table.crowns[seat] };
      for (const token in counts) if (counts[token]) show([TOKEN_COLUMNS[token], HAND_ROW + seat], token, counts[token]);
    }
    if (table.bomb) show([BOMB_COLUMN, HAND_ROW + table.bomb.seat], "bomb", table.bomb.count);
    for (let rank = 1; has("shift") && rank <= instance.ranks; rank++) {
      if (powerOf(table, rank)) show([rank - 1, POWER_ROW], "sign", powerOf(table, rank));
    }
    const numbers = has("penalty") ? { Score: table.score, Debt: table.debt } : { Score: table.score };
    return { cells, labels, numbers, message: table.winner === null ? "" : table.winner ? "You lose" : "You win" };
  };

  const moves = (random) => {
    if (table.winner !== null) return clicksAfterEnd ? [] : [["click", ...STOCK]];
    const columns = fitting(table, 0).map((card) => table.hands[0].indexOf(card));
    if (random.chance(0.75)) return columns.length ? columns.map((column) => ["click", column, HAND_ROW]) : [["click", ...STOCK]];
    const places = [STOCK, STOCK, [random.whole(0, table.hands[0].length), HAND_ROW]];
    if (has("undo") && undos) places.push(UNDO);
    if (has("hint")) places.push(HINT);
    const rightClicks = has("preview") ? columns.slice(0, 2).map((column) => ["right-click", column, HAND_ROW]) : [];
    return [...places.map((place) => ["click", ...place]), ...rightClicks];
  };

  return { click, see, moves };
};

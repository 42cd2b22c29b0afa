// How the rivals choose, and all that follows a move of the player.
family.moveMaker = (instance, level, broken, tableRules) => {
  const MOST_TURNS = 30;
  const OPPOSITES = { strongest: "weakest", weakest: "strongest", leftmost: "rightmost", rightmost: "leftmost" };
  const { holds, copy, chosen, powerOf, fitting } = tableRules;
  const { act, finish } = family.turns(instance, level, broken, tableRules);

  const tried = (table, card) => {
    const trial = copy(table);
    act(trial, card);
    return trial;
  };
  // Each kind of rival keeps the cards for which its measure is least.
  const measures = {
    miser: (table, card) => tried(table, card).hands[table.turn].length,
    blocker: (table, card) => fitting(tried(table, card), 0).length,
    copycat: (table, card) => Math.abs(table.hands[table.turn].indexOf(card) - table.column),
  };

  const choiceOfRival = (table) => {
    const kind = level.rivals[table.turn - 1];
    let cards = fitting(table, table.turn);
    if (cards.length < 2) return cards[0] ?? "draw";
    const tame = cards.filter((card) => powerOf(table, card.rank) !== "wild");
    if (tame.length && tame.length < cards.length && holds("hoard")) cards = tame;
    if (cards.length > 1 && holds(kind)) {
      const measured = cards.map((card) => measures[kind](table, card)), least = Math.min(...measured);
      cards = cards.filter((_, place) => measured[place] === least);
    }
    return chosen(table, cards, broken("rival") ? OPPOSITES[instance.rivalsPlay] : instance.rivalsPlay);
  };

  // Gives the table as it is when the player is next waited for. `choice` is a card or "draw".
  const moved = (before, choice) => {
    const table = copy(before);
    if (choice !== "draw") table.column = table.hands[0].indexOf(choice);
    for (let turns = 0; turns < MOST_TURNS; turns++) {
      act(table, choice);
      finish(table);
      if (table.winner !== null || table.turn === 0 && !table.rests[0]) break;
      choice = table.rests[table.turn] ? "rest" : choiceOfRival(table);
    }
    table.turn = 0;
    return table;
  };

  return { tried, moved };
};

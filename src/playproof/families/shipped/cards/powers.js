// What each power does to the table, when the player in `seat` has laid a card that has it.
family.powers = (instance, broken, tableRules) => {
  const { after, seatsFrom, best, chosen, sortAll, remove, receive, isFull, isShielded } = tableRules;

  return {
    wild(table, seat) {
      const hand = table.hands[seat], suits = instance.wildTie === "earliest" ? [0, 1, 2, 3] : [3, 2, 1, 0];
      if (hand.length && !broken("wild")) table.suit = best(suits, (suit) => hand.filter((card) => card.suit === suit).length);
    },
    skip(table, seat) {
      const target = after(table, seat, broken("skip") ? -1 : 1);
      if (!isShielded(table, target, "skip")) table.rests[target]++;
    },
    reverse(table) {
      table.direction *= -1;
    },
    penalty(table) {
      table.debt += instance.penalty;
    },
    swap(table, seat) {
      const sign = (instance.swapsWith === "most") !== broken("swap") ? 1 : -1;
      const other = best(seatsFrom(table, seat).slice(1), (each) => sign * table.hands[each].length);
      if (!isShielded(table, other, "swap")) [table.hands[seat], table.hands[other]] = [table.hands[other], table.hands[seat]];
    },
    pass(table, seat) {
      const givers = seatsFrom(table, seat).filter((each) => table.hands[each].length);
      const take = (giver) => remove(table, giver, chosen(table, table.hands[giver], instance.passes));
      const cards = broken("pass") ? [] : givers.map(take);
      givers.forEach((giver, place) => receive(table, after(table, giver), cards[place] ?? take(giver)));
    },
    gift(table, seat) {
      const hand = table.hands[seat], target = after(table, seat, broken("gift") ? 1 : -1);
      if (!hand.length || isFull(table, target) || isShielded(table, target, "gift")) return;
      receive(table, target, remove(table, seat, chosen(table, hand, instance.gives)));
    },
    purge(table, seat, laid) {
      const cards = table.hands[seat].filter((card) => card.suit === laid.suit);
      for (const card of broken("purge") ? cards : cards.slice(0, instance.purges)) table.stock.push(remove(table, seat, card));
    },
    bomb(table, seat) {
      table.bomb = { seat: after(table, seat), count: instance.bombCount + (broken("bomb") ? 1 : 0) };
    },
    shield(table, seat) {
      table.shields[seat]++;
    },
    charge(table, seat) {
      table.charges[seat]++;
    },
    flip(table) {
      table.flipped = !table.flipped;
      sortAll(table);
    },
    shift(table) {
      table.shift += broken("shift") ? -instance.shiftsBy : instance.shiftsBy;
    },
    dig() {}, // It acts when the next card of the chain is looked for.
  };
};

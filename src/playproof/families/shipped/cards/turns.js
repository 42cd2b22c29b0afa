// One turn of any player: the chain of cards that it lays, and what happens as it ends.
family.turns = (instance, level, broken, tableRules) => {
  const { has, holds, after, seatsFrom, best, remove, takeFromStock, draw, isShielded, powerOf, partnerOf, fits } = tableRules;
  const powers = family.powers(instance, broken, tableRules);
  const rankSum = (cards) => cards.reduce((sum, card) => sum + card.rank, 0);

  const powerOnPile = (table) => {
    const own = powerOf(table, table.pile.at(-1).rank);
    if (own !== "mirror") return own;
    const below = table.pile.findLast((card) => powerOf(table, card.rank) !== "mirror");
    return below && !broken("mirror") ? powerOf(table, below.rank) : null;
  };

  const endsStreak = ({ pile }) => {
    const length = pile.length - 1 - pile.findLastIndex((card) => card.suit !== pile.at(-1).suit);
    return length === instance.streak && holds("streak");
  };

  // `place` is the card's place in its chain, from 1. Gives the power that acted.
  const lay = (table, card, place, cutsIn) => {
    const seat = table.turn;
    table.pile.push(card);
    table.suit = card.suit;
    if (seat === 0) {
      const worth = card.suit === instance.richSuit && !broken("score") ? instance.richTimes : 1;
      table.score += card.rank * worth * (place > 1 && holds("combo") ? place : 1);
    }
    if (table.bomb?.seat === seat && holds("toss")) table.bomb = { ...table.bomb, seat: after(table, seat) };
    let power = powerOnPile(table);
    if (power && cutsIn && power !== instance.unmuted && holds("mute")) power = null;
    const isDoubled = power && power !== "charge" && table.charges[seat] > 0;
    if (isDoubled) table.charges[seat]--;
    if (power) powers[power](table, seat, card);
    if (isDoubled && !broken("charge")) powers[power](table, seat, card);
    if (endsStreak(table)) {
      for (const other of seatsFrom(table, seat).slice(1)) if (!isShielded(table, other, "streak")) draw(table, other, 1);
    }
    return power;
  };

  const held = (table, seat, suit, rank) => table.hands[seat].find((card) => card.suit === suit && card.rank === rank);
  // Each way in which a chain goes on gives the seat that lays the next card, and that card.
  const followers = {
    run(table, { suit, rank }) {
      const card = held(table, table.turn, suit, rank + ((instance.runsTo === "stronger") !== table.flipped ? 1 : -1));
      return card && holds("run") ? [table.turn, card] : null;
    },
    cut(table, { suit, rank }) {
      const seat = table.hands.findIndex((_, each) => each !== table.turn && held(table, each, partnerOf(suit), rank));
      return seat >= 0 && has("cut") ? [seat, held(table, seat, partnerOf(suit), rank)] : null;
    },
  };

  const layChain = (table, first) => {
    const opener = table.turn, [way, otherWay] = instance.chainOrder;
    let card = remove(table, opener, first), cutsIn = false;
    for (let place = 1; card; place++) {
      const digs = lay(table, card, place, cutsIn) === "dig" && !broken("dig");
      const follower = digs ? null : followers[way](table, card) ?? followers[otherWay](table, card);
      if (!digs && !follower) break;
      if (place > instance.longestChain || place === instance.longestChain && !broken("chain")) break;
      const seat = digs ? table.turn : follower[0];
      [cutsIn, table.turn] = [seat !== table.turn, seat];
      if (cutsIn && table.rests[seat] && holds("wake")) table.rests[seat] = 0;
      card = digs ? takeFromStock(table) : remove(table, ...follower);
    }
    if (table.turn !== opener && broken("cut")) table.turn = opener;
  };

  const drawInTurn = (table) => {
    if (table.debt) {
      if (!isShielded(table, table.turn, "penalty")) draw(table, table.turn, broken("penalty") ? 1 : table.debt);
      table.debt = 0;
      return;
    }
    const card = draw(table, table.turn, 1);
    if (card && has("quick") && fits(table, card) && !broken("quick")) layChain(table, card);
  };

  const countBombDown = (table) => {
    const { seat, count } = table.bomb;
    table.bomb = count > 1 ? { seat, count: count - 1 } : null;
    if (!table.bomb && !isShielded(table, seat, "bomb")) draw(table, seat, instance.bombCards);
  };

  const counts = new Uint8Array(instance.ranks + 1);
  const shedTriples = (table) => {
    for (const seat of seatsFrom(table, table.turn)) {
      let most = 0;
      for (const card of table.hands[seat]) most = Math.max(most, ++counts[card.rank]);
      if (most >= 3 && !broken("triple")) {
        for (const card of table.hands[seat].filter(({ rank }) => counts[rank] >= 3)) table.stock.push(remove(table, seat, card));
      }
      counts.fill(0);
    }
  };

  // All but the last part of a turn. `choice` is a card, "draw" or "rest".
  const act = (table, choice) => {
    if (choice === "rest") table.rests[table.turn]--;
    else if (choice === "draw") drawInTurn(table);
    else layChain(table, choice);
    if (table.bomb) countBombDown(table);
    if (has("triple")) shedTriples(table);
  };

  const dealNextRound = (table) => {
    const names = ["score", "crowns", "column", ...holds("carry") ? instance.carried : []];
    const kept = Object.fromEntries(names.map((name) => [name, table[name]]));
    if (holds("lead")) kept.turn = best([...table.hands.keys()], (seat) => rankSum(table.hands[seat]));
    Object.assign(table, tableRules.newTable(level, broken("rounds") ? level.number : table.number, kept));
  };

  // The last part of a turn: someone goes out, or the turn passes.
  const finish = (table) => {
    const out = seatsFrom(table, table.turn).find((seat) => !table.hands[seat].length);
    if (out !== undefined) {
      if (out === 0 && holds("bonus")) table.score += rankSum(table.hands.flat());
      if (has("rounds") && ++table.crowns[out] < instance.crownsToWin) return dealNextRound(table);
      if (!broken("end")) table.winner = out;
    }
    table.turn = after(table, table.turn);
  };

  return { act, finish };
};

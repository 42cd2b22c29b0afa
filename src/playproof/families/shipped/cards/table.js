// The table: its cards, how they are dealt and drawn, and which of them fit. Seat 0 is the player's.
{
  const HAND_LIMIT = 10;
  const modulo = (number, divisor) => (number % divisor + divisor) % divisor;

  // A move works on a copy, so an earlier table can be kept. A list of tokens has a count for each seat.
  const copy = (table) => ({
    hands: table.hands.map((hand) => hand.slice()),
    stock: table.stock.slice(), // From its top down.
    pile: table.pile.slice(), // From its bottom up.
    number: table.number, // The X of the deal.
    rests: table.rests.slice(),
    shields: table.shields.slice(),
    charges: table.charges.slice(),
    crowns: table.crowns.slice(),
    bomb: table.bomb,
    suit: table.suit, // The wanted suit.
    direction: table.direction,
    flipped: table.flipped,
    shift: table.shift,
    turn: table.turn,
    debt: table.debt,
    score: table.score,
    column: table.column, // The one that a copycat remembers.
    winner: table.winner,
  });

  family.tableRules = (instance, broken) => {
    const rules = new Set(instance.rules), has = (rule) => rules.has(rule), holds = (rule) => has(rule) && !broken(rule);

    const after = (table, seat, steps = 1) => {
      const direction = table.direction < 0 && !broken("reverse") ? -1 : 1;
      return modulo(seat + steps * direction, table.hands.length);
    };
    const seatsFrom = (table, seat) => table.hands.map((_, steps) => after(table, seat, steps));

    const strength = (card, flipped) => (flipped ? -card.rank : card.rank) * 4 + card.suit;
    // The first of the items that has the greatest measure.
    const best = (items, measure) => {
      const measures = items.map(measure);
      return items[measures.indexOf(Math.max(...measures))];
    };
    // `which` is "strongest", "weakest", "leftmost" or "rightmost".
    const chosen = (table, cards, which) => {
      if (which.endsWith("most")) return cards.at(which === "leftmost" ? 0 : -1);
      return best(cards, (card) => strength(card, table.flipped) * (which === "strongest" ? 1 : -1));
    };

    const sort = (table, seat) => {
      if (!has("sorted")) return;
      const flipped = table.flipped && !broken("flip");
      table.hands[seat].sort((a, b) => instance.sortsBySuit && a.suit - b.suit || strength(a, flipped) - strength(b, flipped));
    };
    const sortAll = (table) => table.hands.forEach((_, seat) => sort(table, seat));
    const remove = (table, seat, card) => table.hands[seat].splice(table.hands[seat].indexOf(card), 1)[0];
    const receive = (table, seat, card) => {
      table.hands[seat].push(card);
      if (holds("sorted")) sort(table, seat);
    };
    const isFull = (table, seat) => table.hands[seat].length >= HAND_LIMIT && !broken("limit");

    const takeFromStock = (table) => {
      if (!table.stock.length && has("refill")) {
        table.stock = table.pile.splice(0, table.pile.length - 1);
        if (instance.refillsOldestFirst === broken("refill")) table.stock.reverse();
      }
      return broken("draw") ? table.stock.pop() : table.stock.shift();
    };
    // Gives the last card that was drawn, if any was.
    const draw = (table, seat, count) => {
      let card;
      for (let drawn = 0; drawn < count && !isFull(table, seat); drawn++) {
        card = takeFromStock(table);
        if (card) receive(table, seat, card);
      }
      return card;
    };

    // Spends a shield of this seat, if it has one that stops this harm.
    const isShielded = (table, seat, harm) => {
      if (!table.shields[seat] || !instance.shieldStops.includes(harm) || broken("shield")) return false;
      table.shields[seat]--;
      return true;
    };

    const powerOf = (table, rank) => instance.powers[modulo(rank - 1 - table.shift, instance.ranks)];
    const partnerOf = (suit) => suit ^ 1;
    const fits = (table, card) => {
      const top = table.pile.at(-1), power = powerOf(table, card.rank);
      if (table.debt) return power === "penalty" ? holds("stack") : power === "reverse" && holds("bounce");
      if (card.suit === table.suit || power === "wild") return true;
      if (card.rank === top.rank) return !broken("match");
      return card.suit === partnerOf(table.suit) && Math.abs(card.rank - top.rank) === 1 && holds("neighbour");
    };
    const fitting = (table, seat) => table.hands[seat].filter((card) => fits(table, card));

    const allCards = [];
    for (let suit = 0; suit < 4; suit++) for (let rank = 1; rank <= instance.ranks; rank++) allCards.push({ suit, rank });
    const dealt = (level, number) => {
      const { times, plus, modulus } = instance.shuffle, seats = level.rivals.length + 1;
      const ordered = allCards.slice(), deck = [], hands = Array.from({ length: seats }, () => []);
      while (ordered.length) {
        number = (number * times + plus) % modulus;
        deck.push(ordered.splice(number % ordered.length, 1)[0]);
      }
      for (const [place, card] of deck.splice(0, seats * level.handSize).entries()) {
        hands[broken("deal") ? Math.floor(place / level.handSize) : place % seats].push(card);
      }
      return { hands, pile: deck.splice(0, level.pileSize), stock: deck, number };
    };
    const listed = (level) => {
      const cards = (names) => names.map((name) => ({
        suit: instance.suits.findIndex((suit) => suit[0] === name[0].toLowerCase()),
        rank: Number(name.slice(1)),
      }));
      return { hands: level.hands.map(cards), pile: cards(level.pile), stock: cards(level.stock), number: 0 };
    };

    // The table as a round begins. `kept` is what it takes from the round before.
    const newTable = (level, number = level.number, kept = {}) => {
      const cards = has("deal") ? dealt(level, number) : listed(level), none = () => cards.hands.map(() => 0);
      const tokens = { rests: none(), shields: none(), charges: none(), crowns: none(), bomb: null };
      const signs = { suit: cards.pile.at(-1).suit, direction: 1, flipped: false, shift: 0 };
      const table = copy(Object.assign(cards, tokens, signs, { turn: 0, debt: 0, score: 0, column: 0, winner: null }, kept));
      sortAll(table);
      return table;
    };

    return {
      has, holds, copy, after, seatsFrom, best, chosen, sortAll, remove, receive, isFull, takeFromStock, draw, isShielded,
      powerOf, partnerOf, fits, fitting, newTable,
    };
  };
}

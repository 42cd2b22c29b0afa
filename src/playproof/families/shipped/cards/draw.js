// Draws an instance: its rules, the rank of each power, its numbers, and deals that a play is known to win.
{
  const SUITS = ["clubs", "diamonds", "hearts", "spades"];
  const CORE = ["match", "draw", "limit", "rival", "score", "end", "wild"];
  const FAMILIAR = ["skip", "reverse", "penalty"];
  const SIMPLE_POWERS = ["swap", "pass", "gift", "purge", "dig", "shield"], DEEP_POWERS = ["mirror", "charge", "flip", "shift", "bomb"];
  const POWERS = ["wild", ...FAMILIAR, ...SIMPLE_POWERS, ...DEEP_POWERS];
  const TWISTS = ["stack", "bounce", "hoard", "quick", "combo", "bonus", "neighbour", "streak", "triple"];
  const KINDS = ["miser", "blocker", "copycat"];
  // The rule that brings each part of the table which a new round or an undo may leave alone.
  const LASTING = { direction: "reverse", shields: "shield", charges: "charge", flipped: "flip", shift: "shift" };
  const TOKENS = { rest: "skip", shield: "shield", charge: "charge", bomb: "bomb", crown: "rounds" };
  const STRENGTHS = ["strongest", "weakest"], PLACES = ["leftmost", "rightmost"];

  // For each level: its rivals, the cards in a hand, and the cards in the stock if the pile starts with all the others.
  const SIZES = {
    1: [[1, 4], [2, 5], [2, 4]],
    2: [[1, 4], [2, 6, 4], [3, 5], [3, 7]],
    3: [[1, 3], [1, 7], [2, 4], [2, 8, 5], [3, 5], [3, 7]],
  };
  const DEALS = 20, PLAYS_TO_A_DEAL = 12, LONGEST_PLAY = 50;

  const drawRules = (random, tier) => {
    if (tier === 1) return [...CORE, ...random.sample([...FAMILIAR, "neighbour"], 2)];
    const shared = [...CORE, ...FAMILIAR, "refill", "run", "chain"];
    if (tier === 2) {
      return [...shared, ...random.sample(SIMPLE_POWERS, 2), ...random.sample([...TWISTS, "sorted", "cut", "undo"], 5)];
    }
    const powers = [...random.sample(SIMPLE_POWERS, 3), ...random.sample(DEEP_POWERS, 4)];
    const always = ["sorted", "cut", "deal", "rounds", "carry", "undo", "spare", "preview", "hint", ...KINDS];
    const twists = [...TWISTS, "lead", "mute", "wake", ...powers.includes("bomb") ? ["toss"] : []];
    return [...shared, ...powers, ...always, ...random.sample(twists, 9)];
  };

  const drawDeal = (random, instance, [rivals, handSize, stockSize]) => {
    const pileSize = stockSize ? 4 * instance.ranks - (rivals + 1) * handSize - stockSize : 1;
    const kinds = instance.rules.includes("miser") && handSize > 4 ? random.sample(KINDS, rivals) : new Array(rivals).fill("plain");
    if (instance.rules.includes("deal")) return { rivals: kinds, handSize, pileSize, number: random.whole(100, 9999) };
    const deck = random.shuffle(SUITS.flatMap((suit) => instance.powers.map((_, index) => suit[0].toUpperCase() + (index + 1))));
    const hands = Array.from({ length: rivals + 1 }, () => deck.splice(0, handSize));
    return { rivals: kinds, hands, pile: deck.splice(0, pileSize), stock: deck };
  };

  const winningPlay = (random, instance, level) => {
    const game = family.start({ ...instance, levels: [level] }, 0, () => false), turns = [];
    while (turns.length < LONGEST_PLAY && !game.see().message) {
      const input = random.pick(game.moves(random)), [kind, x, y] = input;
      game.click(x, y, kind === "click" ? "left" : "right");
      turns.push([input]);
    }
    return game.see().message === "You win" && turns.length > 2 ? turns : null;
  };

  const drawLevel = (random, instance, sizes) => {
    const onlyDraws = new Array(8).fill([["click", 0, 0]]); // They fill a hand, and may empty the stock.
    for (let deal = 0; deal < DEALS; deal++) {
      const level = drawDeal(random, instance, sizes);
      for (let play = 0; play < PLAYS_TO_A_DEAL; play++) {
        const turns = winningPlay(random, instance, level);
        if (turns) return { ...level, plays: [turns, onlyDraws] };
      }
    }
    return null;
  };

  family.draw = (random, tier) => {
    const rules = drawRules(random, tier), has = (rule) => rules.includes(rule), ranks = [8, 12, 15][tier - 1];
    const powers = POWERS.filter(has), lasting = Object.keys(LASTING).filter((name) => has(LASTING[name]));
    const things = ["table", ...SUITS, "stock", ...Object.keys(TOKENS).filter((token) => has(TOKENS[token]))];
    if (has("reverse")) things.push("sign");
    if (has("undo")) things.push("button");
    const instance = {
      columns: 15,
      rows: has("shift") ? 7 : 6,
      cell: 64,
      colours: random.colours(things),
      keys: {},
      counters: has("penalty") ? ["Score", "Debt"] : ["Score"],
      messages: ["You win", "You lose"],
      rules,
      ranks,
      suits: random.shuffle(SUITS),
      powers: random.shuffle([...powers, ...new Array(ranks - powers.length).fill(null)]),
      rivalsPlay: random.pick(tier === 1 ? PLACES : [...STRENGTHS, ...tier === 2 ? PLACES : []]),
      richSuit: random.whole(0, 3),
      richTimes: random.whole(2, 3),
      wildTie: random.pick(["earliest", "latest"]),
      penalty: random.whole(2, 3),
      refillsOldestFirst: random.chance(0.5),
      sortsBySuit: random.chance(0.5),
      swapsWith: random.pick(["fewest", "most"]),
      passes: random.pick([...STRENGTHS, ...PLACES]),
      gives: random.pick([...STRENGTHS, ...PLACES]),
      purges: random.whole(1, 2),
      bombCount: random.whole(4, 7),
      bombCards: random.whole(2, 3),
      shieldStops: ["skip", "penalty", "swap", "gift", "bomb", "streak"].filter(has).filter((_, place) => !place || random.chance(0.7)),
      shiftsBy: random.pick([-2, -1, 1, 2]),
      runsTo: random.pick(["stronger", "weaker"]),
      chainOrder: random.shuffle(["run", "cut"]),
      longestChain: tier === 3 ? random.whole(3, 4) : has("cut") ? 3 : 2, // Runs alone seldom make a longer chain.
      unmuted: random.pick(FAMILIAR),
      streak: random.whole(3, 4),
      crownsToWin: 2,
      carried: random.sample(lasting, 2),
      spared: random.sample(lasting, 2),
      undos: random.whole(3, 5),
      shuffle: { times: random.whole(101, 997), plus: random.whole(11, 99), modulus: random.pick([10007, 30011, 65521]) },
    };
    const levels = SIZES[tier].map((sizes) => drawLevel(random, instance, sizes));
    return levels.includes(null) ? null : { ...instance, levels };
  };
}

// Finds the trials of an instance: for each rule, plays in which the reference game and that rule's fault look different.
{
  // For each tier: how many short trials a rule gets, and how many inputs a long trial has.
  const TIERS = { 1: { short: 2, long: 0 }, 2: { short: 1, long: 16 }, 3: { short: 1, long: 40 } };
  const MOST_TURNS = 250_000, ENOUGH_TURNS = 40_000; // The work of a search, counted so that every machine does the same.
  const CANDIDATES = 4; // The plays that are found for a rule, of which the simplest are kept.
  const TURNS_TO_AN_INPUT = 3, LOOKS = 3, RULES_TO_A_LONG_TRIAL = 3, MOST_CELLS = 12;

  const size = ({ turns, asked }) => turns.flat().length + turns.length / 4 + 2 * asked.size;
  const spelt = ({ level, turns }) => JSON.stringify([level, turns]);

  // Goes on from plays that reached a rule in a new way, until each rule has been shown a few times.
  const search = (instance, plays, random) => {
    const found = new Map(instance.rules.map((rule) => [rule, []])), archive = [], reached = new Set();
    const starts = instance.levels.flatMap((each, level) => [...each.plays ?? [], []].map((turns) => ({ level, turns })));
    const unplayable = starts.find((play) => !plays.isPlayable(play));
    if (unplayable) throw new Error(`No fingers could give a play of level ${unplayable.level + 1}.`);
    archive.push(...starts);
    const least = () => Math.min(...[...found.values()].map((list) => list.length));
    for (let round = 0; round < starts.length || least() < CANDIDATES; round++) {
      if (round >= starts.length && plays.work.turns > (least() ? ENOUGH_TURNS : MOST_TURNS)) break;
      const from = starts[round] ?? random.pick(archive), whole = round < starts.length || random.chance(0.5);
      const turns = from.turns.slice(0, whole ? undefined : random.whole(0, from.turns.length));
      const play = plays.extended({ level: from.level, turns }, 12, 12 * TURNS_TO_AN_INPUT);
      plays.work.turns++;
      for (const [rule, turn] of play.asked) {
        const list = found.get(rule) ?? [], way = `${play.level} ${rule} ${play.asked.size}`;
        if (!reached.has(way)) archive.push({ level: play.level, turns: play.turns.slice(0, turn + 1) });
        reached.add(way);
        const room = list.length < CANDIDATES || round < starts.length;
        const shown = found.has(rule) && room && plays.upToFault(play, rule);
        if (shown && !list.some((each) => spelt(each) === spelt(shown))) list.push(shown);
      }
    }
    return found;
  };

  // Leaves out turns, and then single inputs, while the fault still shows.
  const shrunk = (plays, play, rule) => {
    const take = (turns) => {
      const smaller = plays.isPlayable({ turns }) && plays.upToFault({ level: play.level, turns }, rule);
      if (smaller) play = smaller;
      return smaller;
    };
    for (const length of [8, 4, 2, 1]) {
      for (let at = 0; at + length <= play.turns.length;) if (!take(play.turns.toSpliced(at, length))) at += length;
    }
    for (let at = 0; at < play.turns.length; at++) {
      for (const input of play.turns[at]) {
        if (at < play.turns.length) take(play.turns.with(at, play.turns[at].filter((each) => each !== input)));
      }
    }
    return play;
  };

  const look = (instance, turn, view, { cells, labels = [], numbers = [], messages = [] }) => {
    const place = (at) => [at % instance.columns + 1, Math.floor(at / instance.columns) + 1];
    return {
      turn,
      cells: [...new Set(cells)].map((at) => [...place(at), view.cells[at]]),
      labels: labels.map((at) => [...place(at), String(view.labels[at])]),
      numbers: Object.fromEntries(numbers.map((name) => [name, view.numbers[name]])),
      messages: Object.fromEntries(messages.map((message) => [message, message === view.message])),
    };
  };

  // A short trial asks only for what the fault changes, and for a sign that the game has moved at all.
  const shortTrial = (instance, plays, play, rule) => {
    const { opening, after } = plays.views(play), end = after.length - 1, background = Object.keys(instance.colours)[0];
    const wanted = plays.unlike(after[end], plays.views(play, rule, [end]).after[0]);
    const moved = after.findLastIndex((view) => plays.hasMoved(view, opening)), view = after[moved];
    const changed = plays.unlike(view, opening).cells;
    const isThing = (at) => view.cells[at] && view.cells[at] !== background;
    const ordered = [...changed.filter((at) => wanted.cells.includes(at)), ...changed];
    const signs = [ordered[0], [...ordered, ...view.cells.keys()].find(isThing) ?? ordered[0]];
    wanted.cells = [...moved === end ? signs : [], ...wanted.cells.slice(0, MOST_CELLS)];
    const looks = [...moved < end ? [look(instance, moved, view, { cells: signs })] : [], look(instance, end, after[end], wanted)];
    return { rules: [rule], level: play.level, turns: play.turns, looks };
  };

  // A long trial plays on from a short one, so that many rules meet. It looks at the whole game several times, and
  // counts for a few of the rules whose faults it would show.
  const longTrials = (instance, plays, shorts, inputs) => {
    const pool = shorts.map((short) => {
      const tries = [1, 2, 3].map(() => plays.extended(short, inputs, inputs * TURNS_TO_AN_INPUT));
      const play = tries.reduce((best, each) => each.asked.size > best.asked.size ? each : best), last = play.turns.length - 1;
      const moments = [...new Set(Array.from({ length: LOOKS }, (_, index) => Math.round(last * (index + 1) / LOOKS)))];
      const { opening, after } = plays.views(play, undefined, moments);
      const shows = (rule) => plays.views(play, rule, moments).after.some((view, index) => plays.differ(after[index], view));
      const moves = after.some((view) => plays.hasMoved(view, opening));
      return { play, moments, after, shown: instance.rules.filter((rule) => moves && play.asked.has(rule) && shows(rule)), rules: [] };
    }).sort((a, b) => b.shown.length - a.shown.length);
    const choices = (rule) => pool.filter((each) => each.shown.includes(rule));
    for (const rule of instance.rules.toSorted((a, b) => choices(a).length - choices(b).length)) {
      const open = choices(rule).filter((each) => each.rules.length < RULES_TO_A_LONG_TRIAL);
      (open.find((each) => each.rules.length) ?? open[0])?.rules.push(rule);
    }
    return pool.filter((each) => each.rules.length).map(({ play, moments, after, rules }) => {
      const faulty = rules.map((rule) => plays.views(play, rule, moments).after), { opening } = plays.views(play, undefined, []);
      const looks = after.map((view, index) => {
        const apart = [opening, ...after, ...faulty.map((each) => each[index])].map((other) => plays.unlike(view, other));
        const [cells, labels] = ["cells", "labels"].map((part) => [...new Set(apart.flatMap((each) => each[part]))]);
        const something = Math.max(view.cells.findIndex((thing) => thing && thing !== Object.keys(instance.colours)[0]), 0);
        const whole = { cells: [...cells, something], labels, numbers: Object.keys(view.numbers), messages: instance.messages };
        return look(instance, moments[index], view, whole);
      });
      return { rules, level: play.level, turns: play.turns, looks };
    });
  };

  // Draws an instance. It has `trials` if every rule has one, and otherwise names the rules that are `untried`.
  kit.drawWithTrials = (words, tier) => {
    const random = kit.random(words), drawn = family.draw(random, tier);
    if (!drawn) return { untried: [] };
    const instance = JSON.parse(JSON.stringify(drawn)), plays = kit.plays(instance, random);
    const found = search(instance, plays, random), untried = instance.rules.filter((rule) => !found.get(rule).length);
    if (untried.length) return { untried };
    const shorts = instance.rules.flatMap((rule) => {
      const simplest = (list) => list.toSorted((a, b) => size(a) - size(b));
      const small = simplest(simplest(found.get(rule)).slice(0, CANDIDATES).map((play) => shrunk(plays, play, rule)));
      return [...new Map(small.map((play) => [spelt(play), play])).values()].slice(0, TIERS[tier].short).map((play) => [play, rule]);
    });
    const long = TIERS[tier].long ? longTrials(instance, plays, shorts.map(([play]) => play), TIERS[tier].long) : [];
    const trials = [...shorts.map(([play, rule]) => shortTrial(instance, plays, play, rule)), ...long];
    return { untried, values: { ...instance, levels: instance.levels.map(({ plays: _, ...level }) => level) }, trials };
  };
}

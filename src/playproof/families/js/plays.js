// Plays a family's game with no screen, and compares what it shows with what a planted fault shows.
//
// A play is a level and a list of turns. In real time, each turn but the first begins with a beat, and has up to two
// inputs. Otherwise a turn is one input.
{
  const give = (game, [kind, first, second]) => {
    if (kind === "click" || kind === "right-click") game.click(first, second, kind === "click" ? "left" : "right");
    if (kind === "tap" || kind === "hold") game.press(first);
    if (kind === "tap" || kind === "release") game.release?.(first);
  };

  // Notes a key that is held or let go, and says whether fingers could give this input now.
  const fingersAllow = (held, [kind, action]) => {
    if (kind === "release") return held.delete(action);
    if (kind !== "tap" && kind !== "hold") return true;
    if (held.has(action)) return false;
    if (kind === "hold") held.add(action);
    return true;
  };

  kit.plays = (instance, random) => {
    const mostInputs = instance.beat ? 2 : 1;
    const work = { turns: 0 };

    // `asked` has each rule that the game has asked about, with the first turn in which it did.
    const begin = (level, fault) => {
      const asked = new Map();
      let turn = -1;
      const game = family.start(instance, level, (rule) => {
        if (!asked.has(rule)) asked.set(rule, turn);
        return rule === fault;
      });
      const next = () => {
        work.turns++;
        if (++turn && instance.beat) game.beat();
      };
      const take = (inputs) => {
        next();
        for (const input of inputs) give(game, input);
        return game.see(); // A rule about what is shown is asked about here.
      };
      return { game, asked, next, take };
    };

    const filled = (view) => ({ labels: [], ...view, message: view.message || "" });
    const see = (game) => {
      const { cells, labels, numbers, message } = filled(game.see());
      return { cells: [...cells], labels: [...labels], numbers: { ...numbers }, message };
    };

    // What the sound game shows and the other does not. A cell with no label may have any.
    const unlike = (sound, other) => ({
      cells: [...sound.cells.keys()].filter((at) => sound.cells[at] && sound.cells[at] !== other.cells[at]),
      labels: [...sound.labels.keys()].filter((at) => sound.labels[at] && sound.labels[at] !== other.labels[at]),
      numbers: Object.keys(sound.numbers).filter((name) => sound.numbers[name] !== other.numbers[name]),
      messages: sound.message === other.message ? [] : [sound.message || other.message],
    });
    const differ = (sound, other) => Object.values(unlike(sound, other)).some((list) => list.length);
    const hasMoved = (view, opening) => view.cells.some((thing, at) => thing && thing !== opening.cells[at]);

    const isPlayable = ({ turns }) => {
      const held = new Set();
      return turns.every((inputs) => inputs.length <= mostInputs && inputs.every((input) => fingersAllow(held, input)));
    };

    // Plays on at random, until there are so many more inputs or turns, or the game offers no move.
    const extended = ({ level, turns }, moreInputs, moreTurns) => {
      const run = begin(level), held = new Set(), all = [...turns];
      for (const inputs of turns) {
        run.take(inputs);
        for (const input of inputs) fingersAllow(held, input);
      }
      for (let given = 0; given < moreInputs && all.length < turns.length + moreTurns;) {
        run.next();
        const inputs = [], offered = run.game.moves(random);
        if (!offered.length) break;
        for (let move = random.pick(offered); move && move[0] !== "wait" && fingersAllow(held, move);) {
          give(run.game, move);
          inputs.push(move);
          move = inputs.length < mostInputs && random.pick(run.game.moves(random));
        }
        run.game.see();
        given += inputs.length;
        if (instance.beat || inputs.length) all.push(inputs);
        else given++;
      }
      return { level, turns: all, asked: run.asked };
    };

    // The view as the level begins, and after each of the `wanted` turns.
    const views = ({ level, turns }, fault, wanted = [...turns.keys()]) => {
      const run = begin(level, fault), opening = see(run.game), after = [];
      for (const [turn, inputs] of turns.entries()) {
        run.take(inputs);
        if (wanted.includes(turn)) after.push(see(run.game));
      }
      return { opening, after };
    };

    // The play up to where the fault first shows, or null. Something on the board must have moved by then, since a
    // page that only draws the level would pass any other trial.
    const upToFault = ({ level, turns }, fault) => {
      const sound = begin(level), faulty = begin(level, fault), opening = see(sound.game);
      let moved = false;
      for (const [turn, inputs] of turns.entries()) {
        const view = filled(sound.take(inputs)), other = faulty.take(inputs);
        moved ||= hasMoved(view, opening);
        if (moved && sound.asked.has(fault) && differ(view, filled(other))) {
          return { level, turns: turns.slice(0, turn + 1), asked: sound.asked };
        }
      }
      return null;
    };

    return { work, unlike, differ, hasMoved, isPlayable, extended, views, upToFault };
  };
}

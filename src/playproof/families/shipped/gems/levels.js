// Draws the levels: scenes that show the rules, among gems that make no match, with a goal that a known play reaches.
{
  // The scenes are written as maps are. `x` and `y` are two kinds of gem, `?` is any kind, and `.` is left to chance.
  const SCENES = {
    "holes": [["_"], ["_"], ["_", "_"]],
    "walls": [["#"], ["# #"]],
    "slide": [["#", "x", "x", "y", "x"]],
    "crates": [["X1"], ["X2"], ["X3 y x", "x x ."]],
    "stones": [["O"], ["O"]],
    "locks": [["?L"], ["?L"], ["x xL y x"]],
    "slime": [["~ ~"], ["~"]],
    "relics": [["R"], ["R", "x", "x", "y", "x"]],
    "fuses": [["?2"], ["?3"], ["?5"]],
    "chameleons": [["?C"], ["?C"], ["?C"]],
    "gravity": [["xG x y x"], ["?G"], ["?G"]],
    "beetles": [["@ .", ". ?V"], ["@"], ["?H"]],
    "stripes": [["xH x y x ?V"]],
    "make-stripe": [["x x y x", ". . x ."]],
    "bombs": [["xB x y x"], ["?B"]],
    "make-bomb": [["x . .", "x . .", "y x x", "x . ."]],
    "make-prism": [["x x y x x", ". . x . ."]],
    "prism-swap": [["*"]],
    "prism-blast": [["xH x y x *"]],
    "prism-copy": [["* ?V"]],
    "combinations": [["?H ?V"], ["?B ?H"], ["?B ?B"]],
    "seekers": [["xS x y x"], ["X2"], ["X3"]],
    "beam-stop": [["xH x y x # ."]],
    "mirrors": [["xH x y x /"], ["\\"], ["/"]],
  };
  const SUPPLY_LENGTHS = [37, 41, 43, 47], TRIES_TO_PLACE = 40, PLAYS_TO_A_GOAL = 4, MOST_TRIES = 300;

  // Writes a scene on free cells, if it finds room.
  const place = (random, kinds, grid, words, scene) => {
    const [x, y] = random.sample(kinds, 2), rows = scene.map((row) => row.split(" "));
    const spelt = (word) => word.replace(/^[xy?]/, (sign) => ({ x, y })[sign] ?? random.pick(kinds));
    for (let tries = 0; tries < TRIES_TO_PLACE; tries++) {
      const corner = random.pick(grid.all);
      const parts = rows.flatMap((row, dy) => row.map((word, dx) => [grid.step(corner, dx, dy), word]));
      if (parts.some(([at, word]) => at < 0 || words[at] || (word === "R" && grid.y(at) === grid.size - 1))) continue;
      for (const [at, word] of parts) if (word !== ".") words[at] = spelt(word);
      return;
    }
  };

  const drawMap = (random, instance, scenes) => {
    const { kinds } = instance, grid = family.gridOf(instance.columns), words = grid.all.map(() => "");
    for (const scene of scenes.toSorted((a, b) => b.join().length - a.join().length)) place(random, kinds, grid, words, scene);
    const cells = words.map((word) => word ? family.readPiece(word) : family.EMPTY);
    const game = { grid, has: (rule) => instance.rules.includes(rule), state: { cells } };
    for (const at of grid.all.filter((each) => !words[each])) {
      for (const letter of random.shuffle(kinds)) {
        [words[at], cells[at]] = [letter, family.readPiece(letter)];
        if (!family.isMatched(game, at)) break;
      }
    }
    if (grid.all.some((at) => family.isMatched(game, at))) return null;
    const width = Math.max(...words.map((word) => word.length));
    return grid.rows.map((row) => row.map((at) => words[at].padEnd(width)).join(" ").trimEnd());
  };

  const playAtRandom = (random, instance, level) => {
    const game = family.start({ ...instance, levels: [{ ...level, goal: Infinity }] }, 0, () => false), turns = [];
    for (let offered; turns.length < 5 * level.moves && !game.see().message && (offered = game.moves(random)).length;) {
      const input = random.pick(offered);
      if (input[0] !== "click") continue;
      game.click(input[1], input[2], "left");
      turns.push([input]);
    }
    return { turns, score: game.see().numbers.Score };
  };

  const drawLevel = (random, instance, scenes, moves, hasBelt) => {
    const map = drawMap(random, instance, scenes);
    if (!map) return null;
    const level = {
      map,
      supply: Array.from({ length: random.pick(SUPPLY_LENGTHS) }, () => random.pick(instance.kinds)).join(""),
      belt: hasBelt ? { row: random.whole(2, instance.rows - 1), way: random.pick(["left", "right"]) } : null,
      moves,
    };
    const plays = Array.from({ length: PLAYS_TO_A_GOAL }, () => playAtRandom(random, instance, level));
    const { turns, score } = family.best(plays, (play) => play.score);
    if (!score || new Set(level.supply).size < instance.kinds.length) return null;
    return { ...level, goal: score, plays: [turns] };
  };

  // Each rule's scenes go to two levels. The first level is short, so that a short play ends it.
  family.drawLevels = (random, instance, count, moves) => {
    const scenes = Array.from({ length: count }, () => []);
    for (const [index, rule] of random.shuffle(instance.rules.filter((each) => SCENES[each])).entries()) {
      for (const level of [(index + 1) % count, (index + 1 + random.whole(1, count - 1)) % count]) scenes[level].push(...SCENES[rule]);
    }
    return scenes.map((each, index) => {
      const hasBelt = instance.rules.includes("belt") && index % 2 === 1;
      const allowed = index ? random.whole(...moves) : random.whole(3, 4);
      return random.retry(MOST_TRIES, () => drawLevel(random, instance, each, allowed, hasBelt));
    });
  };
}

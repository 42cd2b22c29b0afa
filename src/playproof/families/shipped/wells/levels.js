// Draws the pictures of the pieces, and levels whose heaps have room cut out for the first pieces.
{
  const SHAPES = [
    ["x.", "xx"], ["xx", "xx"], ["...", "xxx", "..."], [".x.", "xxx", "..."], ["x..", "xxx", "..."], ["..x", "xxx", "..."],
    ["xx.", ".xx", "..."], [".xx", "xx.", "..."], ["....", "xxxx", "....", "...."], ["x.x", "xxx", "..."], ["xx.", "xxx", "..."],
  ];
  // The blocks that a rule puts in pieces, and in the heap with which a level begins.
  const IN_PIECES = { stone: "#", bomb: "*", gems: "$", sand: "s", vine: "V" };
  const IN_HEAPS = { stone: "###", bomb: "***", gems: "$$", sand: "ss", vine: "VV", pins: "PP" };

  const signsOf = (table, rules) => Object.keys(table).filter((rule) => rules.includes(rule)).flatMap((rule) => [...table[rule]]);

  family.drawPictures = (random, rules, count) => {
    const specials = random.shuffle(signsOf(IN_PIECES, rules)), plains = random.shuffle([..."abcd"]);
    return random.sample(SHAPES, count).map((shape, number) => {
      const signs = shape.join("").match(/x/g).map(() => plains[number % plains.length]);
      if (specials[number]) signs[random.whole(0, signs.length - 1)] = specials[number];
      return shape.map((row) => row.replaceAll("x", () => signs.pop()));
    });
  };

  // Full rows of plain blocks, in patches of one kind, with other blocks among them.
  const heapOf = (instance, random, height) => {
    const { cells, rowOf, touching } = family.board(instance), signs = cells.map(() => ".");
    const heap = cells.filter((at) => rowOf(at) >= instance.rows - height);
    for (const at of heap) {
      const near = touching[at].map((to) => signs[to]).filter((sign) => sign !== ".");
      signs[at] = random.pick(near.length && random.chance(0.45) ? near : [..."abcd"]);
    }
    const specials = signsOf(IN_HEAPS, instance.rules).filter(() => random.chance(0.7));
    for (const [index, at] of random.sample(heap, specials.length).entries()) signs[at] = specials[index];
    return signs;
  };

  // Empties the cells of a piece that is sunk into the heap, and all above them. Gives the inputs that drop it there.
  const cutRoom = (instance, random, signs, piece, top) => {
    const { turned, cellsOf } = family.board(instance), turns = random.whole(0, 3), inputs = Array(turns).fill("turn");
    for (const _ of inputs) piece = turned(piece, instance.clockwise);
    const [xs, ys] = ["x", "y"].map((axis) => piece.blocks.map((block) => block[axis]));
    const x = random.whole(-Math.min(...xs), instance.width - 1 - Math.max(...xs));
    const y = Math.min(top + random.whole(1, 2), instance.rows - 1) - Math.max(...ys);
    for (const lowest of cellsOf({ ...piece, x, y })) for (let at = lowest; at >= 0; at -= instance.width) signs[at] = ".";
    return [...inputs, ...Array(Math.abs(x - piece.x)).fill(x < piece.x ? "left" : "right"), "drop"];
  };

  const inTurns = (actions) => {
    const taps = actions.map((action) => ["tap", action]);
    return Array.from({ length: Math.ceil(taps.length / 2) }, (_, turn) => taps.slice(2 * turn, 2 * turn + 2));
  };

  family.drawLevel = (instance, random, height) => {
    const { cells, has, rowOf, queueOf } = family.board(instance), { width, rows, pictures } = instance, top = rows - height;
    const numbers = pictures.map((_, index) => index + 1), level = { wind: random.pick(["left", "right"]) };
    if (has("bag")) level.x = random.whole(1, instance.formula.modulus - 1);
    else level.queue = [...random.shuffle(numbers), ...random.shuffle(numbers)];
    const signs = heapOf(instance, random, height), queue = queueOf(level, () => false);
    const opening = [0, 1].slice(0, random.whole(1, 2)).flatMap((place) => cutRoom(instance, random, signs, queue(place), top));
    for (let row = top; row < rows; row++) {
      const inRow = cells.filter((at) => rowOf(at) === row);
      if (inRow.every((at) => signs[at] !== ".")) signs[random.pick(inRow)] = ".";
    }
    const above = random.shuffle(cells.filter((at) => rowOf(at) === top - 1 && signs[at + width] !== "."));
    if (has("beetle") && above.length && random.chance(0.7)) signs[above.pop()] = ">";
    const map = Array.from({ length: rows }, (_, row) => signs.slice(row * width, (row + 1) * width).join(""));
    return { ...level, map, top: map.findIndex((row) => /[^.]/.test(row)), plays: [inTurns(opening), inTurns(Array(rows).fill("drop"))] };
  };
}

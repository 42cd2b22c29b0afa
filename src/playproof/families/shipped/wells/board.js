// The well and its pieces: the kinds of block, where a piece fits, and the order in which pieces come.
//
// A well is a flat list of blocks and nulls. A block is never changed, so copying the list copies the well.
// A piece has the `number` of its picture, the `size` of its box, its `blocks` within the box, and the box's `x` and `y`.
{
  family.KINDS = {
    "a": "block A", "b": "block B", "c": "block C", "d": "block D", "#": "stone", "P": "pin", "*": "bomb", "$": "gem",
    "s": "sand", "V": "vine", "=": "rubble", ">": "beetle",
  };
  const OUTSIDE = -1;

  // Games start many thousands of times in a search, so what depends only on the instance is worked out once.
  const once = (make) => {
    const made = new WeakMap();
    return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
  };

  family.board = once((instance) => {
    const { width, rows, rules, fuse } = instance;
    const cells = [...Array(width * rows).keys()], inForce = new Set(rules), wraps = inForce.has("wrap");
    const has = (rule) => inForce.has(rule);

    const columnOf = (at) => at % width, rowOf = (at) => Math.floor(at / width);
    const cellAt = (x, y) => {
      if (y < 0 || y >= rows) return OUTSIDE;
      if (x >= 0 && x < width) return y * width + x;
      return wraps ? y * width + (x % width + width) % width : OUTSIDE;
    };
    const beside = (at, across, down) => cellAt(columnOf(at) + across, rowOf(at) + down);
    const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]];
    const touching = cells.map((at) => SIDES.map((side) => beside(at, ...side)).filter((to) => to !== OUTSIDE));

    // Adds to a list of cells all that can be reached from them through touching cells, where `joins` allows it.
    const lastSeenIn = cells.map(() => 0); // Kept between calls, since a new list for each would be most of their work.
    let call = 0;
    const spread = (found, joins) => {
      call++;
      for (const at of found) lastSeenIn[at] = call;
      for (const at of found) {
        for (const to of touching[at]) {
          if (lastSeenIn[to] === call || !joins(at, to)) continue;
          lastSeenIn[to] = call;
          found.push(to);
        }
      }
      return found;
    };

    const blockOf = (sign) => sign === "." ? null : { kind: family.KINDS[sign], isPlain: "abcd".includes(sign), fuse, facing: 1 };
    const wellOf = once((level) => [...level.map.join("")].map(blockOf));

    const pictured = instance.pictures.map((picture, number) => {
      const blocks = picture.flatMap((row, y) => [...row].map((sign, x) => ({ x, y, block: blockOf(sign) })));
      return { number, size: picture.length, blocks: blocks.filter(({ block }) => block), x: instance.entry - 1, y: 0 };
    });
    const moved = ({ number, size, blocks, x, y }, across, down) => ({ number, size, blocks, x: x + across, y: y + down });
    const redrawn = ({ number, size, blocks, x, y }, place) =>
      ({ number, size, blocks: blocks.map((each) => place(each, size - 1)), x, y });
    const turned = (piece, clockwise) =>
      redrawn(piece, ({ x, y, block }, last) => clockwise ? { x: last - y, y: x, block } : { x: y, y: last - x, block });
    const flipped = (piece) => redrawn(piece, ({ x, y, block }, last) => ({ x: last - x, y, block }));
    const cellsOf = (piece) => piece.blocks.map(({ x, y }) => cellAt(piece.x + x, piece.y + y));

    const fits = (well, piece, across = 0, down = 0) => {
      for (const { x, y } of piece.blocks) {
        const at = cellAt(piece.x + x + across, piece.y + y + down);
        if (at === OUTSIDE || well[at]) return false;
      }
      return true;
    };

    const dropped = (well, piece) => {
      let down = 0;
      while (fits(well, piece, 0, down + 1)) down++;
      return moved(piece, 0, down);
    };

    // Each way to turn a piece and put it in some column at its present height, with where it would drop to.
    const placings = (well, piece) => {
      const found = [];
      for (let turns = 0; turns < 4; turns++, piece = turned(piece, instance.clockwise)) {
        for (let x = wraps ? 0 : 1 - piece.size; x < width; x++) {
          if (fits(well, piece, x - piece.x)) found.push({ turns, landed: dropped(well, moved(piece, x - piece.x, 0)) });
        }
      }
      return found;
    };

    // Gives a function from a place in the queue, counted from 0, to that piece.
    const queueOf = (level, broken) => {
      if (!has("bag")) return (place) => pictured[level.queue[place % level.queue.length] - 1];
      const { times, plus, modulus } = instance.formula, dealt = [];
      let x = level.x, bag = [];
      return (place) => {
        while (dealt.length <= place) {
          if (!bag.length || dealt.length && broken("bag")) bag = [...pictured];
          x = (times * x + plus) % modulus;
          dealt.push(...bag.splice(x % bag.length, 1));
        }
        return dealt[place];
      };
    };

    return {
      cells, has, columnOf, rowOf, beside, touching, spread, SIDES, blockOf, wellOf,
      pictured, moved, turned, flipped, cellsOf, fits, dropped, placings, queueOf,
    };
  });
}

// The world of a level: its tiles, its bodies, and what lies beside what. A cell is its index, row by row.
{
  const OUTSIDE = -1;
  const SOLID = new Set(["wall", "spring", "left belt", "right belt", "ice", "cracked block", "lit block", "gate", "brick", "cannon"]);

  family.TILES = {
    ".": "air", "#": "wall", "$": "coin", "^": "spikes", "E": "exit", "=": "ledge", "S": "spring", "<": "left belt", ">": "right belt",
    "I": "ice", "%": "cracked block", "A": "lit block", "a": "dim block", "G": "gate", "_": "plate", "O": "portal", "B": "brick",
    "~": "updraft", "F": "flag", "*": "orb", "(": "cannon", ")": "cannon",
  };
  family.BODIES = { "@": "hero", "C": "crate", "K": "keg", "W": "crawler", "V": "bat", "L": "lift" };

  const copyOfBody = (body) => ({
    kind: body.kind,
    at: body.at, // OUTSIDE once it is destroyed.
    way: body.way, // The way that it faces, or that a crate skids.
    rise: body.rise,
    drop: body.drop,
    fuse: body.fuse,
    runner: body.runner && { ...body.runner },
  });

  const newBody = (kind, at, way = null) => {
    // `jumping` says whether its rise comes from a jump. `wish`, `kick` and `tired` count beats down.
    const runner = { jumping: false, stood: false, airJump: true, wish: 0, kick: 0, kickWay: null, slid: null, tired: 0, dashed: false };
    return { kind, at, way, rise: 0, drop: 0, fuse: 0, runner: kind === "hero" || kind === "echo" ? runner : null };
  };

  // A beat works on a copy, so an earlier world can be kept. Tiles are shared, and are replaced whole when one changes.
  const copy = (world) => ({
    tiles: world.tiles,
    bodies: world.bodies.map(copyOfBody),
    cracks: world.cracks.slice(), // A count for each of the level's cracked blocks.
    log: world.log, // The controls that the echo has yet to follow.
    beat: world.beat,
    coins: world.coins,
    lives: world.lives,
    home: world.home, // Where the hero comes back.
    gateCount: world.gateCount,
    gravity: world.gravity, // 1 pulls to the bottom of the screen, and -1 to the top.
    orbCount: world.orbCount,
    hasOrb: world.hasOrb,
    message: world.message,
  });

  family.worldRules = (instance, level, broken) => {
    const { columns, rows } = instance, signs = level.map.join("");
    const rules = new Set(instance.rules), has = (rule) => rules.has(rule), holds = (rule) => has(rule) && !broken(rule);

    const cellsOf = (sign) => {
      const cells = [];
      for (let at = signs.indexOf(sign); at >= 0; at = signs.indexOf(sign, at + 1)) cells.push(at);
      return cells;
    };

    const firstWorld = () => {
      const wayOf = (kind) => kind === "hero" ? "right" : kind === "crawler" || kind === "lift" ? instance.firstWay : null;
      const bodies = Object.entries(family.BODIES).flatMap(([sign, kind]) => cellsOf(sign).map((at) => newBody(kind, at, wayOf(kind))));
      const tiles = signs.split("").map((sign) => family.TILES[sign] ?? "air"), cracks = cellsOf("%").map(() => 0);
      return {
        tiles, bodies, cracks, log: [], beat: 0, coins: 0, lives: instance.lives, home: signs.indexOf("@"),
        gateCount: 0, gravity: 1, orbCount: 0, hasOrb: false, message: "",
      };
    };

    // "up" and "down" follow gravity.
    const beside = (world, at, way) => {
      if (way === "up" || way === "down") {
        const to = at + (way === "down" ? columns : -columns) * world.gravity;
        return to >= 0 && to < columns * rows ? to : OUTSIDE;
      }
      const sign = way === "right" ? 1 : -1, column = at % columns + sign;
      if (column >= 0 && column < columns) return at + sign;
      return holds("wrap") ? at - sign * (columns - 1) : OUTSIDE;
    };
    const depthOf = (world, at) => Math.floor(at / columns) * world.gravity;

    const bodyAt = (world, at) => world.bodies.find((body) => body.at === at);
    const find = (world, kind) => world.bodies.find((body) => body.kind === kind);
    const isSolid = (world, at) => at === OUTSIDE || SOLID.has(world.tiles[at]);
    const tileUnder = (world, body) => {
      const below = beside(world, body.at, "down");
      return below === OUTSIDE ? "wall" : world.tiles[below];
    };
    const wouldStand = (world, at) => {
      const below = beside(world, at, "down");
      return isSolid(world, below) || world.tiles[below] === "ledge" || Boolean(bodyAt(world, below));
    };
    const setTile = (world, at, tile) => {
      if (world.tiles[at] !== tile) world.tiles = world.tiles.with(at, tile);
    };

    const isGone = (body) => body.at === OUTSIDE;
    const isCrate = (body) => body.kind === "crate" || body.kind === "keg";
    const isFoe = (body) => body.kind === "crawler" || body.kind === "bat" || body.kind === "shot";
    const flies = (body) => body.kind === "bat" || body.kind === "shot" || body.kind === "lift";
    const destroy = (world, body) => {
      if (body.kind === "hero") world.lives--;
      world.bodies.splice(world.bodies.indexOf(body), 1);
      body.at = OUTSIDE;
    };

    const inOrder = (world, isWanted) => {
      const sign = instance.orderFrom === "left" ? 1 : -1;
      return world.bodies.filter(isWanted).sort((a, b) => depthOf(world, a.at) - depthOf(world, b.at) || sign * (a.at - b.at));
    };
    const opposite = (way) => way === "left" ? "right" : "left";

    return {
      OUTSIDE, has, holds, copy, newBody, cellsOf, firstWorld, beside, depthOf, bodyAt, find, isSolid, tileUnder, wouldStand, setTile,
      isGone, isCrate, isFoe, flies, destroy, inOrder, opposite,
    };
  };
}

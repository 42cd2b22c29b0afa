// Works out which cells the blasts of a wave hit.
{
  const { WAYS, best } = family;
  const STOPS_BEAMS = ["wall", "crate", "stone"];
  const isStripeOrBomb = (piece) => piece.special && piece.mark !== "S";

  family.isCombination = (game, first, second) => isStripeOrBomb(first) && isStripeOrBomb(second) && game.has("combinations");
  const isPrismAndGem = (first, second) => first.type === "prism" && second.type === "gem";
  family.isPrismSwap = (first, second) => isPrismAndGem(first, second) || isPrismAndGem(second, first);

  const beam = ({ grid, has, broken, state: { cells } }, from, [dx, dy]) => {
    const passed = [];
    for (let at = grid.step(from, dx, dy); at >= 0 && at !== from; at = grid.step(at, dx, dy)) {
      const { type } = cells[at];
      passed.push(at);
      if (STOPS_BEAMS.includes(type) && has("beam-stop") && !broken("beam-stop")) break;
      if (type.endsWith("mirror")) [dx, dy] = (type === "rising mirror") !== broken("mirrors") ? [-dy, -dx] : [dy, dx];
    }
    return passed;
  };
  const beams = (game, from, ways) => ways.flatMap((way) => beam(game, from, WAYS[way]));

  const gemsOf = ({ grid, state }, kind) => grid.all.filter((at) => state.cells[at].kind === kind);

  family.bombArea = ({ grid, instance, broken }, at) =>
    grid.around(at, instance.diamondBombs !== broken("bombs") ? (dx, dy) => dx + dy <= 2 : (dx, dy) => dx <= 1 && dy <= 1);

  const seekerTarget = ({ grid, broken, state }, from) => {
    const crates = grid.all.filter((at) => state.cells[at].type === "crate");
    if (!crates.length) return [];
    const distance = (at) => Math.abs(grid.x(at) - grid.x(from)) + Math.abs(grid.y(at) - grid.y(from));
    return [best(crates, broken("seekers") ? (at) => -distance(at) : distance)];
  };

  const blastOf = (game, at) => {
    const { has, broken, state } = game, { type, mark } = state.cells[at];
    if (type === "prism") {
      const kinds = [...family.GEMS.keys()].map((kind) => gemsOf(game, kind));
      return has("prism-blast") && !broken("prism-blast") ? best(kinds, (gems) => gems.length) : [];
    }
    if (mark === "S") return seekerTarget(game, at);
    if (mark !== "B") return beams(game, at, (mark === "H") !== broken("stripes") ? ["left", "right"] : ["up", "down"]);
    if (has("echoes")) state.echoes = [...state.echoes, at];
    return family.bombArea(game, at);
  };

  // Every cell that a wave hits. `opening` has the blast that the wave begins with, and the cells that must not fire.
  family.findHits = (game, matched, opening) => {
    const hit = new Set([...matched, ...opening.blast]);
    for (const at of hit) { // The loop also reaches the cells that it adds.
      const piece = game.state.cells[at];
      if (!(piece.special || piece.type === "prism") || opening.spent.includes(at)) continue;
      if (piece.special && !matched.includes(at) && game.broken("chain")) continue;
      for (const reached of blastOf(game, at)) hit.add(reached);
    }
    return hit;
  };

  const combinedBlast = (game, [first, second]) => {
    const bombs = [first, second].filter((at) => game.state.cells[at].mark === "B").length;
    const centre = game.broken("combinations") ? first : second;
    if (!bombs) return beams(game, centre, Object.keys(WAYS));
    return game.grid.around(centre, bombs === 1 ? (dx, dy) => dx <= 1 || dy <= 1 : (dx, dy) => dx <= 2 && dy <= 2);
  };

  // Exchanges two pieces, and gives the opening of the first wave.
  family.swap = (game, pair) => {
    const { has, broken, state: { cells } } = game;
    family.exchange(cells, ...pair);
    const pieces = pair.map((at) => cells[at]);
    if (family.isCombination(game, ...pieces)) return { pair, blast: [...pair, ...combinedBlast(game, pair)], spent: pair };
    if (!family.isPrismSwap(...pieces)) return { pair, blast: [], spent: [] };
    const [prism, other] = pieces[0].type === "prism" ? pair : pair.toReversed(), gem = cells[other], gems = gemsOf(game, gem.kind);
    if (isStripeOrBomb(gem) && has("prism-copy") && !broken("prism-copy")) {
      for (const at of gems) if (cells[at].plain) cells[at] = gem;
    }
    return { pair, blast: broken("prism-swap") ? gems : [prism, ...gems], spent: [prism] };
  };
}

// A cascade: waves that remove what is hit, until the board has no match.
{
  const { EMPTY, piece } = family;
  const NO_OPENING = { pair: [], blast: [], spent: [] };

  // What a piece becomes in a wave that hits it, or that has a match next to it.
  const afterWave = ({ has, broken, state }, old, isHit, touches) => {
    if (old.type === "crate") {
      const losses = touches + Number(isHit), left = old.mark - (losses > 1 && broken("crates") ? losses : 1);
      return left > 0 ? piece("crate", String(left)) : EMPTY;
    }
    if (old.type === "slime") {
      if (!isHit && broken("slime")) return old;
      state.slimeRemoved = true;
      return EMPTY;
    }
    if (old.type === "beetle") return has("beetle-sleep") && (isHit || !broken("beetle-sleep")) ? piece("beetle", "Z") : old;
    if (old.type === "stone") return isHit !== broken("stones") ? EMPTY : old;
    if (!isHit) return old;
    if (old.type.endsWith("mirror") && has("mirror-turn") && !broken("mirror-turn")) {
      return piece(old.type === "rising mirror" ? "falling mirror" : "rising mirror");
    }
    if (old.mark === "L" && !broken("locks")) return family.gem(old.kind);
    if (old.mark === "G" && !broken("gravity")) state.down = -state.down;
    return old.type === "gem" || old.type === "prism" ? EMPTY : old;
  };

  const placePrize = ({ instance, broken, state: { cells } }, prize, group, pair) => {
    const emptied = family.cellsOf(group).filter((at) => cells[at] === EMPTY);
    if (!emptied.length) return;
    const usual = emptied.at(instance.prizeAt === "first" ? 0 : -1), swapped = pair.findLast((at) => emptied.includes(at));
    cells[swapped === undefined || broken("prize-place") ? usual : swapped] = prize;
  };

  const pointsFor = ({ instance, has, broken, state }, kinds, number) => {
    const paying = kinds.filter((kind) => kind !== state.tired || broken("tired")).length;
    const factor = number > 1 && has("multiplier") ? number - Number(broken("multiplier")) : 1;
    return (broken("score") ? Math.min(paying, 1) : paying) * instance.worth * factor;
  };

  // Carries out a wave, and gives its points.
  const wave = (game, number, groups, opening) => {
    const { grid, instance, has, broken, state } = game, { cells } = state;
    const matched = family.cellsOf([].concat(...groups)), prizes = groups.map((group) => family.prizeOf(game, group));
    const hit = family.findHits(game, matched, opening), touches = cells.map(() => 0), kinds = [];
    for (const at of matched) for (const neighbour of grid.neighbours[at]) touches[neighbour]++;
    for (const at of grid.all) {
      const old = cells[at], isHit = hit.has(at);
      if (isHit || touches[at]) cells[at] = afterWave(game, old, isHit, touches[at]);
      if (old.type === "gem" && cells[at] === EMPTY) kinds.push(old.kind);
    }
    for (const [index, group] of groups.entries()) if (prizes[index]) placePrize(game, prizes[index], group, opening.pair);
    for (const kind of kinds) state.removed[kind]++;
    if (has("earn-hammer") && kinds.length >= instance.gemsToAHammer) {
      if (kinds.length > instance.gemsToAHammer || !broken("earn-hammer")) state.hammers++;
    }
    return pointsFor(game, kinds, number) + family.settle(game);
  };

  // Gives the points of each wave.
  family.cascade = (game, opening = NO_OPENING) => {
    const points = [];
    while (points.length < game.instance.mostWaves) {
      const groups = family.findGroups(game), start = points.length ? NO_OPENING : opening;
      if (!groups.length && !start.blast.length) break;
      if (points.length && game.broken("cascade")) break;
      points.push(wave(game, points.length + 1, groups, start));
    }
    return points;
  };
}

// How towers choose their targets, and what each sort of shot does.
{
  const { distance, flies, hurt, least } = family;
  const GROUND_ONLY = ["cannon", "ram"];
  // A tower aims at the creep for which its aim gives the lowest value.
  const AIMS = {
    first: (game, _, creep) => family.wayLength(game, creep),
    last: (game, _, creep) => -family.wayLength(game, creep),
    weakest: (_game, _tower, creep) => creep.health,
    strongest: (_game, _tower, creep) => -creep.health,
    nearest: (game, tower, creep) => distance(game, tower.at, creep.at),
  };
  family.AIMS = Object.keys(AIMS);

  family.rangeOf = ({ grid, instance, broken, state }, tower) => {
    const onHill = state.ground[tower.at] === "hill" && !broken("hills");
    const isLit = tower.sort !== "beacon" && state.towers.some((other) => other.sort === "beacon" && grid.rings(other.at, tower.at) === 1);
    return instance.towers[tower.sort].range + Number(onHill) + Number(isLit && !broken("beacons"));
  };

  const isInRange = (game, tower, at) => distance(game, tower.at, at) <= family.rangeOf(game, tower);

  // Whether the line between the centres of two cells goes through the inside of a rock's cell.
  const isBehindRock = ({ grid: { x, y }, rocks }, from, to) => {
    const dx = x(to) - x(from), dy = y(to) - y(from);
    const isBetween = (rock) => (x(rock) - x(from)) * (x(rock) - x(to)) <= 0 && (y(rock) - y(from)) * (y(rock) - y(to)) <= 0;
    const offLine = (rock) => Math.abs(dx * (y(rock) - y(from)) - dy * (x(rock) - x(from)));
    return rocks.some((rock) => isBetween(rock) && 2 * offLine(rock) < Math.abs(dx) + Math.abs(dy));
  };

  const canTarget = (game, tower, creep) => {
    const { grid, has, broken, state } = game;
    if (flies(creep)) return !GROUND_ONLY.includes(tower.sort);
    if (has("sight") && isBehindRock(game, tower.at, creep.at) && !broken("sight")) return false;
    if (creep.sort !== "ghost" || grid.rings(tower.at, creep.at) === 1) return true;
    return state.towers.some((other) => other.sort === "beacon" && isInRange(game, other, creep.at)) || broken("ghosts");
  };

  const targetOf = (game, tower) => {
    const { instance, has, broken, state } = game, range = family.rangeOf(game, tower);
    const choices = state.creeps.filter((creep) => distance(game, tower.at, creep.at) <= range && canTarget(game, tower, creep));
    if (choices.length < 2) return choices[0];
    if (has("lock") && choices.includes(tower.target) && !broken("lock")) return tower.target;
    const sign = broken("target") ? -1 : 1, aim = AIMS[instance.aims[state.aim && !broken("aim") ? 1 : 0]];
    return least(choices, (creep) => sign * aim(game, tower, creep));
  };

  const archer = (game, tower, creep, damage) => {
    const again = creep === tower.target && game.has("focus") && !game.broken("focus");
    tower.focus = again ? Math.min(tower.focus + 1, game.instance.mostFocus) : 0;
    hurt(game, creep, damage + tower.focus);
  };

  const cannon = (game, _, creep, damage) => {
    const { instance, base, has, broken, state } = game;
    let { at } = creep;
    for (let steps = has("lead") ? instance.shellBeats - Number(broken("lead")) : 0; steps > 0; steps--) {
      const [next] = family.bestSteps(game, creep, at);
      if (next !== base) at = next;
    }
    state.shells.push({ at, damage, lands: state.beat + instance.shellBeats });
  };

  const frost = (game, _, creep, damage) => {
    hurt(game, creep, damage);
    if (!game.broken("frost")) creep.chilledUntil = game.state.beat + game.instance.chillBeats;
  };

  const coil = (game, _, target, damage) => {
    const struck = [];
    for (let creep = target; creep && struck.length <= game.instance.jumps;) {
      hurt(game, creep, Math.max(damage - struck.length, 1));
      struck.push(creep);
      const from = game.broken("coils") ? target.at : creep.at, apart = (other) => distance(game, from, other.at);
      creep = least(game.state.creeps.filter((other) => !struck.includes(other) && apart(other) <= 2), apart);
    }
  };

  const venom = ({ instance, broken }, _, creep, damage) => {
    creep.poison = (instance.poisonAdds !== broken("venom") ? creep.poison : 0) + damage;
  };

  const ram = (game, tower, creep, damage) => {
    const { grid, instance, has, broken } = game, dx = grid.x(creep.at) - grid.x(tower.at), dy = grid.y(creep.at) - grid.y(tower.at);
    const sideways = Math.abs(dx) === Math.abs(dy) ? instance.ramsSideways : Math.abs(dx) > Math.abs(dy);
    const to = sideways ? grid.step(creep.at, Math.sign(dx), 0) : grid.step(creep.at, 0, Math.sign(dy));
    hurt(game, creep, damage);
    if (creep.health <= 0) return;
    if (family.isFree(game, to)) {
      if (!broken("rams")) family.enter(game, creep, to);
    } else if (has("crush") && !broken("crush")) {
      for (const each of [creep, family.creepAt(game, to)].filter(Boolean)) hurt(game, each, instance.crushDamage);
    }
  };

  const SHOTS = { archer, cannon, frost, coil, venom, ram };

  const shoot = (game, tower) => {
    const { grid, instance, has, broken, state } = game, { damage, reload } = instance.towers[tower.sort];
    const creep = targetOf(game, tower);
    if (!creep) return;
    if (state.creeps.some((each) => each.sort === "jammer" && grid.rings(each.at, tower.at) === 1) && !broken("jammers")) return;
    const extra = tower.rank > 1 && broken("upgrade") ? 0 : tower.rank - 1;
    SHOTS[tower.sort](game, tower, creep, damage + extra);
    tower.target = creep;
    tower.ready = state.beat + reload + Number(broken("shoot"));
    const removed = family.clear(game);
    if (!removed || !has("veterans")) return;
    tower.wins += removed;
    for (; tower.wins >= instance.winsToARank; tower.wins -= instance.winsToARank) {
      if (tower.rank < instance.topRank && !broken("veterans")) tower.rank++;
    }
  };

  family.fire = (game) => {
    const { instance, state } = game, ready = state.towers.filter((tower) => SHOTS[tower.sort] && tower.ready <= state.beat);
    if (instance.fireOrder === "reading") ready.sort((a, b) => a.at - b.at);
    for (const tower of ready) shoot(game, tower);
  };
}

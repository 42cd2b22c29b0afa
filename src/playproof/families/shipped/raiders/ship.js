// What the player's keys do to the ship and its weapons.
{
  const { distance, IDLE, OPPOSITE, STEPS } = family;

  const steer = (battle, way) => {
    const { ship } = battle, { columns } = battle.instance;
    let x = ship.x + STEPS[way][0];
    if (!battle.isOnBoard({ x, y: ship.y }) && battle.keeps("wrap")) x = (x + columns) % columns;
    if (battle.isFree(x, ship.y) && !(way === "left" && battle.broken("steer"))) ship.x = x;
  };

  const fire = (battle) => {
    const { counters, instance, ship, tally } = battle;
    if (battle.shots.length >= instance.mostShots && !battle.broken("fire")) return;
    if (battle.overheated && (counters.Heat >= instance.heat.limit || !battle.broken("heat"))) return;
    tally.fired++;
    for (const side of tally.spreads ? [0, -1, 1] : [0]) battle.launch("shot", ship.x + side, ship.y - 1, "up");
    if (tally.spreads) tally.spreads--;
    if (battle.has("echo")) battle.echoes.push({ x: ship.x, due: battle.time + instance.echoDelay });
    if (battle.has("heat")) counters.Heat += instance.heat.rise;
    if (counters.Heat >= instance.heat.limit) battle.overheated = true;
  };

  const pulse = (battle) => {
    battle.counters.Pulses--;
    for (const bomb of battle.bombs.filter((each) => distance(each, battle.ship) <= battle.instance.pulse.reach)) {
      Object.assign(bomb, { kind: battle.broken("pulse") ? "bomb" : "shot", way: OPPOSITE[bomb.way] });
    }
  };

  const press = (battle, action) => {
    const { counters, ship } = battle;
    if (action in STEPS) {
      battle.held = [...battle.held, action];
      steer(battle, action);
    }
    if (action === "fire") {
      battle.chargingSince = battle.time;
      fire(battle);
    }
    if (action === "seeker" && counters.Seekers) {
      counters.Seekers--;
      battle.launch("seeker", ship.x, ship.y - 1, "up");
    }
    if (action === "pulse" && counters.Pulses) pulse(battle);
  };

  const release = (battle, action) => {
    const { chargingSince, ship } = battle;
    battle.held = battle.held.filter((each) => each !== action);
    if (action !== "fire" || chargingSince === null) return;
    battle.chargingSince = null;
    if (battle.has("lance") && battle.time - chargingSince >= battle.instance.chargeBeats) battle.launch("lance", ship.x, ship.y - 1, "up");
  };

  const glide = (battle) => {
    if (!battle.held.length || battle.broken("glide")) return IDLE;
    steer(battle, battle.held.at(-1));
  };

  const cooling = (battle) => {
    if (battle.counters.Heat && !--battle.counters.Heat) battle.overheated = false;
    return IDLE;
  };

  const grace = ({ counters }) => {
    if (counters.Grace) counters.Grace--;
    return IDLE;
  };

  family.controls = { press, release };
  family.shipParts = { glide, cooling, grace };
}

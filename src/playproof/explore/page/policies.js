// The ways in which the search plays. Each is a generator, which gives the actions to take before each next scene.
{
  const { nearest, isMoving } = search;
  const NEAR = 6; // Pixels. A player who is so near its target stays.
  const DANGER_SCENES = 4;

  // The search has chance of its own, so that it takes nothing from the game's.
  const chanceFrom = (seed) => {
    const next = () => (search.mix(seed = seed + 0x6d2b79f5 | 0, 1, 2, 3) >>> 0) / 2 ** 32;
    return { next, odds: (share) => next() < share, pick: (items) => items[Math.floor(next() * items.length)] };
  };

  const hold = (what, down) => ["hold", what, down];
  const isSmall = ({ width, height }, { stage }) => width < stage.width / 3 && height < stage.height / 3 && Math.max(width, height) >= 4;

  // Holds just the keys that a heading and the play's habits call for.
  const steering = (plan, chance) => {
    const habits = plan.actions.map((key) => ({ key, rate: plan.reckless && chance.odds(0.7) ? 0 : chance.pick(key === plan.ways.up ? [0, 0.05, 0.15, 0.4] : [0, 0.04, 0.25, 1, 1, "held"]) }));
    const taps = chance.odds(plan.stepwise ? 0.8 : 0.1);
    return (x, y, extra) => {
      const ways = [x < 0 && plan.ways.left, x > 0 && plan.ways.right, y < 0 && plan.ways.up, y > 0 && plan.ways.down].filter(Boolean);
      const tapped = habits.filter(({ key, rate }) => rate === "held" ? chance.odds(0.97) : !search.held.has(key) && chance.odds(rate)).map(({ key }) => key);
      const rare = plan.rare.length && chance.odds(0.02) ? [chance.pick(plan.rare)] : [];
      const afresh = (key) => search.held.has(key) && (taps || (key === plan.ways.up && chance.odds(0.3)));
      const wanted = new Set([...ways.filter((key) => !afresh(key)), ...tapped, ...rare, ...extra ? [extra] : []]);
      search.heading = { x, y };
      return [...[...search.held].filter((key) => !wanted.has(key)).map((key) => hold(key, false)), ...[...wanted].filter((key) => !search.held.has(key)).map((key) => hold(key, true))];
    };
  };

  // The way out of the path of whatever is about to hit the player, if anything is.
  const dodge = ({ player, kinds, scene }, spared) => {
    for (const [look, things] of player ? kinds : []) {
      if (look === spared || things.length > 30) continue;
      for (const thing of things) {
        if (thing.isPlayer || !isMoving(thing) || !isSmall(thing, scene)) continue;
        const speed = { x: thing.speed.x - (player.speed?.x ?? 0) / 2, y: thing.speed.y }, apart = { x: player.x - thing.x, y: player.y - thing.y };
        const time = (apart.x * speed.x + apart.y * speed.y) / (speed.x ** 2 + speed.y ** 2), miss = { x: apart.x - time * speed.x, y: apart.y - time * speed.y };
        const hits = Math.abs(miss.x) < (player.width + thing.width) / 2 + NEAR && Math.abs(miss.y) < (player.height + thing.height) / 2 + NEAR;
        if (time > 0.3 && time < DANGER_SCENES + 2 && hits) return Math.abs(speed.y) > Math.abs(speed.x) ? { x: Math.sign(miss.x) || 1, y: 0 } : { x: search.heading.x, y: -1 };
      }
    }
    return null;
  };

  const chooseTarget = (plan, chance, { kinds, scene }, moving) => {
    const looks = [...kinds].filter(([, things]) => !things.some((thing) => thing.isPlayer) && isSmall(things[0], scene)).map(([look]) => look);
    const prizes = looks.filter((look) => plan.prizes.includes(look)), movers = looks.filter((look) => kinds.get(look).some(isMoving));
    const alone = movers.filter((look) => kinds.get(look).length < 3);
    if (moving) return chance.pick(alone.length && chance.odds(0.7) ? alone : movers);
    return chance.pick(prizes.length && chance.odds(0.8) ? prizes : looks);
  };

  // Goes for the nearest thing of one kind, with the keys or else with the pointer.
  const chase = (moving) =>
    function* (plan, chance, tracker) {
      const steer = steering(plan, chance), wary = !moving && chance.odds(0.6), lead = chance.pick([0, 1, 2]), pointing = plan.points && (!tracker.looks.length || chance.odds(0.3));
      for (let look, stuck = 0, missing = 0;;) {
        if (!tracker.kinds.has(look) && (look === undefined || ++missing > 3)) [look, missing] = [chooseTarget(plan, chance, tracker, moving), 0];
        const { player } = tracker, target = nearest(tracker.kinds.get(look) ?? [], player ?? search.pointer), away = wary && dodge(tracker, plan.prizes.includes(look) ? look : null);
        const aim = target && { x: target.x + lead * (target.speed?.x ?? 0), y: target.y + lead * (target.speed?.y ?? 0) };
        stuck = player && !isMoving(player) && (search.heading.x || search.heading.y) ? stuck + 1 : 0;
        if (pointing && aim) yield [["move_to", aim.x, aim.y], ...steer(0, 0, plan.clicks && !search.held.has("mouse-left") && "mouse-left")];
        else if (away) yield steer(away.x, away.y);
        else if (!player || !aim) yield steer(search.heading.x || chance.pick([-1, 1]), 0);
        else if (stuck > 2 && chance.odds(0.5) && plan.ways.up) {
          const [x, y] = chance.pick([[search.heading.x, -1], [search.heading.x, -1], [-1, 0], [1, 0], [0, 1]]);
          for (let left = chance.pick([2, 4]); left--;) yield steer(x, y);
        } else {
          const way = (axis, size) => Math.abs(aim[axis] - player[axis]) > Math.max(NEAR, player[size] / 3) ? Math.sign(aim[axis] - player[axis]) : 0;
          yield steer(way("x", "width"), way("y", "height"));
        }
      }
    };

  const pointerTargets = (plan, { scene }) => {
    const avoided = ({ x, y }) => plan.avoid.some(([left, top, right, bottom]) => x > left && x < right && y > top && y < bottom);
    const inSight = ({ x, y }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight;
    const things = [...scene.things, ...scene.texts.filter(({ kind }) => kind === "painted")].filter((thing) => isSmall(thing, scene) && inSight(thing) && !avoided(thing));
    return { things, handles: things.filter(({ handle }) => handle), avoided };
  };

  search.policies = {
    *idle() {
      yield [...search.held].map((key) => hold(key, false));
      for (;;) yield [];
    },

    *wander(plan, chance, tracker) {
      const steer = steering(plan, chance), patience = chance.pick([1.5, 3, 6, 14]), wary = !plan.reckless && chance.odds(0.5);
      const lean = chance.odds(0.5) && plan.lean ? plan.lean : { x: chance.pick([-1, 0, 0, 1, 1]), y: chance.pick([-1, 0, 0, 1]) };
      const straight = chance.odds(0.5);
      for (;;) {
        let [x, y] = [lean.x, lean.y].map((way) => way && chance.odds(0.65) ? way : chance.pick([-1, 0, 1]));
        if (straight && x && y) [x, y] = chance.odds(0.5) ? [x, 0] : [0, y];
        const turn = document.pointerLockElement && chance.odds(0.5) ? [["move_by", chance.pick([-200, -60, 60, 200]), 0]] : [];
        do {
          const away = wary && dodge(tracker);
          yield [...turn.splice(0), ...away ? steer(away.x, away.y) : steer(x, y)];
        } while (!chance.odds(1 / patience));
      }
    },

    collect: chase(false),
    follow: chase(true),

    // Clicks things, pairs of neighbours and bare places, and drags one to another.
    *point(plan, chance, tracker) {
      const dragShare = plan.drags ? chance.pick(plan.clicks ? [0.1, 0.5, 0.9] : [1]) : chance.pick([0, 0, 0.1]), rest = chance.pick([0, 0, 2, 6]);
      yield [...search.held].map((key) => hold(key, false));
      for (let last = null;;) {
        const { things, handles, avoided } = pointerTargets(plan, tracker), { stage } = tracker.scene;
        const anywhere = () => ({ x: stage.x + chance.next() * stage.width, y: Math.min(stage.y + chance.next() * stage.height, innerHeight - 2), width: 60, height: 60 });
        const beside = ({ x, y, width, height }) => chance.pick([{ x: x + width, y }, { x: x - width, y }, { x, y: y + height }, { x, y: y - height }].map((at) => ({ ...at, width, height })));
        const any = (among) => among.length && chance.odds(0.85) ? chance.pick(among) : anywhere();
        const from = last && chance.odds(0.25) ? beside(last) : any(handles.length && chance.odds(0.8) ? handles : things);
        const others = things.filter(({ look }) => look !== from.look), to = chance.odds(dragShare) && (chance.odds(0.25) ? beside(from) : any(others));
        last = from;
        if (avoided(from)) yield [];
        else if (plan.touches) yield search.touchActions(from, to);
        else if (to) {
          const strokes = [0.3, 0.7, 1].flatMap((share) => [["move_to", from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share], 1]);
          yield [["move_to", from.x, from.y], 2, hold("mouse-left", true), 2, ...strokes, 1, hold("mouse-left", false)];
        } else yield [["move_to", from.x, from.y], 2, hold("mouse-left", true), 4, hold("mouse-left", false)];
        for (let left = rest; left--;) yield [];
      }
    },
  };

  // As a scenario's `tap` and `swipe` make them.
  search.touchActions = (from, to) => {
    const at = (share) => ["x", "y"].map((axis) => Math.round(Math.round(from[axis]) + (Math.round(to[axis]) - Math.round(from[axis])) * share));
    if (!to) return [["touch", "Start", Math.round(from.x), Math.round(from.y)], 4, ["touch", "End", Math.round(from.x), Math.round(from.y)], 2];
    return [["touch", "Start", ...at(0)], 1, ...[1, 2, 3, 4].flatMap((i) => [["touch", "Move", ...at(i / 4)], 1]), ["touch", "End", ...at(1)], 2];
  };
  search.chanceFrom = chanceFrom;
}

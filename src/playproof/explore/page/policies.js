// The ways in which the search plays. Each is a generator, which gives the actions to take before each next scene.
// A plan's `style` draws its habits, so that a style which has done well can be played again.
{
  const { nearest, isMoving } = search;
  const NEAR = 6; // Pixels. A player who is so near its target stays.
  const DANGER_SCENES = 7, MOST_THREATS = 40;

  // The search has chance of its own, so that it takes nothing from the game's.
  const chanceFrom = (seed) => {
    const next = () => (search.mix(seed = seed + 0x6d2b79f5 | 0, 1, 2, 3) >>> 0) / 2 ** 32;
    return { next, odds: (share) => next() < share, pick: (items) => items[Math.floor(next() * items.length)] };
  };

  const hold = (what, down) => ["hold", what, down];
  const isSmall = ({ width, height }, { stage }) => width < stage.width / 3 && height < stage.height / 3 && Math.max(width, height) >= 4;

  // Holds just the keys that a heading and the play's habits call for.
  const steering = (plan, chance, tracker) => {
    const { style } = plan, rates = (key, index) => key === plan.ways.up ? [0, 0.05, 0.15, 0.4] : index ? [0, 0, 0.04, 0.25, 1, "held"] : [0, 0.1, 0.3, 0.5, 1, "held", "held"];
    const habits = plan.actions.map((key, index) => ({ key, rate: plan.reckless && style.odds(plan.keepsToLine ? 0.85 : 0.4) ? 0 : style.pick(rates(key, index)) }));
    const taps = style.odds(plan.stepwise ? 0.5 : 0.1), wary = plan.reckless || style.odds(plan.policy === "follow" ? 0.2 : 0.75);
    return (wantedX, wantedY, { extra, spared } = {}) => {
      const { x, y } = wary ? safeHeading(plan, tracker, { x: wantedX, y: wantedY }, spared) : { x: wantedX, y: wantedY };
      const ways = [x < 0 && plan.ways.left, x > 0 && plan.ways.right, y < 0 && plan.ways.up, y > 0 && plan.ways.down].filter(Boolean);
      const tapped = habits.filter(({ key, rate }) => rate === "held" ? chance.odds(0.97) : !search.held.has(key) && chance.odds(rate)).map(({ key }) => key);
      const rare = plan.rare.length && chance.odds(0.02) ? [chance.pick(plan.rare)] : [];
      const afresh = (key) => search.held.has(key) && (taps || (key === plan.ways.up && chance.odds(0.3)));
      const wanted = new Set([...ways.filter((key) => !afresh(key)), ...tapped, ...rare, ...extra ? [extra] : []]);
      search.heading = { x, y };
      return [...[...search.held].filter((key) => !wanted.has(key)).map((key) => hold(key, false)), ...[...wanted].filter((key) => !search.held.has(key)).map((key) => hold(key, true))];
    };
  };

  // The heading nearest to the one wanted on which nothing that moves is about to hit the player. For reckless
  // play it is the other way about.
  const safeHeading = (plan, { player, others: kinds, scene }, wanted, spared) => {
    const threats = [];
    for (const [look, things] of player ? kinds : []) {
      if (things.length > MOST_THREATS || (look === spared && !plan.reckless)) continue;
      for (const thing of things) {
        if (!isMoving(thing) || !isSmall(thing, scene) || Math.max(thing.width, thing.height) < 5) continue;
        const closing = (player.x - thing.x) * (thing.speed.x - wanted.x * plan.pace.x) + (player.y - thing.y) * thing.speed.y;
        if (closing > 0 && Math.hypot(player.x - thing.x, player.y - thing.y) < 2 * DANGER_SCENES * (Math.hypot(thing.speed.x, thing.speed.y) + plan.pace.x) + 50) threats.push(thing);
      }
    }
    if (!threats.length) return wanted;
    const { left, right } = scene.stage, horizon = (plan.reckless ? 2 : 1) * DANGER_SCENES;
    const danger = ({ x, y, scenes = horizon }) => {
      let sum = 0;
      for (let time = 0.5; time <= horizon; time += 0.5) {
        const moving = Math.min(time, scenes), across = Math.min(Math.max(player.x + x * plan.pace.x * moving, left + player.width / 2), right - player.width / 2);
        const down = player.y + y * plan.pace.y * moving;
        for (const { x, y, width, height, speed } of threats) {
          const near = Math.abs(x + speed.x * time - across) < (width + player.width) / 2 + NEAR && Math.abs(y + speed.y * time - down) < (height + player.height + Math.abs(speed.y) / 2) / 2 + NEAR;
          if (near) sum += 1 / time;
        }
      }
      return sum;
    };
    if (!plan.reckless && !danger(wanted)) return wanted;
    const ways = [-1, 0, 1], headings = ways.flatMap((x) => (plan.pace.y ? ways : [0]).flatMap((y) => [{ x, y }, { x, y, scenes: 1 }, { x, y, scenes: 3 }, ...plan.reckless ? [2, 4, 6].map((scenes) => ({ x, y, scenes })) : []]));
    const cost = (heading) => (plan.reckless ? -10 : 10) * danger(heading) + Math.abs(heading.x - wanted.x) + (heading.x === search.heading.x ? 0 : 1.1) + (plan.pace.y ? Math.abs(heading.y - wanted.y) : 0);
    const best = headings.map((heading) => ({ ...heading, cost: cost(heading) })).reduce((a, b) => b.cost < a.cost ? b : a);
    if (plan.reckless && !danger(best)) return wanted;
    return plan.pace.y ? best : { x: best.x, y: wanted.y };
  };

  const chooseTarget = (plan, chance, { others: kinds, scene }, moving) => {
    const among = (looks, test) => looks.some(test) ? looks.filter(test) : looks;
    const mostly = (looks, test) => chance.odds(0.85) ? among(looks, test) : looks;
    const moves = (look) => kinds.get(look).some(isMoving), isHazard = (look) => plan.hazards.includes(look);
    const looks = [...kinds.keys()].filter((look) => isSmall(kinds.get(look)[0], scene));
    if (plan.reckless && looks.some(isHazard)) return chance.pick(looks.filter(isHazard));
    if (moving) return chance.pick(mostly(looks.filter((look) => moves(look) && (plan.keepsToLine || !isHazard(look))), (look) => kinds.get(look).length < 3));
    if (looks.some((look) => plan.prizes.includes(look)) && chance.odds(0.85)) return chance.pick(among(looks, (look) => plan.prizes.includes(look)));
    const sizeable = among(looks.filter((look) => plan.keepsToLine || !isHazard(look)), (look) => Math.min(kinds.get(look)[0].width, kinds.get(look)[0].height) >= 9);
    return chance.pick(mostly(sizeable, (look) => moves(look) === plan.keepsToLine));
  };

  // Goes for the nearest thing of one kind, with the keys or else with the pointer.
  const chase = (moving) =>
    function* (plan, chance, tracker) {
      const steer = steering(plan, chance, tracker), lead = plan.style.pick(moving ? [0, 1, 2] : [0, 1, 4, 8]), pointing = plan.points && (!tracker.looks.length || plan.style.odds(0.3));
      const straight = plan.style.odds(0.5);
      for (let look, stuck = 0, missing = 0;;) {
        if (!tracker.others.has(look) && (look === undefined || ++missing > 3)) [look, missing] = [chooseTarget(plan, chance, tracker, moving), 0];
        const { player } = tracker, target = nearest(tracker.others.get(look) ?? [], player ?? search.pointer);
        const aim = target && { x: target.x + lead * (target.speed?.x ?? 0), y: target.y + lead * (target.speed?.y ?? 0) };
        stuck = player && !isMoving(player) && (search.heading.x || search.heading.y) ? stuck + 1 : 0;
        if (pointing && aim) yield [["move_to", aim.x, aim.y], ...steer(0, 0, { extra: plan.clicks && !search.held.has("mouse-left") && "mouse-left" })];
        else if (!player || !aim) yield steer(search.heading.x || chance.pick([-1, 1]), 0);
        else if (stuck > 2 && chance.odds(0.5) && !plan.keepsToLine) {
          const [x, y] = chance.pick([[search.heading.x, -1], [search.heading.x, -1], [-1, 0], [1, 0], [0, 1]]);
          for (let left = chance.pick([2, 4]); left--;) yield steer(x, y);
        } else {
          const way = (axis, size) => Math.abs(aim[axis] - player[axis]) > Math.max(NEAR, player[size] / 3, plan.keepsToLine ? plan.pace[axis] * 0.7 : 0) ? Math.sign(aim[axis] - player[axis]) : 0;
          let [x, y] = [way("x", "width"), way("y", "height")];
          if (plan.keepsToLine) [x, y] = plan.pace.x ? [x, 0] : [0, y];
          else if (straight && x && y) [x, y] = search.heading.y === y || search.heading.x === -x ? [0, y] : [x, 0];
          yield steer(x, y, { spared: plan.keepsToLine && !moving ? null : look });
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
      const { style } = plan, steer = steering(plan, chance, tracker), patience = style.pick([1.5, 3, 6, 14]), straight = style.odds(0.5);
      const lean = style.odds(0.5) && plan.lean ? plan.lean : { x: style.pick([-1, 0, 0, 1, 1]), y: style.pick([-1, 0, 0, 1]) };
      for (;;) {
        let [x, y] = [lean.x, lean.y].map((way) => way && chance.odds(0.65) ? way : chance.pick([-1, 0, 1]));
        if (plan.keepsToLine) [x, y] = plan.pace.x ? [x, 0] : [0, y];
        if (straight && x && y) [x, y] = chance.odds(0.5) ? [x, 0] : [0, y];
        const turn = search.isLocked() && chance.odds(0.5) ? [["move_by", chance.pick([-200, -60, 60, 200]), 0]] : [];
        do yield [...turn.splice(0), ...steer(x, y)];
        while (!chance.odds(1 / patience));
      }
    },

    collect: chase(false),
    follow: chase(true),

    // Clicks things, pairs of neighbours and bare places, and drags one to another.
    *point(plan, chance, tracker) {
      const dragShare = plan.drags ? plan.style.pick(plan.clicks ? [0.1, 0.5, 0.9] : [1]) : plan.style.pick([0, 0, 0.1]), rest = plan.style.pick([0, 0, 2, 6]);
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

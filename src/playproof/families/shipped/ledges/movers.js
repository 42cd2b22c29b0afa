// What each kind of body that is not a runner does by itself in a beat.
family.movers = (instance, broken, worldRules, step) => {
  const { OUTSIDE, holds, beside, depthOf, bodyAt, find, isSolid, tileUnder, wouldStand, isGone, destroy, opposite } = worldRules;
  const BARRED_TO_BATS = ["ledge", "spikes", "portal"];

  const shiesAway = (world, crawler) => {
    const ahead = beside(world, crawler.at, crawler.way), hero = find(world, "hero");
    if (ahead === OUTSIDE || wouldStand(world, ahead)) return false;
    return !(hero && depthOf(world, hero.at) > depthOf(world, crawler.at)) && holds("wary");
  };

  // Searches outwards from the hero, until it reaches a cell beside the bat.
  const wayToHero = (world, bat, hero) => {
    const ways = broken("bats") ? instance.batWays.toReversed() : instance.batWays, seen = new Uint8Array(world.tiles.length);
    const firsts = ways.map((way) => beside(world, bat.at, way));
    for (const body of world.bodies) seen[body.at] = 1;
    for (let length = 1, ring = [hero.at]; length <= instance.batRange; length++) {
      const first = firsts.findIndex((at) => ring.includes(at)), next = [];
      if (first >= 0) return ways[first];
      for (const from of ring) {
        for (const way of ways) {
          const to = beside(world, from, way);
          if (to === OUTSIDE || seen[to]) continue;
          seen[to] = 1;
          if (!isSolid(world, to) && !BARRED_TO_BATS.includes(world.tiles[to])) next.push(to);
        }
      }
      ring = next;
    }
    return null;
  };

  const skid = (world, crate) => {
    if (crate.way && !(tileUnder(world, crate) === "ice" && holds("skid") && step(world, crate, crate.way))) crate.way = null;
  };

  const acts = {
    crate: skid,
    keg: skid,
    crawler(world, crawler) {
      if (world.beat % instance.crawlerPace || !wouldStand(world, crawler.at)) return;
      if (!shiesAway(world, crawler) && step(world, crawler, crawler.way)) return;
      crawler.way = opposite(crawler.way);
      if (broken("crawlers")) step(world, crawler, crawler.way);
    },
    lift(world, lift) {
      if (!step(world, lift, lift.way) && !broken("lifts")) lift.way = opposite(lift.way);
    },
    shot(world, shot) {
      if (!step(world, shot, shot.way)) destroy(world, shot);
    },
    bat(world, bat) {
      const hero = find(world, "hero"), way = hero && world.beat % instance.batPace === 0 && wayToHero(world, bat, hero);
      if (way) step(world, bat, way);
    },
  };

  const cannons = [["(", "left"], [")", "right"]].flatMap(([sign, way]) => worldRules.cellsOf(sign).map((at) => ({ at, way })));

  return (world) => {
    for (const body of worldRules.inOrder(world, (each) => !each.runner)) if (!isGone(body)) acts[body.kind](world, body);
    for (const { at, way } of world.beat % instance.cannonPace ? [] : cannons) {
      const mouth = beside(world, at, way);
      if (isSolid(world, mouth) || bodyAt(world, mouth)) continue;
      const shot = worldRules.newBody("shot", mouth, way);
      world.bodies.push(shot);
      if (broken("cannons")) acts.shot(world, shot);
    }
  };
};

// How pieces move: a walker's step, a move of several pieces at once, what the ground does to them, and sliding.
//
// `ways` is always a Map from pieces to directions.
family.motion = (instance, broken) => {
  const { has, next, isBarred, preferred } = family.board(instance);
  const keeps = (rule) => has(rule) && !broken(rule);

  const tripsOf = (state, ways) => {
    const trips = [];
    for (const [piece, way] of ways) {
      const from = state.pieces.indexOf(piece);
      trips.push({ piece, way, from, to: next(from, way) });
    }
    return trips;
  };

  const usePortals = ({ pieces, fixed: { portals: [one, other] } }) => {
    if (pieces[one] && pieces[other] && instance.portalsSwap === broken("portal-pair")) return;
    if ((pieces[one] ?? pieces[other]).isCrate && broken("portals")) return;
    [pieces[one], pieces[other]] = [pieces[other], pieces[one]];
  };

  // What a piece and the ground do to each other. Gives the direction in which the piece slides on, if it does.
  const land = (state, { piece, way, to }) => {
    const ground = state.ground[to];
    if (piece.kind === "bomb") state.fuses[piece.id] ??= broken("bombs") ? instance.fuse + 1 : instance.fuse;
    if (ground === "pit") {
      state.pieces[to] = null;
      if (piece.isCrate && !broken("pits")) state.ground[to] = "floor";
      return null;
    }
    if (ground === "coin" && piece.kind === "player" && !broken("coins")) {
      state.ground[to] = "floor";
      state.coins++;
    }
    if (ground === "lever" && !broken("lever")) state.thrown = !state.thrown;
    if (ground === "spinner") return (way + (instance.clockwise === broken("spinner") ? 3 : 1)) % 4;
    if (ground === "ice" && !(piece.isCrate && broken("ice"))) return way;
    return piece.kind === "ball" && !broken("ball") ? way : null;
  };

  // Makes trips that are known to be possible, and gives the ways of the pieces that slide on.
  const move = (state, trips) => {
    const { ground, pieces } = state, sliding = new Map();
    for (const { from } of trips) pieces[from] = null;
    for (const { piece, to } of trips) pieces[to] = piece;
    for (const trip of trips) {
      if (ground[trip.from] === "cracked floor" && !pieces[trip.from] && !broken("cracks")) ground[trip.from] = "pit";
      const way = land(state, trip);
      if (way !== null) sliding.set(trip.piece, way);
    }
    if (trips.some(({ to }) => ground[to] === "portal")) usePortals(state);
    return sliding;
  };

  // Of trips that are tried at once, those that succeed.
  const possible = (state, trips) => {
    const yields = (trip, other) => {
      if (other.to === trip.from && other.from === trip.to) return true;
      return other.to === trip.to && !(preferred.indexOf(trip.way) < preferred.indexOf(other.way) && keeps("clash"));
    };
    let going = trips.filter((trip) => !isBarred(state, trip.to) && !trips.some((other) => other !== trip && yields(trip, other)));
    const hasRoom = ({ to }) => !state.pieces[to] || going.some(({ from }) => from === to) && !broken("together");
    while (!going.every(hasRoom)) going = going.filter(hasRoom);
    return going;
  };

  const knocked = (state, trips, ways) => {
    const isStruck = (piece) => piece?.isCrate && piece.kind !== "steel crate" && !ways.has(piece);
    const isAlone = (trip) => trips.every((other) => other === trip || other.to !== trip.to);
    return trips.filter((trip) => isStruck(state.pieces[trip.to]) && isAlone(trip) && keeps("knock"))
      .map(({ to, way }) => [state.pieces[to], way]);
  };

  const slide = (state, ways) => {
    for (let round = 0; round < instance.rounds && ways.size; round++) {
      const trips = tripsOf(state, ways), struck = knocked(state, trips, ways);
      ways = move(state, possible(state, trips));
      for (const [crate, way] of struck) ways.set(crate, way);
    }
  };

  const moveTogether = (state, ways) => slide(state, move(state, possible(state, tripsOf(state, ways))));

  // The cells of the crates that a step would push, or null if they cannot be pushed.
  const loadOf = (state, from, way) => {
    const { pieces } = state, load = new Set(pieces[next(from, way)] ? [next(from, way)] : []);
    let weight = 0;
    for (const at of load) {
      const ahead = next(at, way);
      if (!pieces[at].isCrate || isBarred(state, ahead)) return null;
      weight += pieces[at].kind === "steel crate" && !broken("steel") ? 2 : 1;
      if (pieces[ahead] && ahead !== from) load.add(ahead);
      if (pieces[at].kind !== "glue crate") continue;
      for (const side of preferred) if (pieces[next(at, side)]?.isCrate && !broken("glue")) load.add(next(at, side));
    }
    if (weight > instance.strength || load.size > 1 && broken("chain") || load.size && broken("push")) return null;
    return load;
  };

  const openDoor = (state, at) => {
    state.ground[at] = "floor";
    if (!broken("doors")) state.coins--;
    return true;
  };

  // Says whether the step succeeds. One that fails changes nothing.
  const step = (state, from, way) => {
    const { ground, pieces } = state, to = next(from, way), isPlayer = pieces[from].kind === "player";
    if (isPlayer && ground[to] === "door" && state.coins) return openDoor(state, to);
    if (isBarred(state, to) && !(isPlayer && ground[to] === "wall" && broken("walls"))) return false;
    const load = loadOf(state, from, way), behind = next(from, (way + 2) % 4);
    if (!load) return false;
    if (isPlayer && load.size && has("pushes")) state.pushes += broken("pushes") ? 0 : load.size;
    if (isPlayer && state.grip && pieces[behind]?.isCrate && pieces[behind].kind !== "steel crate" && !broken("pull")) load.add(behind);
    slide(state, move(state, [from, ...load].map((at) => ({ piece: pieces[at], way, from: at, to: next(at, way) }))));
    return true;
  };

  return { keeps, step, slide, moveTogether };
};

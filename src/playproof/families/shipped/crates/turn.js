// One turn: the player's step, and then all that acts by itself.
family.turn = (instance, broken) => {
  const { has, next, isBarred, isClear, distances, preferred, copy, placeOf } = family.board(instance);
  const { keeps, step, slide, moveTogether } = family.motion(instance, broken);
  const ECHOES = { same: [0, 1, 2, 3], opposite: [2, 3, 0, 1], mirrored: [0, 3, 2, 1] };

  const belts = (state) => {
    const ways = new Map();
    for (const [at, way] of state.fixed.belts) {
      const piece = state.pieces[at];
      if (piece && !(piece.isCrate && broken("belts"))) ways.set(piece, state.thrown ? (way + 2) % 4 : way);
    }
    if (ways.size) moveTogether(state, ways);
  };

  const echo = (state) => {
    const at = placeOf(state, "echo");
    if (at < 0) return;
    const way = state.record[broken("echo") ? instance.delay - 1 : instance.delay] ?? null;
    if (way !== null) step(state, at, ECHOES[instance.echoes][way]);
  };

  const patrol = (state) => {
    const at = placeOf(state, "patrol");
    if (at < 0 || step(state, at, state.facing)) return;
    state.facing = (state.facing + (instance.patrolClockwise === broken("patrol") ? 3 : 1)) % 4;
  };

  // The length of the hunter's route to the player once it has taken a step, with all that the step sets off.
  const lengthAfter = (state, at, way) => {
    const after = copy(state);
    step(after, at, way);
    const hunter = placeOf(after, "hunter"), player = placeOf(after, "player");
    if (hunter < 0 || player < 0) return Infinity;
    const lengths = distances(after, player);
    return 1 + Math.min(...preferred.map((side) => lengths[next(hunter, side)] ?? Infinity));
  };

  const hunter = (state) => {
    const at = placeOf(state, "hunter"), player = placeOf(state, "player");
    if (at < 0 || player < 0 || state.turns % instance.pace) return;
    if (preferred.some((way) => next(at, way) === player)) {
      if (!broken("catch")) state.pieces[player] = null;
      return;
    }
    const ways = (broken("hunter") ? preferred.toReversed() : preferred).filter((way) => isClear(state, next(at, way)));
    const plain = keeps("foresight") ? null : distances(state, player);
    const lengths = ways.map((way) => plain ? plain[next(at, way)] : lengthAfter(state, at, way)), least = Math.min(...lengths);
    if (least < Infinity) step(state, at, ways[lengths.indexOf(least)]);
  };

  // Explodes the bombs in these cells at once. Adds to `hits` the directions of the rays that hit each piece.
  const explode = (state, wave, hits) => {
    const { ground, pieces } = state, covered = [...wave], crumbled = [], following = new Set();
    for (const at of wave) pieces[at] = null;
    for (const origin of wave) {
      for (const way of preferred) {
        for (let length = 1, at = next(origin, way); length <= instance.range; length++, at = next(at, way)) {
          if (ground[at] === "brittle wall" && !broken("brittle")) crumbled.push(at);
          if (isBarred(state, at)) break;
          covered.push(at);
          if (!pieces[at]) continue;
          if (pieces[at].kind === "bomb" && keeps("bomb-chain")) following.add(at);
          else if (!broken("blast")) hits.set(pieces[at], [...hits.get(pieces[at]) ?? [], way]);
          break;
        }
      }
    }
    for (const at of crumbled) ground[at] = "floor";
    for (const at of covered) if (ground[at] === "ice" && keeps("thaw")) ground[at] = "floor";
    return [...following];
  };

  const bombs = (state) => {
    const { pieces, fuses } = state, hits = new Map(), ways = new Map();
    if (!fuses.some(Boolean)) return;
    let wave = [];
    for (const [at, piece] of pieces.entries()) if (piece && fuses[piece.id] && !--fuses[piece.id]) wave.push(at);
    while (wave.length) wave = explode(state, wave, hits);
    for (const [piece, rays] of hits) {
      if (rays.length > 1) pieces[pieces.indexOf(piece)] = null;
      else ways.set(piece, rays[0]);
    }
    slide(state, ways);
  };

  const gates = ({ ground, pieces, fixed }) => {
    const isPressed = fixed.plates.some((at) => pieces[at] && !(pieces[at].isCrate && broken("gates")));
    for (const at of fixed.gates) {
      if (!isPressed && pieces[at] && !(pieces[at].kind === "steel crate" && keeps("prop")) && keeps("crush")) pieces[at] = null;
      ground[at] = isPressed || pieces[at] ? "open gate" : "shut gate";
    }
  };

  const PARTS = { belts, echo, patrol, hunter, bombs };

  // Plays a turn in which the player steps, or waits if `way` is null. Says whether there was a turn.
  return (state, way) => {
    const failed = way !== null && !step(state, placeOf(state, "player"), way);
    if (failed && !instance.failedStepIsTurn) return false;
    state.turns++;
    if (has("echo")) state.record = [way, ...state.record.slice(0, instance.delay)]; // The newest entry is the first.
    const backwards = (state.thrown && keeps("lever-order")) !== (has("order") && broken("order"));
    for (const part of backwards ? instance.parts.toReversed() : instance.parts) PARTS[part](state);
    gates(state);
    return true;
  };
};

// Follows the player's camera from frame to frame, through the matrices of the world's draws.
//
// Each matrix uniform is a channel. A draw shows the camera as seen from one object, so the objects vote on how it moved.
// The channel that really holds the camera is the one that keeps changing, since most of a world stands still.
{
  const { dot, multiply, view, isBareProjection } = probe.matrices;
  const SAME_PLACE = 0.002, AT_THE_EYE = 0.05, NEAR_THE_ORIGIN = 3;
  const VOTERS = 40;
  const channels = new Map();
  const position = [0, 0, 0];
  let origin = null;

  const near = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]) < SAME_PLACE;
  const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
  const aligned = (a, b) => near(a.forward, b.forward) && near(a.right, b.right);

  // Groups the items that are the same, and gives the group with the most weight.
  const winner = (items, same) => {
    const groups = [];
    for (const item of items) {
      const group = groups.find((other) => same(other.items[0], item));
      if (group) {
        group.items.push(item);
        group.weight += item.weight;
      } else if (groups.length < 2 * VOTERS) groups.push({ items: [item], weight: item.weight });
    }
    return groups.reduce((best, group) => group.weight > best.weight ? group : best, groups[0]);
  };

  // A view matrix puts the eye at the origin. Beside a projection that has it multiplied in already, it would count twice.
  const isViewOf = ({ eye, forward }, m) =>
    Math.abs(dot([m[2], m[6], m[10]], forward)) > 0.9999 &&
    [0, 1, 2].every((i) => Math.abs(dot([m[i], m[4 + i], m[8 + i]], eye) + m[12 + i]) < AT_THE_EYE);

  const sightingsByChannel = (draws) => {
    const found = new Map();
    const views = new Map(); // Most draws share their matrices.
    for (const { matrices, object, weight } of draws) {
      const projection = matrices.find((each) => each.perspective && isBareProjection(each.m)) ?? matrices.find((each) => each.perspective);
      if (!projection) continue;
      if (!views.has(projection)) views.set(projection, view(projection.m));
      const combined = !isBareProjection(projection.m) && views.get(projection);
      for (const matrix of matrices) {
        if (combined && !matrix.perspective && isViewOf(combined, matrix.m)) continue;
        if (!views.has(matrix)) views.set(matrix, view(matrix.perspective ? matrix.m : multiply(projection.m, matrix.m)));
        const seen = views.get(matrix);
        if (!seen) continue;
        if (!found.has(matrix.name)) found.set(matrix.name, []);
        const { eye, right, up, forward, halfWidth, halfHeight, a, b } = seen; // Spreading it is several times as slow.
        found.get(matrix.name).push({ eye, right, up, forward, halfWidth, halfHeight, a, b, object, weight });
      }
    }
    return found;
  };

  // A view matrix is the same for every object.
  const shared = (all) => all.length > 1 && all.every((sighting) => sighting.eye === all[0].eye);

  // Objects that share a mesh cannot be told apart, so each is paired with the nearest of its kind in the last frame.
  const movement = (before, after) => {
    const earlier = Map.groupBy(before, (sighting) => sighting.object);
    const stride = Math.ceil(after.length / VOTERS);
    const votes = [];
    for (let i = 0; i < after.length; i += stride) {
      let shift = null;
      for (const other of earlier.get(after[i].object) ?? []) {
        const candidate = minus(after[i].eye, other.eye);
        if (!shift || dot(candidate, candidate) < dot(shift, shift)) shift = candidate;
      }
      if (shift) votes.push({ shift, weight: after[i].weight });
    }
    // A view matrix needs no object to outlast the frame.
    if (!votes.length && shared(before) && shared(after)) return minus(after[0].eye, before[0].eye);
    return winner(votes, (a, b) => near(a.shift, b.shift))?.items[0].shift ?? [0, 0, 0];
  };

  const update = (name, sightings) => {
    const { items, weight } = winner(sightings.sort((a, b) => b.weight - a.weight), aligned);
    const last = channels.get(name) ?? { items, turns: 0, moves: 0 };
    const shift = movement(last.items, items);
    const channel = {
      items,
      weight,
      shift,
      turns: last.turns + !aligned(last.items[0], items[0]),
      moves: last.moves + !near(shift, [0, 0, 0]),
      // Before anything has moved, a camera is likelier than an identity.
      prior: (Math.abs(items[0].forward[2]) < 0.9999) + !near(items[0].eye, [0, 0, 0]) + /view|cam/i.test(name),
    };
    channels.set(name, channel);
    return channel;
  };

  // Takes the draws of a frame's main pass, and gives the camera, or null.
  probe.followCamera = (draws) => {
    const seen = [...sightingsByChannel(draws)].map(([name, sightings]) => update(name, sightings));
    const heaviest = Math.max(...seen.map((channel) => channel.weight));
    const world = seen.filter((channel) => channel.weight >= heaviest / 3);
    if (!world.length) return null;
    const best = (score) => world.reduce((a, b) => score(b) > score(a) ? b : a);
    const facing = best((channel) => 4 * channel.turns + channel.moves / 1000 + channel.prior);
    // Drifting clouds or a rising sea can outvote the land, but not a view matrix. Some engines keep that near the origin,
    // and move the world.
    const isView = ({ turns, items }) => turns && shared(items) && aligned(items[0], facing.items[0]) && Math.hypot(...items[0].eye) > NEAR_THE_ORIGIN;
    const moving = world.find(isView) ?? (facing.moves ? facing : best((channel) => channel.moves));
    origin ??= facing.items[0].eye;
    for (let i = 0; i < 3; i++) position[i] += moving.shift[i];
    return { ...facing.items[0], eye: position.map((value, i) => value + origin[i]) };
  };
}

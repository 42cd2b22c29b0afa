// Follows the things from one scene to the next: where the player is, how far the view has scrolled, and what has vanished.
{
  const FARTHEST = 160; // Pixels that a thing moves between two scenes, at most.
  const SAMPLED = 3, MOST_PARTS = 4, MOST_ALIKE = 80, AGREE = 1.5;
  const SETTLED_SCENES = 4; // Shots and sparks come and go faster than this.
  const EDGE = 0.06; // The share of the stage at each side, across which things leave it without vanishing.

  const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2); // Math.hypot is too slow for this inner loop.
  search.isMoving = ({ speed }) => speed && Math.hypot(speed.x, speed.y) > 1;
  const nearest = search.nearest = (things, to) => {
    let best = null, least = Infinity;
    for (const thing of things) {
      const apart = distance(thing, to);
      if (!best || apart < least) [best, least] = [thing, apart];
    }
    return best;
  };

  // The step that most kinds of thing have taken together. Equal tiles allow several, and the player's keys choose.
  const scrollOf = (kinds, before, expected) => {
    const votes = [];
    for (const [look, things] of kinds) {
      const earlier = before.get(look);
      if (!earlier || things.length > 10 * MOST_ALIKE || things.some((thing) => thing.isPlayer)) continue;
      const sample = things.length > SAMPLED ? [1, 2, 3].map((i) => things[Math.floor(i * things.length / 4)]) : things;
      const stepsOf = (thing) => earlier.filter((old) => distance(old, thing) < FARTHEST && Math.abs(old.width - thing.width) < 1).map((old) => ({ x: thing.x - old.x, y: thing.y - old.y }));
      const [first, ...others] = sample.map(stepsOf), shared = first.filter((step) => others.every((steps) => steps.some((other) => distance(step, other) < AGREE)));
      if (shared.some(({ x, y }) => Math.hypot(x, y) < 0.3)) continue;
      for (const step of shared) {
        const weight = things.length > 5 || things[0].width > FARTHEST ? 2 : 1, vote = votes.find((each) => distance(each, step) < AGREE);
        if (vote) vote.weight += weight;
        else votes.push({ ...step, weight: weight - distance(step, expected) / 1000 });
      }
    }
    const best = votes.reduce((a, b) => b.weight > a.weight ? b : a, { x: 0, y: 0, weight: 1.5 });
    return { x: best.x, y: best.y };
  };

  search.Tracker = class Tracker {
    kinds = new Map();
    player = null;
    vanished = [];
    #lastSeen = null;
    #steady = new Map();
    #collisions = 0;
    #touching = true;

    // `looks` are those of the player, who begins at `home` and was `last` seen elsewhere. `view` is how far the view has scrolled so far.
    constructor({ looks, home, last, view }) {
      const pointOf = (pair) => pair && { x: pair[0], y: pair[1] };
      Object.assign(this, { looks, home: pointOf(home), view: pointOf(view) });
      this.#lastSeen = pointOf(last);
    }

    // `heading` is the way that the player is being sent.
    follow(scene, heading) {
      const before = this.kinds, { stage, pose } = scene;
      this.scene = scene;
      this.kinds = Map.groupBy(scene.things.filter(({ width, height }) => width < stage.width * 0.95 && height < stage.height * 0.95), ({ look }) => look);
      const like = this.looks.map((look) => this.kinds.get(look)).find(Boolean);
      this.player = like ? nearest(like, this.#lastSeen ?? like[0]) : null;
      // Other things may be drawn like the player, and one of them is nearest while the player blinks.
      if (like?.length > MOST_PARTS && this.home && ![this.#lastSeen ?? this.home, this.home].some((place) => distance(this.player, place) < FARTHEST / 2)) this.player = null;
      const sentHome = this.player && this.home && distance(this.player, this.#lastSeen ?? this.player) > FARTHEST && distance(this.player, this.home) < FARTHEST / 2;
      if (this.player) this.#lastSeen = Object.assign(this.player, { isPlayer: true });
      // A kind with few things is the player's own.
      this.others = new Map([...this.kinds].map(([look, things]) => [look, things.filter((thing) => !thing.isPlayer)]).filter(([look, things]) => !this.looks.includes(look) || things.length > MOST_PARTS));
      const step = scrollOf(this.kinds, before, { x: -40 * heading.x, y: 0 });
      this.view = pose ? { x: pose[0] * 20, y: pose[2] * 20 } : { x: this.view.x - step.x, y: this.view.y - step.y };
      if (sentHome) this.view = { x: 0, y: 0 };
      for (const [look, earlier] of before) {
        const things = this.kinds.get(look) ?? [], steady = this.#steady.get(look) ?? 0;
        if (things.length <= MOST_ALIKE) this.#findSpeeds(things, earlier, step);
        if (things.length < earlier.length && steady >= SETTLED_SCENES && (earlier.length > MOST_PARTS || !this.looks.includes(look))) this.#noteVanished(things, earlier, step);
        this.#steady.set(look, things.length <= earlier.length && things.length ? steady + 1 : 0);
      }
      const touching = Boolean(this.player) && scene.things.some((thing) => this.#runsInto(thing));
      if (touching && !this.#touching) this.#collisions++;
      this.#touching = touching;
    }

    // The look of the thing that the player is all but touching, if there is one.
    beside() {
      const { player } = this, things = player ? [...this.others.values()].flat().filter(({ width, height }) => Math.min(width, height) >= 9 && Math.max(width, height) < 4 * Math.max(player.width, player.height)) : [];
      const thing = nearest(things, player), reach = thing && (Math.max(thing.width, thing.height) + Math.max(player.width, player.height)) / 2;
      return thing && distance(thing, player) < reach + 40 ? thing.look : null;
    }

    takeCollisions() {
      const count = this.#collisions;
      this.#collisions = 0;
      return count;
    }

    looksNow() {
      const looks = [...this.kinds.keys()];
      return { looks, movers: looks.filter((look) => this.kinds.get(look).some(search.isMoving)) };
    }

    // Whether the player is deep in a thing of about its size that has been there for a while, and goes its own way.
    #runsInto(thing) {
      const { player } = this, size = Math.min(thing.width, thing.height) / Math.max(player.width, player.height);
      if (!search.isMoving(thing) || this.looks.includes(thing.look) || size < 0.4 || size > 6 || this.#steady.get(thing.look) < SETTLED_SCENES) return false;
      const inside = Math.abs(thing.x - player.x) < (thing.width + player.width) / 3 && Math.abs(thing.y - player.y) < (thing.height + player.height) / 3;
      return inside && distance(thing.speed, player.speed ?? { x: 0, y: 0 }) > 2;
    }

    #findSpeeds(things, earlier, step) {
      things.forEach((thing, i) => {
        const moved = { x: thing.x - step.x, y: thing.y - step.y };
        const old = things.length === earlier.length && distance(earlier[i], moved) < FARTHEST / 2 ? earlier[i] : nearest(earlier, moved);
        if (distance(old, moved) < FARTHEST) thing.speed = { x: moved.x - old.x, y: moved.y - old.y };
      });
    }

    #noteVanished(things, earlier, step) {
      if (earlier.length - things.length > 2 || earlier.length > 3 * MOST_ALIKE) return;
      const { x: left, y: top, width, height } = this.scene.stage, apart = (old) => things.length ? distance(old, nearest(things, old)) : 0;
      const old = earlier.map((thing) => ({ ...thing, x: thing.x + step.x, y: thing.y + step.y })).reduce((a, b) => apart(b) > apart(a) ? b : a);
      const inside = Math.abs(old.x - left - width / 2) < width * (0.5 - EDGE) && Math.abs(old.y - top - height / 2) < height * (0.5 - EDGE);
      if (!inside || Math.min(old.width, old.height) < 8) return;
      const { player } = this, still = old.speed && Math.hypot(old.speed.x, old.speed.y) < 3;
      const touched = Boolean(player && still) && distance(player, old) < Math.max(player.width, player.height) + Math.max(old.width, old.height) / 2;
      this.vanished.push({ frame: search.frame, look: old.look, remaining: things.length, touched });
    }
  };
}

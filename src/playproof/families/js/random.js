// The seeded chance that a family draws its instances with, and that the oracle plays with.
{
  // Any two of these colours differ by 64 or more in red, green or blue, so a picture tells them apart.
  const SHADES = ["20", "60", "a0", "e0"];
  const COLOURS = SHADES.flatMap((red) => SHADES.flatMap((green) => SHADES.map((blue) => `#${red}${green}${blue}`)));
  const DARK = "#202020";
  const ARROWS = [["up", "left", "down", "right"], [..."wasd"], [..."ijkl"], [..."tfgh"]];
  const KEYS = [..."bcemnopqruvxyz", "space", "enter"];

  const apart = (a, b) => [1, 3, 5].reduce((sum, at) => sum + (parseInt(a.substr(at, 2), 16) - parseInt(b.substr(at, 2), 16)) ** 2, 0);

  // The first thing that `draw` gives, or null if it gives nothing in so many tries.
  const retry = (tries, draw) => {
    for (let left = tries; left > 0; left--) {
      const drawn = draw();
      if (drawn) return drawn;
    }
    return null;
  };

  // `words` are four whole numbers of 32 bits. The generator is xoshiro128**.
  kit.random = (words) => {
    let [a, b, c, d] = words;
    const turned = (word, bits) => word << bits | word >>> 32 - bits;
    const next = () => {
      const result = Math.imul(turned(Math.imul(b, 5), 7), 9), shifted = b << 9;
      c ^= a;
      d ^= b;
      b ^= c;
      a ^= d;
      c ^= shifted;
      d = turned(d, 11);
      return (result >>> 0) / 2 ** 32;
    };
    const whole = (least, most) => least + Math.floor(next() * (most - least + 1));
    const pick = (list) => list[whole(0, list.length - 1)];
    const shuffle = (list) => list.map((each) => [next(), each]).sort((x, y) => x[0] - y[0]).map(([, each]) => each);
    const sample = (list, count) => shuffle(list).slice(0, count);

    // The first thing is the background, and is dark. Each of the others is unlike those before it.
    const colours = (things) => {
      const taken = [DARK];
      while (taken.length < things.length) {
        const nearest = (colour) => Math.min(...taken.map((each) => apart(each, colour)));
        const offered = sample(COLOURS.filter((colour) => !taken.includes(colour)), 12);
        taken.push(offered.reduce((best, colour) => nearest(colour) > nearest(best) ? colour : best));
      }
      return Object.fromEntries(things.map((thing, index) => [thing, taken[index]]));
    };

    // The actions `up`, `left`, `down` and `right` get keys that lie together as the arrows do.
    const keys = (actions) => {
      const arrows = pick(ARROWS), others = shuffle(KEYS);
      return Object.fromEntries(actions.map((action) => [action, arrows[ARROWS[0].indexOf(action)] ?? others.pop()]));
    };

    // Adds the twists of the pool in a random order, each with all that it needs, unless that makes too many rules.
    const rules = ({ always, pool, needs, most }) => {
      const withNeeds = (list) => {
        const all = new Set(list);
        for (const rule of all) for (const need of needs[rule] ?? []) all.add(need);
        return [...all];
      };
      let chosen = withNeeds(always);
      for (const twist of shuffle(pool)) {
        const more = withNeeds([...chosen, twist]);
        if (more.length <= most) chosen = more;
      }
      return chosen;
    };

    return { next, whole, pick, shuffle, sample, chance: (share) => next() < share, colours, keys, rules, retry };
  };
}

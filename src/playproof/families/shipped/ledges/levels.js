// Builds levels of two storeys from scenes. The hero starts on one storey, and a shaft leads to the exit on the other.
{
  const SCENE_SIZE = 5, COINS = 7, TRIES = 12;
  const MIRRORED = { "<": ">", ">": "<", "(": ")", ")": "(" };
  const OPTIONAL = { c: ["crates", "C", "."], w: ["crawlers", "W", "."], b: ["bricks", "B", "#"] };
  const SHAFT = ["..", "..", "..", "..", "..", ".=", "..", "=.", "..", "##"];

  const mirrored = (rows) => rows.map((row) => [...row].reverse().map((sign) => MIRRORED[sign] ?? sign).join(""));

  const rowsOf = (random, rules, scene) => {
    const settled = (sign) => {
      if (sign === "?") return random.pick(["#", "."]);
      const [rule, present, absent] = OPTIONAL[sign];
      return rules.includes(rule) && random.chance(0.75) ? present : absent;
    };
    const air = new Array(SCENE_SIZE - scene.rows.length).fill(".".repeat(SCENE_SIZE));
    const rows = [...air, ...scene.rows.map((row) => row.replace(/[?cwb]/g, settled))];
    return random.chance(0.5) ? mirrored(rows) : rows;
  };

  // `near` are the scenes of the hero's storey, and `far` those of the exit's.
  const drawMap = (random, { rules, columns }, near, far) => {
    const storey = (end, scenes) => {
      const parts = scenes.map((scene) => rowsOf(random, rules, scene));
      return [...`...${end}#`].map((sign, row) => sign + parts.map((part) => part[row]).join(""));
    };
    const storeys = [storey("@", near), storey("E", far)], tread = rules.includes("ledges") ? "=" : "#";
    if (random.chance(0.5)) storeys.reverse();
    const signs = storeys.flat().flatMap((row, y) => [...row, ...SHAFT[y].replace("=", tread)]);
    const air = () => [...signs.keys()].filter((at) => signs[at] === "." && Math.floor(at / columns) % SCENE_SIZE % 4 > 0);
    const storeyOf = (at) => Math.floor(at / columns / SCENE_SIZE), portal = signs.indexOf("O");
    if (portal >= 0) signs[random.pick(air().filter((at) => storeyOf(at) !== storeyOf(portal)))] = "O";
    for (const at of random.sample(air(), COINS)) signs[at] = "$";
    const map = SHAFT.map((_, row) => signs.slice(row * columns, (row + 1) * columns).join(""));
    return random.chance(0.5) ? mirrored(map) : map;
  };

  // Every scene of the game is on the hero's storey in some level, where a short play can reach it.
  family.drawLevels = (random, instance, count) => {
    const width = Math.floor(instance.columns / SCENE_SIZE);
    const scenes = random.shuffle(family.SCENES.filter((scene) => scene.rules.every((rule) => instance.rules.includes(rule))));
    const levels = [];
    for (let tries = 0; levels.length < count; tries++) {
      if (tries === TRIES * count) return null;
      const own = scenes.filter((_, place) => place % count === levels.length);
      const all = [...own, ...random.shuffle(scenes.filter((scene) => !own.includes(scene)))];
      const far = Array.from({ length: width }, (_, place) => all[width + place] ?? family.SCENES[0]);
      const map = drawMap(random, instance, random.shuffle(all.slice(0, width)), far);
      const level = { map, toll: random.whole(2, 3), hasEcho: instance.rules.includes("echo") && levels.length % 3 === 2 };
      const win = family.playTo(instance, level, "You win");
      if (!win) continue;
      const loss = levels.filter((each) => each.plays.length > 1).length < 2 && family.playTo(instance, level, "Game over");
      levels.push({ ...level, plays: loss ? [win, loss] : [win] });
    }
    return levels;
  };
}

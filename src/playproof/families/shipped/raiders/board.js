// The state of a battle in play, and what can be asked about its cells.
{
  // What each sign of a map stands for.
  family.SIGNS = {
    bodies: { "@": "ship", "#": "shield" },
    raiders: { o: "scout", T: "tank", V: "diver", X: "mine", S: "splitter", D: "dodger", M: "medic", G: "guard", R: "reflector" },
    fixtures: { "/": "rising mirror", "\\": "falling mirror", "*": "prism" },
  };
  family.STEPS = { up: [0, -1], left: [-1, 0], down: [0, 1], right: [1, 0] };
  family.OPPOSITE = { up: "down", left: "right", down: "up", right: "left" };
  // What a part of a beat may return when it has moved and added nothing, so that there are no new hits to look for.
  family.IDLE = Symbol("idle");
  family.distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  family.together = (a, b) => a.x === b.x && a.y === b.y;

  // Columns and rows are counted from 0. Every list has its oldest first.
  family.Battle = class {
    constructor(instance, level, broken) {
      this.instance = instance;
      this.level = level;
      this.rules = new Set(instance.rules);
      this.broken = broken;
      this.bodies = [];
      this.missiles = [];
      this.capsules = [];
      this.sparks = [];
      this.fixtures = [];
      this.shieldCells = [];
      this.echoes = [];
      this.destroyed = []; // The kinds of the raiders that were destroyed.
      this.held = []; // The steering keys that are down.
      this.counters = {
        Score: 0, Lives: level.lives, Heat: 0, Streak: 0, Grace: 0, Warning: 0, Seekers: instance.seekers, Pulses: instance.pulse.stock,
      };
      this.tally = { births: 0, march: 0, drops: 0, listedDrops: 0, fired: 0, spreads: 0, gusts: 0 };
      this.time = 0;
      this.heading = level.heading;
      this.chargingSince = null;
      this.overheated = false;
      this.frozenUntil = 0;
      this.lastWave = !this.has("waves");
      this.message = "";
      this.add("ship", level.map.at(-1).indexOf("@"), instance.rows - 1);
      level.map.forEach((row, y) => [...row].forEach((sign, x) => this.place(sign, x, y)));
    }

    place(sign, x, y) {
      const { raiders, fixtures } = family.SIGNS;
      if (sign in raiders) this.add(raiders[sign], x, y);
      if (sign in fixtures) this.fixtures.push({ kind: fixtures[sign], x, y });
      if (sign === "#") {
        this.add("shield", x, y);
        this.shieldCells.push({ x, y });
      }
    }

    // All else is replaced and never changed, so a copy can share it.
    copy() {
      const copy = Object.assign(Object.create(family.Battle.prototype), this);
      for (const list of ["bodies", "missiles", "capsules", "sparks", "fixtures", "echoes"]) {
        copy[list] = this[list].map((each) => ({ ...each }));
      }
      copy.counters = { ...this.counters };
      copy.tally = { ...this.tally };
      return copy;
    }

    has(rule) {
      return this.rules.has(rule);
    }

    // Whether a rule is in force and has no fault planted in it.
    keeps(rule) {
      return this.has(rule) && !this.broken(rule);
    }

    get ship() {
      return this.bodies[0];
    }

    get raiders() {
      return this.bodies.filter((body) => body.isRaider);
    }

    // A raider has a `home` while it dives.
    get formation() {
      return this.bodies.filter((body) => body.isRaider && !body.home);
    }

    get shots() {
      return this.missiles.filter((missile) => missile.kind !== "bomb");
    }

    get bombs() {
      return this.missiles.filter((missile) => missile.kind === "bomb");
    }

    add(kind, x, y, strength = this.instance.strength[kind] ?? 1) {
      const isRaider = !["ship", "shield", "saucer"].includes(kind);
      this.bodies.push({ id: this.tally.births++, kind, x, y, strength, isRaider, home: null, restsUntil: 0 });
    }

    launch(kind, x, y, way, isHalf = false) {
      if (this.isOnBoard({ x, y })) this.missiles.push({ kind, x, y, way, isHalf, struck: [] });
    }

    remove(list, thing) {
      this[list] = this[list].filter((each) => each !== thing);
    }

    isOnBoard({ x, y }) {
      return x >= 0 && y >= 0 && x < this.instance.columns && y < this.instance.rows;
    }

    bodyAt(x, y) {
      for (const body of this.bodies) if (body.x === x && body.y === y) return body;
    }

    isFree(x, y) {
      return this.isOnBoard({ x, y }) && !this.bodyAt(x, y);
    }
  };
}

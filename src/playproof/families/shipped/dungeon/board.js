// The state of a dungeon in play, and what can be asked about its cells.
{
  // What each sign of a map stands for. Items and bodies lie on floor.
  family.SIGNS = {
    ground: {
      ".": "floor", "#": "wall", ">": "stairs", "+": "door", "^": "spikes", "_": "ice", "O": "pit", "*": "portal",
      "=": "plate", "|": "shut gate", "~": "stream", "/": "lever", "%": "cracked wall", ",": "grass",
    },
    items: { "$": "gold", "!": "potion", "k": "key" },
    monsters: { g: "goblin", a: "archer", b: "bull", s: "slime", z: "skeleton", v: "bat", t: "troll" },
    objects: { c: "crate", q: "keg", e: "shade" },
  };
  family.WAYS = ["up", "left", "down", "right"];
  family.OPPOSITE = { up: "down", left: "right", down: "up", right: "left" };
  const SOLID = new Set(["wall", "door", "shut gate", "lever", "cracked wall"]);
  const OUTSIDE = -1;

  // A cell is an index into the board, row by row.
  family.Dungeon = class {
    constructor(instance, level, broken) {
      const { ground, items, monsters, objects } = family.SIGNS, signs = [...level.map.join("")];
      this.instance = instance;
      this.rules = new Set(instance.rules);
      this.broken = broken;
      this.ground = signs.map((sign) => ground[sign] ?? "floor");
      this.items = signs.map((sign) => sign in items ? { kind: items[sign] } : null);
      this.bodies = []; // Oldest first.
      this.births = 0;
      this.counters = { Turns: 0, Gold: 0, Keys: 0, Bombs: instance.bomb.stock, Poison: 0 };
      this.order = instance.order;
      this.facing = instance.facing;
      this.strikes = 0; // In how many turns running the hero has struck.
      this.actions = []; // Those of the hero's last few turns, the latest first.
      this.message = "";
      this.add("hero", signs.indexOf("@"), level.health);
      for (const [at, sign] of signs.entries()) {
        if (sign in objects) this.add(objects[sign], at);
        if (sign in monsters) this.add(monsters[sign], at, instance.health[monsters[sign]]).asleep = sign === "g" && this.has("sleep");
      }
    }

    // Items, `order` and `actions` are replaced and never changed, so a copy can share them.
    copy() {
      const copy = Object.assign(Object.create(family.Dungeon.prototype), this);
      copy.ground = this.ground.slice();
      copy.items = this.items.slice();
      copy.bodies = this.bodies.map((body) => ({ ...body }));
      copy.counters = { ...this.counters };
      return copy;
    }

    has(rule) {
      return this.rules.has(rule);
    }

    // Whether a rule is in force and has no fault planted in it.
    keeps(rule) {
      return this.has(rule) && !this.broken(rule);
    }

    get hero() {
      return this.bodies[0];
    }

    get monsters() {
      return this.bodies.filter((body) => body.isMonster);
    }

    add(kind, at, health = 0) {
      const isMonster = kind !== "hero" && health > 0;
      const body = { id: this.births++, kind, at, health, isMonster, asleep: false, aim: "", fuse: 0, gone: false };
      this.bodies.push(body);
      return body;
    }

    remove(body) {
      body.gone = true;
      this.bodies = this.bodies.filter((each) => each !== body);
    }

    next(at, way) {
      const { columns } = this.instance;
      if (way === "left") return at % columns ? at - 1 : OUTSIDE;
      if (way === "right") return (at + 1) % columns ? at + 1 : OUTSIDE;
      const to = way === "up" ? at - columns : at + columns;
      return to >= 0 && to < this.ground.length ? to : OUTSIDE;
    }

    distance(from, to) {
      const { columns } = this.instance;
      return Math.abs(from % columns - to % columns) + Math.abs(Math.floor(from / columns) - Math.floor(to / columns));
    }

    bodyAt(at) {
      return this.bodies.find((body) => body.at === at);
    }

    isSolid(at) {
      return at === OUTSIDE || SOLID.has(this.ground[at]);
    }

    isOpen(at) {
      return !this.isSolid(at) && !this.bodyAt(at);
    }

    cellsOf(ground) {
      const cells = [];
      for (let at = this.ground.indexOf(ground); at >= 0; at = this.ground.indexOf(ground, at + 1)) cells.push(at);
      return cells;
    }

    otherPortal(at) {
      return this.cellsOf("portal").find((each) => each !== at);
    }
  };
}

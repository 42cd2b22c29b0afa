// Draws a small game: a walker, walls and coins. From tier 2 it runs in real time, and at tier 3 walls can be built.
family.draw = (random, tier) => {
  const level = () => {
    const cells = random.shuffle([..."@###$$", ..."$".repeat(random.whole(0, 1)), ...".".repeat(30)].slice(0, 30));
    return { map: [0, 1, 2, 3, 4].map((row) => cells.slice(6 * row, 6 * row + 6).join("")) };
  };
  return {
    columns: 6,
    rows: 5,
    cell: 60,
    beat: tier > 1 ? random.pick([300, 400]) : null,
    colours: random.colours(["floor", "walker", "wall", "coin"]),
    keys: random.keys(["up", "left", "down", "right"]),
    counters: ["Score"],
    messages: ["You win"],
    rules: ["walk", "walls", "coins", "win", ...tier > 2 ? ["build", "count"] : []],
    levels: [level(), level()],
    worth: random.whole(2, 9),
  };
};

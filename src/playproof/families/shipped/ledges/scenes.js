// The scenes that levels are built from. Each is five cells square, and is used where its rules are all in force.
//
// Besides the signs of a map, `?` is a wall or air, and `c`, `w` and `b` are a crate, a crawler and a brick if the game
// has those. A scene's rows are listed from the top, and rows of air above them are left out.
family.SCENES = [
  { rules: ["jump"], rows: ["..?..", ".?#?.", "#####"] },
  { rules: ["fall"], rows: ["..$..", ".?##.", ".....", "##.##"] },
  { rules: ["spikes"], rows: [".?^..", "#####"] },
  { rules: ["ledges"], rows: [".....", ".===?", "...w.", "##=##"] },
  { rules: ["springs"], rows: [".c...", "##S##"] },
  { rules: ["belts"], rows: [".c...", ".c..?", "#>>>#"] },
  { rules: ["belts"], rows: [".c.w.", "#><<#"] },
  { rules: ["ice"], rows: ["..c..", "IIIII"] },
  { rules: ["cracked"], rows: ["..c..", "..%..", ".....", "#%%##"] },
  { rules: ["blink"], rows: ["..a..", ".aAa.", "##A##"] },
  { rules: ["gates"], rows: ["..#..", "..#..", "..G..", "_.Gc_", "#####"] },
  { rules: ["portals"], rows: [".cO..", "#####"] },
  { rules: ["bricks"], rows: ["..c..", ".BBB.", ".....", ".....", "#####"] },
  { rules: ["updraft"], rows: ["..~..", ".~~..", ".~~w.", "#####"] },
  { rules: ["flag"], rows: [".F.^.", "#####"] },
  { rules: ["orb"], rows: [".?...", ".....", "..*c.", "#####"] },
  { rules: ["crates"], rows: ["..c..", "..C..", "#####"] },
  { rules: ["train"], rows: [".CC..", "#####"] },
  { rules: ["crush", "crawlers"], rows: ["..C..", "..#..", "#W#W#", "#####"] },
  { rules: ["kegs"], rows: [".K.K.", "##b##"] },
  { rules: ["crawlers"], rows: ["..W..", ".###.", "...W?", "#####"] },
  { rules: ["bats"], rows: ["..V..", ".?...", "..#..", ".....", "#####"] },
  { rules: ["cannons"], rows: ["...(.", "...#?", "#####"] },
  { rules: ["lifts"], rows: [".c...", "#.L.#", ".....", "#####"] },
];

// The settled blocks that move by themselves at a beat: sand and beetles.
family.creeping = (instance, broken) => {
  const { cells, has, rowOf, beside } = family.board(instance);
  const keeps = (rule) => has(rule) && !broken(rule);

  // `taken` has the cells of the falling piece.
  return (well, taken, beats) => {
    const isFree = (at) => well[at] === null && !taken.includes(at);
    const fromBelow = (kind) => cells.filter((at) => well[at]?.kind === kind).sort((a, b) => rowOf(b) - rowOf(a) || a - b);
    const carry = (from, to) => {
      [well[to], well[from]] = [well[from], null];
    };

    const sand = (at) => {
      const below = beside(at, 0, 1);
      if (isFree(below)) return broken("sand") || carry(at, below);
      const side = (instance.slipsLeft ? [-1, 1] : [1, -1]).find((side) => isFree(beside(at, side, 0)) && isFree(beside(at, side, 1)));
      if (side && keeps("slip")) carry(at, beside(at, side, 1));
    };

    const beetle = (at) => {
      const { facing } = well[at], below = beside(at, 0, 1), ahead = beside(at, facing, 0), ledge = beside(at, facing, -1);
      if (isFree(below)) carry(at, below);
      else if (isFree(ahead)) carry(at, ahead);
      else if (isFree(beside(at, 0, -1)) && isFree(ledge) && !broken("beetle")) carry(at, ledge);
      else if (well[ahead]?.isPlain && keeps("bite")) well[ahead] = null;
      else well[at] = { ...well[at], facing: -facing };
    };

    if (has("sand")) fromBelow("sand").forEach(sand);
    if (has("beetle") && beats % instance.beetlePace === 0) fromBelow("beetle").forEach(beetle);
  };
};

// Carries out a beat or an input, and then checks for the end of a wave or of the game.
{
  const { settle } = family.hits, PARTS = { ...family.shipParts, ...family.missileParts, ...family.raiderParts };
  const WAVE_WIDTH = 3;
  family.WON = "You win";
  family.LOST = "Game over";

  const secondWave = (battle) => {
    const { size, column, reversed } = battle.instance.wave, kinds = battle.destroyed.slice(0, size);
    if (reversed !== battle.broken("waves")) kinds.reverse();
    kinds.forEach((kind, index) => battle.add(kind, column - 1 + index % WAVE_WIDTH, 1 + Math.floor(index / WAVE_WIDTH)));
    battle.heading = battle.level.heading;
    battle.tally.march = 0;
    battle.lastWave = true;
  };

  const finish = (battle) => {
    settle(battle);
    const hasLanded = ({ isRaider, home, y }) => isRaider && !home && y >= battle.ship.y - 1;
    const lander = battle.bodies.find(hasLanded);
    if (!battle.counters.Lives || lander && (lander.y >= battle.ship.y || !battle.broken("defeat"))) {
      battle.message = family.LOST;
    } else if (!battle.bodies.some((body) => body.isRaider)) {
      if (battle.lastWave) {
        if (!battle.broken("win")) battle.message = family.WON;
      } else {
        secondWave(battle);
        finish(battle);
      }
    }
  };

  const beat = (battle) => {
    if (battle.message) return;
    battle.time++;
    for (const part of battle.instance.parts) if (PARTS[part](battle) !== family.IDLE) settle(battle);
    finish(battle);
  };

  // 0 if no life is lost in time.
  const beatsToLoss = (battle) => {
    const future = battle.copy();
    future.broken = () => false; // So that the trials of other rules do not depend on this one.
    for (let beats = 1; beats <= battle.instance.warningBeats; beats++) {
      beat(future);
      if (future.counters.Lives < battle.counters.Lives) return battle.broken("warning") ? beats - 1 : beats;
    }
    return 0;
  };

  const press = (battle, action) => {
    if (battle.message) return;
    if (action === "warning") battle.counters.Warning = beatsToLoss(battle);
    family.controls.press(battle, action);
    finish(battle);
  };

  const release = (battle, action) => {
    if (battle.message) return;
    family.controls.release(battle, action);
    finish(battle);
  };

  family.play = { beat, press, release };
}

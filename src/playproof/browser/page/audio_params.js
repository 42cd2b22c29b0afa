// Gives an audio parameter, such as a volume that fades, the value that it has by the stepped clock.
{
  const timelines = new WeakMap();
  const real = Object.getOwnPropertyDescriptor(AudioParam.prototype, "value");

  // A timeline is the value at some time, and the changes after that. Those that are over are folded in.
  const valueNow = (line) => {
    const now = probe.audioTime(), { changes } = line;
    const valueAt = (time) => line.decay ? line.goal + (line.value - line.goal) * Math.exp((line.time - time) / line.decay) : line.value;
    while (changes[0]?.time <= now) {
      const { value, time, decay } = changes.shift();
      Object.assign(line, { value: decay ? valueAt(time) : value, goal: value, time, decay });
    }
    const [next] = changes, share = next && (now - line.time) / (next.time - line.time);
    return next?.ramp ? next.ramp(line.value, next.value, share) : valueAt(now);
  };

  const schedule = (param, change) => {
    if (!timelines.has(param)) timelines.set(param, { value: real.get.call(param), time: probe.audioTime(), changes: [] });
    const line = timelines.get(param);
    line.changes.splice(line.changes.findLastIndex(({ time }) => time <= change.time) + 1, 0, change);
    valueNow(line);
  };

  const CHANGES = {
    setValueAtTime: (value, time) => ({ value, time }),
    linearRampToValueAtTime: (value, time) => ({ value, time, ramp: (from, to, share) => from + (to - from) * share }),
    exponentialRampToValueAtTime: (value, time) => ({ value, time, ramp: (from, to, share) => from * to > 0 ? from * (to / from) ** share : from }),
    setTargetAtTime: (value, time, decay) => ({ value, time, decay }),
  };
  for (const [name, changeOf] of Object.entries(CHANGES)) {
    probe.wrap(AudioParam.prototype, name, (original) =>
      function (...args) {
        original.apply(this, args);
        schedule(this, changeOf(...args.map(Number)));
        return this;
      });
  }
  for (const name of ["cancelScheduledValues", "cancelAndHoldAtTime"]) {
    probe.wrap(AudioParam.prototype, name, (original) =>
      function (from) {
        const line = timelines.get(this), value = this.value;
        if (line) line.changes = line.changes.filter(({ time }) => time < from);
        if (line && name === "cancelAndHoldAtTime") schedule(this, { value, time: from });
        return original.call(this, from);
      });
  }

  Object.defineProperty(AudioParam.prototype, "value", {
    ...real,
    get() {
      return timelines.has(this) ? Math.fround(valueNow(timelines.get(this))) : real.get.call(this);
    },
    set(value) {
      real.set.call(this, value);
      if (timelines.has(this)) schedule(this, { value: Number(value), time: probe.audioTime() });
    },
  });
}

// Runs first in each web worker, and carries out the orders of `workers.js`. Messages are handled in order, so an answer
// means that the work before it is done.
{
  const LONGEST_TASK_MS = 50;
  const post = postMessage.bind(globalThis);
  let realSince = probe.realNow() + LONGEST_TASK_MS;
  let orders = Promise.resolve();

  // A worker may think until a deadline, or sleep as a thread does. So in a long task real time passes too.
  const catchUp = (original) =>
    function () {
      const real = probe.realNow();
      if (real > realSince) probe.skipTo(probe.now() + real - realSince), realSince = real;
      return original.call(this);
    };
  probe.wrap(Performance.prototype, "now", catchUp);
  probe.wrap(Date, "now", catchUp);

  const carryOut = async ({ rate }) => {
    if (rate) {
      probe.setRate(rate);
      await probe.deliverMessages();
      await probe.tick();
    }
    await probe.turn();
    await probe.settle();
    post({ playproof: { timed: probe.hasTimers() || probe.hasWorkers() } });
  };

  addEventListener("message", (event) => {
    const order = event.data?.playproof;
    if (!order) return;
    event.stopImmediatePropagation();
    realSince = probe.realNow() + LONGEST_TASK_MS;
    probe.skipTo(order.now);
    if (order.ask) orders = orders.then(() => carryOut(order));
  });

  probe.wrap(globalThis, "close", (original) => () => {
    post({ playproof: { closed: true } });
    original();
  });
}

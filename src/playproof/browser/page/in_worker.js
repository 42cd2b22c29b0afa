// Runs first in each web worker. Messages are handled in order, so the answer to a ping means the work before it is done.
{
  const post = postMessage.bind(globalThis);
  addEventListener("message", (event) => {
    if (event.data !== "playproof:ping") return;
    event.stopImmediatePropagation();
    post(event.data);
  });
}

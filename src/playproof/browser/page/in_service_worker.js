// Runs first in a service worker, and leaves other hosts to the page: only the page's requests reach the library cache.
{
  const isOwn = (request) => new URL(request.url ?? request, location.href).origin === location.origin;
  const { addAll } = Cache.prototype;

  addEventListener("fetch", (event) => isOwn(event.request) || event.stopImmediatePropagation());
  Cache.prototype.addAll = function (requests) {
    return addAll.call(this, [...requests].filter(isOwn));
  };
  Cache.prototype.add = function (request) {
    return this.addAll([request]);
  };
}

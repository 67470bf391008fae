// Phones show notifications only through a service worker. This one caches nothing.
const worker = /** @type {any} */ (self);

worker.addEventListener('notificationclick', (/** @type {any} */ event) => {
  const { url } = event.notification.data;
  event.notification.close();
  const showGame = (/** @type {any[]} */ tabs) =>
    tabs.find((tab) => tab.url === url)?.focus() ?? worker.clients.openWindow(url);
  event.waitUntil(worker.clients.matchAll({ includeUncontrolled: true }).then(showGame));
});

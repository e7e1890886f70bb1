// The service worker. The build writes it to sw.js, after a list of the site's files and their
// hashes. It serves only bytes that have those hashes, so two versions are never mixed.

/** @import { Message } from "./messages.js" */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{ hashes: Record<string, string>, shell: string[] }} */
const { hashes, shell } = Reflect.get(worker, "site");
const { scope } = worker.registration;
const CACHE = `undertone ${scope}`;
/** A network that is connected but stalls must not hold back a file that is kept. */
const PATIENCE_MS = 3000;

/** @param {string} url */
const pathOf = (url) =>
  url.startsWith(scope) ? url.slice(scope.length).replace(/[?#].*/, "") || "index.html" : "";

/** @param {string} path */
const isOurs = (path) => Object.hasOwn(hashes, path);

/**
 * Whoever looks after the site changes these after the build, so the network's copy comes first.
 * @param {string} path
 */
const isLocal = (path) => path === "settings.json" || path.startsWith("packs/");

/**
 * Versions share one cache, and so the files that did not change.
 * @param {string} path
 */
const keyOf = (path) => scope + path + (isOurs(path) ? `?${encodeURIComponent(hashes[path])}` : "");

/** @param {string} path */
const cached = (path) => caches.match(keyOf(path), { cacheName: CACHE }).catch(() => undefined);

/** @param {string} path */
async function download(path) {
  const integrity = isOurs(path) ? hashes[path] : "";
  const response = await fetch(scope + path, { cache: "no-cache", integrity });
  // A page cannot be shown from a response that was redirected, but can from its copy.
  return response.redirected ? new Response(response.body, response) : response;
}

/** @param {string} path */
async function keep(path) {
  if (await cached(path)) return;
  const response = await download(path);
  if (!response.ok) throw new TypeError(`HTTP ${response.status} for ${path}`);
  await (await caches.open(CACHE)).put(keyOf(path), response);
}

/**
 * @param {string} path
 * @param {FetchEvent} event
 */
async function respond(path, event) {
  const kept = await cached(path);
  if (kept && isOurs(path)) return kept;
  const downloading = download(path).catch(() => kept ?? Response.error());
  /** @type {Promise<Response>} */
  const fallback = new Promise((resolve) => kept && setTimeout(resolve, PATIENCE_MS, kept));
  const response = await Promise.race([downloading, fallback]);
  if (kept && [404, 410].includes(response.status)) {
    await (await caches.open(CACHE)).delete(keyOf(path));
    return response;
  }
  if (!response.ok) return kept ?? response;
  const copy = response.clone();
  // After an erasure there is no cache, and none is made. A full one costs only the offline copy.
  const store = async () =>
    (await caches.has(CACHE)) && (await caches.open(CACHE)).put(keyOf(path), copy);
  if (response !== kept) event.waitUntil(store().catch(() => {}));
  return response;
}

/** A part's name changes with its contents. @param {string} path */
const familyOf = (path) => path.replace(/-[0-9a-f]{12}\.bin$/, "");

/** A new version takes over only when it has all that the old one had. */
async function install() {
  const keys = await (await caches.open(CACHE)).keys();
  const outdated = keys.filter(({ url }) => url !== keyOf(pathOf(url)) || !isOurs(pathOf(url)));
  const used = new Set(outdated.map(({ url }) => familyOf(pathOf(url))));
  const paths = Object.keys(hashes).filter((path) => used.has(familyOf(path)));
  await Promise.all([...new Set([...shell, ...paths, "settings.json"])].map(keep));
}

async function activate() {
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    const path = pathOf(url);
    if (!isLocal(path) && !(isOurs(path) && url === keyOf(path))) await cache.delete(url);
  }
  await worker.clients.claim();
}

/** @param {Message} message */
async function answer(message) {
  if ("urls" in message) {
    const asked = message.urls.map(pathOf).filter((path) => isOurs(path) || isLocal(path));
    const paths = message.type === "keepAll" ? [...Object.keys(hashes), ...asked] : asked;
    return Promise.all(paths.map(keep)).then(
      () => "kept",
      (error) => (error instanceof TypeError ? "download-failed" : "storage"),
    );
  }
  if (message.type === "erase") return caches.delete(CACHE);
  // Another tab may be listening, and needs the old files for as long as it is open.
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = pages.filter(({ url }) => url.startsWith(scope)).length === 1;
  // After that time the page that asked has gone on without it.
  const takesOver = isAlone && Date.now() < message.until;
  if (takesOver) worker.skipWaiting();
  return takesOver;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) =>
  event.waitUntil(answer(event.data).then((reply) => event.ports[0].postMessage(reply))),
);
worker.addEventListener("fetch", (event) => {
  const path = pathOf(event.request.url);
  if (event.request.method === "GET" && (isOurs(path) || isLocal(path))) {
    event.respondWith(respond(path, event));
  }
});

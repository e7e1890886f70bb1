// The page's end of the service worker.
import { UndertoneError } from "../pkg/index.js";

const SCOPE = new URL("..", import.meta.url).href;
/** A service worker that has not answered by now must not hold up the page. */
const PATIENCE_MS = 4000;

/**
 * @param {ServiceWorker} worker
 * @param {import("./service/messages.js").Message} message
 * @returns {Promise<unknown>}
 */
function tell(worker, message) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(message, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

async function register() {
  const registration = await navigator.serviceWorker.register(new URL("sw.js", SCOPE));
  const worker = registration.active ?? registration.installing ?? registration.waiting;
  // A failed install makes it redundant, where `ready` would wait for ever.
  while (worker && worker.state !== "activated") {
    if (worker.state === "redundant") throw new Error("The offline copy could not be installed.");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return /** @type {ServiceWorker} */ (worker);
}

/**
 * Takes up a new version that is waiting, before the page is built, and so never while it listens.
 * It does not resolve if the page is about to be reloaded.
 */
async function takeUpdate() {
  const container = navigator.serviceWorker;
  const { waiting } = (container.controller && (await container.getRegistration(SCOPE))) ?? {};
  if (!waiting) return;
  const reload = () => location.reload();
  container.addEventListener("controllerchange", reload);
  const asked = tell(waiting, { type: "update", until: Date.now() + PATIENCE_MS / 2 });
  if (await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))])) {
    await new Promise(() => setTimeout(reload, PATIENCE_MS));
  }
  container.removeEventListener("controllerchange", reload);
}

/**
 * Whether what the page uses is being kept.
 * @type {Promise<boolean>}
 */
export let isKept;

/** Keeps what the page uses for when there is no network. The page works without that too. */
export async function goOffline() {
  await takeUpdate().catch(() => {});
  isKept = register()
    .then(keepEarlierFiles)
    .then(
      () => true,
      () => false,
    );
}

/**
 * On a first visit, some files are fetched before the service worker is there to see them.
 * @param {ServiceWorker} worker
 */
function keepEarlierFiles(worker) {
  new PerformanceObserver((list) => {
    const entries = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
    const urls = entries.filter(({ workerStart }) => !workerStart).map(({ name }) => name);
    if (urls.length > 0 && !erased) tell(worker, { type: "keep", urls });
  }).observe({ type: "resource", buffered: true });
}

let erased = false;

/** @param {string[]} more Files besides the site's own, such as a pack. */
export async function fetchEverything(more) {
  erased = false;
  const urls = more.map((path) => new URL(path, SCOPE).href);
  const outcome = await register().then(
    (worker) => tell(worker, { type: "keepAll", urls }),
    () => "storage",
  );
  if (outcome !== "kept") throw new UndertoneError(String(outcome), "");
}

export async function eraseOfflineCopy() {
  if (!("serviceWorker" in navigator)) return;
  erased = true;
  const registration = await navigator.serviceWorker.getRegistration(SCOPE);
  // It stays in control of open pages, so it is told to keep nothing more.
  const { controller } = navigator.serviceWorker;
  if (controller) await tell(controller, { type: "erase" });
  if (registration?.scope === SCOPE) await registration.unregister();
  await caches.delete(`undertone ${SCOPE}`);
}

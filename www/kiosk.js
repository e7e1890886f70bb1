// Runs the page with nobody to look after it. Only a visitor's Stop keeps it from listening.
/** @import { App } from "./app.js" */

const RETRY_MS = 2000;

/** @param {App} app */
export async function runKiosk({ listener, settings, problem }) {
  document.body.classList.add("kiosk");
  if (!listener.hasModels) listener.mode = "meter";
  const start = async () =>
    (await isGranted()) && !listener.stopped && listener.start(listener.mode);
  /** @type {number | undefined} */
  let retry;
  /** When the visitor last spoke, on the readings' clock. */
  let spokeAt = Number.POSITIVE_INFINITY;

  listener.addEventListener("statechange", ({ detail }) => {
    if (detail === "listening") spokeAt = Number.POSITIVE_INFINITY;
  });
  // Starting while it listens fetches a model that failed to download.
  listener.addEventListener("error", () => {
    clearTimeout(retry);
    retry = window.setTimeout(start, RETRY_MS);
  });
  listener.addEventListener("reading", ({ detail: { status, end, confident } }) => {
    if (confident) problem.clear();
    if (status === "speech") spokeAt = end;
    if (end - spokeAt < settings.forgetAfterSeconds) return;
    // A new stream knows nothing of the last visitor, and the display is cleared with it.
    listener.stop();
    listener.start(listener.mode);
  });

  document.addEventListener("visibilitychange", stayAwake);
  document.addEventListener("click", () => {
    stayAwake();
    // Without the browser's own kiosk flag, full screen needs a touch.
    if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
  });
  stayAwake();
  await start();
}

/** @type {WakeLockSentinel | undefined} */
let lock;

/** The browser gives the lock up whenever the page is hidden. */
async function stayAwake() {
  if (!lock || lock.released) lock = await navigator.wakeLock?.request().catch(() => undefined);
}

/** So that it never raises a prompt that nobody is there to answer. */
function isGranted() {
  return navigator.permissions.query({ name: "microphone" }).then(
    ({ state }) => state === "granted",
    () => false,
  );
}

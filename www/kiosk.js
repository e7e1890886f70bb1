// Runs the page with nobody to look after it. Only a visitor's Stop keeps it from listening.
/** @import { App } from "./app.js" */

const RETRY_MS = 2000;

/** @param {App} app */
export async function runKiosk({ listener, settings }) {
  document.body.classList.add("kiosk");
  const start = () => listener.start(listener.wanted || resumes ? listener.mode : firstMode);
  const firstMode = listener.hasModels ? "emotion" : "meter";
  /** Whether listening was broken off, and is to go on. */
  let resumes = false;
  /** @type {number | undefined} */
  let retry;
  /** When the visitor last spoke, on the readings' clock. */
  let spokeAt = Number.POSITIVE_INFINITY;

  listener.addEventListener("statechange", ({ detail }) => {
    clearTimeout(retry);
    if (detail === "listening") spokeAt = Number.POSITIVE_INFINITY;
  });
  listener.addEventListener("error", async ({ detail }) => {
    // A model that failed to download leaves it listening, but never sure.
    if (listener.state === "idle" || detail.code === "download-failed") {
      resumes = true;
      retry = window.setTimeout(async () => (await isGranted()) && start(), RETRY_MS);
    }
  });
  listener.addEventListener("reading", ({ detail: { status, end } }) => {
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
  if (await isGranted()) start();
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

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import { launchChromium } from "../../scripts/chromium.js";
import { ROOT } from "../../scripts/run.js";
import { serve } from "../../scripts/serve.js";

export const SITE = join(ROOT, "dist");

/** Only a test that is failing waits this long, however loaded the machine is. */
const PATIENCE_MS = 90_000;

/** A microphone that needs no permission, and beeps unless it is given a file. */
export const FAKE_MICROPHONE = [
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
];

/** The built site and a Chromium, for the length of the calling file or suite. */
export function useBrowser(flags = []) {
  let server;
  let browser;
  before(async () => {
    server = await serve(SITE);
    browser = await launchChromium(typeof flags === "function" ? flags() : flags);
  });
  after(async () => {
    await browser?.close();
    server?.close();
  });

  /** An empty tab. An uncaught error in it fails the test. `tracks` holds all that it opened. */
  async function newPage(t) {
    const page = await browser.newPage({ baseURL: server.url });
    page.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const watchdog = setTimeout(() => page.close(), 2 * PATIENCE_MS);
    t.after(async () => {
      clearTimeout(watchdog);
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.addInitScript(recordTracks);
    return page;
  }

  /** Someone else's page, with `createClassifier` and the helpers below as globals. */
  async function newLibraryPage(t) {
    const page = await newPage(t);
    await page.route("lessons/one", (route) => route.fulfill({ contentType: "text/html" }));
    await page.goto("lessons/one");
    await page.evaluate(addLibraryGlobals);
    return page;
  }

  return { newPage, newLibraryPage };
}

function recordTracks() {
  globalThis.tracks = [];
  const devices = navigator.mediaDevices;
  if (!devices) return;
  const getUserMedia = devices.getUserMedia.bind(devices);
  devices.getUserMedia = async (constraints) => {
    const stream = await getUserMedia(constraints);
    globalThis.tracks.push(...stream.getTracks());
    return stream;
  };
}

async function addLibraryGlobals() {
  const { createClassifier } = await import("/pkg/index.js");
  Object.assign(globalThis, {
    createClassifier,
    blobOf: (base64) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]),
    silence: (seconds) => ({ samples: new Float32Array(seconds * 16_000), sampleRate: 16_000 }),
    /** How a promise ends: "resolved", or its error's code and message. */
    outcome: (promise) =>
      promise.then(
        () => ({ code: "resolved" }),
        (error) => ({ code: error instanceof Error && error.code, message: error.message }),
      ),
    /** The details of the events of a type from now on, as they come. */
    collect(target, type) {
      const details = [];
      target.addEventListener(type, (event) => details.push(event.detail));
      return details;
    },
    next: (target, type) =>
      new Promise((resolve) => {
        target.addEventListener(type, (event) => resolve(event.detail), { once: true });
      }),
  });
}

// Long recordings, whose models run in helpers beside the worker.
import assert from "node:assert/strict";
import { openAsBlob, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { createClassifier } from "../pkg/node.js";
import { useBrowser } from "./support/browser.js";
import { temporaryFolder } from "./support/command.js";
import { emodbClips, NEEDS_EMODB } from "./support/corpora.js";
import { pcmOf, silentPcm, wav } from "./support/wav.js";

/** Chooses how many cores the page has, and keeps its workers. One may be made to crash. */
function watchWorkers() {
  Object.assign(globalThis, { cores: 1, workers: [], crashing: false });
  Object.defineProperty(navigator, "hardwareConcurrency", { get: () => cores });
  globalThis.Worker = class extends Worker {
    observed = 0;
    constructor(...parameters) {
      super(...parameters);
      workers.push(this);
    }
    postMessage(request, transfer) {
      const crash = () => this.dispatchEvent(new Event("error"));
      if (request.name === "observe" && crashing) return setTimeout(crash);
      if (request.name === "observe") this.observed++;
      super.postMessage(request, transfer);
    }
    terminate() {
      this.isEnded = true;
      super.terminate();
    }
  };
}

describe("a long recording", NEEDS_EMODB, () => {
  const { newLibraryPage } = useBrowser();
  const path = join(temporaryFolder(), "long.wav");
  let alone;

  test("is spread over workers in a page", async (t) => {
    // The quiet keeps the test short. Passages end at about 70 and 130 s, in mid-speech.
    const speech = Buffer.concat(emodbClips("16", "W").slice(0, 5).map(pcmOf));
    const minute = Buffer.concat([silentPcm(3), speech, silentPcm(60)], silentPcm(60).length);
    writeFileSync(path, wav(Buffer.concat([minute, minute, minute, silentPcm(20)])));
    const page = await newLibraryPage(t, (tab) => tab.addInitScript(watchWorkers));
    await page.setContent("<input type=file>");
    await page.setInputFiles("input", path);
    await page.evaluate(async () => {
      globalThis.classifier = await createClassifier();
      [globalThis.file] = document.querySelector("input").files;
    });
    const timeline = (settings) =>
      page.evaluate(async (given) => {
        Object.assign(globalThis, given, { workers: [] });
        const progress = [];
        const readings = await classifier.timeline(file, { onProgress: (at) => progress.push(at) });
        const helpers = workers.map(({ observed, isEnded }) => ({ observed, isEnded }));
        return { json: JSON.stringify(readings), progress, helpers };
      }, settings);
    alone = await timeline({ cores: 1 });
    assert.deepEqual(alone.helpers, []);
    assert.ok(JSON.parse(alone.json).filter(({ emotion }) => emotion).length > 100);

    await t.test("with the readings and the progress of one core", async () => {
      const { json, progress, helpers } = await timeline({ cores: 2 });
      assert.ok(json === alone.json);
      assert.deepEqual(progress, alone.progress);
      assert.deepEqual(helpers, Array(2).fill({ observed: 2, isEnded: true }));
    });

    await t.test("a short one starts no helper", async () => {
      const started = await page.evaluate(async () => {
        workers.length = 0;
        await classifier.classify({ samples: new Float32Array(16_000 * 100), sampleRate: 16_000 });
        return workers.length;
      });
      assert.equal(started, 0);
    });

    await t.test("cancelling ends the helpers", async () => {
      const code = await page.evaluate(() => {
        const stop = new AbortController();
        const onProgress = () => workers.length > 0 && stop.abort();
        return classifier.classify(file, { signal: stop.signal, onProgress }).catch((e) => e.code);
      });
      assert.equal(code, "aborted");
      await page.waitForFunction(() => workers.every(({ isEnded }) => isEnded));
    });

    await t.test("one that fails midway first gives every reading up to there", async () => {
      // Of a WAV file of floats, whose length is left open.
      const header = wav(Buffer.alloc(0)).fill(0xff, 4, 8).fill(0xff, 40);
      header.writeUInt16LE(3, 20);
      header.writeUInt32LE(64_000, 28);
      header.writeUInt16LE(4, 32);
      header.writeUInt16LE(32, 34);
      const [one, two] = await page.evaluate(
        async (header) => {
          const [{ samples }, results] = [silence(200), []];
          samples[16_000 * 77] = NaN;
          const sound = new Blob([new Uint8Array(header), samples]);
          for (const count of [1, 2]) {
            const [before, ends] = [workers.length, []];
            cores = count;
            const onReadings = (readings) => ends.push(...readings.map(({ end }) => end));
            const { code } = await outcome(classifier.timeline(sound, { onReadings }));
            results.push({ code, ends, isHelped: workers.length > before });
          }
          return results;
        },
        [...header],
      );
      assert.ok(one.code === "bad-samples" && one.ends.at(-1) > 75.5, JSON.stringify(one));
      assert.deepEqual(two, { ...one, isHelped: true });
    });

    await t.test("helpers that crash cost only time", async () => {
      const { json, helpers } = await timeline({ cores: 2, crashing: true });
      assert.ok(json === alone.json && helpers.length === 2);
    });
  });

  test("is spread over threads in Node", { skip: availableParallelism() < 2 }, async (t) => {
    let answers = 0;
    const count = (thread) =>
      thread.on("message", ({ value }) => (answers += ArrayBuffer.isView(value)));
    process.on("worker", count);
    const classifier = await createClassifier();
    t.after(() => classifier.destroy());
    const json = JSON.stringify(await classifier.timeline(await openAsBlob(path)));
    assert.ok(json === alone.json);
    assert.equal(answers, 4);
  });
});

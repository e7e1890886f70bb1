// Calibrating, teaching, and the packs that come of it.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { FAKE_MICROPHONE, microphoneOf, recordRequests, useBrowser } from "./support/browser.js";
import { classifyNatively, temporaryFolder, undertone } from "./support/command.js";
import { emodb, emodbClips, NEEDS_EMODB } from "./support/corpora.js";
import { manifestOf, packFile } from "./support/packs.js";
import {
  asksBeforeLeaving,
  assertAccessible,
  chooseFiles,
  confirm,
  downloaded,
  press,
  see,
  teach,
  verdict,
} from "./support/page.js";
import { assertAlike } from "./support/readings.js";
import { pcmOf, silentPcm } from "./support/wav.js";

const base64 = (path) => readFileSync(path, "base64");
const packOf = (buffer) => ({ name: "theirs.pack", mimeType: "application/octet-stream", buffer });

/** A corpus with a folder for each label. */
function folderOf(clipsByLabel) {
  const folder = temporaryFolder();
  for (const [label, clips] of Object.entries(clipsByLabel)) {
    mkdirSync(join(folder, label));
    for (const clip of clips) cpSync(clip, join(folder, label, basename(clip)));
  }
  return folder;
}

/** Gives the worker these very samples when it next listens. `dubbed` has their probabilities. */
function dubNextStream(base64) {
  const { buffer } = Uint8Array.fromBase64(base64);
  const samples = Float32Array.from(new Int16Array(buffer), (sample) => sample / 32_768);
  const [{ postMessage }, { promise, resolve }] = [Worker.prototype, Promise.withResolvers()];
  globalThis.dubbed = promise;
  Worker.prototype.postMessage = function (request, transfer) {
    if (request.name !== "listen") return postMessage.call(this, request, transfer);
    Worker.prototype.postMessage = postMessage;
    const [blocks, results] = [new MessageChannel(), new MessageChannel()];
    const ports = [blocks.port2, results.port2];
    this.postMessage({ ...request, parameters: [...ports, 16_000, 1] }, ports);
    // The first block with any sound only wakes the microphone.
    for (const block of [Float32Array.of(0.001), samples]) {
      blocks.port1.postMessage({ samples: block, sentAt: Infinity });
    }
    results.port1.onmessage = ({ data }) =>
      resolve(data.events.map(({ detail }) => detail.probabilities));
  };
}

describe("with calm speech at the microphone", NEEDS_EMODB, () => {
  const { openPage } = useBrowser(() =>
    microphoneOf(...emodbClips("16", "N").flatMap((clip) => [pcmOf(clip), silentPcm(0.9)])),
  );

  test("the page calibrates, shows it, leaves it out of an example, and clears it", async (t) => {
    const page = await openPage(t);
    /** What the models make of one clip, in place of the sound that this button starts. */
    const heardAfter = async (button) => {
      await page.evaluate(dubNextStream, pcmOf(emodb("16a01Fc")).toString("base64"));
      await press(page, button);
      const heard = await page.evaluate(() => dubbed);
      await press(page, "Stop");
      return heard;
    };
    await press(page, "Make it yours");
    await press(page, "Calibrate");
    await page.locator("progress[value]").waitFor();
    await see(page, "Calibrated to one voice");
    assert.deepEqual(await page.evaluate(() => tracks.map((t) => t.readyState)), ["ended"]);
    await press(page, "Listen");
    const example = await heardAfter("Try an example");
    const calibrated = await heardAfter("Start listening");
    await press(page, "Clear calibration");
    await page.getByText("Calibrated to one voice").first().waitFor({ state: "hidden" });
    assert.deepEqual(example, await heardAfter("Start listening"));
    assert.notDeepEqual(example, calibrated);
  });
});

describe("calibration in the library", NEEDS_EMODB, () => {
  const { newLibraryPage } = useBrowser();

  test("gives the command's reading, survives a refusal, and is cleared", async (t) => {
    const [calm, clip] = [emodbClips("16", "N").slice(0, 3), emodb("16a01Fc")];
    const page = await newLibraryPage(t);
    const { readings, codes, flags } = await page.evaluate(
      async ([calm, clip]) => {
        const classifier = await createClassifier();
        const [readings, codes, flags] = [[], [], []];
        const read = async (options) => {
          readings.push(await classifier.classify(blobOf(clip), options));
          flags.push(classifier.calibrated);
        };
        const speech = new Int16Array(await new Blob(calm.map(blobOf)).arrayBuffer());
        const noisy = Float32Array.from(speech, (x) => x / 65_536 + 0.2 * (Math.random() - 0.5));
        await classifier.calibrate(calm.map(blobOf));
        await read();
        for (const input of [silence(5), { samples: noisy, sampleRate: 16_000 }]) {
          codes.push((await outcome(classifier.calibrate(input))).code);
        }
        await read();
        await read({ calibrated: false });
        classifier.resetCalibration();
        await read();
        await classifier.usePack("general", { models: ["cep"] });
        codes.push((await outcome(classifier.calibrate(calm.map(blobOf)))).code);
        return { readings, codes, flags };
      },
      [calm.map(base64), base64(clip)],
    );
    const [{ file, ...relative }] = classifyNatively("--calibrate", folderOf({ calm }), clip);
    const [{ file: _, ...plain }] = classifyNatively(clip);
    assertAlike(readings, [relative, relative, plain, plain]);
    assert.ok(Math.abs(relative.probabilities.happiness - plain.probabilities.happiness) > 0.01);
    assert.deepEqual(flags, [true, true, true, false]);
    assert.deepEqual(codes, ["too-little-speech", "too-noisy", "cannot-calibrate"]);
  });

  test("teaching reports progress, can be cancelled, and alone downloads its code", async (t) => {
    const page = await newLibraryPage(t);
    const paths = recordRequests(page);
    await page.evaluate(
      async (files) => {
        globalThis.classifier = await createClassifier({ models: ["cep"] });
        const examples = await Promise.all(files.map((file) => classifier.example(blobOf(file))));
        globalThis.labels = ["loud", "low"].map((label, i) => ({
          label,
          examples: examples.slice(3 * i, 3 * i + 3),
        }));
      },
      ["W", "T"].flatMap((letter) => emodbClips("16", letter).slice(0, 3).map(base64)),
    );
    assert.ok(!paths.some((path) => path.includes("teach.wasm")));
    const { codes, progress, taught } = await page.evaluate(async () => {
      const [controller, progress] = [new AbortController(), []];
      const calls = [
        classifier.teach(labels, {
          signal: controller.signal,
          onProgress: () => controller.abort(),
        }),
        classifier.teach([labels[0], { label: "one", examples: labels[1].examples.slice(2) }]),
        classifier.teach([labels[0], { label: "odd", examples: [{}] }]),
        classifier.example(silence(2)),
      ];
      const codes = (await Promise.all(calls.map(outcome))).map(({ code }) => code);
      const { pack, ...taught } = await classifier.teach(labels, {
        onProgress: (f) => progress.push(f),
      });
      return { codes, progress, taught };
    });
    assert.deepEqual(codes, ["aborted", "too-few-examples", "bad-input", "too-little-speech"]);
    assert.ok(progress.length > 3 && progress.at(-1) === 1);
    const confusion = [
      [3, 0],
      [0, 3],
    ];
    assert.deepEqual(taught, {
      labels: ["loud", "low"],
      ua: 1,
      confusion,
      needsMore: ["loud", "low"],
    });
  });
});

describe("taught packs", NEEDS_EMODB, () => {
  const names = ["<img src=x onerror=alert(1)>", "=1+1"];
  const { openPage, newLibraryPage } = useBrowser(() =>
    microphoneOf(pcmOf(emodb("16b03Wb")), silentPcm(1)),
  );

  test("teach, save, reload, export: the command gives the same answer, and labels stay text", async (t) => {
    const page = await openPage(t);
    await teach(page, names);
    await see(page, "it was right 100%");
    await see(page, `More examples would help: ${names.join(", ")}`);
    await assertAccessible(page);
    assert.ok(await asksBeforeLeaving(page));
    assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
    await press(page, "Save on this device");
    await see(page.getByRole("dialog"), "measurements of people’s voices");
    await assertAccessible(page);
    await confirm(page, "Save on this device");
    await see(page, "Saved on this device");

    await page.reload();
    await press(page, "Make it yours");
    await press(page, "Use");
    await see(page, "Using “");
    await press(page, "Export");
    await see(page.getByRole("dialog"), "measurements of people’s voices");
    const exported = await downloaded(page, () => confirm(page, "Export"));
    await press(page, "Listen");
    await press(page, "Start listening");
    await verdict(page, names[0]);
    await press(page, "Session");
    const csv = await downloaded(page, () => press(page, "Export CSV"));
    assert.match(csv.text, /,'=1\+1,/);
    assert.equal(await page.locator("main img").count(), 0);

    const clip = emodb("16b03Wb");
    const [{ file, ...native }] = classifyNatively("--pack", exported.path, clip);
    assert.deepEqual(
      [native.emotion, native.confident, native.mood, native.distress],
      [names[0], true, null, null],
    );
    assert.match(undertone("classify", "--format=csv", "--pack", exported.path, clip), /,'=1\+1,/);
    const reading = await (await newLibraryPage(t)).evaluate(
      async ([pack, clip]) =>
        (await createClassifier({ pack: blobOf(pack) })).classify(blobOf(clip)),
      [base64(exported.path), base64(clip)],
    );
    assertAlike(reading, native);

    await press(page, "Make it yours");
    await press(page, "Delete");
    await confirm(page, "Delete");
    await page.getByText("Saved on this device").waitFor({ state: "detached" });
    await page.getByText("Using “").first().waitFor({ state: "hidden" });
  });

  test("the command's pack is imported, and stays in use when another is refused", async (t) => {
    const trained = join(temporaryFolder(), "ours.pack");
    const corpus = folderOf({
      loud: emodbClips("16", "W").slice(0, 5),
      low: emodbClips("16", "T").slice(0, 5),
    });
    undertone("train", "--no-cache", "--out", trained, corpus);
    const page = await openPage(t);
    await press(page, "Make it yours");
    const view = page.locator("#yours");
    await chooseFiles(view, trained);
    await see(page, "Using “ours”");

    const good = packFile("berlin");
    for (const [bytes, cause] of [
      [good.subarray(0, 3_000_000), "it is cut off"],
      [Buffer.from(good).fill(7, 3_000_000, 3_000_010), ".bin was altered"],
      [packFile("berlin", { ...manifestOf("berlin"), formatVersion: 99 }), "update Undertone"],
      [Buffer.from("%PDF"), "not an Undertone pack"],
    ]) {
      await chooseFiles(view, packOf(bytes));
      await see(view.getByRole("alert"), cause);
    }
    await press(page, "Listen");
    await press(page, "Start listening");
    await see(page.locator("#headline .leading"), "Loud");
  });
});

describe("a store that cannot be written", NEEDS_EMODB, () => {
  const { openPage } = useBrowser(FAKE_MICROPHONE);

  test("says so and offers the export, whether it is full or blocked", async (t) => {
    const page = await openPage(t);
    await teach(page, ["a", "b"]);
    const devtools = await page.context().newCDPSession(page);
    for (const spoil of [
      () =>
        devtools.send("Storage.overrideQuotaForOrigin", {
          origin: new URL(page.url()).origin,
          quotaSize: 1000,
        }),
      () =>
        page.evaluate(() => {
          indexedDB.open = () => {
            throw new DOMException("", "SecurityError");
          };
        }),
    ]) {
      await spoil();
      await press(page, "Save on this device");
      await confirm(page, "Save on this device");
      await see(page.getByRole("dialog"), "full or blocked");
      const { path } = await downloaded(page, () => confirm(page, "Export"));
      assert.equal(classifyNatively("--pack", path, emodb("16b03Wb"))[0].emotion, "a");
    }
  });
});

// The library, in Chromium and in Node.
import { openAsBlob } from "node:fs";
import { basename, join } from "node:path";
import { createClassifier } from "../../pkg/node.js";
import { launchChromium } from "../../scripts/chromium.js";
import { ROOT } from "../../scripts/run.js";
import { serve } from "../../scripts/serve.js";
import { pcmOf, wav } from "../../tests/support/wav.js";

const EMOTIONS = ["anger", "fear", "happiness", "neutral", "sadness"];

/** Runs in either place. `files` are Blobs by name. */
async function measure(create, files) {
  const rows = [];
  async function time(what, run, runs = 1) {
    const times = [];
    for (let round = 0; round < runs; round++) {
      const start = performance.now();
      await run();
      times.push(performance.now() - start);
    }
    rows.push([what, times.sort((a, b) => a - b)[runs >> 1]]);
  }

  let classifier;
  for (const model of ["none", "cep", "knn", "bovw", "neural", "fused"]) {
    classifier?.destroy();
    classifier = await create({ models: model === "none" ? [] : [model] });
    await classifier.timeline(files["60.wav"]);
    await time(`${model}, classify 1 s`, () => classifier.classify(files["1.wav"]), 5);
    await time(`${model}, classify 60 s`, () => classifier.classify(files["60.wav"]));
    await time(`${model}, timeline 60 s`, () => classifier.timeline(files["60.wav"]));
    for (const name of Object.keys(files).filter(
      (file) => model === "none" && file.includes("48k"),
    )) {
      await time(`none, classify ${name}`, () => classifier.classify(files[name]), 3);
    }
  }
  const of = (label) =>
    Object.keys(files)
      .filter((name) => name.includes(`_${label}_`))
      .map((name) => files[name]);
  await time("calibrate on 3 clips", () => classifier.calibrate(of("neutral").slice(0, 3)));
  const labels = ["anger", "fear", "happiness", "neutral", "sadness"].map((label) => ({ label }));
  await time("take 25 examples", async () => {
    for (const group of labels)
      group.examples = await Promise.all(of(group.label).map((file) => classifier.example(file)));
  });
  await time("teach 25 examples", () => classifier.teach(labels));
  rows.push([
    "(the speech in a tenth of those)",
    100 *
      labels.flatMap((group) => group.examples).reduce((sum, example) => sum + example.seconds, 0),
  ]);
  // Copies of one recording would count once, so each example begins at another place.
  const many = labels.map(({ label }) => ({ label, examples: [] }));
  for (const { label, examples } of many) {
    for (const file of of(label)) {
      const pcm = new Int16Array(await file.arrayBuffer());
      for (let cut = 1; cut <= 20; cut++) {
        const samples = Float32Array.from(pcm.subarray(101 * cut), (sample) => sample / 32_768);
        examples.push(await classifier.example({ samples, sampleRate: 16_000 }));
      }
    }
  }
  await time("teach 500 examples", () => classifier.teach(many));

  const [readings, log] = [await classifier.timeline(files["60.wav"]), classifier.createLog()];
  for (let minute = 0; minute < 480; minute++) {
    log.resume();
    for (const reading of readings) log.add(reading);
  }
  await time("timeline of a log of 8 hours", () => log.timeline(240), 5);
  await time("export it as CSV", () => log.toCsv());
  await time("export it as JSON", () => log.toJson());
  classifier.destroy();
  return rows;
}

/** How long after a change of emotion, with no pause, a reading follows. Only changes between clips that `classify` gets right can be timed. */
async function changeDelays({ clips, speakers }) {
  const [classifier, delays] = [await createClassifier(), []];
  const blob = (...pcm) => new Blob([wav(Buffer.concat(pcm))]);
  for (const speaker of speakers) {
    const right = [];
    for (const emotion of EMOTIONS) {
      const pcm = Buffer.concat(
        clips(new RegExp(`^${speaker}_${emotion}`))
          .slice(0, 2)
          .map(pcmOf),
      );
      if ((await classifier.classify(blob(pcm))).emotion === emotion) right.push({ emotion, pcm });
    }
    for (const [from, to] of right.flatMap((one) =>
      right.filter((other) => other !== one).map((other) => [one, other]),
    )) {
      const at = from.pcm.length / 32_000;
      const readings = await classifier.timeline(blob(from.pcm, to.pcm));
      delays.push(
        (readings.find(({ end, emotion }) => end > at && emotion === to.emotion)?.end ?? Infinity) -
          at,
      );
    }
  }
  return delays.sort((a, b) => a - b);
}

export async function timeLibrary(inputs, report) {
  const { recording, clips, speakers } = inputs;
  const paths = [
    ...[1, 60].map((seconds) => recording(seconds)),
    ...["wav", "mp3", "m4a", "opus"].map((format) => recording(60, format)),
    ...EMOTIONS.flatMap((emotion) => clips(new RegExp(`^${speakers[0]}_${emotion}`)).slice(0, 5)),
  ];
  const [server, browser] = [
    await serve(join(ROOT, "dist"), { headers: {} }),
    await launchChromium(),
  ];
  const page = await browser.newPage();
  await page.route("**/empty", (route) =>
    route.fulfill({ contentType: "text/html", body: "<input type=file multiple>" }),
  );
  await page.goto(`${server.url}empty`);
  await page.setInputFiles("input", paths);
  const files =
    "Object.fromEntries([...document.querySelector('input').files].map((file) => [file.name, file]))";
  const rows = await page.evaluate(
    `import("/pkg/index.js").then((library) => (${measure})(library.createClassifier, ${files}))`,
  );
  await browser.close();
  server.close();
  for (const [what, ms] of rows) report(`Chromium, ${what}`, ms, "ms");

  const blobs = await Promise.all(
    paths.map(async (path) => [basename(path), await openAsBlob(path)]),
  );
  for (const [what, ms] of await measure(createClassifier, Object.fromEntries(blobs)))
    report(`Node, ${what}`, ms, "ms");

  const delays = await changeDelays(inputs);
  report(`a change of emotion shows, median of ${delays.length}`, delays[delays.length >> 1], "s");
  for (const [which, holds] of Object.entries({
    "show within 2 s": (delay) => delay <= 2,
    "never show": (delay) => delay === Infinity,
  })) {
    report(`those that ${which}`, (100 * delays.filter(holds).length) / delays.length, "%");
  }
}

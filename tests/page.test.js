import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { FAKE_MICROPHONE, SITE, useBrowser } from "./support/browser.js";
import { temporaryFolder } from "./support/command.js";
import { emodb, NEEDS_EMODB } from "./support/corpora.js";
import { pcmOf, silentPcm, wav } from "./support/wav.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const verdict = (page, text) => page.getByRole("status").getByText(text, { exact: true }).waitFor();
const meterValues = (container) =>
  container
    .getByRole("meter")
    .evaluateAll((meters) => meters.map((meter) => Number(meter.ariaValueNow)));

/** Resolves with what the page shows for each of its next `count` readings of speech. */
function watchSpeech(count) {
  const bars = (container) =>
    Object.fromEntries(
      [...container.querySelectorAll("[role=meter]")].map((meter) => [
        meter.ariaLabel,
        Number(meter.ariaValueNow),
      ]),
    );
  const headline = document.getElementById("headline");
  const seen = [];
  return new Promise((resolve) => {
    new MutationObserver(() => {
      if (!Object.values(bars(headline)).some(Boolean)) return;
      seen.push({
        headline: bars(headline),
        models: [...document.querySelectorAll("#models [role=group]")].map(bars),
        verdict: document.getElementById("verdict").textContent,
      });
      if (seen.length === count) resolve([...seen]);
    }).observe(headline, { subtree: true, attributeFilter: ["aria-valuenow"] });
  });
}

for (const [emotion, clip] of [
  ["Anger", "16b03Wb"],
  ["Sadness", "08a07Ta"],
]) {
  describe(`with ${emotion.toLowerCase()} at the microphone`, NEEDS_EMODB, () => {
    const { newPage } = useBrowser(() => {
      // Chromium loops the file, so a slow start misses nothing.
      const file = join(temporaryFolder(), "microphone.wav");
      writeFileSync(file, wav(Buffer.concat([pcmOf(emodb(clip)), silentPcm(2)])));
      return [...FAKE_MICROPHONE, `--use-file-for-fake-audio-capture=${file}`];
    });

    test("the bars name it, silence clears them, and Stop ends the track", async (t) => {
      const page = await newPage(t);
      await page.goto("/");
      await press(page, "Start listening");
      const seen = await page.evaluate(watchSpeech, 12);

      const total = (name) => seen.reduce((sum, { headline }) => sum + headline[name], 0);
      const [leader] = Object.keys(seen[0].headline).sort((a, b) => total(b) - total(a));
      assert.equal(leader, emotion);
      assert.ok(new Set(seen.map(({ headline }) => headline[emotion])).size > 1, "the bars move");
      for (const { headline, models, verdict } of seen) {
        const highest = Math.max(...Object.values(headline));
        assert.ok(verdict === "Unsure" || headline[verdict] === highest, verdict);
        for (const bars of [headline, ...models]) {
          const sum = Object.values(bars).reduce((a, b) => a + b);
          assert.ok(Math.abs(sum - 1) < 0.01, JSON.stringify(bars));
        }
      }

      await page.waitForFunction(
        () =>
          document.getElementById("verdict").textContent === "Quiet" &&
          [...document.querySelectorAll(".bars .meter")].every((bar) => +bar.ariaValueNow === 0),
      );

      await press(page, "Stop");
      await page.getByText("Microphone off").waitFor();
      assert.deepEqual(await page.evaluate(() => tracks.map((t) => t.readyState)), ["ended"]);
    });
  });
}

describe("the page", () => {
  const { newPage } = useBrowser(FAKE_MICROPHONE);

  test("opens on a phone with named bars, the law, and the microphone off", async (t) => {
    const page = await newPage(t);
    await page.setViewportSize({ width: 320, height: 640 });
    await page.goto("/");
    for (const name of ["anger", "fear", "happiness", "neutral", "sadness"]) {
      await page.locator("#headline").getByRole("meter", { name }).waitFor();
    }
    await page.getByText("The EU AI Act prohibits").waitFor();
    assert.equal(await page.evaluate(() => tracks.length), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });

  test("gives quiet, not speech and unsure words of their own, and labels stay text", async (t) => {
    const page = await newPage(t);
    await page.route("www/main.js", (route) => route.fulfill({ contentType: "text/javascript" }));
    await page.goto("/");
    const label = "<img src=x>";
    await page.evaluate(async (label) => {
      globalThis.view = new (await import("/www/view.js")).View();
      view.showClassifier({ labels: [label, "calm"], models: ["cep", "knn"] });
    }, label);
    const answer = (first) => ({
      emotion: label,
      probabilities: { [label]: first, calm: 1 - first },
    });
    const speech = {
      status: "speech",
      ...answer(0.6),
      models: { cep: answer(0.7), knn: answer(0.5) },
    };

    for (const [reading, words, values] of [
      [{ ...speech, confident: true }, label, [0.5, 0.6, 0.4, 0.7, 0.3, 0.5, 0.5]],
      [{ status: "noise" }, "Not speech", [0.5, 0, 0, 0, 0, 0, 0]],
      [{ ...speech, confident: false }, "Unsure", [0.5, 0.6, 0.4, 0.7, 0.3, 0.5, 0.5]],
      [{ status: "silence" }, "Quiet", [0.5, 0, 0, 0, 0, 0, 0]],
    ]) {
      await page.evaluate((r) => view.showReading({ ...r, voice: { levelDb: -30 } }), reading);
      await verdict(page, words);
      assert.deepEqual(await meterValues(page), values, "the level, the headline, each model");
    }
  });

  for (const [name, words] of [
    ["NotAllowedError", "not allowed to use the microphone"],
    ["NotFoundError", "No microphone was found"],
    ["NotReadableError", "The microphone is busy"],
  ]) {
    test(`says "${words}", and works at the next try`, async (t) => {
      const page = await newPage(t);
      await page.goto("/");
      await page.evaluate((name) => {
        const { getUserMedia } = navigator.mediaDevices;
        navigator.mediaDevices.getUserMedia = async () => {
          navigator.mediaDevices.getUserMedia = getUserMedia;
          throw new DOMException("", name);
        };
      }, name);
      await press(page, "Start listening");
      await page.getByRole("alert").getByText(words).waitFor();

      await press(page, "Start listening");
      await page.locator("header").getByText("Listening").waitFor();
      assert.equal(await page.locator("#problem").textContent(), "");
    });
  }

  test("says that an insecure address cannot listen", async (t) => {
    const page = await newPage(t);
    await page.route("http://school.test/**", (route) =>
      route.fulfill({ path: join(SITE, new URL(route.request().url()).pathname) }),
    );
    await page.goto("http://school.test/index.html");
    await press(page, "Start listening");
    await page.getByRole("alert").getByText("secure address").waitFor();
  });

  test("says when a download failed, and fetches it again at the next click", async (t) => {
    const page = await newPage(t);
    await page.route("**/general.json", (route) => route.abort(), { times: 1 });
    await page.goto("/");
    await page.getByRole("alert").getByText("did not download").waitFor();
    await press(page, "Start listening");
    await page.locator("header").getByText("Listening").waitFor();
  });
});

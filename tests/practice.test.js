// <undertone-practice> and the example lesson, with speech at the microphone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ROOT } from "../scripts/run.js";
import { recordRequests, serveFor, useBrowser } from "./support/browser.js";
import { emodb, NEEDS_EMODB } from "./support/corpora.js";
import { AUTOPLAY, addMicrophone, refuseNext, say } from "./support/microphone.js";
import { assertAccessible, press, see } from "./support/page.js";
import { pcmOf, silentPcm } from "./support/wav.js";

const manual = readFileSync(join(ROOT, "docs/practice.md"), "utf8");

describe("speaking practice", NEEDS_EMODB, () => {
  const { newPage, newLibraryPage } = useBrowser(AUTOPLAY);
  const [NEUTRAL, ANGRY, TEACHER] = ["08a01Na", "08a01Wa", "16b03Wb"].map(emodb);
  const liveTracks = (page) =>
    page.evaluate(() => tracks.filter((track) => track.readyState === "live").length);

  /** A page on a phone, with the element's results in `results`. */
  async function open(t, body) {
    const page = await newPage(t, { viewport: { width: 340, height: 700 } });
    await addMicrophone(page);
    await page.addInitScript(() => {
      globalThis.results = [];
      addEventListener("result", ({ detail }) => results.push(detail), true);
    });
    const requests = recordRequests(page);
    await page.route("teacher.wav", (route) => route.fulfill({ path: TEACHER }));
    const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Course</title>
      <script type="module" src="/pkg/element.js"></script><main>${body}</main>`;
    await page.route("course", (route) => route.fulfill({ contentType: "text/html", body: html }));
    await page.goto("course");
    return { page, requests };
  }

  async function speak(page, scope, clip, words = ["Speak now.", "Done"]) {
    await scope.getByRole("button").first().click();
    await see(scope, words[0]);
    await say(page, silentPcm(0.3), pcmOf(clip), silentPcm(0.2));
    await press(scope, words[1]);
  }

  test("takes a plain reading and a line with a hesitation by keyboard, and tells a platform no emotion", async (t) => {
    const { page } = await open(
      t,
      '<undertone-practice line="<b>Close</b> the door" target="anger" plain-first></undertone-practice>',
    );
    const statements = [];
    await page.route("lrs/statements", (route) => {
      statements.push(route.request().postDataJSON());
      return route.fulfill({ json: [] });
    });
    await see(page, "<b>Close</b> the door");
    const [, reporting] = manual.match(/```js\n(let attempts.*?)```/s);
    await page.evaluate(`const [endpoint, token, actor] = ["/lrs", "t", {}]; ${reporting}`);

    await speak(page, page, NEUTRAL);
    await see(page.getByRole("status"), "Now say it angrily.");
    await page.keyboard.press("Enter");
    await see(page, "Speak now.");
    const speaking = say(page, pcmOf(ANGRY), silentPcm(1.5), pcmOf(ANGRY));
    await page.locator('[role="meter"]:not([aria-valuenow="0.000"])').waitFor();
    await speaking;
    await see(page.getByRole("status"), "as if you said it angrily");
    const [result, ...more] = await page.evaluate(() => results);
    assert.partialDeepStrictEqual(result, { verdict: "yes", attempt: { ending: "silence" } });
    assert.ok(result.attempt.delivery.pauseSeconds > 1.3 && more.length === 0);
    assert.equal(await liveTracks(page), 0);
    await assertAccessible(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.deepEqual(
      statements.map(({ verb, ...rest }) => [verb.id.split("/").at(-1), Object.keys(rest)]),
      [["attempted", ["actor", "object"]]],
    );

    await page.keyboard.press("Space");
    await see(page, "Speak now.");
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Try again" }).waitFor();
    assert.deepEqual([await liveTracks(page), await page.evaluate(() => results.length)], [0, 1]);
  });

  test("follows a teacher's recording in Spanish with no model, and tells what goes wrong", async (t) => {
    const { page, requests } = await open(
      t,
      `<undertone-practice lang="es" line="Hola" example="teacher.wav" models="none"
        style="--undertone-accent: rgb(1, 2, 3)"></undertone-practice>`,
    );
    await refuseNext(page, "NotFoundError");
    await press(page, "Empezar a hablar");
    await see(page.getByRole("alert"), "micrófono");
    await speak(page, page, TEACHER, ["Habla ahora.", "He terminado"]);
    await see(page.getByRole("status"), "Ha sonado como el ejemplo.");
    assert.equal(await page.getByRole("alert").textContent(), "");
    const colour = (button) => getComputedStyle(button).backgroundColor;
    assert.equal(await page.getByRole("button").first().evaluate(colour), "rgb(1, 2, 3)");
    assert.ok(!requests.some((path) => path.includes("models/")));

    await press(page, "Intentar de nuevo");
    await see(page, "Habla ahora.");
    await page.locator("undertone-practice").evaluate((exercise) => exercise.remove());
    await page.waitForFunction(() => tracks.every((track) => track.readyState === "ended"));
  });

  test("of a lively line loads no model, even with a pack of its own", async (t) => {
    const exercise = '<undertone-practice line="Hello" pack="berlin"></undertone-practice>';
    const { page, requests } = await open(t, exercise);
    await press(page, "Start speaking");
    await see(page, "Speak now.");
    assert.ok(!requests.some((path) => path.includes("models/")));
  });

  test("frees the microphone when the button is let go, though a model has yet to come", async (t) => {
    const page = await newLibraryPage(t, addMicrophone);
    await page.route("**/neural-*.bin", () => {});
    await page.evaluate(async () => {
      const classifier = await createClassifier();
      const until = next(classifier, "reading");
      globalThis.ended = classifier.attempt({ until }).then(({ problem }) => ({
        problem,
        loading: classifier.loading,
      }));
    });
    assert.deepEqual(await page.evaluate(() => ended), { problem: "no-speech", loading: true });
    assert.deepEqual(await page.evaluate(() => tracks.map((one) => one.readyState)), ["ended"]);
  });

  test("is not downloaded by a page with only a meter", async (t) => {
    const { page, requests } = await open(t, "<undertone-meter></undertone-meter>");
    await see(page, "Start listening");
    assert.ok(!requests.some((path) => path.includes("practice")));
  });

  test("in the example lesson reports that a line was attempted, whatever the verdict", async (t) => {
    const page = await newPage(t);
    await addMicrophone(page);
    await page.goto(`${(await serveFor(t, ROOT)).url}examples/lesson/`);
    await press(page.locator("#welcome"), "Start speaking");
    await see(page, "Speak now.");
    // Another exercise, with another classifier, takes the microphone from it.
    await speak(page, page.locator("#complaint"), ANGRY);
    await see(page.locator("#statements"), "attempted: complaint");
    assert.equal(await page.locator("#welcome").getByRole("status").textContent(), "");
    assert.equal(await liveTracks(page), 0);
  });
});

// The examples, the report, and the ways to and from them.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { recordRequests, SITE, useBrowser } from "./support/browser.js";
import { emodb, NEEDS_EMODB } from "./support/corpora.js";
import { lesson } from "./support/lesson.js";
import { addMicrophone, refuseNext } from "./support/microphone.js";
import {
  asksBeforeLeaving,
  assertAccessible,
  assertInSight,
  chooseFiles,
  downloaded,
  press,
  see,
  until,
} from "./support/page.js";
import { wav } from "./support/wav.js";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

/** The times in a text, in seconds. */
const timesIn = (text) => [...text.matchAll(/(\d+):(\d\d)/g)].map(([, m, s]) => 60 * m + Number(s));
const shown = async (scope) => {
  await scope.evaluate(() => new Promise(requestAnimationFrame));
  return timesIn(await scope.locator(".shown").innerText());
};
const playing = (page) =>
  page.locator("audio").evaluateAll((all) => all.map((audio) => !audio.paused));

/** What the browser's own Print would put on paper. */
async function printed(page) {
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  const text = await page.locator("body").innerText();
  await page.emulateMedia({ media: null });
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  return text;
}

test("the examples are at most 400 kB", () => {
  const folder = join(SITE, "www/examples");
  const bytes = readdirSync(folder).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  );
  assert.ok(bytes <= 400_000, `${bytes}`);
});

describe("a visitor", () => {
  const { newPage, openPage } = useBrowser();

  test("on a phone with no microphone", async (t) => {
    const page = await newPage(t, PHONE);
    const paths = recordRequests(page);
    await addMicrophone(page);
    await page.addInitScript(() => {
      const { connect } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.connect = function (target) {
        globalThis.isAloud ||= target === this.context.destination;
        return connect.call(this, target);
      };
    });
    await page.goto("/");

    await t.test("sees Start at once, and nothing to press is under 44 px", async () => {
      await assertInSight(page, "Start listening");
      await assertInSight(page, "Try an example");
      const sides = await page
        .getByRole("button")
        .evaluateAll((all) => all.map((one) => Math.min(one.offsetWidth, one.offsetHeight)));
      assert.ok(Math.min(...sides) >= 44, `${sides}`);
    });

    await t.test("hears an example, and sees the display follow it, in two presses", async () => {
      await refuseNext(page, "NotFoundError");
      await press(page, "Start listening");
      await see(page.getByRole("alert"), "No microphone was found");
      assert.ok(!paths.some((path) => /examples\/|report\//.test(path)), "fetched on first use");
      await press(page.getByRole("alert"), "Try an example");
      await see(page.locator(".band"), "Playing an example");
      await see(page, /Clip 2 of 9.*Happiness/);
      await until(page, () => document.querySelector("#headline .leading"));
      await see(page.locator(".voice .figure"), /Slow|Usual|Fast/);
      await page.locator(".ground > .point").waitFor();
      await assertInSight(page, "Sadness");
      assert.deepEqual(await page.evaluate(() => [isAloud, tracks.length]), [true, 0]);
      await assertAccessible(page);
    });

    await t.test("ends it by leaving, and it is no part of the session", async () => {
      await press(page, "Session");
      await see(page, "Nothing yet");
      assert.ok(await page.locator(".band").isHidden());
    });

    await t.test("finds each view at its address, after Back and after a reload", async () => {
      await press(page, "Settings");
      await page.getByLabel("Switch the alert on").check();
      await page.goBack();
      await page.reload();
      await see(page, "Nothing yet");
      assert.deepEqual(
        [new URL(page.url()).hash, await page.title()],
        ["#session", "Session – Undertone"],
      );
      await page.goForward();
      assert.ok(await page.getByLabel("Switch the alert on").isChecked());
    });
  });

  test("reads the example meetings' report, where the site lets nothing out", async (t) => {
    const page = await openPage(t, { mode: "meter", export: false });
    await page.route("**/report/index.js", (route) => route.abort());
    await page.goto("/#how");
    await press(page, "See an example report");
    await see(page, "did not download");
    await press(page, "See an example report");
    for (const words of [/There was talk for/, /The liveliest minute/, /AMI Meeting Corpus/]) {
      await see(page, words);
    }
    // From 1:09 to 1:44 there is a loud rustle and no talk. Nobody raises their voice.
    const startsOf = async (finding) =>
      timesIn(String(await page.locator(`[data-finding="${finding}"] button`).allInnerTexts()));
    const isInRustle = (seconds) => seconds > 55 && seconds < 100;
    assert.ok(isInRustle((await startsOf("noise"))[0]));
    assert.deepEqual((await startsOf("pause")).filter(isInRustle), []);
    assert.deepEqual(await startsOf("raised"), []);
    assert.ok(!(await asksBeforeLeaving(page)));
    assert.equal(await printed(page), "Printing is switched off on this site.");
  });

  test("with a lesson whose minutes are known", NEEDS_EMODB, async (t) => {
    // The findings do not depend on the model, so the cheapest will do.
    const page = await openPage(t, { models: ["knn"] }, { hasTouch: true });
    const view = page.locator("#recordings");
    const file = { name: "lesson.wav", mimeType: "audio/wav", buffer: wav(lesson()) };
    const reports = view.locator(".card:has(.report)");
    const [latest, surface] = [reports.first(), view.locator(".surface").first()];
    await press(page, "Recordings");

    for (const [index, mode] of ["emotions", "the voice meter"].entries()) {
      await t.test(`is told each in its place, with ${mode}`, async () => {
        await view.getByLabel("Voice meter only").setChecked(index === 1);
        await chooseFiles(view, file);
        await reports.nth(index).waitFor();
        for (const [finding, seconds] of Object.entries({
          "pace.lowest": 0,
          pause: 60,
          "liveliness.lowest": 120,
          longest: 120,
          "pace.highest": 240,
        })) {
          const text = await latest.locator(`[data-finding="${finding}"] p`).innerText();
          assert.ok(Math.abs(timesIn(text)[0] - seconds) <= 5, text);
        }
        assert.equal(/emotion|Unsure/.test(await latest.innerText()), index === 0);
        await assertInSight(latest, "There was talk for");
      });
    }

    await t.test("zooms and pans by keyboard, mouse and touch", async () => {
      await surface.press("+");
      assert.deepEqual(await shown(latest), [75, 225]);
      await surface.press("End");
      assert.deepEqual(await shown(latest), [150, 300]);

      await surface.hover();
      const { x, y, width, height } = await surface.boundingBox();
      const [middle, level] = [x + width / 2, y + height / 2];
      await page.mouse.down();
      await page.mouse.move(middle + width / 5, level, { steps: 3 });
      await page.mouse.up();
      assert.deepEqual(await shown(latest), [120, 270]);
      await page.mouse.wheel(0, -500);
      await see(latest, "2:53 to 4:08");

      await surface.press("0");
      const devtools = await page.context().newCDPSession(page);
      for (const [type, reach] of [["touchStart", 50], ["touchMove", 150], ["touchEnd"]]) {
        const touchPoints = reach
          ? [-reach, reach].map((dx) => ({ x: middle + dx, y: level }))
          : [];
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
      await see(latest, "1:40 to 3:20");
      assert.deepEqual(await playing(page), [false, false]);
    });

    await t.test("hears one recording at a time, and none after leaving", async () => {
      for (const report of [reports.last(), latest]) {
        await report.locator('[data-finding="pace.highest"] button').click();
        await report.locator("audio").evaluate((audio) => audio.play());
      }
      assert.deepEqual(await playing(page), [true, false]);
      assert.ok((await latest.locator("audio").evaluate((audio) => audio.currentTime)) > 230);
      await press(page, "Settings");
      assert.deepEqual(await playing(page), [false, false]);
      await page.goBack();
    });

    await t.test("prints the reports alone, and exports annotations", async () => {
      assert.match(
        await printed(page),
        /^Undertone report\s+lesson.wav.*slowest.*Undertone report/s,
      );
      const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
      assert.equal(pdf.match(/\/Type \/Page\b/g).length, 2);
      for (const [format, name, start] of [
        ["Praat TextGrid", "lesson.wav.TextGrid", /ooTextFile/],
        ["Audacity labels", "lesson.wav.txt", /^[\d.]+\t[\d.]+\t/],
        ["WebVTT", "lesson.wav.vtt", /^WEBVTT/],
      ]) {
        const saved = await downloaded(page, () => press(latest, `Export ${format}`));
        assert.equal(saved.name, name);
        assert.match(saved.text, start);
      }
    });

    await t.test("is told how far a batch has come", async () => {
      await view.locator(".task span").evaluate((status) => {
        globalThis.told = [];
        new MutationObserver(() => told.push(status.textContent)).observe(status, {
          childList: true,
        });
      });
      await chooseFiles(view, ["16b03Wb", "08a07Ta"].map(emodb));
      await assertInSight(view.getByRole("heading"), "08a07Ta.wav");
      assert.deepEqual(await page.evaluate(() => told), [
        "Analysing 1 of 2: 16b03Wb.wav",
        "Analysing 2 of 2: 08a07Ta.wav",
      ]);
    });
  });
});

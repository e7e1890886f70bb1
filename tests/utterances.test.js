// Utterances, deliveries and label files in the library, from a recording and from a microphone.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { createClassifier } from "../pkg/node.js";
import { useBrowser } from "./support/browser.js";
import { classifyNatively, temporaryFolder } from "./support/command.js";
import { emodb, NEEDS_EMODB } from "./support/corpora.js";
import { AUTOPLAY, addMicrophone, say } from "./support/microphone.js";
import { pcmOf, silentPcm, wav } from "./support/wav.js";

const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

describe("utterances", NEEDS_EMODB, () => {
  const { newLibraryPage } = useBrowser(AUTOPLAY);
  const [calm, angry] = [() => pcmOf(emodb("16a01Nc")), () => pcmOf(emodb("16a01Wb"))];
  const lesson = () => wav(Buffer.concat([silentPcm(1), calm(), silentPcm(2), angry()]));

  test("of a recording are the command's, and a log of its timeline has the same", async (t) => {
    const classifier = await createClassifier();
    t.after(() => classifier.destroy());
    const [file, path] = [new Blob([lesson()]), join(temporaryFolder(), "lesson.wav")];
    writeFileSync(path, lesson());
    const turns = await classifier.utterances(file);
    const gist = ({ start, end, emotion }) => [start.toFixed(2), end.toFixed(2), emotion];
    assert.deepEqual(turns.map(gist), classifyNatively("--utterances", path).map(gist));
    assert.equal(turns[1].emotion, "anger");
    assert.equal((await classifier.utterances(file, { minPause: 3 })).length, 1);
    await assert.rejects(classifier.utterances(file, { maxSeconds: 0 }), { code: "bad-input" });

    const log = classifier.createLog();
    for (const reading of await classifier.timeline(file)) log.add(reading);
    near(log.delivery().pauses.at(-1).seconds, turns[1].start - turns[0].end, 0.01);
    const { syllables, talkSeconds } = log.delivery({ start: turns[0].end });
    near(syllables, turns[1].voice.syllables, 0);
    near(talkSeconds, turns[1].delivery.talkSeconds, 0.01);
    const labels = (await (await log.toAudacity()).text()).trim().split("\n");
    assert.match(labels[1], new RegExp(`^${turns[1].start.toFixed(3)}\t.*\tanger \\(`));
    assert.throws(() => log.delivery({ start: 2, end: 1 }), { code: "bad-input" });
  });

  test("of a listener that changes to the voice meter bring no emotion into it", async (t) => {
    const page = await newLibraryPage(t, addMicrophone);
    await page.evaluate(async () => {
      const { Listener } = await import("/pkg/ui/listener.js");
      globalThis.listener = new Listener({ models: ["knn"], minPause: 60 });
      await listener.start();
      await next(listener, "reading");
    });
    await say(page, angry());
    const { last, passedOn } = await page.evaluate(async () => {
      const [passedOn, last] = [
        collect(listener, "utterance"),
        next(listener.current, "utterance"),
      ];
      await listener.start("meter");
      return { last: await last, passedOn };
    });
    assert.ok(last.emotion);
    assert.deepEqual(passedOn, []);
  });

  test("end with stop(), and a browser reads their captions", async (t) => {
    const page = await newLibraryPage(t, addMicrophone);
    await page.evaluate(async () => {
      globalThis.classifier = await createClassifier({ models: [] });
      globalThis.turns = collect(classifier, "utterance");
      // No pause in this test is long enough to end a turn.
      await classifier.start({ minPause: 60 });
      await next(classifier, "reading");
    });
    await say(page, calm());
    const { last, turns, again, cues } = await page.evaluate(async () => {
      const [last, log] = [await classifier.stop(), classifier.createLog()];
      log.add(last);
      const track = document.createElement("video").appendChild(document.createElement("track"));
      track.src = `data:text/vtt,${encodeURIComponent(await (await log.toVtt()).text())}`;
      track.track.mode = "hidden";
      await next(track, "load");
      const cues = [...track.track.cues].map((cue) => [cue.startTime, cue.endTime, cue.text]);
      return { last, turns, again: await classifier.stop(), cues };
    });
    assert.deepEqual([turns, again, cues.length], [[last], null, 1]);
    assert.ok(last.voice.syllables >= 3, JSON.stringify(last));
    near(cues[0][0], last.start, 0.001);
    near(cues[0][1], last.end, 0.001);
    assert.match(cues[0][2], /^speech \(syllablesPerSecond \d/);
  });
});

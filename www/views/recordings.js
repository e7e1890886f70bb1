/** @import { Mode } from "../../pkg/ui/listener.js" */
/** @import { App } from "../app.js" */
/** @import { Report } from "../report/index.js" */
/** @import { Result } from "../result.js" */
import { cancellable, nextTask, unlessAborted } from "../../pkg/promises.js";
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { card, checkbox, row, soft, Task } from "../controls.js";
import { exampleFile } from "../examples.js";
import { exportButtons } from "../exports.js";
import { acceptDrops, filePicker } from "../files.js";
import { loadReports } from "../reports.js";
import { Work } from "../work.js";

/** @typedef {{ name: string, mode: Mode, file?: File }} Job The example has no file until it is fetched. */

/** @param {App} app */
export function recordingsView(app) {
  const { listener, say, settings } = app;
  const [task, problem] = [new Task(app), new Problem(app.language)];
  const results = element("div", { class: "stack" });
  const meterOnly = checkbox(say("startMeter"));
  const meterNote = soft(say("recordings.meter"));
  const running = new Work();
  /** @type {Job[]} */
  const waiting = [];
  /** @type {Set<Result>} */
  const finished = new Set();
  const isMeter = () => meterOnly.input.checked || listener.mode === "meter";

  /** Only the visitor changes the tick box. Whatever is still to finish obeys it, and the live meter. */
  function followMode() {
    meterOnly.label.hidden = listener.mode === "meter";
    meterNote.hidden = !listener.isMeter || !listener.hasModels;
    results.dataset.mode = listener.mode;
    if (!isMeter()) return;
    const startsAgain = waiting[0]?.mode === "emotion";
    for (const job of waiting) job.mode = "meter";
    if (startsAgain) task.cancel();
  }
  listener.addEventListener("statechange", followMode);
  meterOnly.input.addEventListener("change", followMode);
  followMode();

  /** How many of the present batch have had their turn. */
  let done = 0;

  /** A batch can grow while it is analysed. */
  function progress() {
    const [{ name }, count] = [waiting[0], done + waiting.length];
    return count > 1
      ? say("recordings.batch", done + 1, count, name)
      : say("recordings.progress", name);
  }

  /** @param {Omit<Job, "mode">[]} jobs */
  async function queue(jobs) {
    const isIdle = waiting.length === 0;
    for (const job of jobs) waiting.push({ ...job, mode: isMeter() ? "meter" : "emotion" });
    if (!isIdle) return task.tell(progress());
    problem.clear();
    running.send("change");
    for (done = 0; waiting.length > 0;) {
      const [job] = waiting;
      const { mode } = job;
      try {
        await analyse(job);
      } catch (/** @type {any} */ error) {
        if (job.mode !== mode) continue;
        if (error.code === "aborted") waiting.length = 0;
        problem.show(error, job.name);
      }
      waiting.shift();
      done++;
    }
    running.send("drop");
  }

  /** @param {File[]} files */
  const take = (files) => queue(files.map((file) => ({ name: file.name, file })));

  const takeExample = () => queue([{ name: say("example.name") }]);

  /** @param {Job} job */
  const analyse = ({ name, mode, file: given }) =>
    task.run(progress(), async (options) => {
      const [classifier, { Report }, file] = await cancellable([options.signal], (signal) =>
        Promise.all([
          listener.classifier(mode),
          loadReports(),
          given ?? exampleFile("meetings.webm", signal).then((blob) => new File([blob], name)),
        ]),
      );
      const log = classifier.createLog();
      /** @type {string[]} */
      const packs = [];
      // A calibration is of one voice at the microphone, and would bend every voice in a recording.
      const all = await classifier.timeline(file, {
        calibrated: false,
        ...options,
        onReadings(readings) {
          // A recording keeps the pack that it began with.
          if (mode === "emotion") packs[0] ??= app.packName;
          for (const reading of readings) log.add(reading);
        },
      });
      // Together, these steps would hold the page up for longer than a press may wait.
      const pause = () => unlessAborted(nextTask(), options.signal);
      await pause();
      const findings = log.findings();
      await pause();
      const work = new Work(say("unexported"), settings.export);
      const fileNotes = all.at(-1)?.notes;
      const result = {
        name,
        log,
        work,
        packs,
        spells: [],
        alerts: [],
        fileNotes,
        isExample: !given,
      };
      const report = new Report(app, result, file, findings);
      await pause().catch((error) => {
        report.close();
        throw error;
      });
      if (given) work.send("change");
      show(result, report);
    });

  /**
   * @param {Result} result
   * @param {Report} report
   */
  function show(result, report) {
    const remove = button(say("recordings.remove"), () => {
      report.close();
      result.work.send("drop");
      finished.delete(result);
      zone.querySelector("button")?.focus();
      whole.remove();
    });
    const buttons = row(...exportButtons(app, () => result), remove);
    buttons.classList.add("exports");
    const whole = card(result.name, report.element, result.work.warning, buttons);
    whole.classList.toggle("emotions", !result.log.isMeter);
    finished.add(result);
    // Someone who is at work in an earlier result of a batch keeps their place.
    const isBusy = done > 0 && results.matches(":focus-within");
    results.prepend(whole);
    if (!isBusy) status.scrollIntoView();
  }

  const zone = element(
    "div",
    { class: "card stack drop" },
    element("p", {}, say("recordings.lead")),
    row(
      filePicker(say("recordings.choose"), take),
      button(say("example.report"), takeExample),
      meterOnly.label,
    ),
    meterNote,
  );
  // The latest result comes right under these, so that one screen has it and the batch's progress.
  const status = element("div", { class: "status" }, task.element, problem.element);
  const view = element("div", { class: "stack" }, zone, element("div", {}, status, results));
  acceptDrops(view, take);
  app.addEventListener("examplereport", (event) => {
    app.go("recordings");
    meterOnly.input.checked ||= /** @type {CustomEvent<Mode>} */ (event).detail === "meter";
    takeExample();
  });
  app.printer.sources.set("recordings", () => [...finished]);
  return view;
}

/** @import { SessionLog } from "../../pkg/index.js" */
/** @import { Mode } from "../../pkg/ui/listener.js" */
/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { clock } from "../../pkg/ui/language.js";
import { Problem } from "../../pkg/ui/problem.js";
import { card, checkbox, row, soft, Task } from "../controls.js";
import { acceptDrops, filePicker } from "../files.js";
import { exportButtons } from "../report.js";
import { summary, timeline } from "../timeline.js";

/** @param {App} app */
export function recordingsView(app) {
  const { listener, say } = app;
  const [task, problem] = [new Task(app), new Problem(app.language)];
  const results = element("div", { class: "stack" });
  const meterOnly = checkbox(say("startMeter"));
  meterOnly.label.hidden = !listener.hasModels;
  listener.addEventListener("statechange", () => {
    if (listener.wanted) meterOnly.input.checked = listener.mode === "meter";
  });
  /** @type {{ file: File, mode: Mode }[]} */
  const waiting = [];

  /** @param {File[]} files */
  async function take(files) {
    const isIdle = waiting.length === 0;
    /** @type {Mode} */
    const mode = meterOnly.input.checked || !listener.hasModels ? "meter" : "emotion";
    waiting.push(...files.map((file) => ({ file, mode })));
    if (!isIdle) return;
    problem.clear();
    for (; waiting.length > 0; waiting.shift()) {
      const [{ file, mode }] = waiting;
      try {
        results.append(result(app, file, await analyse(file, mode)));
      } catch (/** @type {any} */ error) {
        if (error.code === "aborted") waiting.length = 0;
        problem.show(error, file.name);
      }
    }
  }

  /**
   * @param {File} file
   * @param {Mode} mode
   */
  const analyse = (file, mode) =>
    task.run(say("recordings.progress", file.name), async (options) => {
      const classifier = await listener.classifier(mode);
      const log = classifier.createLog();
      // A calibration is of one voice at the microphone, and would bend every voice in a recording.
      await classifier.timeline(file, {
        calibrated: false,
        ...options,
        onReadings(readings) {
          for (const reading of readings) log.add(reading);
        },
      });
      return log;
    });

  const zone = element(
    "div",
    { class: "card stack drop" },
    element("p", {}, say("recordings.lead")),
    row(filePicker(say("recordings.choose"), take), meterOnly.label),
    task.element,
    problem.element,
  );
  const view = element("div", { class: "stack" }, zone, results);
  acceptDrops(view, take);
  return view;
}

/**
 * @param {App} app
 * @param {File} file
 * @param {SessionLog} log
 */
function result(app, file, log) {
  const { say } = app;
  const address = URL.createObjectURL(file);
  const audio = element("audio", {
    src: address,
    controls: "",
    preload: "none",
    "aria-label": file.name,
  });
  const hint = soft(say("recordings.hint"));
  const seek = element("input", {
    type: "range",
    class: "seek",
    max: String(log.seconds),
    step: "any",
    value: "0",
    "aria-label": say("recordings.seek", file.name),
  });
  seek.addEventListener("input", () => {
    audio.currentTime = seek.valueAsNumber;
    // A failure is told by the "error" event.
    audio.play().catch(() => {});
  });
  audio.addEventListener("timeupdate", () => {
    seek.valueAsNumber = audio.currentTime;
    seek.setAttribute("aria-valuetext", clock(audio.currentTime));
  });
  audio.addEventListener("error", () => hint.replaceChildren(say("recordings.unplayable")));

  const remove = button(say("recordings.remove"), () => {
    audio.pause();
    URL.revokeObjectURL(address);
    whole.closest("section")?.querySelector("button")?.focus();
    whole.remove();
  });
  const whole = card(
    file.name,
    element("div", { class: "seekable" }, timeline(app, log), seek),
    row(audio, hint),
    summary(app, log),
    row(...exportButtons(app, () => ({ log, name: file.name })), remove),
  );
  return whole;
}

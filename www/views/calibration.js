/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { card, ModelTask, row, soft } from "../controls.js";

/** @param {App} app */
export function calibrationSection(app) {
  const { listener, say } = app;
  const [task, problem] = [new ModelTask(app), new Problem(app.language)];
  const start = button(say("calibrate.start"), calibrate, "primary");

  const chip = () =>
    element(
      "span",
      { class: "chip", hidden: "" },
      say("calibrate.on"),
      button(say("calibrate.clear"), clear),
    );
  const chips = [chip(), chip()];
  app.chips.append(chips[0]);

  function show() {
    const isInForce = listener.loaded.get("emotion")?.calibrated && !listener.isExample;
    for (const chip of chips) chip.hidden = !isInForce;
  }

  function reset() {
    listener.loaded.get("emotion")?.resetCalibration();
    show();
  }

  function clear() {
    reset();
    if (app.view === "yours") start.focus();
    else app.focusView();
  }

  async function calibrate() {
    problem.clear();
    await task
      .run(say("calibrate.progress"), async (options) => {
        const classifier = await listener.classifier("emotion");
        await classifier.calibrate(undefined, { ...listener.source, ...options });
      })
      .catch((error) => problem.show(error));
    show();
  }

  // A change of pack ends a calibration, and so does a crash.
  app.addEventListener("packchange", show);
  app.addEventListener("microphonechange", reset);
  app.addEventListener("erased", reset);
  listener.addEventListener("error", show);
  listener.addEventListener("statechange", show);
  return card(
    say("calibrate.title"),
    soft(say("calibrate.lead")),
    element("blockquote", {}, say("calibrate.text")),
    row(start, element("span", { role: "status" }, chips[1])),
    task.element,
    problem.element,
  );
}

/** @import { App } from "../app.js" */
/** @import { Examples } from "../examples.js" */
/** @import { Report } from "../report/index.js" */
/** @import { Result } from "../result.js" */
/** @import { Session } from "../session.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { row, soft } from "../controls.js";
import { exportButtons } from "../exports.js";
import { loadReports, reports } from "../reports.js";

/** Two seconds, so that a sentence can be read before it changes. */
const READINGS_PER_REDRAW = 8;

/**
 * @param {App} app
 * @param {Session} session
 * @param {Examples} examples
 */
export function sessionView(app, session, examples) {
  const { listener, say } = app;
  const [title, drawing] = [element("h3"), element("div")];
  const invitation = [soft(say("session.empty")), row(examples.reportButton())];
  const empty = element("div", { class: "stack" }, ...invitation);
  const problem = new Problem(app.language);
  problem.remedy = () => button(say("report.retry"), load);
  const buttons = row(
    ...exportButtons(app, () => /** @type {Result} */ (session.result)),
    button(say("session.clear"), async () => {
      if (await session.clear(say("session.clearAsk"), say("session.clear"))) app.focusView();
    }),
  );
  buttons.classList.add("exports");
  /** @type {Report | undefined} */
  let report;

  function load() {
    problem.clear();
    loadReports().then(draw, (error) => problem.show(error));
  }

  function draw() {
    const { result } = session;
    title.hidden = buttons.hidden = !result;
    empty.hidden = Boolean(result);
    title.textContent = result?.name ?? "";
    if (!result) {
      report?.close();
      report = undefined;
      drawing.replaceChildren();
    } else if (app.view === "session" && reports) {
      report?.update();
      report ??= new reports.Report(app, result);
      if (!drawing.hasChildNodes()) drawing.append(report.element);
    }
  }

  session.addEventListener("change", () => {
    // Fetched now, it is there for Print, and is kept for a day with no network.
    if (session.result?.log.length === 1) load();
    if (!session.result || session.result.log.length % READINGS_PER_REDRAW === 1) draw();
  });
  listener.addEventListener("statechange", draw);
  app.addEventListener("viewchange", draw);
  app.printer.sources.set("session", () => (session.result ? [session.result] : []));
  const parts = [title, empty, problem.element, drawing, session.work.warning, buttons];
  return element("div", { class: "card stack" }, ...parts);
}

/** @import { SessionLog } from "../../pkg/index.js" */
/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { ask, row, soft } from "../controls.js";
import { exportButtons } from "../report.js";
import { summary, timeline } from "../timeline.js";

const READINGS_PER_REDRAW = 4;

/**
 * All that has been listened to since the page was opened or the session cleared.
 * @param {App} app
 */
export function sessionView(app) {
  const { listener, say } = app;
  /** @type {{ log: SessionLog, name: string, exported: number } | undefined} */
  let session;
  const isUnsaved = () =>
    session !== undefined &&
    session.log.length > session.exported &&
    session.log.summary().speech > 0;
  if (app.settings.export) app.unsaved.push(isUnsaved);

  async function clear() {
    const needsAsking = app.settings.export && isUnsaved();
    if (needsAsking && !(await ask(app, say("session.clearAsk"), say("session.clear")))) return;
    session = undefined;
    draw();
  }

  const drawing = element("div", { class: "stack" });
  const current = () => /** @type {NonNullable<typeof session>} */ (session);
  const exports = exportButtons(app, current, (readings) => {
    if (session) session.exported = readings;
  });
  const buttons = row(...exports, button(say("session.clear"), clear));

  function draw() {
    if (app.view !== "session") return;
    buttons.hidden = !session;
    const parts = session && [timeline(app, session.log), summary(app, session.log)];
    drawing.replaceChildren(...(parts ?? [soft(say("session.empty"))]));
  }

  /** Whether the next reading is the first of a spell that the log has not had. */
  let resumes = true;
  listener.addEventListener("statechange", ({ detail }) => {
    if (detail === "starting") resumes = true;
    draw();
  });
  listener.addEventListener("reading", ({ detail }) => {
    if (!listener.wanted || !listener.current) return;
    if (!session) {
      // Swedish dates are written as ISO's are, but in local time.
      const name = `Undertone ${new Date().toLocaleString("sv").slice(0, 16).replace(":", ".")}`;
      [session, resumes] = [{ log: listener.current.createLog(), name, exported: 0 }, true];
    }
    if (resumes) session.log.resume(detail.start);
    resumes = false;
    session.log.add(detail);
    if (session.log.length % READINGS_PER_REDRAW === 1) draw();
  });
  app.addEventListener("viewchange", draw);
  return element("div", { class: "card stack" }, drawing, buttons);
}

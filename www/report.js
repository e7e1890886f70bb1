// Takes a log out of the page: as CSV, as JSON, or on paper.
/** @import { SessionLog } from "../pkg/index.js" */
/** @import { App } from "./app.js" */
import { button, element } from "../pkg/ui/dom.js";
import { offerFile } from "./files.js";
import { summary, timeline } from "./timeline.js";

/**
 * While it is in the page, print.css prints nothing else.
 * @param {App} app
 * @param {SessionLog} log
 * @param {string} name
 */
function print(app, log, name) {
  const { say } = app;
  const cautions = [
    say("notice.use"),
    ...(log.summary().confident.size > 0 ? [say("notice.accuracyOther")] : []),
  ];
  const report = element(
    "article",
    { id: "report", class: "stack" },
    element("h1", {}, say("report.title")),
    element("p", {}, name),
    timeline(app, log),
    summary(app, log),
    element("p", {}, cautions.join(" ")),
  );
  document.getElementById(report.id)?.remove();
  document.body.append(report);
  addEventListener("afterprint", () => report.remove(), { once: true });
  window.print();
}

/**
 * @param {App} app
 * @param {() => { log: SessionLog, name: string }} current
 * @param {(readings: number) => void} [onExport] Hears how many readings a file holds.
 */
export function exportButtons(app, current, onExport) {
  if (!app.settings.export) return [];
  /** @param {"csv" | "json"} format */
  const save = (format) => async () => {
    const { log, name } = current();
    const [{ length }, note] = [log, app.say("report.note")];
    offerFile(await (format === "csv" ? log.toCsv(note) : log.toJson(note)), `${name}.${format}`);
    onExport?.(length);
  };
  return [
    button(app.say("report.csv"), save("csv")),
    button(app.say("report.json"), save("json")),
    button(app.say("report.print"), () => print(app, current().log, current().name)),
  ];
}

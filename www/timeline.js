// Draws a log: a lane of the timeline, and a row of the summary, for each thing that was heard.
/** @import { SessionLog, Tally } from "../pkg/index.js" */
/** @import { App } from "./app.js" */
import { element } from "../pkg/ui/dom.js";
import { clock } from "../pkg/ui/language.js";

/** However long the log, this many are drawn. */
const SPANS = 240;
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {{ name: string, label?: string, of: (tally: Tally) => number }} Lane */

/**
 * @param {App} app
 * @param {Tally} total
 * @returns {Lane[]}
 */
function lanes({ language, say }, total) {
  /** @type {Lane[]} */
  const emotions = [...total.confident.keys()].map((label) => ({
    name: language.label(label),
    label,
    of: (tally) => tally.confident.get(label) ?? 0,
  }));
  if (emotions.length > 0) emotions.push({ name: say("live.unsure"), of: (own) => own.unsure });
  return [
    ...emotions,
    { name: say("report.speech"), of: (own) => own.speech },
    { name: say("live.raised"), of: (own) => own.raised },
  ];
}

/**
 * @param {string} name
 * @param {number[]} heights From 0 to 1.
 */
function strip(name, heights) {
  const bar = (/** @type {number} */ height, /** @type {number} */ x) =>
    height > 0 ? `M${x} 1v-${Math.min(Math.max(height, 0.1), 1).toFixed(2)}h1V1z` : "";
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", `0 0 ${heights.length} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", heights.map(bar).join(""));
  svg.append(path);
  return element("div", { class: "lane" }, element("span", {}, name), svg);
}

/**
 * @param {App} app
 * @param {SessionLog} log
 */
export function timeline(app, log) {
  const [total, spans] = [log.summary(), log.timeline(SPANS)];
  const spanSeconds = log.seconds / spans.length;
  const strips = lanes(app, total).map(({ name, label, of }) => {
    const lane = strip(
      name,
      spans.map((span) => of(span) / spanSeconds),
    );
    lane.dataset.label = label ?? "";
    return lane;
  });
  if (total.alerts.length > 0) {
    strips.push(
      strip(
        `▲ ${app.say("report.alerts")}`,
        spans.map(({ alerts }) => alerts.length),
      ),
    );
    strips.at(-1)?.classList.add("alerts");
  }
  const ticks = [0, 0.5, 1].map((share) => element("span", {}, clock(share * log.seconds)));
  const name = app.say("report.timeline", clock(log.seconds));
  const axis = element("div", { class: "axis" }, ...ticks);
  return element("div", { class: "timeline", role: "img", "aria-label": name }, ...strips, axis);
}

/**
 * @param {App} app
 * @param {SessionLog} log
 */
export function summary(app, log) {
  const [{ say, language }, total] = [app, log.summary()];
  /** @type {[string, number][]} */
  const times = lanes(app, total).map(({ name, of }) => [name, of(total)]);
  times.push([say("live.noise"), total.noise], [say("live.silence"), total.silence]);
  const rows = times.map(([name, seconds]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, clock(seconds)),
      element("td", {}, language.percent(seconds / log.seconds)),
    ),
  );
  const headings = [say("report.heard"), say("report.time"), say("report.share")];
  const table = element(
    "table",
    { class: "summary" },
    element("caption", { class: "unseen" }, say("report.summary")),
    element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text))),
    ...rows,
  );
  const { alerts } = total;
  const shown =
    alerts.slice(0, 20).map(clock).join(", ") + (alerts.length > 20 ? `… (${alerts.length})` : "");
  const notes = [
    ...(alerts.length > 0 ? [`${say("report.alertsAt", shown)} ${say("alert.cue")}`] : []),
    say("report.note"),
  ];
  const paragraphs = notes.map((text) => element("p", { class: "soft" }, text));
  return element(
    "div",
    { class: "totals" },
    table,
    element("div", { class: "stack" }, ...paragraphs),
  );
}

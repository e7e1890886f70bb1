// The one report, of a session or a recording. The site's build joins this folder and the parts of
// d3 that it uses into this one file.
/** @import { Findings } from "../../pkg/report-types.js" */
/** @import { App } from "../app.js" */
/** @import { Result } from "../result.js" */
import { element } from "../../pkg/ui/dom.js";
import { sentences } from "./findings.js";
import { Lanes } from "./lanes.js";
import { Player } from "./player.js";
import { summary } from "./summary.js";
import { Viewport } from "./viewport.js";

export class Report {
  #app;
  #result;
  #player;
  #lanes;
  #viewport;
  #sentences = element("div");
  #summary = element("div");

  /**
   * @param {App} app
   * @param {Result} result
   * @param {File} [file] The recording, to play.
   * @param {Findings} [findings] The log's, if they are known already.
   */
  constructor(app, result, file, findings) {
    this.#app = app;
    this.#result = result;
    const player = file && new Player(app, file);
    this.#player = player;
    this.#lanes = new Lanes(app, result);
    this.#viewport = new Viewport(app, this.#lanes, player);
    this.element = element(
      "div",
      { class: "report" },
      this.#sentences,
      this.#viewport.element,
      this.#summary,
    );
    this.update(findings);
  }

  /** Takes in what the log has gained. The zoom and the keyboard's place stay. */
  update(findings = this.#result.log.findings()) {
    const [app, result] = [this.#app, this.#result];
    replaceIfChanged(this.#sentences, sentences(app, result.log, findings, this.#player));
    replaceIfChanged(this.#summary, summary(app, result));
    this.#lanes.update(findings);
    this.#viewport.setLength(result.log.seconds);
  }

  close() {
    this.#player?.close();
    this.#viewport.close();
  }
}

/**
 * So that text stays selected, and a screen reader keeps its place.
 * @param {HTMLElement} parent
 * @param {HTMLElement} child
 */
function replaceIfChanged(parent, child) {
  if (parent.textContent !== child.textContent) parent.replaceChildren(child);
}

/**
 * The whole of a result, with no controls.
 * @param {App} app
 * @param {Result} result
 */
export function paper(app, result) {
  const [{ say }, { log, name }] = [app, result];
  const [findings, lanes] = [log.findings(), new Lanes(app, result)];
  lanes.update(findings);
  lanes.draw({ start: 0, end: log.seconds });
  const cautions = [say("notice.use"), log.isMeter ? "" : say("notice.accuracyOther")];
  return element(
    "article",
    { class: "report" },
    element("div", {}, element("h1", {}, say("report.title")), element("p", {}, name)),
    sentences(app, log, findings),
    lanes.element,
    summary(app, result),
    element("p", {}, cautions.join(" ")),
  );
}

/** @import { Language } from "./language.js" */
import { element } from "./dom.js";

/** A place where errors are told. */
export class Problem {
  element = element("div", { class: "problem", role: "alert" });
  #language;
  #shown = "";

  /** @param {Language} language */
  constructor(language) {
    this.#language = language;
  }

  clear() {
    this.#shown = "";
    this.element.replaceChildren();
  }

  /**
   * Adds an error. What someone cancelled is no problem.
   * @param {any} error
   * @param {string} [subject] The name of the file that it is about.
   */
  show(error, subject) {
    if (["aborted", "destroyed"].includes(error.code)) return;
    const { plain, details } = this.#language.problem(error);
    const text = subject ? `${subject}: ${plain}` : plain;
    if (text === this.#shown) return;
    this.#shown = text;
    const line = element("p", {}, text, " ", element("small", { lang: "en" }, details));
    if (["microphone-blocked", "microphone-denied-in-frame"].includes(error.code)) {
      const link = { href: location.href, target: "_blank", rel: "noopener" };
      line.append(element("a", link, this.#language.say("newTab")));
    }
    this.element.append(line);
  }
}

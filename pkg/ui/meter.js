/** @import { Language } from "./language.js" */
import { element, setText } from "./dom.js";

/** A named bar from 0 to 1. Not a <meter>, whose fill cannot be animated in every browser. */
export class Meter {
  #figure = element("span", { class: "figure" });
  #fill = element("span", { class: "fill" });

  /** @param {string} name */
  constructor(name) {
    this.element = element(
      "div",
      {
        class: "meter",
        role: "meter",
        "aria-label": name,
        "aria-valuemin": "0",
        "aria-valuemax": "1",
      },
      element("span", { class: "name" }, name),
      element("span", { class: "track" }, this.#fill),
      this.#figure,
    );
    this.show(0, "–");
  }

  /**
   * @param {number} value
   * @param {string} figure The same in words.
   */
  show(value, figure) {
    const held = Math.min(Math.max(value, 0), 1);
    this.#fill.style.translate = `${100 * (held - 1)}%`;
    this.element.setAttribute("aria-valuenow", held.toFixed(3));
    this.element.setAttribute("aria-valuetext", figure);
    setText(this.#figure, figure);
  }
}

/** One meter for each label. */
export class Bars {
  element = element("div", { class: "bars" });
  #language;
  /** @type {{ label: string, meter: Meter }[]} */
  #meters = [];

  /** @param {Language} language */
  constructor(language) {
    this.#language = language;
  }

  /**
   * @param {string[]} labels
   * @param {{ emotion: string | null, probabilities: Record<string, number> | null }} [answer]
   */
  show(labels, answer) {
    if (JSON.stringify(labels) !== JSON.stringify(this.#meters.map(({ label }) => label))) {
      this.#meters = labels.map((label) => ({
        label,
        meter: new Meter(this.#language.label(label)),
      }));
      for (const { label, meter } of this.#meters) meter.element.dataset.label = label;
      this.element.replaceChildren(...this.#meters.map(({ meter }) => meter.element));
    }
    for (const { label, meter } of this.#meters) {
      const value = answer?.probabilities?.[label];
      meter.show(value ?? 0, value === undefined ? "–" : this.#language.percent(value));
      meter.element.classList.toggle("leading", label === answer?.emotion);
    }
  }
}

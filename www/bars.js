import { element, Meter } from "./meter.js";
import { labelName, MODELS } from "./words.js";

/** One meter for each label. */
export class Bars {
  #meters;

  /**
   * @param {HTMLElement} container
   * @param {string[]} labels
   */
  constructor(container, labels) {
    this.#meters = labels.map((label) => ({ label, meter: new Meter(labelName(label)) }));
    for (const { label, meter } of this.#meters) meter.element.dataset.label = label;
    container.replaceChildren(...this.#meters.map(({ meter }) => meter.element));
  }

  /** @param {{ emotion: string | null, probabilities: Record<string, number> | null }} [answer] */
  show(answer) {
    for (const { label, meter } of this.#meters) {
      meter.show(answer?.probabilities?.[label]);
      meter.element.classList.toggle("leading", label === answer?.emotion);
    }
  }
}

/** A card of bars for each model, side by side. A model gets its card when it first appears. */
export class ModelCards {
  #container;
  #labels;
  /** @type {Map<string, Bars>} */
  #bars = new Map();

  /**
   * @param {HTMLElement} container
   * @param {string[]} labels
   */
  constructor(container, labels) {
    this.#container = container;
    this.#labels = labels;
    container.replaceChildren();
  }

  /**
   * @param {string[]} models Those that are loaded.
   * @param {import("../pkg/index.js").Reading["models"]} [answers]
   */
  show(models, answers) {
    for (const model of models) (this.#bars.get(model) ?? this.#add(model)).show(answers?.[model]);
  }

  /** @param {string} model */
  #add(model) {
    const [name, description] = MODELS[model] ?? [model, ""];
    const list = element("div", "bars");
    const card = element(
      "div",
      "card",
      element("h3", "", name),
      element("p", "description", description),
      list,
    );
    card.setAttribute("role", "group");
    card.setAttribute("aria-label", name);
    this.#container.append(card);
    const bars = new Bars(list, this.#labels);
    this.#bars.set(model, bars);
    return bars;
  }
}

// The page's small controls.
/** @import { App } from "./app.js" */
import { cancelled } from "../pkg/errors.js";
import { MAX_LABEL_CHARS } from "../pkg/facts.js";
import { button, element } from "../pkg/ui/dom.js";

/**
 * @param {string} title
 * @param {...(Node | string)} children
 */
export const card = (title, ...children) =>
  element("div", { class: "card stack" }, element("h3", {}, title), ...children);

/** @param {string} text */
export const soft = (text) => element("p", { class: "soft" }, text);

/** @param {...(Node | string)} buttons */
export const row = (...buttons) => element("div", { class: "buttons" }, ...buttons);

/** @param {string} text */
export function checkbox(text) {
  const input = element("input", { type: "checkbox" });
  return { input, label: element("label", { class: "check" }, input, text) };
}

/**
 * @param {string} text
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 */
export function choice(text, options, chosen) {
  const input = element("select", {}, ...options.map(([value, name]) => new Option(name, value)));
  input.value = chosen;
  return { input, label: element("label", { class: "field" }, element("span", {}, text), input) };
}

/** @param {string} text */
export function textField(text) {
  const input = element("input", {
    type: "text",
    maxlength: String(MAX_LABEL_CHARS),
    autocomplete: "off",
  });
  return { input, label: element("label", { class: "field" }, element("span", {}, text), input) };
}

/**
 * Asks before something that cannot be taken back.
 * @param {App} app
 * @param {string | HTMLElement} question Words, or a field to fill in.
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function ask({ say }, question, yes) {
  const buttons = row(
    button(say("cancel"), () => dialog.close()),
    button(yes, () => dialog.close("yes"), "primary"),
  );
  const text = element("p", { id: "question" }, question);
  const dialog = element(
    "dialog",
    { class: "card stack", "aria-labelledby": text.id },
    text,
    buttons,
  );
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    dialog.close("yes");
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/** A progress bar with a Cancel button, shown for as long as a task runs. */
export class Task {
  #text = element("span", { role: "status" });
  #bar = element("progress");
  #controller = new AbortController();

  /** @param {App} app */
  constructor({ say }) {
    const cancel = button(say("cancel"), () => this.cancel());
    this.element = element("div", { class: "task", hidden: "" }, this.#text, this.#bar, cancel);
  }

  cancel() {
    this.#controller.abort();
  }

  /** @param {string} text What it is doing now. */
  tell(text) {
    this.#bar.setAttribute("aria-label", text);
    this.#text.textContent = text;
  }

  /**
   * It takes the place of any task that is still running.
   * @template T
   * @param {string} text
   * @param {(options: { signal: AbortSignal, onProgress: (fraction: number) => void }) => Promise<T>} work
   */
  async run(text, work) {
    this.cancel();
    const controller = new AbortController();
    const { activeElement: origin } = document;
    this.#controller = controller;
    this.#bar.removeAttribute("value");
    this.element.hidden = false;
    this.tell(text);
    try {
      /** @param {number} fraction */
      const onProgress = (fraction) => {
        // Even the same value would have the bar painted again.
        const value = fraction.toFixed(2);
        if (value !== this.#bar.getAttribute("value")) this.#bar.setAttribute("value", value);
      };
      return await work({ signal: controller.signal, onProgress });
    } finally {
      if (this.#controller === controller) {
        if (this.element.matches(":focus-within") && origin instanceof HTMLElement) origin.focus();
        this.element.hidden = true;
      }
    }
  }
}

/** A task that may open the microphone with an emotion model, and so gives way to the voice meter. */
export class ModelTask extends Task {
  #listener;

  /** @param {App} app */
  constructor(app) {
    super(app);
    this.#listener = app.listener;
    app.listener.addEventListener("statechange", () => app.listener.isMeter && this.cancel());
  }

  /** @type {Task["run"]} */
  run(text, work) {
    return super.run(text, async (options) => {
      if (this.#listener.isMeter) throw cancelled();
      return work(options);
    });
  }
}

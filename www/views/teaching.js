/** @import { Example, Taught } from "../../pkg/index.js" */
/** @import { App } from "../app.js" */
/** @import { PacksSection } from "./packs.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { card, ModelTask, row, soft, Task } from "../controls.js";
import { acceptDrops, filePicker } from "../files.js";

/**
 * @param {App} app
 * @param {PacksSection} packs Gets each pack that is taught.
 */
export function teachingSection(app, packs) {
  const { listener, say } = app;
  const [task, problem] = [new Task(app), new Problem(app.language)];
  const grid = element("div", { class: "labels" });
  const score = element("div", { class: "stack", "aria-live": "polite" });
  /** @type {LabelCard[]} */
  const labels = [];
  let untrained = false;
  app.unsaved.push(() => untrained);

  function addLabel() {
    const label = new LabelCard(app, labels.length + 1, () => (untrained = true));
    labels.push(label);
    grid.append(label.element);
    return label;
  }

  async function train() {
    problem.clear();
    const given = labels
      .map(({ name, examples }) => ({ label: name.value.trim(), examples }))
      .filter(({ label, examples }) => label || examples.length > 0);
    try {
      const taught = await task.run(say("teach.training"), async (options) =>
        (await listener.classifier("emotion")).teach(given, options),
      );
      untrained = false;
      score.replaceChildren(...results(app, taught));
      await packs.addTaught(taught);
    } catch (error) {
      problem.show(error);
    }
  }

  addLabel();
  addLabel();
  return card(
    say("teach.title"),
    soft(say("teach.lead")),
    grid,
    row(
      button(say("teach.train"), train, "primary"),
      button(say("teach.add"), () => addLabel().name.focus()),
    ),
    task.element,
    problem.element,
    score,
  );
}

/** One label's name and examples. */
class LabelCard {
  name = element("input", { type: "text", maxlength: "60", autocomplete: "off" });
  /** @type {Example[]} */
  examples = [];
  #count = element("p", { class: "soft", role: "status" });
  #app;
  #task;
  #problem;
  #onChange;
  /** Examples are taken one after another, however quickly they are given. */
  #queue = Promise.resolve();

  /**
   * @param {App} app
   * @param {number} number
   * @param {() => void} onChange
   */
  constructor(app, number, onChange) {
    const { say, settings } = app;
    this.#app = app;
    this.#onChange = onChange;
    this.#task = new ModelTask(app);
    this.#problem = new Problem(app.language);
    const title = say("teach.label", number);
    /** @param {File[]} files */
    const take = (files) => this.#add(files);
    this.element = element(
      "div",
      { class: "label stack", role: "group", "aria-label": title },
      element("label", { class: "field" }, element("span", {}, title), this.name),
      this.#count,
      row(
        button(say("teach.record"), () => this.#add([undefined])),
        settings.files ? filePicker(say("teach.files"), take) : "",
        button(say("teach.undo"), () => this.examples.pop() && this.#changed()),
      ),
      this.#task.element,
      this.#problem.element,
    );
    if (settings.files) acceptDrops(this.element, take);
    this.#count.textContent = say("teach.count", 0);
  }

  /** @param {(File | undefined)[]} files Undefined for the microphone. */
  #add(files) {
    const { listener, say } = this.#app;
    this.#problem.clear();
    this.#queue = this.#queue.then(async () => {
      for (const file of files) {
        const text = file ? say("recordings.progress", file.name) : say("teach.recording");
        try {
          const example = await this.#task.run(text, async (options) =>
            (await listener.classifier("emotion")).example(file, {
              ...listener.source,
              ...options,
            }),
          );
          this.examples.push(example);
          this.#changed();
        } catch (/** @type {any} */ error) {
          if (error.code === "aborted") return;
          this.#problem.show(error, file?.name);
        }
      }
    });
  }

  #changed() {
    this.#count.textContent = this.#app.say("teach.count", this.examples.length);
    this.#onChange();
  }
}

/**
 * @param {App} app
 * @param {Taught} taught
 */
function results({ language, say }, { labels, ua, confusion, needsMore }) {
  const names = labels.map((label) => language.label(label));
  const rows = confusion.map((counts, truth) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, names[truth]),
      ...counts.map((count, heard) =>
        element("td", { class: heard === truth ? "right" : "" }, String(count)),
      ),
    ),
  );
  const headings = names.map((name) => element("th", { scope: "col" }, name));
  const table = element(
    "table",
    { class: "confusion" },
    element("caption", {}, say("teach.confusion")),
    element("tr", {}, element("td"), ...headings),
    ...rows,
  );
  const weak = needsMore.map((label) => language.label(label)).join(", ");
  return [
    element("p", {}, element("strong", {}, say("teach.score", language.percent(ua)))),
    weak ? element("p", {}, say("teach.needsMore", weak)) : "",
    element(
      "div",
      { class: "scrolls", tabindex: "0", role: "group", "aria-label": say("teach.confusion") },
      table,
    ),
  ];
}

/** @import { Taught } from "../../pkg/index.js" */
/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { ask, card, row, soft } from "../controls.js";
import { filePicker, offerFile } from "../files.js";
import { deletePack, savedPacks, savePack } from "../store.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {Blob} file
 * @property {boolean} saved In the store.
 * @property {boolean} inFile Imported or exported, so that the user has it anyway.
 */

/** The packs that were taught, imported or saved, and the choice of which is in use. */
export class PacksSection {
  #app;
  #problem;
  #list = element("ul", { class: "packs" });
  #chip = element("span", { class: "chip", hidden: "" });
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry | undefined} */
  #inUse;
  /** The latest that was taught. Training again replaces it, unless it has been kept. @type {Entry | undefined} */
  #draft;

  /** @param {App} app */
  constructor(app) {
    const { say, settings } = app;
    this.#app = app;
    this.#problem = new Problem(app.language);
    const importer = filePicker(say("packs.import"), (files) => this.#import(files));
    this.element = card(
      say("packs.title"),
      soft(say("packs.lead")),
      this.#list,
      this.#problem.element,
      settings.files ? row(importer) : "",
    );
    app.chips.append(this.#chip);
    app.unsaved.push(() => this.#entries.some(({ saved, inFile }) => !saved && !inFile));
    app.addEventListener("erased", () => {
      const inUse = this.#inUse;
      this.#entries = this.#entries.filter(({ saved }) => !saved);
      if (inUse?.saved) this.#use(undefined);
      this.#draw();
    });
    // A blocked store holds nothing. Saving is where that gets told.
    savedPacks().then(
      (packs) => {
        for (const { id, name, bytes } of packs) {
          this.#entries.push({ id, name, file: new Blob([bytes]), saved: true, inFile: false });
        }
        this.#draw();
      },
      () => {},
    );
  }

  /** @param {Taught} taught */
  async addTaught({ pack, labels }) {
    const draft = this.#draft;
    this.#entries = this.#entries.filter((own) => own !== draft || own.saved || own.inFile);
    const name = labels.map((label) => this.#app.language.label(label)).join(", ");
    this.#draft = { id: newId(), name, file: pack, saved: false, inFile: false };
    this.#entries.push(this.#draft);
    await this.#use(this.#draft);
  }

  /** @param {File[]} files */
  async #import(files) {
    this.#problem.clear();
    for (const chosen of files) {
      const name = chosen.name.replace(/\.pack$/i, "");
      const entry = { id: newId(), name, file: chosen, saved: false, inFile: true };
      if (!(await this.#use(entry, chosen.name))) continue;
      // The file may be moved, or its USB stick pulled out.
      Object.assign(entry, { file: new Blob([await chosen.arrayBuffer()]) });
      this.#app.listener.options.pack = entry.file;
      this.#entries.push(entry);
      this.#draw();
    }
  }

  /**
   * @param {Entry | undefined} entry Undefined for the site's own pack.
   * @param {string} [subject]
   */
  async #use(entry, subject = entry?.name) {
    const { listener, settings } = this.#app;
    const [pack, models] = entry ? [entry.file, ["fused"]] : [settings.pack, settings.models];
    try {
      await (await listener.classifier("emotion")).usePack(pack, { models });
      Object.assign(listener.options, { pack, models });
      this.#inUse = entry;
      this.#app.announce("packchange");
      return true;
    } catch (error) {
      this.#problem.show(error, subject);
      return false;
    } finally {
      this.#draw();
    }
  }

  /** @param {Entry} entry */
  async #save(entry) {
    const { say, settings } = this.#app;
    if (!(await ask(this.#app, say("packs.voices"), say("packs.save")))) return;
    try {
      await savePack({ id: entry.id, name: entry.name, bytes: await entry.file.arrayBuffer() });
      entry.saved = true;
      // Or the browser may clear the store when it is short of space.
      navigator.storage?.persist?.();
    } catch {
      if (!settings.export) return this.#problem.show({ code: "storage", message: "" });
      if (await ask(this.#app, say("packs.storeFailed"), say("packs.export"))) this.#export(entry);
    }
  }

  /** @param {Entry} entry */
  #export(entry) {
    offerFile(entry.file, `${entry.name}.pack`);
    entry.inFile = true;
  }

  /** @param {Entry} entry */
  async #delete(entry) {
    const { say } = this.#app;
    if (!(await ask(this.#app, say("packs.deleteAsk", entry.name), say("packs.delete")))) return;
    try {
      if (entry.saved) await deletePack(entry.id);
    } catch {
      return this.#problem.show({ code: "storage", message: "" });
    }
    this.#entries = this.#entries.filter((own) => own !== entry);
    if (entry === this.#inUse) await this.#use(undefined);
  }

  #draw() {
    const { say, settings } = this.#app;
    /** @type {(text: string, act: () => unknown) => HTMLElement} */
    const action = (text, act) =>
      button(text, async () => {
        this.#problem.clear();
        await act();
        this.#draw();
        this.element.querySelector("button")?.focus({ preventScroll: true });
      });
    const standard = () => action(say("packs.standard"), () => this.#use(undefined));
    /** @param {Entry} entry */
    const item = (entry) => {
      const exporting = async () =>
        (await ask(this.#app, say("packs.voices"), say("packs.export"))) && this.#export(entry);
      const isInUse = entry === this.#inUse;
      return element(
        "li",
        { class: "stack" },
        element("strong", {}, isInUse ? say("packs.inUse", entry.name) : entry.name),
        soft(say(entry.saved ? "packs.saved" : "packs.unsaved")),
        row(
          isInUse ? standard() : action(say("packs.use"), () => this.#use(entry)),
          entry.saved ? "" : action(say("packs.save"), () => this.#save(entry)),
          settings.export ? action(say("packs.export"), exporting) : "",
          action(say("packs.delete"), () => this.#delete(entry)),
        ),
      );
    };
    this.#list.replaceChildren(...this.#entries.map(item));
    this.#chip.hidden = !this.#inUse;
    this.#chip.replaceChildren(say("packs.inUse", this.#inUse?.name ?? ""), standard());
  }
}

/** They sort by age. */
const newId = () => `${Date.now()}-${Math.random()}`;

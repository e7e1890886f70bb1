/** @import { Language } from "../pkg/ui/language.js" */
/** @import { Settings } from "./settings.js" */
import { element } from "../pkg/ui/dom.js";
import { Listener } from "../pkg/ui/listener.js";
import { Problem } from "../pkg/ui/problem.js";

/** What the page's views share. Its events are those of `announce`. */
export class App extends EventTarget {
  /** The name of the view that is shown. */
  view = "listen";
  /** Above every view, for what must not be missed. */
  banners = element("div", { class: "banners" });
  /** Under the live display, for what changes its readings. */
  chips = element("div", { class: "buttons chips" });
  /**
   * Each says whether leaving the page now would lose work.
   * @type {(() => boolean)[]}
   */
  unsaved = [];

  /**
   * @param {Settings} settings
   * @param {Language} language
   */
  constructor(settings, language) {
    super();
    this.settings = settings;
    this.language = language;
    this.say = language.say.bind(language);
    this.listener = new Listener({ pack: settings.pack, models: settings.models });
    this.problem = new Problem(language);
    this.listener.addEventListener("error", ({ detail }) => this.problem.show(detail));
    this.listener.addEventListener("statechange", ({ detail }) => {
      if (detail === (settings.kiosk ? "listening" : "starting")) this.problem.clear();
    });
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.some((isUnsaved) => isUnsaved())) event.preventDefault();
    });
  }

  /** @param {"viewchange" | "packchange" | "microphonechange" | "erased"} type */
  announce(type) {
    this.dispatchEvent(new Event(type));
  }
}

/** @import { Classifier } from "../classifier.js" */
/** @import { ClassifierOptions, StartOptions, State } from "../types.js" */
import { EVENT_TYPES, Events, emit } from "../events.js";
import { createClassifier } from "../index.js";

/** @typedef {"emotion" | "meter"} Mode */

/**
 * What a Start button drives: a classifier for each mode, made when it is first needed and again
 * after a crash. It passes their events on. No emotion model is loaded for the voice meter.
 */
export class Listener extends Events {
  /** @type {Mode} */
  mode = "emotion";
  /** @type {State} */
  state = "idle";
  /** Whether Start was pressed, as opposed to listening for a calibration or an example. */
  wanted = false;
  /** Whether `stop()` came after the last `start()`, as opposed to a failure. */
  stopped = false;
  /** @type {StartOptions} */
  source = {};
  /** Used for each classifier that is made. */
  options;
  /** @type {Map<Mode, Promise<Classifier>>} */
  #loading = new Map();
  /** @type {Map<Mode, Classifier>} */
  loaded = new Map();
  #presses = 0;
  #paused = false;

  /** @param {ClassifierOptions} options */
  constructor(options) {
    super();
    this.options = options;
  }

  /** Whether it can infer emotions at all. */
  get hasModels() {
    return this.options.models?.length !== 0;
  }

  /** Whether the voice meter is on, so that nothing may infer an emotion. */
  get isMeter() {
    return this.state !== "idle" && this.mode === "meter";
  }

  /** The classifier of the present mode, if it has loaded. */
  get current() {
    return this.loaded.get(this.mode);
  }

  /** @param {Mode} mode */
  classifier(mode) {
    const loading = this.#loading.get(mode) ?? this.#load(mode);
    this.#loading.set(mode, loading);
    return loading;
  }

  /**
   * A failure comes as an "error" event.
   * @param {Mode} mode
   */
  async start(mode) {
    if (mode !== this.mode) this.stop();
    const press = ++this.#presses;
    [this.mode, this.wanted, this.stopped] = [mode, true, false];
    if (this.state === "idle") this.#setState("starting");
    try {
      const classifier = await this.classifier(mode);
      if (press !== this.#presses) return;
      this.setPaused(this.#paused);
      await classifier.start(this.source);
    } catch (/** @type {any} */ error) {
      if (press !== this.#presses) return;
      this.#setState("idle");
      if (!["aborted", "destroyed"].includes(error.code)) emit(this, "error", error);
    }
  }

  stop() {
    this.#presses++;
    this.stopped = true;
    for (const classifier of this.loaded.values()) classifier.stop();
    this.#setState("idle");
  }

  /**
   * It holds for a classifier that is still loading too.
   * @param {boolean} paused
   */
  setPaused(paused) {
    this.#paused = paused;
    this.current?.[paused ? "pause" : "resume"]();
  }

  /** Releases the microphone and the workers. The next start makes them again. */
  release() {
    this.stop();
    for (const loading of this.#loading.values())
      loading.then(
        (own) => own.destroy(),
        () => {},
      );
    this.#loading.clear();
    this.loaded.clear();
  }

  /** @param {Mode} mode */
  #load(mode) {
    const loading = createClassifier({ ...this.options, ...(mode === "meter" && { models: [] }) });
    const isCurrent = () => this.#loading.get(mode) === loading;
    const forget = () => isCurrent() && this.#loading.delete(mode) && this.loaded.delete(mode);
    loading.then((classifier) => {
      if (!isCurrent()) return;
      this.loaded.set(mode, classifier);
      for (const type of EVENT_TYPES.filter((own) => own !== "statechange")) {
        classifier.addEventListener(type, ({ detail }) => emit(this, type, detail));
      }
      classifier.addEventListener("statechange", ({ detail: state }) => {
        if (!isCurrent()) return;
        if (state === "destroyed") forget();
        if (state === "starting") this.mode = mode;
        if (mode === this.mode) this.#setState(state === "destroyed" ? "idle" : state);
      });
    }, forget);
    return loading;
  }

  /** @param {State} state */
  #setState(state) {
    if (state === "idle") this.wanted = false;
    if (state === this.state) return;
    this.state = state;
    emit(this, "statechange", state);
  }
}

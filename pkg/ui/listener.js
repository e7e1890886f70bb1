/** @import { Classifier } from "../classifier.js" */
/** @import { ClassifierOptions, StartOptions, State } from "../types.js" */
import { retryStalled } from "../download.js";
import { EVENT_TYPES, Events, emit } from "../events.js";
import { createClassifier } from "../index.js";
import { StateMachine } from "../machine.js";
import { keepAwake } from "./wake-lock.js";

/** @typedef {"emotion" | "meter"} Mode */

/**
 * What the visitor last asked for, and in which mode. Whether it listens is the classifier's to say.
 * A calibration or an example opens the microphone without being asked, and leaves this as it is.
 */
const REQUESTS = {
  none: { emotion: "emotion", meter: "meter", stop: "stop" },
  stop: { emotion: "emotion", meter: "meter" },
  emotion: { meter: "meter", stop: "stop", end: "none" },
  meter: { emotion: "emotion", stop: "stop", end: "none" },
};

/**
 * What a Start button drives: a classifier for each mode, made when it is first needed and again
 * after a crash. It passes their events on. No emotion model is loaded for the voice meter.
 */
export class Listener extends Events {
  /** @type {StartOptions} */
  source = {};
  /** Used for each classifier that is made. */
  options;
  /** @type {Map<Mode, Promise<Classifier>>} */
  #loading = new Map();
  /** @type {Map<Mode, Classifier>} */
  loaded = new Map();
  #request = new StateMachine(REQUESTS, "none");
  #presses = 0;
  /**
   * The sound that the last start took in place of the microphone.
   * @type {MediaStream | undefined}
   */
  #example;
  /** A `pause()` that came while no classifier listened, for the next that starts. */
  #pausesNext = false;
  /**
   * The detail of the last "statechange".
   * @type {State}
   */
  #announced = "idle";

  /** @param {ClassifierOptions} options */
  constructor(options) {
    super();
    this.options = options;
  }

  /** Whether it can infer emotions at all. */
  get hasModels() {
    return this.options.models?.length !== 0;
  }

  /** Whether it began with the general pack's neural model, which the stated figures are of. */
  get hasGeneralNetwork() {
    const { pack = "general", models = ["fused"] } = this.options;
    return pack === "general" && models.some((name) => name === "fused" || name === "neural");
  }

  /** Whether it follows an example, with the microphone off. */
  get isExample() {
    return this.wanted && this.#example !== undefined;
  }

  /** @returns {Mode} The one that "Start listening" starts. */
  get usualMode() {
    return this.hasModels ? "emotion" : "meter";
  }

  /** @returns {Mode} */
  get mode() {
    return this.isMeter ? "meter" : this.usualMode;
  }

  /** Whether the voice meter is on, so that nothing may infer an emotion. */
  get isMeter() {
    return this.#request.state === "meter";
  }

  /** Whether Start was pressed, as opposed to listening for a calibration or an example. */
  get wanted() {
    return this.#request.state === this.mode;
  }

  /** Whether `stop()` came after the last `start()`, as opposed to a failure. */
  get stopped() {
    return this.#request.state === "stop";
  }

  /** The classifier of the present mode, if it has loaded. */
  get current() {
    return this.loaded.get(this.mode);
  }

  /** @returns {State} The classifier's, but "starting" from the moment that Start is pressed. */
  get state() {
    const state = this.current?.state ?? "idle";
    if (state !== "idle" && state !== "destroyed") return state;
    return this.wanted ? "starting" : "idle";
  }

  /** The state as a visitor is told it: a microphone that gives no sound is not listening. */
  get status() {
    return this.state === "listening" && this.current?.interruption ? "interrupted" : this.state;
  }

  /** @param {() => void} draw Called whenever the status, or the models in use, may have changed. */
  onChange(draw) {
    for (const type of ["statechange", "interruption", "modelchange"]) {
      this.addEventListener(type, draw);
    }
  }

  /** @param {Mode} mode */
  classifier(mode) {
    const loading = this.#loading.get(mode) ?? this.#load(mode);
    this.#loading.set(mode, loading);
    return loading;
  }

  /**
   * A failure comes as an "error" event.
   * @param {Mode} [mode]
   * @param {MediaStream} [example] Sound to follow in place of the microphone.
   */
  async start(mode = this.usualMode, example = undefined) {
    if ((mode !== this.mode || example !== this.#example) && this.state !== "idle") this.stop();
    this.#example = example;
    const press = ++this.#presses;
    this.#request.send(mode);
    this.#announce();
    retryStalled();
    try {
      const classifier = await this.classifier(mode);
      // A calibration is of the visitor's voice, and would bend an example's.
      const source = example ? { stream: example, calibrated: false } : this.source;
      if (press === this.#presses) await classifier.start(source);
    } catch (/** @type {any} */ error) {
      if (press !== this.#presses) return;
      this.#request.send("end");
      this.#announce();
      if (!["aborted", "destroyed"].includes(error.code)) emit(this, "error", error);
    }
  }

  stop() {
    this.#presses++;
    this.#pausesNext = false;
    this.#request.send("stop");
    for (const classifier of this.loaded.values()) classifier.stop();
    this.#announce();
  }

  /**
   * As in the library, a pause may come before the start, and ends with listening.
   * @param {boolean} paused
   */
  setPaused(paused) {
    const { current } = this;
    if (current && current.state !== "idle") current[paused ? "pause" : "resume"]();
    else this.#pausesNext = paused;
  }

  /** Releases the microphone and the workers. The next start makes them again. */
  release() {
    this.stop();
    for (const loading of this.#loading.values())
      loading.then(
        (loaded) => loaded.destroy(),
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
      for (const type of EVENT_TYPES.filter((name) => name !== "statechange")) {
        classifier.addEventListener(type, ({ detail }) => {
          // A last turn comes after its classifier has stopped, and must not show in another mode.
          if (type !== "utterance" || mode === this.mode) emit(this, type, detail);
        });
      }
      classifier.addEventListener("statechange", ({ detail: state }) => {
        if (!isCurrent()) return;
        if (state === "destroyed") forget();
        if (mode !== this.mode) return;
        if (state === "idle" || state === "destroyed") this.#request.send("end");
        if (state === "starting" && this.#pausesNext) classifier.pause();
        if (state === "starting") this.#pausesNext = false;
        this.#announce();
      });
      emit(this, "modelchange", classifier.models);
    }, forget);
    return loading;
  }

  #announce() {
    const { state } = this;
    if (state === this.#announced) return;
    this.#announced = state;
    keepAwake(this, state !== "idle");
    emit(this, "statechange", state);
  }
}

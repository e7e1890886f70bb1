/** @import { EmotionClassifier, Reading, State, UndertoneError } from "../pkg/index.js" */
import { Bars, ModelCards } from "./bars.js";
import { Meter } from "./meter.js";
import * as words from "./words.js";

/** The level at which the meter is empty. It is full at 0 dB. */
const FLOOR_DB = -60;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Screen readers announce every write to a live region, even of the same words.
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {Reading} reading */
function verdictOf({ status, emotion, confident }) {
  if (emotion) return confident ? words.confident(emotion) : words.unsure(emotion);
  return words.VERDICTS[status === "silence" || status === "noise" ? status : "waiting"];
}

/** Draws the page. It decides nothing about the sound. */
export class View {
  button = byId("listen");
  #level = new Meter(words.LEVEL);
  /** @type {{ classifier: EmotionClassifier, headline: Bars, cards: ModelCards } | undefined} */
  #loaded;

  constructor() {
    byId("level").append(this.#level.element);
  }

  /** @param {EmotionClassifier} classifier */
  showClassifier(classifier) {
    const headline = new Bars(byId("headline"), classifier.labels);
    const cards = new ModelCards(byId("models"), classifier.labels);
    this.#loaded = { classifier, headline, cards };
    this.#showBars(undefined);
    byId("by-model").hidden = false;
  }

  /** @param {State} state */
  showState(state) {
    const listening = state === "listening";
    const active = listening || state === "starting";
    document.body.dataset.state = state;
    say("listen", active ? words.BUTTON.stop : words.BUTTON.start);
    say("microphone", listening ? words.MICROPHONE.on : words.MICROPHONE.off);
    this.#showVerdict(words.VERDICTS[listening ? "waiting" : active ? "starting" : "idle"]);
    this.#showBars(undefined);
    this.#level.show(undefined);
  }

  /** @param {Reading} reading */
  showReading(reading) {
    this.#showVerdict(verdictOf(reading), reading.confident ? reading.emotion : null);
    this.#showBars(reading);
    this.#level.show(Math.min(Math.max(1 - reading.voice.levelDb / FLOOR_DB, 0), 1));
  }

  /** @param {UndertoneError | undefined} error */
  showProblem(error) {
    say("problem", error ? (words.PROBLEMS[error.code] ?? error.message) : "");
  }

  /**
   * @param {string[]} verdict
   * @param {string | null} [emotion] Tints the headline.
   */
  #showVerdict([verdict, explanation], emotion) {
    say("verdict", verdict);
    say("explanation", explanation);
    byId("verdict").dataset.label = emotion ?? "";
    byId("headline").classList.toggle("unsure", !emotion);
  }

  /** @param {Reading | undefined} reading */
  #showBars(reading) {
    this.#loaded?.headline.show(reading);
    this.#loaded?.cards.show(this.#loaded.classifier.models, reading?.models);
  }
}

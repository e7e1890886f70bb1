/** @import { Pack, Stream } from "../dist/undertone.js" */
/** @import { Alerts, Reading, TurnRule } from "../types.js" */

/**
 * @typedef {object} Block Some sound from the microphone.
 * @property {Float32Array} samples
 * @property {number} seconds
 * @property {Reading[]} readings Those that it completed.
 * @property {boolean} isLate Whether the worker has fallen behind.
 */

/**
 * @typedef {object} Tap Something besides the stream that hears the microphone.
 * @property {(block: Block) => void} hear
 * @property {() => void} lose The microphone has changed or gone.
 */

/** @typedef {{ name: "loadPackFile" | "loadParts", parameters: any }} Loading A call that loads a pack. */

/** What the worker's calls share. */
export class Engine {
  /** @type {Pack | undefined} */
  #plain;
  /** @type {Pack | undefined} */
  #calibrated;
  /** Whether listening ignores a calibration. */
  #listensPlain = false;
  /**
   * How a helper can load the same models.
   * @type {Loading}
   */
  loading = { name: "loadPackFile", parameters: [undefined, []] };
  /**
   * Measures examples.
   * @type {Pack | undefined}
   */
  teacher;
  /** @type {Alerts} */
  alerts = false;
  /** Whether a stream learns the voice that it hears. */
  adapting = true;
  /**
   * The classifier's own, which a call may override.
   * @type {TurnRule}
   */
  turnRule = {};
  /** @type {{ stream: Stream, sampleRate: number, channels: number } | undefined} */
  live;
  /** @type {Set<Tap>} */
  taps = new Set();

  /** The pack as it was loaded. */
  get plain() {
    return /** @type {Pack} */ (this.#plain);
  }

  /** The pack that readings come from. */
  get pack() {
    return this.#calibrated ?? this.plain;
  }

  /** The pack that live readings come from. */
  get livePack() {
    return this.#listensPlain ? this.plain : this.pack;
  }

  /** @param {TurnRule} overrides */
  turnRuleWith({ minPause = this.turnRule.minPause, maxSeconds = this.turnRule.maxSeconds }) {
    return { minPause, maxSeconds };
  }

  /** @param {Pack} pack */
  usePack(pack) {
    this.#plain?.free();
    this.#plain = pack;
    this.useCalibrated(undefined);
    this.live?.stream.setPack(pack);
    return { labels: pack.labels, models: pack.models, practiceRules: pack.practiceRules };
  }

  /** @param {Pack | undefined} pack */
  useCalibrated(pack) {
    const before = this.livePack;
    this.#calibrated?.free();
    this.#calibrated = pack;
    this.#followLivePack(before);
  }

  /** @param {boolean} isPlain */
  setListensPlain(isPlain) {
    const before = this.livePack;
    this.#listensPlain = isPlain;
    this.#followLivePack(before);
  }

  /** @param {Pack} before A stream forgets the voice when it is given a pack, so only a change is told. */
  #followLivePack(before) {
    if (this.livePack !== before) this.live?.stream.setPack(this.livePack);
  }
}

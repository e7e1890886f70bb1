// Passes the microphone's sound straight to the worker, so that a busy page cannot hold it up.

/** Short beside the quarter second between readings, yet only some 25 messages a second. */
const BLOCK_SECONDS = 0.04;

class Capture extends AudioWorkletProcessor {
  /** @type {MessagePort | undefined} */
  #worker;
  #channels;
  #samples;
  #filled = 0;

  /** @param {{ processorOptions: { channels: number } }} options */
  constructor({ processorOptions: { channels } }) {
    super();
    this.#channels = channels;
    this.#samples = new Float32Array(Math.round(sampleRate * BLOCK_SECONDS) * channels);
    this.port.onmessage = ({ ports }) => {
      [this.#worker] = ports;
    };
  }

  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process([input], [output]) {
    if (!this.#worker) return true;
    // An inactive source has no channels. It counts as silence, so that time goes on.
    for (let frame = 0; frame < output[0].length; frame++) {
      for (let channel = 0; channel < this.#channels; channel++) {
        this.#samples[this.#filled++] = input[channel]?.[frame] ?? 0;
      }
      if (this.#filled === this.#samples.length) {
        // Date is the only clock that a worklet and a worker share.
        this.#worker.postMessage({ samples: this.#samples, sentAt: Date.now() });
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("undertone-capture", Capture);

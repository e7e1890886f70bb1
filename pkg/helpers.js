// Spreads one long recording over the cores. Its job's worker cuts it into passages, helpers run the
// models on them, and the job takes their answers in order. The helpers last as long as the job.
/** @import { Reading } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { maxHelpers } from "./dist/undertone.js";
import { cancelled } from "./errors.js";

/** Each step is about a second of sound. Asking after every one would slow short recordings. */
const ASK_EVERY_STEPS = 10;
/** One at work and one waiting, so that a helper never stands idle until the next is cut. */
const PASSAGES_EACH = 2;

export class Helpers {
  #worker;
  #job;
  #count;
  #ended = new AbortController();
  #steps = 0;
  #passages = 0;
  /** @type {Promise<WorkerClient | undefined>[]} Undefined for one that could not start. */
  #started = [];
  /**
   * Oldest first. Undefined is from a helper that failed, whose work the job then does itself.
   * @type {Promise<Uint8Array | undefined>[]}
   */
  #answers = [];

  /**
   * @param {WorkerClient} worker
   * @param {number} job
   */
  constructor(worker, job) {
    this.#worker = worker;
    this.#job = job;
    this.#count = Math.min(navigator.hardwareConcurrency, maxHelpers());
  }

  /**
   * After each step of the job. It waits while the helpers have enough, so that passages never pile up.
   * @param {number} progress
   */
  async step(progress) {
    if (!(this.#count > 1) || ++this.#steps % ASK_EVERY_STEPS !== 0) return;
    await this.#handOut(progress);
  }

  /**
   * After the job's last step: the readings that were still held back, as their answers come.
   * @param {boolean} isWhole False for a recording that broke off.
   * @returns {AsyncGenerator<Reading[]>}
   */
  async *finish(isWhole) {
    if (this.#started.length === 0) return;
    await this.#handOut(undefined, isWhole);
    while (this.#answers.length > 0) {
      await this.#collect();
      // The last readings of a whole recording come with its notes, when the job ends.
      if (isWhole && this.#answers.length === 0) return;
      // Answered passages are read at the next push.
      yield (await this.#worker.call("pushSamples", [this.#job, [new Float32Array()]])) ?? [];
    }
  }

  end() {
    this.#ended.abort(cancelled());
  }

  /** @param {number | undefined} progress */
  async #handOut(progress, isWhole = true) {
    const passages = await this.#worker.call("passages", [this.#job, progress, isWhole]);
    if (!passages) return;
    // They load the models while the first passage is cut.
    while (this.#started.length < this.#count) {
      this.#started.push(this.#start().catch(() => undefined));
    }
    for (const passage of passages) {
      if (this.#answers.length === PASSAGES_EACH * this.#count) await this.#collect();
      this.#answers.push(this.#observe(passage).catch(() => undefined));
    }
  }

  /** @param {Uint8Array} passage */
  async #observe(passage) {
    const helper = await this.#started[this.#passages++ % this.#count];
    return helper?.call("observe", [passage], [passage.buffer]);
  }

  async #start() {
    const { helper, started } = this.#worker.spawnHelper(this.#ended.signal);
    const loading = this.#worker.call("packLoading", [this.#job]);
    const [{ name, parameters }] = await Promise.all([loading, started]);
    await helper.call(name, parameters);
    return helper;
  }

  async #collect() {
    const answer = await this.#answers.shift();
    await this.#worker.call("answer", [this.#job, answer], answer ? [answer.buffer] : []);
  }
}

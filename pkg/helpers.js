// Spreads one long recording over the cores. Its job's worker cuts it into passages, helpers run the
// models on them, and the job takes their answers in order. The helpers last as long as the job.
/** @import { WorkerClient } from "./worker-client.js" */
import { maxHelpers } from "./dist/undertone.js";
import { cancelled } from "./errors.js";

/** Each step is about a second of sound. Asking after every one would slow short recordings. */
const ASK_EVERY_STEPS = 10;

export class Helpers {
  #worker;
  #job;
  #count;
  #hasEnded = false;
  #steps = 0;
  #passages = 0;
  /** @type {{ helper: WorkerClient, ready: Promise<unknown> }[]} */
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
   * After each step of the job. It waits while every helper is busy, so that passages never pile up.
   * @param {number} progress
   */
  async step(progress) {
    if (!(this.#count > 1) || ++this.#steps % ASK_EVERY_STEPS !== 0) return;
    await this.#handOut(progress);
  }

  /** After the job's last step. */
  async finish(isWhole = true) {
    if (this.#steps < ASK_EVERY_STEPS) return;
    await this.#handOut(undefined, isWhole);
    while (this.#answers.length > 0) await this.#collect();
  }

  /** After a step that failed: the readings of the sound before it that were still held back. */
  async salvage() {
    await this.finish(false);
    // Answered passages are read at the next push.
    return (await this.#worker.call("pushSamples", [this.#job, [new Float32Array()]])) ?? [];
  }

  end() {
    this.#hasEnded = true;
    for (const { helper } of this.#started) helper.end(cancelled());
  }

  /** @param {number | undefined} progress */
  async #handOut(progress, isWhole = true) {
    for (const passage of await this.#worker.call("passages", [this.#job, progress, isWhole])) {
      if (this.#answers.length === this.#count) await this.#collect();
      this.#answers.push(this.#observe(passage).catch(() => undefined));
    }
  }

  /** @param {Uint8Array} passage */
  async #observe(passage) {
    if (this.#hasEnded) return;
    const turn = this.#passages++ % this.#count;
    this.#started[turn] ??= this.#start();
    const { helper, ready } = this.#started[turn];
    await ready;
    return helper.call("observe", [passage], [passage.buffer]);
  }

  #start() {
    const { helper, started } = this.#worker.spawnHelper();
    const ready = Promise.all([this.#worker.call("packLoading", [this.#job]), started]).then(
      ([{ name, parameters }]) => helper.call(name, parameters),
    );
    return { helper, ready };
  }

  async #collect() {
    const answer = await this.#answers.shift();
    await this.#worker.call("answer", [this.#job, answer], answer ? [answer.buffer] : []);
  }
}

/** @import { StartOptions, State } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { checkInput, UndertoneError } from "./errors.js";
import { emit } from "./events.js";
import { listen } from "./listening.js";
import { cancellable, unlessAborted } from "./promises.js";

/**
 * @typedef {object} Spell One spell of listening.
 * @property {StartOptions} source
 * @property {AbortController} stopper
 * @property {Promise<void>} started
 * @property {number} borrowers Those who listen only for the length of a task.
 * @property {boolean} kept Whether it goes on after them.
 */

/** A classifier's state: whether it listens, and to what. Calls may come in any order. */
export class Live {
  #target;
  #worker;
  #worklet;
  #echoCancellation;
  /** @type {State} */
  state = "idle";
  /** @type {Spell | undefined} */
  #spell;
  #paused = false;
  #untilStopped = new AbortController();

  /**
   * @param {EventTarget} target Gets the events.
   * @param {WorkerClient} worker
   * @param {URL} worklet
   * @param {boolean} echoCancellation
   */
  constructor(target, worker, worklet, echoCancellation) {
    this.#target = target;
    this.#worker = worker;
    this.#worklet = worklet;
    this.#echoCancellation = echoCancellation;
    worker.ended.addEventListener("abort", () => this.#end(worker.ended.reason, "destroyed"));
  }

  /** @param {StartOptions} source */
  async start(source) {
    checkInput(
      typeof source === "object" && !(source instanceof EventTarget),
      "Give the source as { deviceId } or { stream }.",
    );
    const spell = this.#begin(source);
    spell.kept = true;
    return spell.started;
  }

  stop() {
    this.#untilStopped.abort(stopped());
    this.#untilStopped = new AbortController();
    if (this.#spell) this.#end(stopped(), "idle");
  }

  /** Aborts at the next `stop()`, so that a task which has yet to borrow the microphone never does. */
  get untilStopped() {
    return this.#untilStopped.signal;
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.#paused = paused;
    this.#worker.tell("setPaused", [paused]);
    if (this.state === "listening" || this.state === "paused")
      this.#setState(paused ? "paused" : "listening");
  }

  /**
   * Runs `task` while listening. If that had to be started for it, it stops afterwards.
   * @template T
   * @param {StartOptions} source
   * @param {AbortSignal} signal
   * @param {(signal: AbortSignal) => Promise<T>} task
   */
  async borrow(source, signal, task) {
    signal.throwIfAborted();
    const spell = this.#spell ?? this.#begin(source);
    spell.borrowers++;
    try {
      const signals = [signal, spell.stopper.signal];
      return await cancellable(signals, (either) => spell.started.then(() => task(either)));
    } finally {
      if (--spell.borrowers === 0 && !spell.kept && spell === this.#spell)
        this.#end(stopped(), "idle");
    }
  }

  /** @param {StartOptions} options */
  #begin({ deviceId, stream, echoCancellation = this.#echoCancellation }) {
    this.#worker.ended.throwIfAborted();
    checkInput(typeof (deviceId ?? "") === "string", "Give `deviceId` as a string.");
    const current = this.#spell;
    const isSame =
      current !== undefined &&
      current.source.deviceId === deviceId &&
      current.source.stream === stream &&
      current.source.echoCancellation === echoCancellation;
    if (isSame) return current;
    current?.stopper.abort(stopped());
    const source = { deviceId, stream, echoCancellation };
    const stopper = new AbortController();
    this.#worker.tell("setPaused", [this.#paused]);
    const started = this.#listen(source, stopper.signal);
    // Whoever began it hears of a failure, unless they have been cancelled.
    started.catch(() => {});
    const spell = { source, stopper, started, borrowers: 0, kept: false };
    this.#spell = spell;
    this.#setState("starting");
    return spell;
  }

  /**
   * @param {StartOptions} source
   * @param {AbortSignal} signal Aborts when this spell is no longer the current one.
   */
  async #listen(source, signal) {
    const listening = listen({
      worker: this.#worker,
      worklet: this.#worklet,
      source,
      signal,
      onEvent: (type, detail) => {
        if (!this.#paused) emit(this.#target, type, detail);
      },
      onError: (error) => {
        if (signal.aborted) return;
        this.#end(error, "idle");
        emit(this.#target, "error", error);
      },
    });
    try {
      await unlessAborted(listening, signal);
    } catch (error) {
      if (!signal.aborted) this.#end(UndertoneError.from(error), "idle");
    }
    signal.throwIfAborted();
    this.#setState(this.#paused ? "paused" : "listening");
  }

  /**
   * @param {UndertoneError} reason What a `start()` still under way fails with.
   * @param {State} state
   */
  #end(reason, state) {
    this.#spell?.stopper.abort(reason);
    this.#spell = undefined;
    this.#paused = false;
    this.#setState(state);
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    emit(this.#target, "statechange", state);
  }
}

function stopped() {
  return new UndertoneError("aborted", "Listening was stopped.");
}

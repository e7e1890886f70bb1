/** @import { Interruption, Reading, StartOptions, State } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { checkTurnRule } from "./dist/undertone.js";
import { checkInput, UndertoneError } from "./errors.js";
import { emit } from "./events.js";
import { listen } from "./listening.js";
import { StateMachine } from "./machine.js";
import { cancellable, unlessAborted } from "./promises.js";

/**
 * @typedef {object} Spell One spell of listening.
 * @property {StartOptions} source
 * @property {AbortController} stopper
 * @property {Promise<void>} started
 * @property {number} borrowers Those who listen only for the length of a task.
 * @property {boolean} kept Whether it goes on after them.
 * @property {number} heardUntil When the last utterance that has arrived ended.
 */

/** A pause may come before the microphone is open. Callers see only a state's first word. */
// biome-ignore format: one state to a line
const TRANSITIONS = {
  idle: { start: "starting", pause: "idle paused", destroy: "destroyed" },
  "idle paused": { start: "starting paused", resume: "idle", destroy: "destroyed" },
  starting: { open: "listening", pause: "starting paused", end: "idle", destroy: "destroyed" },
  "starting paused": { open: "paused", resume: "starting", end: "idle", destroy: "destroyed" },
  listening: { start: "starting", pause: "paused", end: "idle", destroy: "destroyed" },
  paused: { start: "starting paused", resume: "listening", end: "idle", destroy: "destroyed" },
  destroyed: {},
};

/** A classifier's state: whether it listens, and to what. Calls may come in any order. */
export class Live {
  #target;
  #worker;
  #worklet;
  #echoCancellation;
  #machine = new StateMachine(TRANSITIONS, "idle");
  /** @type {Interruption} */
  interruption = null;
  /** @type {Spell | undefined} */
  #spell;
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
    worker.ended.addEventListener("abort", () => this.#end(worker.ended.reason, "destroy"));
  }

  get state() {
    return /** @type {State} */ (this.#machine.state.split(" ")[0]);
  }

  get #isPaused() {
    return this.#machine.state.endsWith("paused");
  }

  /** @param {StartOptions} source */
  async start(source) {
    checkInput(
      typeof source === "object" && !(source instanceof EventTarget),
      "Give the source as { deviceId } or { stream }.",
    );
    const rule = { minPause: source.minPause, maxSeconds: source.maxSeconds };
    checkTurnRule(rule);
    const spell = this.#begin(source);
    this.#worker.tell("overrideListening", [{ rule, isPlain: source.calibrated === false }]);
    spell.kept = true;
    return spell.started;
  }

  /** @returns {Promise<Reading | null>} The turn that was under way. */
  async stop() {
    this.#untilStopped.abort(stopped());
    this.#untilStopped = new AbortController();
    const spell = this.#spell;
    if (!spell) return null;
    // If the worker has gone, that is told by the "error" event.
    const ending = spell.kept ? this.#worker.call("lastTurns", []).catch(() => []) : [];
    this.#end(stopped());
    const turns = (await ending).filter(({ end }) => end > spell.heardUntil);
    for (const turn of turns) emit(this.#target, "utterance", turn);
    return turns.at(-1) ?? null;
  }

  /** Aborts at the next `stop()`, so that a task which has yet to borrow the microphone never does. */
  get untilStopped() {
    return this.#untilStopped.signal;
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.#send(paused ? "pause" : "resume");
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
      if (--spell.borrowers === 0 && !spell.kept && spell === this.#spell) this.#end(stopped());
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
    const started = this.#listen(source, stopper.signal);
    // Whoever began it hears of a failure, unless they have been cancelled.
    started.catch(() => {});
    const spell = { source, stopper, started, borrowers: 0, kept: false, heardUntil: 0 };
    this.#spell = spell;
    this.#send("start");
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
        if (type === "utterance" && this.#spell) {
          this.#spell.heardUntil = /** @type {Reading} */ (detail).end;
        }
        if (!this.#isPaused) emit(this.#target, type, detail);
      },
      onCheck: (interruption) => this.#setInterruption(interruption),
      onError: (error) => {
        if (signal.aborted) return;
        this.#end(error);
        emit(this.#target, "error", error);
      },
    });
    try {
      await unlessAborted(listening, signal);
    } catch (error) {
      if (!signal.aborted) this.#end(UndertoneError.from(error));
    }
    signal.throwIfAborted();
    this.#send("open");
  }

  /**
   * @param {UndertoneError} reason What a `start()` still under way fails with.
   * @param {"end" | "destroy"} [event]
   */
  #end(reason, event = "end") {
    this.#spell?.stopper.abort(reason);
    this.#spell = undefined;
    this.#send(event);
  }

  /**
   * Every change of state passes here, and the worker and the listeners follow it.
   * @param {"start" | "open" | "pause" | "resume" | "end" | "destroy"} event
   */
  #send(event) {
    const [before, wasPaused] = [this.state, this.#isPaused];
    this.#machine.send(event);
    if (this.#isPaused !== wasPaused) this.#worker.tell("setPaused", [this.#isPaused]);
    if (this.state !== before) emit(this.#target, "statechange", this.state);
    if (this.state !== "listening" && this.state !== "paused") this.#setInterruption(null);
  }

  /** @param {Interruption} interruption */
  #setInterruption(interruption) {
    if (interruption === this.interruption) return;
    this.interruption = interruption;
    emit(this.#target, "interruption", interruption);
  }
}

function stopped() {
  return new UndertoneError("aborted", "Listening was stopped.");
}

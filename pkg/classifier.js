/** @import { LoadedPack } from "./pack.js" */
/** @import { AnalysisOptions, Reading, Recording, StartOptions, State } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { downloadWasm } from "./download.js";
import { UndertoneError } from "./errors.js";
import { listen } from "./listening.js";
import { onFirstUse, unlessAborted } from "./promises.js";
import { analyse } from "./recording.js";

/** @typedef {{ source: StartOptions, stopper: AbortController, started: Promise<void> }} Session */

/** Its events are CustomEvents: "reading", "statechange" and "error". */
export class Classifier extends EventTarget {
  #worker;
  #pack;
  #assets;
  #loadDecoder;
  /** @type {State} */
  #state = "idle";
  /** @type {Session | undefined} */
  #session;
  /** @type {Promise<void> | undefined} */
  #completing;

  /**
   * @param {WorkerClient} worker
   * @param {LoadedPack} pack
   * @param {URL} assets
   */
  constructor(worker, pack, assets) {
    super();
    this.#worker = worker;
    this.#pack = pack;
    this.#assets = assets;
    this.#loadDecoder = onFirstUse(async () => {
      const module = await downloadWasm(new URL("pkg/dist/decode.wasm", assets), worker.ended);
      await worker.call("initDecoder", [module]);
    });
    worker.ended.addEventListener("abort", () => {
      const { reason } = worker.ended;
      this.#endSession(reason, "destroyed");
      if (reason.code !== "destroyed") this.#emit("error", reason);
    });
    this.#completePack();
  }

  get state() {
    return this.#state;
  }

  /** The keys of every reading's probabilities. */
  get labels() {
    return [...this.#pack.labels];
  }

  /** The models that have arrived. */
  get models() {
    return [...this.#pack.models];
  }

  /**
   * Listens until `stop()`. Starting again with another source switches to it.
   * @param {StartOptions} [source]
   * @returns {Promise<void>}
   */
  async start({ deviceId, stream } = {}) {
    this.#worker.ended.throwIfAborted();
    const current = this.#session;
    if (current && current.source.deviceId === deviceId && current.source.stream === stream) {
      return current.started;
    }
    current?.stopper.abort(stopped());
    const source = { deviceId, stream };
    const stopper = new AbortController();
    const started = this.#listen(source, stopper.signal);
    this.#session = { source, stopper, started };
    this.#setState("starting");
    this.#completePack();
    return started;
  }

  /** Releases the microphone. No reading follows. */
  async stop() {
    if (this.#session) this.#endSession(stopped(), "idle");
  }

  /**
   * One reading for all the speech in a recording.
   * @param {Recording} recording
   * @param {AnalysisOptions} [options]
   */
  async classify(recording, options) {
    const [reading] = await this.#analyse("clip", recording, options);
    return reading;
  }

  /**
   * The readings that listening to a recording would give.
   * @param {Recording} recording
   * @param {AnalysisOptions} [options]
   */
  timeline(recording, options) {
    return this.#analyse("timeline", recording, options);
  }

  /** Releases the microphone and the worker for good. */
  destroy() {
    this.#worker.end(
      new UndertoneError("destroyed", "This classifier was destroyed. Create a new one."),
    );
  }

  /**
   * @param {StartOptions} source
   * @param {AbortSignal} signal Aborts when this session is no longer the current one.
   */
  async #listen(source, signal) {
    const listening = listen({
      worker: this.#worker,
      worklet: new URL("pkg/worklet.js", this.#assets),
      source,
      signal,
      onReading: (reading) => this.#emit("reading", reading),
      onError: (error) => {
        this.#endSession(error, "idle");
        this.#emit("error", error);
      },
    });
    try {
      await unlessAborted(listening, signal);
    } catch (error) {
      if (!signal.aborted) this.#endSession(UndertoneError.from(error), "idle");
    }
    signal.throwIfAborted();
    this.#setState("listening");
  }

  /**
   * @param {UndertoneError} reason What a `start()` still under way fails with.
   * @param {State} state
   */
  #endSession(reason, state) {
    this.#session?.stopper.abort(reason);
    this.#session = undefined;
    this.#setState(state);
  }

  /**
   * @param {"clip" | "timeline"} kind
   * @param {Recording} recording
   * @param {AnalysisOptions} [options]
   */
  async #analyse(kind, recording, { onProgress, signal = new AbortController().signal } = {}) {
    this.#worker.ended.throwIfAborted();
    const loaders = { loadModels: this.#pack.complete, loadDecoder: this.#loadDecoder };
    return analyse(recording, { worker: this.#worker, kind, signal, onProgress, ...loaders });
  }

  /** Listening does not wait for this: its readings are unsure until the download is done. */
  #completePack() {
    this.#completing ??= this.#pack.complete().catch((error) => {
      this.#completing = undefined;
      if (!this.#worker.ended.aborted) this.#emit("error", error);
    });
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.#state) return;
    this.#state = state;
    this.#emit("statechange", state);
  }

  /**
   * @param {"reading" | "statechange" | "error"} type
   * @param {Reading | State | UndertoneError} detail
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

function stopped() {
  return new UndertoneError("aborted", "Listening was stopped before it had started.");
}

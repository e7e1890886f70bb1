/** @import { Platform } from "./types.js" */
/** @import { Calls } from "./worker/calls.js" */
import { STALL_MS } from "./download.js";
import { downloadFailed, UndertoneError } from "./errors.js";

/** The main thread's end of the worker: its calls, as promises. */
export class WorkerClient {
  #worker;
  #platform;
  #url;
  /** @type {WebAssembly.Module | undefined} */
  #module;
  #ended = new AbortController();
  #lastId = 0;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: unknown) => void }>} */
  #pending = new Map();
  /**
   * Hears of each failure of `tell` that leaves the worker running.
   * @type {(error: UndertoneError) => void}
   */
  onError = (error) => this.end(error);

  /**
   * @param {Platform} platform
   * @param {URL} url
   */
  constructor(platform, url) {
    this.#platform = platform;
    this.#url = url;
    /** @param {unknown} cause */
    const failure = (cause) =>
      new UndertoneError(
        "worker-failed",
        `The worker at ${url} could not run. Check that it is served as JavaScript, and that the ` +
          "page's policy allows it, then create a new classifier.",
        cause,
      );
    try {
      this.#worker = platform.spawn(url);
    } catch (cause) {
      throw failure(cause);
    }
    this.#worker.onerror = (event) => this.end(failure(event));
    this.#worker.onmessage = ({ data: { id, value, error } }) => {
      const call = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) call?.reject(this.failure(error));
      else call?.resolve(value);
    };
  }

  /**
   * Hands the worker its code. A browser tells nothing of a script whose download has stalled.
   * @param {WebAssembly.Module} module
   */
  async start(module) {
    this.#module = module;
    const stalled = () => this.end(downloadFailed(this.#url, new Error("it did not arrive")));
    const deadline = setTimeout(stalled, 2 * STALL_MS);
    await this.call("init", [module]).finally(() => clearTimeout(deadline));
  }

  /**
   * Another worker with the same code, which ends when this one does.
   * @param {AbortSignal} signal Ends it sooner.
   */
  spawnHelper(signal) {
    for (const cause of [this.ended, signal]) cause.throwIfAborted();
    const platform = { ...this.#platform, spawn: this.#platform.spawnHelper };
    const helper = new WorkerClient(platform, this.#url);
    for (const cause of [this.ended, signal]) {
      cause.addEventListener("abort", () => helper.end(cause.reason), { signal: helper.ended });
    }
    return { helper, started: helper.start(/** @type {WebAssembly.Module} */ (this.#module)) };
  }

  /** Aborts when the worker is gone. Its reason is the error that calls now fail with. */
  get ended() {
    return this.#ended.signal;
  }

  /**
   * The error that the worker described. After an unforeseen one its memory cannot be trusted.
   * @param {{ code: UndertoneError["code"], message: string, reason?: string }} described
   */
  failure({ code, message, reason }) {
    const error = new UndertoneError(code, message, undefined, reason);
    if (code === "internal") this.end(error);
    return error;
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>} parameters
   * @param {Transferable[]} [transfer]
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  call(name, parameters, transfer = []) {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      const id = ++this.#lastId;
      try {
        this.#worker.postMessage({ id, name, parameters }, transfer);
      } catch (cause) {
        throw new UndertoneError(
          "bad-input",
          "Give plain data, as docs/library.md describes.",
          cause,
        );
      }
      this.#pending.set(id, { resolve, reject });
    });
  }

  /**
   * A call that nobody waits for, for settings and clean-up. The end of the worker is told by `ended`.
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>} parameters
   */
  tell(name, parameters) {
    this.call(name, parameters).catch((error) => this.ended.aborted || this.onError(error));
  }

  /** @param {UndertoneError} reason */
  end(reason) {
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
    this.#ended.abort(reason);
  }
}

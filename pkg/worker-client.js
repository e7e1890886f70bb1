/** @import { Platform } from "./types.js" */
/** @import { Calls } from "./worker/calls.js" */
import { UndertoneError } from "./errors.js";

/** The main thread's end of the worker: its calls, as promises. */
export class WorkerClient {
  #worker;
  #ended = new AbortController();
  #lastId = 0;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: unknown) => void }>} */
  #pending = new Map();

  /**
   * @param {Platform} platform
   * @param {URL} url
   */
  constructor(platform, url) {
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

  /** Aborts when the worker is gone. Its reason is the error that calls now fail with. */
  get ended() {
    return this.#ended.signal;
  }

  /**
   * The error that the worker described. After an unforeseen one its memory cannot be trusted.
   * @param {{ code: string, message: string }} described
   */
  failure({ code, message }) {
    const error = new UndertoneError(code, message);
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
   * A call with no answer, for settings and clean-up: it does nothing once the worker is gone.
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>} parameters
   */
  tell(name, parameters) {
    if (!this.ended.aborted) this.#worker.postMessage({ name, parameters }, []);
  }

  /** @param {UndertoneError} reason */
  end(reason) {
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
    this.#ended.abort(reason);
  }
}

import { cancelled, UndertoneError } from "./errors.js";

/**
 * Runs `task` on the first call and shares its result. A failure is forgotten, so that a dropped
 * connection costs one call and not the classifier.
 * @template T
 * @param {() => Promise<T>} task
 * @returns {() => Promise<T>}
 */
export function onFirstUse(task) {
  /** @type {Promise<T> | undefined} */
  let result;
  return () => {
    result ??= task().catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

/**
 * Waits for `promise`, but rejects with the signal's reason as soon as it aborts.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Runs `task` with a signal that aborts when any of `signals` does, and fails at that moment.
 * @template T
 * @param {(AbortSignal | undefined)[]} signals
 * @param {(signal: AbortSignal) => Promise<T>} task
 */
export async function cancellable(signals, task) {
  const [any, done] = [new AbortController(), new AbortController()];
  for (const signal of signals) {
    const abort = () =>
      any.abort(
        signal?.reason instanceof UndertoneError ? signal.reason : cancelled(signal?.reason),
      );
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort, { signal: done.signal });
  }
  try {
    any.signal.throwIfAborted();
    return await unlessAborted(task(any.signal), any.signal);
  } finally {
    done.abort();
  }
}

/** Lets the browser draw and take input. */
export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

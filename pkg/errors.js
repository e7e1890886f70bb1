/** Every failure of the library. The Rust modules throw this class too. */
export class UndertoneError extends Error {
  /**
   * @param {string} code Stable: programs may depend on it. docs/library.md lists them.
   * @param {string} message What happened, and what to do.
   * @param {unknown} [cause]
   */
  constructor(code, message, cause) {
    super(message, cause === undefined ? {} : { cause });
    // Callers of the platform's own cancellable functions already test for this name.
    this.name = code === "aborted" ? "AbortError" : "UndertoneError";
    this.code = code;
  }

  /**
   * Gives a code to a failure that nothing foresaw, such as a panic.
   * @param {unknown} error
   */
  static from(error) {
    if (error instanceof UndertoneError) return error;
    const message = `Undertone failed unexpectedly (${error}). Create a new classifier.`;
    return new UndertoneError("internal", message, error);
  }
}

/**
 * @param {unknown} isRight
 * @param {string} advice
 * @returns {asserts isRight}
 */
export function checkInput(isRight, advice) {
  if (!isRight) throw new UndertoneError("bad-input", advice);
}

/** @param {unknown} [cause] */
export const cancelled = (cause) => new UndertoneError("aborted", "It was cancelled.", cause);

import { UndertoneError } from "./errors.js";

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 */
export async function download(url, signal) {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    signal.throwIfAborted();
    throw new UndertoneError(
      "download-failed",
      `Could not download ${url} (${/** @type {Error} */ (cause).message}). ` +
        "Check the connection, and that the file is served at that address.",
      cause,
    );
  }
}

/**
 * Compiles from bytes because streaming compilation insists on a MIME type that many hosts lack.
 * @param {URL} url
 * @param {AbortSignal} signal
 */
export async function downloadWasm(url, signal) {
  const bytes = await download(url, signal);
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new UndertoneError(
      "wasm-failed",
      `Could not load ${url} as WebAssembly. Check that the server sends that file and not a web ` +
        "page, that the page's policy allows 'wasm-unsafe-eval', and that the browser is up to date.",
      cause,
    );
  }
}

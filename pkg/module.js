// Chooses between the two builds of the listening module: with SIMD, or without.
/** @import { Assets } from "./assets.js" */

/** A module whose one function, of no parameters, returns `i8x16.splat(0)`. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15,
  11,
];

/**
 * @param {Assets} assets
 * @param {AbortSignal} signal
 */
export async function loadListeningModule(assets, signal) {
  if (WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
    const module = await assets.wasm("undertone", signal);
    if (await givesKnownAnswers(module)) return module;
  }
  return assets.wasm("undertone-scalar", signal);
}

/**
 * Some browsers accept SIMD and compute it wrongly. The check calls none of the module's imports.
 * @param {WebAssembly.Module} module
 */
async function givesKnownAnswers(module) {
  /** @type {Record<string, Record<string, () => void>>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => {};
  }
  const { exports } = await WebAssembly.instantiate(module, imports);
  try {
    return /** @type {() => number} */ (exports.self_check)() === 1;
  } catch {
    return false;
  }
}

/** @import { ClassifierOptions } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { download } from "./download.js";
import { UndertoneError } from "./errors.js";
import { onFirstUse } from "./promises.js";

const BUNDLED = ["general", "berlin"];

/**
 * @typedef {object} PackSource
 * @property {Uint8Array} bytes A one-file pack, or a manifest if the URL ends in ".json".
 * @property {URL} [url]
 */

/**
 * @typedef {object} LoadedPack
 * @property {string[]} labels
 * @property {string[]} models Those that have arrived.
 * @property {() => Promise<void>} complete Downloads the models that are still to come, if any.
 */

/**
 * @param {ClassifierOptions["pack"]} pack
 * @param {URL} assets
 * @param {AbortSignal} signal
 * @returns {Promise<PackSource>}
 */
export async function readPack(pack, assets, signal) {
  if (pack instanceof Blob || pack instanceof ArrayBuffer || ArrayBuffer.isView(pack)) {
    return { bytes: new Uint8Array(await new Blob([pack]).arrayBuffer()) };
  }
  const url = locate(pack, assets);
  return { bytes: await download(url, signal), url };
}

/**
 * @param {unknown} pack
 * @param {URL} assets
 */
function locate(pack, assets) {
  if (pack instanceof URL) return pack;
  if (typeof pack === "string") {
    if (BUNDLED.includes(pack)) return new URL(`models/${pack}.json`, assets);
    if (/[./]/.test(pack) && URL.canParse(pack, document.baseURI)) {
      return new URL(pack, document.baseURI);
    }
  }
  throw new UndertoneError(
    "unknown-pack",
    `There is no pack "${pack}". Give one of ${BUNDLED.join(", ")}, a URL, or a pack file's bytes.`,
  );
}

/**
 * Resolves once the worker has enough of the pack to start listening.
 * @param {WorkerClient} worker
 * @param {PackSource} source
 * @param {string[]} models
 * @returns {Promise<LoadedPack>}
 */
export async function loadPack(worker, { bytes, url }, models) {
  /**
   * A server that answers with the wrong file is the usual cause, so say which address it was.
   * @param {UndertoneError} error
   * @returns {never}
   */
  const blameUrl = (error) => {
    if (!url || worker.ended.aborted) throw error;
    throw new UndertoneError(error.code, `${url}: ${error.message}`, error);
  };

  if (!url?.pathname.endsWith(".json")) {
    const loaded = await worker.call("loadPackFile", [bytes, models]).catch(blameUrl);
    return { ...loaded, complete: async () => {} };
  }

  /** @param {string[]} files */
  const loadParts = async (files) => {
    /** @type {(file: string) => Promise<[string, Uint8Array]>} */
    const part = async (file) => [file, await download(new URL(file, url), worker.ended)];
    return worker.call("loadParts", [await Promise.all(files.map(part))]).catch(blameUrl);
  };
  const plan = await worker.call("readManifest", [bytes, models]).catch(blameUrl);
  const pack = {
    ...(await loadParts(plan.firstFiles)),
    complete: onFirstUse(async () => {
      if (plan.laterFiles.length > 0) Object.assign(pack, await loadParts(plan.laterFiles));
    }),
  };
  return pack;
}

/** @import { ClassifierOptions } from "./types.js" */
import { Classifier } from "./classifier.js";
import init from "./dist/undertone.js";
import { downloadWasm } from "./download.js";
import { UndertoneError } from "./errors.js";
import { loadPack, readPack } from "./pack.js";
import { WorkerClient } from "./worker-client.js";

/** @typedef {import("./classifier.js").Classifier} EmotionClassifier */
/** @typedef {import("./types.js").Reading} Reading */
/** @typedef {import("./types.js").State} State */

export { UndertoneError };

/** @type {Promise<unknown> | undefined} */
let microphoneModule;

/**
 * Resolves when there is enough to start listening. A large model follows in the background.
 * @param {ClassifierOptions} [options]
 */
export async function createClassifier({ pack = "general", models = ["fused"], assets } = {}) {
  if (!Array.isArray(models) || models.some((name) => typeof name !== "string")) {
    throw new UndertoneError("bad-input", 'Give `models` as a list of names, such as ["cep"].');
  }
  const folder = assetsFolder(assets);
  const worker = new WorkerClient(new URL("pkg/worker.js", folder));
  try {
    const [module, source] = await Promise.all([
      downloadWasm(new URL("pkg/dist/undertone.wasm", folder), worker.ended),
      readPack(pack, folder, worker.ended),
    ]);
    // The bindings hold one instance, and two inits at once would each make their own.
    microphoneModule ??= init({ module_or_path: module });
    await Promise.all([microphoneModule, worker.call("init", [module])]);
    return new Classifier(worker, await loadPack(worker, source, models), folder);
  } catch (thrown) {
    const error = UndertoneError.from(thrown);
    worker.end(error);
    throw error;
  }
}

/** @param {ClassifierOptions["assets"]} assets */
function assetsFolder(assets) {
  if (assets === undefined) return new URL("../", import.meta.url);
  const folder = String(assets).replace(/\/?$/, "/");
  if (URL.canParse(folder, document.baseURI)) return new URL(folder, document.baseURI);
  throw new UndertoneError("bad-input", `Give \`assets\` as a folder's URL, not "${assets}".`);
}

// Where the wasm runs. It fetches nothing: the main thread hands it every byte.
/** @import { Reading } from "./types.js" */
import initDecoder, { Decoder } from "./dist/decode.js";
import init, { Clip, interleave, Pack, PackLoader, Stream } from "./dist/undertone.js";
import { UndertoneError } from "./errors.js";

/** Sound that waited this long would give a reading no sooner than the next one is due. */
const LATE_MS = 250;

/** @type {PackLoader} */
let loader;
/** @type {Pack} */
let pack;
/** @type {{ stream: Stream, blocks: MessagePort } | undefined} */
let live;
/** @typedef {{ analyser: Clip | Stream, decoder?: Decoder }} Analysis */
/** @type {Map<number, Analysis>} */
const analyses = new Map();
const analysers = { clip: Clip, timeline: Stream };

/** @param {Pack} next */
function usePack(next) {
  pack?.free();
  pack = next;
  live?.stream.setPack(pack);
  return { labels: pack.labels, models: pack.models };
}

/** @param {number} id */
const analysis = (id) => /** @type {Analysis} */ (analyses.get(id));

/**
 * Cloning an Error drops its `code`.
 * @param {unknown} thrown
 */
function cloneable(thrown) {
  const { code, message } = UndertoneError.from(thrown);
  return { code, message };
}

const calls = {
  /** @param {WebAssembly.Module} module */
  async init(module) {
    await init({ module_or_path: module });
  },

  /** @param {WebAssembly.Module} module */
  async initDecoder(module) {
    await initDecoder({ module_or_path: module });
  },

  /**
   * @param {Uint8Array} bytes
   * @param {string[]} models
   */
  loadPackFile: (bytes, models) => usePack(Pack.fromFile(bytes, models)),

  /**
   * @param {Uint8Array} json
   * @param {string[]} models
   */
  readManifest(json, models) {
    loader = new PackLoader(json, models);
    return { firstFiles: loader.firstFiles(), laterFiles: loader.laterFiles() };
  },

  /** @param {[file: string, bytes: Uint8Array][]} parts */
  loadParts(parts) {
    for (const [file, bytes] of parts) loader.add(file, bytes);
    const description = usePack(loader.pack());
    if (loader.complete) loader.free();
    return description;
  },

  /**
   * @param {MessagePort} blocks Brings sound from the worklet.
   * @param {MessagePort} readings Takes readings, or an error, to the main thread.
   * @param {number} sampleRate
   * @param {number} channels
   */
  listen(blocks, readings, sampleRate, channels) {
    const stream = new Stream(pack, sampleRate, channels);
    live = { stream, blocks };
    blocks.onmessage = ({ data: { samples, sentAt } }) => {
      try {
        if (Date.now() - sentAt > LATE_MS) stream.skip(samples);
        else for (const reading of stream.push(samples)) readings.postMessage({ reading });
      } catch (error) {
        readings.postMessage({ error: cloneable(error) });
      }
    };
  },

  stopListening() {
    if (!live) return;
    live.blocks.onmessage = null;
    live.blocks.close();
    live.stream.free();
    live = undefined;
  },

  /**
   * @param {number} id
   * @param {keyof typeof analysers} kind
   * @param {number} sampleRate
   * @param {number} channels
   */
  openSamples(id, kind, sampleRate, channels) {
    analyses.set(id, { analyser: new analysers[kind](pack, sampleRate, channels) });
  },

  /**
   * @param {number} id
   * @param {Float32Array[]} channels
   * @returns {Reading[]}
   */
  pushSamples: (id, channels) => analysis(id).analyser.push(interleave(channels)),

  /**
   * @param {number} id
   * @param {keyof typeof analysers} kind
   * @param {Blob} blob
   */
  openFile(id, kind, blob) {
    const decoder = new Decoder(blob);
    try {
      const analyser = new analysers[kind](pack, decoder.sampleRate, decoder.channels);
      analyses.set(id, { analyser, decoder });
    } catch (error) {
      decoder.free();
      throw error;
    }
  },

  /**
   * Analyses the file's next second or so. Undefined at its end.
   * @param {number} id
   * @returns {{ readings: Reading[], progress: number } | undefined}
   */
  stepFile(id) {
    const { analyser, decoder } = /** @type {Required<Analysis>} */ (analysis(id));
    const samples = decoder.read();
    return samples && { readings: analyser.push(samples), progress: decoder.progress };
  },

  /**
   * @param {number} id
   * @returns {Reading[]}
   */
  finish(id) {
    const { analyser, decoder } = analysis(id);
    analyses.delete(id);
    decoder?.free();
    return analyser.finish();
  },

  /** @param {number} id */
  cancel(id) {
    analyses.get(id)?.analyser.free();
    analyses.get(id)?.decoder?.free();
    analyses.delete(id);
  },
};

/** @typedef {typeof calls} Calls */

self.onmessage = async ({ data: { id, name, parameters } }) => {
  try {
    const value = await Reflect.apply(calls[/** @type {keyof Calls} */ (name)], calls, parameters);
    self.postMessage({ id, value });
  } catch (error) {
    self.postMessage({ id, error: cloneable(error) });
  }
};

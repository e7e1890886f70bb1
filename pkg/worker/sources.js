// Where a job's sound comes from, when the main thread does not push it.
/** @import { Sampler } from "../dist/undertone.js" */
/** @import { Reading } from "../types.js" */
/** @import { Engine } from "./engine.js" */
import { Decoder } from "../dist/decode.js";
import { UndertoneError } from "../errors.js";

/**
 * @typedef {{ readings: Reading[], progress: number } | undefined} Step Undefined at the end.
 * @typedef {{ step: () => Step | Promise<Step>, close: () => void }} Source
 */

/**
 * A codec that panics on a malformed file costs that file, and not the classifier.
 * @template T
 * @param {() => T} decode
 */
function guarded(decode) {
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw new UndertoneError("damaged-audio", "the audio is damaged; copy it again", error);
  }
}

/** @param {Blob} blob */
export async function openDecoder(blob) {
  if ("FileReaderSync" in globalThis) return guarded(() => new Decoder(blob));
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return guarded(() => Decoder.fromBytes(bytes));
}

/**
 * @param {Decoder} decoder
 * @param {(samples: Float32Array) => Reading[] | undefined} push Undefined when it has enough.
 * @returns {Source}
 */
export function fileSource(decoder, push) {
  return {
    step() {
      const samples = guarded(() => decoder.read());
      const readings = samples && push(samples);
      return readings && { readings, progress: decoder.progress };
    },
    close: () => decoder.free(),
  };
}

/**
 * @param {Engine} engine
 * @param {Sampler} sampler
 * @param {boolean} isExample
 * @returns {Source}
 */
export function liveSource(engine, sampler, isExample) {
  let [progress, lost, moved] = [0, false, () => {}];
  const close = () => {
    engine.taps.delete(tap);
    moved();
  };
  const tap = {
    /** @param {Float32Array} samples */
    hear(samples) {
      sampler.push(samples);
      const before = progress;
      progress = Math.max(progress, sampler.progress(isExample));
      if (progress === 1) close();
      else if (progress > before) moved();
    },
    lose() {
      lost = true;
      close();
    },
  };
  engine.taps.add(tap);
  return {
    async step() {
      if (engine.taps.has(tap)) await new Promise((resolve) => (moved = () => resolve(undefined)));
      if (lost) throw new UndertoneError("microphone-lost", "The microphone stopped. Try again.");
      return engine.taps.has(tap) ? { readings: [], progress } : undefined;
    },
    close,
  };
}

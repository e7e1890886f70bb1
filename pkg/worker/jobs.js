// A job takes one recording to its readings, to an attempt, or to the features for calibrating or teaching.
/** @import { Pack } from "../dist/undertone.js" */
/** @import { Attempt, Example, Note, Reading, TurnRule } from "../types.js" */
/** @import { OpenBlob } from "./decoding.js" */
/** @import { Engine, Loading } from "./engine.js" */
/** @import { Source } from "./sources.js" */
import initDecoder from "../dist/decode.js";
import {
  Attempting,
  Clip,
  checkTurnRule,
  interleave,
  observe,
  Sampler,
  Stream,
} from "../dist/undertone.js";
import { cancelled } from "../errors.js";
import { attemptSource, fileSource, sampleSource } from "./sources.js";

/** @typedef {{ read: "clip" | "timeline" | "utterances", isPlain: boolean, rule: TurnRule }} Read A plain one ignores a calibration. */
/** @typedef {{ endSilence?: number, maxSeconds?: number, isLive: boolean, isHeld: boolean }} AttemptRule */
/** @typedef {Read | { attempt: AttemptRule } | "calm" | "example"} Kind */
/** @typedef {{ analyser: Clip | Stream | Sampler | Attempting, loading: Loading, source?: Source }} Job */

/**
 * @param {Engine} engine
 * @param {Kind} kind
 * @param {number} sampleRate
 * @param {number} channels
 */
function createAnalyser(engine, kind, sampleRate, channels) {
  if (kind === "example") {
    return new Sampler(/** @type {Pack} */ (engine.teacher), sampleRate, channels);
  }
  if (kind === "calm") return new Sampler(engine.plain, sampleRate, channels);
  if ("attempt" in kind) return new Attempting(engine.plain, sampleRate, channels, kind.attempt);
  const pack = kind.isPlain ? engine.plain : engine.pack;
  if (kind.read === "clip") return new Clip(pack, sampleRate, channels);
  const rule = engine.turnRuleWith(kind.rule);
  checkTurnRule(rule);
  const stream = new Stream(pack, sampleRate, channels);
  stream.setAlerts(engine.alerts);
  stream.setAdapting(engine.adapting);
  stream.setTurnRule(rule);
  if (kind.read === "utterances") stream.byUtterance();
  return stream;
}

/**
 * @param {Job["analyser"]} analyser
 * @param {Float32Array} samples
 * @returns {Reading[] | undefined} Undefined once it wants no more.
 */
const push = (analyser, samples) =>
  "full" in analyser && analyser.full ? undefined : analyser.push(samples);

/**
 * @param {Engine} engine
 * @param {OpenBlob} openBlob
 */
export function jobCalls(engine, openBlob) {
  /** @type {WebAssembly.Module} */
  let decoder;
  /** @type {Map<number, Job>} */
  const jobs = new Map();

  /**
   * The job keeps its pack, even if another takes that one's place.
   * @param {number} id
   * @param {Job["analyser"]} analyser
   * @param {Source} [source]
   */
  function open(id, analyser, source) {
    jobs.set(id, { analyser, source, loading: engine.loading });
  }

  /** @param {number} id */
  function job(id) {
    const found = jobs.get(id);
    if (!found) throw cancelled();
    return found;
  }

  /**
   * Ends a job, and leaves its analyser to the caller.
   * @param {number} id
   */
  function take(id) {
    const { analyser, source } = job(id);
    jobs.delete(id);
    source?.close();
    return analyser;
  }

  /** @param {number} id */
  const takeSample = (id) => /** @type {Sampler} */ (take(id)).finish();

  /** @param {number} id */
  const reader = (id) => /** @type {Clip | Stream} */ (job(id).analyser);

  return {
    /** @param {WebAssembly.Module} module */
    async initDecoder(module) {
      decoder = module;
      await initDecoder({ module_or_path: module });
    },

    /**
     * @param {number} id
     * @param {Kind} kind
     * @param {number} sampleRate
     * @param {number} channels
     */
    openSamples(id, kind, sampleRate, channels) {
      open(id, createAnalyser(engine, kind, sampleRate, channels));
    },

    /**
     * @param {number} id
     * @param {Float32Array[]} channels
     */
    pushSamples: (id, channels) =>
      push(job(id).analyser, channels.length === 1 ? channels[0] : interleave(channels)),

    /**
     * @param {number} id
     * @param {Kind} kind
     * @param {Blob} blob
     */
    async openFile(id, kind, blob) {
      const file = await openBlob(blob, decoder);
      try {
        const analyser = createAnalyser(engine, kind, file.sampleRate, file.channels);
        open(
          id,
          analyser,
          fileSource(file, (block) => push(analyser, block)),
        );
      } catch (error) {
        file.close();
        throw error;
      }
    },

    /**
     * @param {number} id
     * @param {Kind} kind
     */
    openLive(id, kind) {
      if (!engine.live) throw cancelled();
      const { sampleRate, channels } = engine.live;
      const analyser = createAnalyser(engine, kind, sampleRate, channels);
      const source =
        analyser instanceof Attempting
          ? attemptSource(engine, analyser)
          : sampleSource(engine, /** @type {Sampler} */ (analyser), kind === "example");
      open(id, analyser, source);
    },

    /** @param {number} id A job at the microphone, which keeps what it has heard. */
    endLive: (id) => jobs.get(id)?.source?.close(),

    /** @param {number} id */
    stepJob: async (id) => job(id).source?.step(),

    /** @param {number} id */
    packLoading: (id) => job(id).loading,

    /**
     * @param {number} id
     * @param {number | undefined} progress Undefined at the end of the recording.
     * @param {boolean} isWhole False for one that broke off.
     */
    passages: (id, progress, isWhole) => reader(id).passages(progress, isWhole),

    /** @param {Uint8Array} passage Of a job in the worker that this one helps. */
    observe: (passage) => observe(engine.plain, passage),

    /**
     * @param {number} id
     * @param {Uint8Array | undefined} observations Undefined from a helper that failed.
     */
    answer: (id, observations) => reader(id).answer(observations),

    /**
     * @param {number} id
     * @returns {{ notes: Note[], readings: Reading[] }}
     */
    finishReadings: (id) => ({
      notes: job(id).source?.notes ?? [],
      readings: /** @type {Clip | Stream} */ (take(id)).finish(),
    }),

    /**
     * @param {number} id
     * @returns {Attempt}
     */
    finishAttempt(id) {
      const notes = job(id).source?.notes ?? [];
      const attempt = /** @type {Attempting} */ (take(id)).finish();
      if (notes.length > 0) attempt.reading.notes = notes;
      return attempt;
    },

    /**
     * @param {number} id
     * @returns {Example}
     */
    finishExample(id) {
      const sample = takeSample(id);
      try {
        return { seconds: sample.seconds, encoder: sample.encoder, windows: sample.windows() };
      } finally {
        sample.free();
      }
    },

    /** @param {number[]} ids */
    calibrate: (ids) => engine.useCalibrated(engine.plain.calibrated(ids.map(takeSample))),

    /** @param {number[]} ids */
    closeJobs(ids) {
      for (const id of ids.filter((id) => jobs.has(id))) take(id).free();
    },
  };
}

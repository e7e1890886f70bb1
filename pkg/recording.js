// Takes a recording through the worker a second at a time, so that live sound, progress and
// cancellation each get their turn, and a long recording is never copied whole.
/** @import { Assets } from "./assets.js" */
/** @import { AttemptOptions, Reading, Recording, TimelineOptions } from "./types.js" */
/** @import { Kind } from "./worker/jobs.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { checkInput, UndertoneError } from "./errors.js";
import { MAX_HOURS } from "./facts.js";
import { Helpers } from "./helpers.js";
import { onFirstUse } from "./promises.js";

/** @typedef {{ readings: Reading[], progress: number, levelDb?: number }} Step */

/** In place of a recording: what the microphone hears from now on. */
export const LIVE = Symbol("live");

export class Recordings {
  #worker;
  #loadDecoder;
  #lastId = 0;

  /**
   * @param {WorkerClient} worker
   * @param {Assets} assets
   */
  constructor(worker, assets) {
    this.#worker = worker;
    this.#loadDecoder = onFirstUse(async () =>
      worker.call("initDecoder", [await assets.wasm("decode", worker.ended)]),
    );
  }

  /**
   * Feeds each recording to a job in the worker, and then lets `finish` collect the jobs.
   * @template T
   * @param {Kind} kind
   * @param {(Recording | typeof LIVE)[]} recordings
   * @param {TimelineOptions & Pick<AttemptOptions, "until" | "onLevel"> & { signal: AbortSignal }} options
   * @param {(ids: number[]) => Promise<T>} finish
   */
  async run(kind, recordings, { signal, until, onProgress, onReadings, onLevel }, finish) {
    const ids = recordings.map(() => ++this.#lastId);
    const isRead = typeof kind === "object" && "read" in kind;
    const helpers = isRead ? new Helpers(this.#worker, ids[0]) : undefined;
    const close = () => {
      helpers?.end();
      this.#worker.tell("closeJobs", [ids]);
    };
    /** @param {boolean} isWhole */
    const drain = async (isWhole) => {
      for await (const readings of helpers?.finish(isWhole) ?? []) {
        signal.throwIfAborted();
        if (readings.length > 0) onReadings?.(readings);
      }
    };
    signal.addEventListener("abort", close);
    try {
      for (const [index, recording] of recordings.entries()) {
        signal.throwIfAborted();
        const steps = this.#steps(ids[index], kind, recording, until);
        for await (const { readings, progress, levelDb } of salvaging(steps, () => drain(false))) {
          signal.throwIfAborted();
          if (levelDb !== undefined) onLevel?.(levelDb);
          if (readings.length > 0) onReadings?.(readings);
          if (progress < 1) onProgress?.((index + progress) / recordings.length);
          await helpers?.step(progress);
          signal.throwIfAborted();
        }
      }
      await drain(true);
      signal.throwIfAborted();
      const result = await finish(ids);
      onProgress?.(1);
      return result;
    } finally {
      signal.removeEventListener("abort", close);
      close();
    }
  }

  /**
   * @param {number} id
   * @param {Kind} kind
   * @param {Recording | typeof LIVE} recording
   * @param {PromiseLike<unknown>} [until] Ends the sound of the microphone.
   * @returns {AsyncGenerator<Step>}
   */
  async *#steps(id, kind, recording, until) {
    const worker = this.#worker;
    if (recording === LIVE) {
      await worker.call("openLive", [id, kind]);
      const end = () => worker.tell("endLive", [id]);
      until?.then(end, end);
    } else if (recording instanceof Blob) {
      await this.#loadDecoder();
      await worker.call("openFile", [id, kind, recording]);
    } else {
      return yield* this.#samples(id, kind, recording);
    }
    for (;;) {
      const step = await worker.call("stepJob", [id]);
      if (!step) return;
      yield step;
    }
  }

  /**
   * @param {number} id
   * @param {Kind} kind
   * @param {Exclude<Recording, Blob>} recording
   */
  async *#samples(id, kind, recording) {
    const channels = channelsOf(recording);
    await this.#worker.call("openSamples", [id, kind, recording.sampleRate, channels.length]);
    const { length } = channels[0];
    if (length > 3600 * MAX_HOURS * recording.sampleRate) {
      const message = `the recording is over ${MAX_HOURS} hours long; cut it into shorter ones`;
      throw new UndertoneError("too-large", message);
    }
    const second = Math.ceil(recording.sampleRate);
    for (let start = 0; start < length; start += second) {
      const block = channels.map(
        (channel) => new Float32Array(channel.slice(start, start + second)),
      );
      const buffers = block.map(({ buffer }) => buffer);
      const readings = await this.#worker.call("pushSamples", [id, block], buffers);
      if (!readings) return;
      yield { readings, progress: (start + second) / length };
    }
  }
}

/**
 * @param {AsyncGenerator<Step>} steps
 * @param {() => Promise<void>} salvage Runs if a step fails, and not if whoever takes the steps does.
 */
async function* salvaging(steps, salvage) {
  try {
    yield* steps;
  } catch (error) {
    // If the job or its worker has gone too, the first failure is the one to tell.
    await salvage().catch(() => {});
    throw error;
  }
}

/** @param {Exclude<Recording, Blob>} recording */
function channelsOf(recording) {
  if (typeof AudioBuffer === "function" && recording instanceof AudioBuffer) {
    return Array.from({ length: recording.numberOfChannels }, (_, i) =>
      recording.getChannelData(i),
    );
  }
  const { samples, sampleRate } = /** @type {Exclude<Recording, Blob | AudioBuffer>} */ (
    recording ?? {}
  );
  checkInput(
    [Float32Array, Float64Array, Array].some((type) => samples instanceof type) &&
      typeof sampleRate === "number",
    "Give a Blob or File, an AudioBuffer, or { samples, sampleRate } with samples from -1 to 1.",
  );
  return [samples];
}

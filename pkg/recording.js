// Takes a recording through the worker a second at a time, so that live sound, progress and
// cancellation each get their turn, and a long recording is never copied whole.
/** @import { Reading, Recording } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { UndertoneError } from "./errors.js";
import { unlessAborted } from "./promises.js";

/**
 * @typedef {object} Job
 * @property {WorkerClient} worker
 * @property {"clip" | "timeline"} kind
 * @property {() => Promise<void>} loadModels
 * @property {() => Promise<void>} loadDecoder
 * @property {AbortSignal} signal
 * @property {(fraction: number) => void} [onProgress]
 */

let lastId = 0;

/**
 * @param {Recording} recording
 * @param {Job} job
 * @returns {Promise<Reading[]>}
 */
export async function analyse(recording, job) {
  const { worker, signal, onProgress } = job;
  const id = ++lastId;
  const steps = recording instanceof Blob ? file(id, recording, job) : samples(id, recording, job);
  try {
    signal.throwIfAborted();
    const readings = [];
    for await (const step of steps) {
      signal.throwIfAborted();
      readings.push(...step.readings);
      if (step.progress < 1) onProgress?.(step.progress);
    }
    readings.push(...(await unlessAborted(worker.call("finish", [id]), signal)));
    onProgress?.(1);
    return readings;
  } catch (error) {
    worker.tell("cancel", [id]);
    if (!signal.aborted) throw error;
    throw new UndertoneError("aborted", "The analysis was cancelled.", signal.reason);
  }
}

/**
 * @param {number} id
 * @param {Blob} blob
 * @param {Job} job
 */
async function* file(id, blob, { worker, kind, signal, loadModels, loadDecoder }) {
  await unlessAborted(Promise.all([loadModels(), loadDecoder()]), signal);
  await worker.call("openFile", [id, kind, blob]);
  for (;;) {
    const step = await worker.call("stepFile", [id]);
    if (!step) return;
    yield step;
  }
}

/**
 * @param {number} id
 * @param {Exclude<Recording, Blob>} recording
 * @param {Job} job
 */
async function* samples(id, recording, { worker, kind, signal, loadModels }) {
  const channels = channelsOf(recording);
  await unlessAborted(loadModels(), signal);
  await worker.call("openSamples", [id, kind, recording.sampleRate, channels.length]);
  const { length } = channels[0];
  const second = Math.ceil(recording.sampleRate);
  for (let start = 0; start < length; start += second) {
    const block = channels.map((channel) => new Float32Array(channel.slice(start, start + second)));
    const readings = await worker.call("pushSamples", [id, block]);
    yield { readings, progress: (start + second) / length };
  }
}

/** @param {Exclude<Recording, Blob>} recording */
function channelsOf(recording) {
  if (recording instanceof AudioBuffer) {
    return Array.from({ length: recording.numberOfChannels }, (_, i) =>
      recording.getChannelData(i),
    );
  }
  const isFloats = [Float32Array, Float64Array, Array].some(
    (type) => recording?.samples instanceof type,
  );
  if (isFloats && typeof recording.sampleRate === "number") return [recording.samples];
  throw new UndertoneError(
    "bad-input",
    "Give a Blob or File, an AudioBuffer, or { samples, sampleRate } with samples from -1 to 1.",
  );
}

/**
 * @typedef {object} ModelReading One model's own answer.
 * @property {string} emotion
 * @property {Record<string, number>} probabilities
 */

/**
 * @typedef {object} Reading How a stretch of sound sounded.
 * @property {"speech" | "silence" | "noise" | "too-short"} status
 * @property {number} start Seconds.
 * @property {number} end Seconds.
 * @property {string | null} emotion The most probable; null unless the status is "speech".
 * @property {boolean} confident When false, show "unsure" in place of the emotion.
 * @property {Record<string, number> | null} probabilities They sum to 1; null unless "speech".
 * @property {Record<string, ModelReading>} models
 * @property {"negative" | "neutral" | "positive" | null} mood Null unless confident.
 * @property {number | null} distress Anger + fear + sadness; null unless confident.
 * @property {{ levelDb: number, pitchHz: number | null, clipping: boolean }} voice
 */

/** @typedef {"idle" | "starting" | "listening" | "destroyed"} State */

/**
 * @typedef {object} ClassifierOptions
 * @property {string | URL | Blob | BufferSource} [pack] A bundled pack's name, the URL of a
 *   manifest or of a one-file pack, or a one-file pack itself. Default: "general".
 * @property {string[]} [models] Default: ["fused"], which is all that the pack has.
 * @property {string | URL} [assets] The folder that holds this package's pkg/ and models/.
 */

/**
 * @typedef {object} StartOptions
 * @property {string} [deviceId] A microphone from `navigator.mediaDevices.enumerateDevices()`.
 * @property {MediaStream} [stream] Sound to use in place of a microphone. It is never stopped.
 */

/**
 * @typedef {Blob | AudioBuffer | { samples: Float32Array | Float64Array | number[], sampleRate: number }} Recording
 */

/**
 * @typedef {object} AnalysisOptions
 * @property {(fraction: number) => void} [onProgress] Called with values that rise to 1.
 * @property {AbortSignal} [signal]
 */

export {};

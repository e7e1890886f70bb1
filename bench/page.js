// The benchmark's half that runs in the browser.
import init, { contours } from "./contours.js";

const RATE_HZ = 16_000;
const HOP_SAMPLES = RATE_HZ / 100;
/** Meyda needs a power of two. This is the size of our own FFT of a 25 ms frame. */
const MEYDA_FRAME_SAMPLES = 512;
const CONTOURS = 16;
const SECONDS = 3;
const WARM_UP_ROUNDS = 5;
const ROUNDS = 31;
/** A page's clock ticks every 0.1 ms, which is too coarse for a single run of ours. */
const RUNS_PER_ROUND = 3;

/** Voiced throughout, with a moving pitch, so that no frame is let off any work. */
function voice() {
  let phase = 0;
  return Float32Array.from({ length: SECONDS * RATE_HZ }, (_, i) => {
    phase += (160 + 50 * Math.sin((5 * i) / RATE_HZ)) / RATE_HZ;
    return 0.4 * ((phase % 1) - 0.5) + 0.01 * (Math.random() - 0.5);
  });
}

/** Each contender returns the number of frames that it analysed. */
const contenders = {
  ours: (samples) => contours(samples).length / CONTOURS,
  meyda(samples) {
    const frames = [];
    for (let start = 0; start + MEYDA_FRAME_SAMPLES <= samples.length; start += HOP_SAMPLES) {
      const frame = samples.subarray(start, start + MEYDA_FRAME_SAMPLES);
      frames.push(globalThis.Meyda.extract(["mfcc", "rms", "zcr"], frame));
    }
    return frames.length;
  },
};

export async function timeContours() {
  await init({ module_or_path: "contours.wasm" });
  Object.assign(globalThis.Meyda, { sampleRate: RATE_HZ, bufferSize: MEYDA_FRAME_SAMPLES });
  const samples = voice();
  const times = { ours: [], meyda: [] };
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [name, analyse] of Object.entries(contenders)) {
      const start = performance.now();
      for (let run = 0; run < RUNS_PER_ROUND; run++) analyse(samples);
      if (round >= 0) times[name].push((performance.now() - start) / RUNS_PER_ROUND);
    }
  }
  const result = (name) => ({
    ms: times[name].toSorted((a, b) => a - b)[(ROUNDS - 1) / 2],
    frames: contenders[name](samples),
  });
  return { seconds: SECONDS, rounds: ROUNDS, ours: result("ours"), meyda: result("meyda") };
}

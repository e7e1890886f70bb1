// Recordings of every length, joined from nEMO, which no pack learned from.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pcmOf, wav } from "../../tests/support/wav.js";

export function makeInputs(folder) {
  const corpora = process.env.UNDERTONE_CORPORA;
  if (!corpora) throw new Error("Set UNDERTONE_CORPORA, as docs/corpora.md describes.");
  mkdirSync(folder, { recursive: true });
  const nemo = readdirSync(join(corpora, "nemo")).filter((name) => name.endsWith(".wav"));
  const clips = (pattern) =>
    nemo.filter((name) => pattern.test(name)).map((name) => join(corpora, "nemo", name));
  const speech = Buffer.concat(clips(/./).map(pcmOf));

  /** Unbroken speech, which is the most work. With a `format`, it is 48 kHz stereo. */
  function recording(seconds, format) {
    const path = join(folder, format ? `${seconds}-48k.${format}` : `${seconds}.wav`);
    if (existsSync(path)) return path;
    if (format)
      execFileSync("ffmpeg", [
        "-v",
        "error",
        "-i",
        recording(seconds),
        "-ar",
        "48000",
        "-ac",
        "2",
        path,
      ]);
    else writeFileSync(path, wav(Buffer.alloc(32_000 * seconds, speech)));
    return path;
  }

  const speakers = [...new Set(nemo.map((name) => name.split("_")[0]))];
  return { folder, corpora, clips, speakers, recording };
}

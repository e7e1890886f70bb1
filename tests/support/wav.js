import { readFileSync } from "node:fs";

const RATE_HZ = 16_000;

/** A WAV file around mono 16-bit samples at 16 kHz. */
export function wav(pcm) {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(36 + pcm.length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(1, 22);
  header.writeUInt32LE(RATE_HZ, 24);
  header.writeUInt32LE(2 * RATE_HZ, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(pcm.length, 40);
  return Buffer.concat([header, pcm]);
}

/** The samples of a corpus's WAV file, which has that same format. */
export function pcmOf(path) {
  const file = readFileSync(path);
  const chunk = file.indexOf("data");
  return file.subarray(chunk + 8, chunk + 8 + file.readUInt32LE(chunk + 4));
}

export const silentPcm = (seconds) => Buffer.alloc(2 * RATE_HZ * seconds);

/** Clipped at full scale. */
export function amplified(pcm, gain) {
  const scale = (_, i) => Math.min(Math.max(gain * pcm.readInt16LE(2 * i), -32_768), 32_767);
  return Buffer.from(Int16Array.from({ length: pcm.length / 2 }, scale).buffer);
}

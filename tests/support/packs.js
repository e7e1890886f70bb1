import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/run.js";

const read = (file) => readFileSync(join(ROOT, "models", file));

export const manifestOf = (pack) => JSON.parse(read(`${pack}.json`));

export const bundledModels = (pack) => Object.keys(manifestOf(pack).models);

export const partFiles = (pack, model) =>
  manifestOf(pack).models[model].map(({ sha256 }) => `${model}-${sha256.slice(0, 12)}.bin`);

/** A bundled pack as one file, in the form that crate/core/src/pack/contents.rs describes. */
export function packFile(pack, json = manifestOf(pack)) {
  const manifest = Buffer.from(JSON.stringify(json));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(manifest.length);
  const hash = createHash("sha256").update(manifest).digest();
  const parts = bundledModels(pack).flatMap((model) => partFiles(pack, model).map(read));
  return Buffer.concat([Buffer.from("UNDERTONE\0"), length, hash, manifest, ...parts]);
}

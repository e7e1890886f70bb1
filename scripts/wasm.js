import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isStale, ROOT, run } from "./run.js";

const TARGET = "wasm32-unknown-unknown";
const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], {
  cwd: ROOT,
});

/** Cargo's build folder, wherever its settings put it. */
export const TARGET_DIR = JSON.parse(metadata).target_directory;

/**
 * Builds the `selection` of cargo targets, then binds and optimises each of the `modules` that
 * changed. A module maps its name in `folder` to cargo's name for its file.
 */
export function buildWasm(selection, modules, folder) {
  run("cargo", ["build", "--profile=wasm", `--target=${TARGET}`, ...selection]);
  for (const [name, file] of Object.entries(modules)) {
    const compiled = join(TARGET_DIR, TARGET, "wasm", file);
    const output = join(folder, `${name}.wasm`);
    if (!isStale(output, compiled, fileURLToPath(import.meta.url))) continue;
    run("cargo", [
      "run",
      "--profile=tool",
      "-p",
      "undertone-bindgen",
      "--",
      compiled,
      folder,
      name,
    ]);
    const bound = join(folder, `${name}_bg.wasm`);
    console.log(`Optimising ${name}.wasm`);
    run(process.execPath, [
      join(ROOT, "node_modules/binaryen/bin/wasm-opt"),
      "-O2",
      "--strip-debug",
      bound,
      "-o",
      bound,
    ]);
    // Only a finished module gets its name, so that an interrupted build is never taken for fresh.
    renameSync(bound, output);
  }
}
